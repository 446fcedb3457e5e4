"""In a long text that is hardly about plants, a doubtful name needs evidence beside it."""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from kgbot.names.vernacular import word_key
from kgbot.recognize.features import (
    ABBREVIATED,
    BINOMIAL,
    EPITHET,
    EVERYDAY,
    GENUS,
    HIGHER_RANK,
    HYPHEN,
    PHRASE,
    POSSESSIVE,
    VERNACULAR,
    WORD,
)
from kgbot.recognize.names import Name
from kgbot.recognize.tagger import Bits
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices
from kgbot.text.wordlists import word_lists

_LISTS = word_lists("kgbot.recognize", "prose")
_PLANT_ENDINGS = tuple(_LISTS["plant_endings"])
# Prose has at least this many tokens, and more than these for each name, species and plant word.
_SHORTEST = 2000
_TOKENS_A_NAME = 150
_TOKENS_A_SPECIES = 2000
_TOKENS_A_PLANT_WORD = 150
# How many tokens away evidence counts.
_NEAR = 12
_BESIDE = 4


class Kind(Enum):
    PLAIN = auto()  # needs no evidence, and is evidence for its neighbours
    HOMONYM = auto()  # an everyday name with another common sense
    OBSCURE = auto()  # listed, but not what a general reader would take for a plant
    UNLISTED = auto()


def without_strays(
    names: Sequence[Name],
    tokens: Tokens,
    bits: Bits,
    languages: Sequence[str],
    vouched: Collection[int],
) -> Sequence[Name]:
    """All the names, unless the text is prose. Those that start at a `vouched` token stay."""
    size = len(tokens)
    if not names or size < max(_SHORTEST, len(names) * _TOKENS_A_NAME):
        return names
    if np.count_nonzero(bits & BINOMIAL) * _TOKENS_A_SPECIES > size:
        return names
    plant_words = _positions(tokens, _LISTS["plant_words"])
    if len(plant_words) * _TOKENS_A_PLANT_WORD > size:
        return names
    supported = _Prose(names, tokens, bits, languages, plant_words).supported().tolist()
    return [name for name, ok in zip(names, supported, strict=True) if ok or name.first in vouched]


class _Prose:
    """The names of one such text, as columns."""

    def __init__(
        self,
        names: Sequence[Name],
        tokens: Tokens,
        bits: Bits,
        languages: Sequence[str],
        plant_words: Indices,
    ) -> None:
        self._names, self._tokens, self._bits = names, tokens, bits
        self._plant_words = plant_words
        self._firsts = np.array([name.first for name in names], np.intp)
        self._stops = np.array([name.stop for name in names], np.intp)
        self._words = [tuple(tokens.words(name.first, name.stop)) for name in names]
        self._languages = [languages[at] for at in tokens.sentence_of(self._firsts).tolist()]

    def supported(self) -> NDArray[np.bool_]:
        kinds = np.array(list(map(self._kind, self._names, self._words, self._languages)))
        proper = self._proper_names()
        plain = (kinds == Kind.PLAIN) & ~proper
        scientific = np.array([name.genus is not None for name in self._names])
        plants = self._firsts[plain]
        setting = self._within(self._plant_words, _NEAR)
        company = setting | self._within(plants, _NEAR)
        named = self._within(self._firsts[plain & scientific], _BESIDE)
        named |= company & self._within(_positions(self._tokens, _LISTS["naming"]), _BESIDE)
        beside = self._within(plants, _BESIDE)
        # Among the many occurrences of a character's name, some are near a tree by chance.
        usual = company & self._mostly(company)
        endings = np.array([words[-1].lower().endswith(_PLANT_ENDINGS) for words in self._words])
        evidence = np.select(
            [proper, kinds == Kind.HOMONYM, kinds == Kind.OBSCURE, kinds == Kind.UNLISTED],
            [beside & usual, company, usual, usual & endings],
        )
        return np.asarray(plain | named | evidence.astype(np.bool_), np.bool_)

    def _kind(self, name: Name, words: tuple[str, ...], language: str) -> Kind:
        own = self._bits[name.first : name.stop].tolist()
        first, last = own[0], own[-1]
        if name.genus and not (len(own) == 1 and last & EVERYDAY):
            return _scientific_kind(name, first, last)
        lower = [word.lower() for word in words]
        spelt = "_".join(word for word in lower if word != "-")
        if _is_listed(spelt, "idioms", language):
            return Kind.UNLISTED
        if lower[-1] in _LISTS["plain_names"]:
            return Kind.PLAIN
        listed = first & PHRASE or (len(own) == 1 and last & VERNACULAR)
        everyday = any(bits & EVERYDAY for bits in own[:-1])
        if lower[-1].endswith(_PLANT_ENDINGS) and (everyday or (listed and not last & EVERYDAY)):
            return Kind.PLAIN
        # "snuff-box", "the whale's headlong rush"
        if not listed and any(bits & (HYPHEN | POSSESSIVE) for bits in own):
            return Kind.OBSCURE if last & EVERYDAY else Kind.UNLISTED
        if not last & EVERYDAY:
            return Kind.OBSCURE if listed else Kind.UNLISTED
        homonym = lower[-1] in _LISTS["homonym_forms"] or _is_listed(lower[-1], language, language)
        return Kind.HOMONYM if homonym and not first & PHRASE else Kind.PLAIN

    def _proper_names(self) -> NDArray[np.bool_]:
        """The names that this text uses for a person or a place, wherever they stand."""
        tokens, bits = self._tokens, self._bits
        titled = np.isin(tokens.types, _types(tokens, _LISTS["titles"]))
        titled[1:] |= titled[:-1] & np.isin(tokens.types[1:], _types(tokens, {"."}))
        persons = {tokens.forms[at] for at in tokens.types[1:][titled[:-1]].tolist()}
        persons = {word for word in persons if word.istitle()}
        uses = Counter(words[-1] for words in self._words)
        for name, words, language in zip(self._names, self._words, self._languages, strict=True):
            # In English a capital after another word marks a proper name, or else a heading.
            capital = language == "en" and not name.genus and words[-1].istitle()
            capital &= uses[words[-1]] >= uses[words[-1].lower()]
            if capital and name.stop > 1 and bits[name.stop - 2] & WORD:
                persons.add(words[-1])
        persons |= {word + ending for word in persons for ending in ("s", "ns")}
        persons |= {word.upper() for word in persons}
        return np.array([words[-1] in persons for words in self._words])

    def _within(self, positions: Indices, reach: int) -> NDArray[np.bool_]:
        """Whether each name has one of the positions near it, outside itself."""
        edges = self._firsts - reach, self._firsts, self._stops, self._stops + reach
        before, first, stop, after = np.searchsorted(positions, edges)
        return np.asarray((first > before) | (after > stop))

    def _mostly(self, holds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether something holds for at least half of each name's occurrences."""
        balance: Counter[tuple[str, ...]] = Counter()
        for words, held in zip(self._words, holds.tolist(), strict=True):
            balance[words] += 1 if held else -1
        return np.array([balance[words] >= 0 for words in self._words])


def _scientific_kind(name: Name, first: int, last: int) -> Kind:
    if first & (BINOMIAL | ABBREVIATED) or name.parsed.act:
        return Kind.PLAIN
    if name.epithet and last & EPITHET and (first & GENUS or name.parsed.authorship):
        return Kind.PLAIN
    if first & HIGHER_RANK and name.parsed.name.endswith("ae"):
        return Kind.PLAIN
    return Kind.OBSCURE if first & (GENUS | HIGHER_RANK) or name.epithet else Kind.UNLISTED


@lru_cache(maxsize=1 << 12)
def _is_listed(word: str, table: str, language: str) -> bool:
    return word_key(word.replace("_", ""), language) in _keys(table, language)


@cache
def _keys(table: str, language: str) -> frozenset[str]:
    return frozenset(word_key(word.replace("_", ""), language) for word in _LISTS.get(table, ()))


def _types(tokens: Tokens, words: Collection[str]) -> list[int]:
    return [at for at, form in enumerate(tokens.forms) if form in words]


def _positions(tokens: Tokens, words: Collection[str]) -> Indices:
    return np.flatnonzero(np.isin(tokens.types, _types(tokens, words)))
