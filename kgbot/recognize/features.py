"""What the backbone knows of each token: the plant taggers' gazetteer features."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED, UNVETTED, USUAL_SENSES
from kgbot.backbone.roles import Role
from kgbot.names.shapes import looks_latin
from kgbot.recognize.tagger import Bits
from kgbot.text.sentences import Gap
from kgbot.text.tokens import MARKS, Tokens
from kgbot.text.word_types import (
    Indices,
    code_points,
    initials_of,
    lengths_of,
    looked_up,
    lower_case,
    nonzero,
    numbered,
)
from kgbot.text.wordlists import word_lists

Scalar = TypeVar("Scalar", bound=np.generic)

# Models record this name. A new bit needs a new name, since older models have not learnt it.
FEATURES_NAME = "plants-2"
BITS_KNOWN = {"plants-1": 0x3FFF03FF, FEATURES_NAME: 0x7FFFFFFF}
LANGUAGES = ("de", "en", "fr", "it")

GENUS, EPITHET, FOREIGN = int(Role.GENUS), int(Role.EPITHET), int(Role.FOREIGN_GENUS)
HIGHER_RANK, VERNACULAR = int(Role.HIGHER_RANK), int(Role.VERNACULAR)
(
    RESPELT,  # a vernacular name of any language, give or take its spelling
    MARK_BEFORE,  # a transcriber's mark of italics or the like opens here
    MARK_AFTER,
    NEW_LINE,  # follows a tab, or a line too short to have been wrapped
    _LANGUAGE,  # and the next bit: the number of the language
) = (1 << bit for bit in range(10, 15))
(
    WORD,
    LATIN,  # ends as an epithet does
    CAPITAL,
    INITIAL,  # could be an abbreviated genus
    HYPHEN,  # within a word
    STOP,
    CROSS,
    POSSESSIVE,
    EVERYDAY,  # a standard vernacular name
    BINOMIAL,  # the genus of a listed species
    IN_BINOMIAL,
    ABBREVIATED,  # part of "Q. robur", where some genus with that initial has the epithet
    PHRASE,  # the first token of a listed vernacular name of several
    IN_PHRASE,
) = (1 << bit for bit in range(16, 30))

# No name starts or ends with one. This saves look-ups, and the networks do not see it.
_FUNCTION_WORD = 1 << 31
_FUNCTION_WORDS = dict.fromkeys(
    word_lists("kgbot.recognize", "scope")["function_words"], _FUNCTION_WORD
)
# The bits that depend on no table.
SPELLING = WORD | LATIN | CAPITAL | INITIAL | HYPHEN | STOP | CROSS | POSSESSIVE
SPELLING |= MARK_BEFORE | MARK_AFTER | NEW_LINE | 3 * _LANGUAGE
_FIRST = int(Role.FIRST_WORD)
_LAST = int(Role.LAST_WORD | Role.VERNACULAR | Role.COMPOUND)
_INNER = int(Role.INNER_WORD) | _LAST
_SIGNS = {"-": HYPHEN, ".": STOP, "×": CROSS, "x": CROSS | WORD, "'s": POSSESSIVE}
_LONGEST_PHRASE = 5
_LONGEST_WORD = 60
_SHORT_LINE = 32
_PADDING = 4
_MARK_BITS = np.isin(np.arange(256), list(MARKS.encode())).astype(np.uint32)
_CACHED = 1 << 17


class PlantFeatures:
    """The feature function of one language."""

    def __init__(self, backbone: Backbone, language: str) -> None:
        self._backbone = backbone
        self._language = language
        self._language_bits = LANGUAGES.index(language) * _LANGUAGE if language in LANGUAGES else 0
        self._words: dict[str, int] = {}
        self._phrases: dict[str, int] = {}
        self._is_species = lru_cache(_CACHED)(backbone.is_scientific)

    def __call__(self, tokens: Tokens) -> Bits:
        of_type = _remembered(self._words, self._of_words, tokens.forms).astype(np.uint32)
        # The padding lets every pattern look a few tokens ahead. None looks past a paragraph's end.
        bits = np.concatenate([of_type.take(tokens.types), np.zeros(_PADDING, np.uint32)])
        gaps = np.full(len(bits), Gap.PARAGRAPH, np.uint8)
        gaps[1 : len(tokens)] = tokens.gaps[1:]
        bits[gaps == Gap.PARAGRAPH] &= ~np.uint32(STOP | POSSESSIVE)
        hyphens = nonzero(bits & HYPHEN > 0)
        joins = (gaps[hyphens] == Gap.NONE) & (gaps[hyphens + 1] % 2 == 0)
        bits[hyphens[~joins]] = 0
        self._mark_binomials(tokens, bits, gaps)
        self._mark_abbreviations(tokens, bits, gaps)
        self._mark_phrases(tokens, bits, gaps)
        self._mark_inverted(tokens, bits, gaps)
        listed = bits[:-_PADDING] & np.uint32(_FUNCTION_WORD - 1)
        return np.asarray(listed | layout_bits(tokens) | np.uint32(self._language_bits))

    def _of_words(self, forms: Sequence[str]) -> list[int]:
        lower = lower_case(forms)
        bits = _spelling_bits(forms) | looked_up(_FUNCTION_WORDS, lower)
        asked = (bits & WORD > 0) & (lengths_of(forms) > 1)
        numbers, words = numbered(compress(lower, asked.tolist()))
        roles = np.array(self._backbone.words_roles(words, self._language), np.intp)
        for at in nonzero(roles & VERNACULAR).tolist():
            roles[at] = self._weighed(words[at], roles.item(at))
        roles |= RESPELT * np.array(self._backbone.are_spelt_alike(words), np.intp)
        bits[asked] |= roles[numbers]
        return list(bits.tolist())

    def _weighed(self, word: str, roles: int) -> int:
        """iNaturalist's further names include words such as "abbey" and "headache"."""
        sources = self._backbone.vernacular_sources(word, self._language)
        if sources == {UNVETTED}:
            return roles & ~VERNACULAR
        return roles | EVERYDAY * (USUAL_SENSES in sources or RECALLED in sources)

    def _mark_binomials(self, tokens: Tokens, bits: Bits, gaps: NDArray[np.uint8]) -> None:
        genera = nonzero((bits[:-1] & GENUS > 0) & (gaps[1:] < Gap.PARAGRAPH))
        if not len(genera):
            return
        epithets = genera + 1 + (bits[genera + 1] & CROSS > 0)
        compound = (bits[epithets + 1] & HYPHEN > 0) & (bits[epithets + 2] & WORD > 0)
        likely = (bits[epithets] & EPITHET > 0) | (compound & (bits[epithets] & WORD > 0))
        likely &= gaps[epithets] < Gap.PARAGRAPH
        for genus, epithet, longer in _rows(likely, genera, epithets, compound):
            types = tokens.types[genus : epithet + 1 + 2 * longer].tolist()
            first, *rest = map(tokens.forms.__getitem__, types)
            for length in (3, 1) if longer else (1,):
                if self._is_species(f"{first} {''.join(rest[epithet - genus - 1 :][:length])}"):
                    bits[genus] |= BINOMIAL
                    bits[genus + 1 : epithet + length] |= IN_BINOMIAL
                    break

    def _mark_abbreviations(self, tokens: Tokens, bits: Bits, gaps: NDArray[np.uint8]) -> None:
        initials = nonzero((bits[:-1] & INITIAL > 0) & (bits[1:] & STOP > 0))
        if not len(initials):
            return
        initials = initials[
            (bits[initials + 2] & EPITHET > 0) & (gaps[initials + 2] < Gap.PARAGRAPH)
        ]
        forms, pairs = tokens.forms, _rows(..., tokens.types[initials], tokens.types[initials + 2])
        listed = [
            lists_abbreviated(self._backbone, forms[start], forms[epithet])
            for start, epithet in pairs
        ]
        bits[initials[listed, None] + np.arange(3)] |= ABBREVIATED

    def _mark_phrases(self, tokens: Tokens, bits: Bits, gaps: NDArray[np.uint8]) -> None:
        """The longest listed names of several words or hyphenated parts, from left to right."""
        firsts, lasts = _possible_phrases(bits, gaps)
        if not len(firsts):
            return
        texts = [tokens.text[a:b] for a, b in _rows(..., tokens.starts[firsts], tokens.ends[lasts])]
        are_listed = partial(self._backbone.are_vernacular, language=self._language)
        listed = _remembered(self._phrases, are_listed, texts) > 0
        opening, inside, free = [], list[int](), 0
        for first, last in sorted(dict(_rows(listed, firsts, lasts)).items()):
            if first >= free:
                opening.append(first)
                free = last + 1
                inside += range(first + 1, free)
        bits[opening] |= PHRASE
        bits[inside] |= IN_PHRASE

    def _mark_inverted(self, tokens: Tokens, bits: Bits, gaps: NDArray[np.uint8]) -> None:
        """A listed name as an index has it, at the start of a line: "Poppy, Horned"."""
        heads = nonzero((bits[:-2] & _LAST > 0) & (bits[:-2] & CAPITAL > 0) & (bits[2:] & WORD > 0))
        if not len(heads):
            return
        heads = heads[(gaps[heads] >= Gap.LINE) | (bits[heads - 1] & STOP > 0)]
        for head in heads[gaps[heads + 1] == Gap.NONE].tolist():
            noun, comma, *rest = (tokens.forms[at] for at in tokens.types[head : head + 6].tolist())
            length = next(
                (
                    n
                    for n in range(len(rest))
                    if not bits[head + 2 + n] & (WORD | HYPHEN | POSSESSIVE)
                ),
                len(rest),
            )
            if comma == "," and self._backbone.is_vernacular(
                " ".join([*rest[:length], noun]), self._language
            ):
                bits[head] |= PHRASE
                bits[head + 1 : head + 2 + length] |= IN_PHRASE


def layout_bits(tokens: Tokens) -> Bits:
    """The marks of typefaces around each token, and whether the author began a line with it."""
    if not len(tokens):
        return np.zeros(0, np.uint32)
    start = tokens.starts.item(0)
    # Two characters before the first token, so that a tab before a mark is seen there too.
    text = f"{tokens.text[max(start - 2, 0) : start]:>2}{tokens.text[start : tokens.ends[-1] + 1]} "
    codes = code_points(text)
    before, after = tokens.starts - (start - 1), tokens.ends - (start - 2)
    bits = _MARK_BITS.take(codes[before], mode="clip") * np.uint32(MARK_BEFORE)
    bits |= _MARK_BITS.take(codes[after], mode="clip") * np.uint32(MARK_AFTER)
    lines = np.concatenate([[0], nonzero(tokens.gaps[1:] >= Gap.LINE) + 1])
    if len(lines) == 1:
        return np.asarray(bits, np.uint32)
    short = tokens.ends[lines[1:] - 1] - tokens.starts[lines[:-1]] < _SHORT_LINE
    lines = lines[1:]
    tab = (codes[before[lines]] == 9) | (codes[before[lines] - 1] == 9)
    bits[lines[(short | tab) & (tokens.gaps[lines] == Gap.LINE)]] |= NEW_LINE
    return np.asarray(bits, np.uint32)


class MultilingualFeatures:
    """Gives each sentence the features of its own language."""

    def __init__(self, backbone: Backbone) -> None:
        self.of_language = cache(partial(PlantFeatures, backbone))

    def __call__(self, tokens: Tokens, languages: Sequence[str]) -> Bits:
        bits = np.zeros(len(tokens), np.uint32)
        for language, at in positions_by_language(tokens, languages).items():
            bits[at] = self.of_language(language)(tokens.select(at))
        return bits


def positions_by_language(tokens: Tokens, languages: Sequence[str]) -> dict[str, Indices]:
    """The tokens of each language's sentences."""
    if len(codes := sorted(set(languages))) == 1:
        return {codes[0]: np.arange(len(tokens))}
    of_sentence, lengths = np.array(languages), np.diff(tokens.sentences)
    return {code: nonzero((of_sentence == code).repeat(lengths)) for code in codes}


def table_languages(languages: Sequence[str]) -> Sequence[str]:
    """The language whose name tables serve each sentence of one text.

    A list of names looks like Latin or like no language, so it is read in the text's main one.
    """
    counts = Counter(languages)
    if counts.keys() <= {*LANGUAGES}:
        return languages
    main = max(("en", *LANGUAGES), key=counts.__getitem__)
    return [code if code in LANGUAGES else main for code in languages]


def _possible_phrases(bits: Bits, gaps: NDArray[np.uint8]) -> tuple[Indices, Indices]:
    """The first and last tokens of the runs whose words have fitting roles, shortest first."""
    # The full stop of "St. John's wort" does not end a name.
    silent = (bits & (HYPHEN | POSSESSIVE) > 0) | (
        (bits & STOP > 0) & (previous(bits) & (INITIAL | _FIRST) == INITIAL | _FIRST)
    )
    hyphen, possessive = following(bits & HYPHEN > 0), following(bits & POSSESSIVE > 0)
    words = nonzero(~silent)
    own, hyphenated = bits[words], (hyphen | (possessive & following(hyphen)))[words]
    joined, possessive = previous(hyphenated), possessive[words]
    goes_on = (own & WORD > 0) & (gaps[words] < Gap.PARAGRAPH)
    goes_on &= (own & _INNER > 0) | hyphenated | joined | possessive
    content = (own & _FUNCTION_WORD == 0) | hyphenated | joined
    closes = content & ~hyphenated & ((own & _LAST > 0) | joined)
    opens = content & (own & WORD > 0) & ~joined & ((own & _FIRST > 0) | hyphenated | possessive)
    going = nonzero(opens)
    firsts, lasts = [], []
    for step in range(1, _LONGEST_PHRASE):
        going = going[goes_on[going + step]]
        firsts.append(whole := going[closes[going + step]])
        lasts.append(whole + step)
        if not len(going):
            break
    return words[np.concatenate(firsts)], words[np.concatenate(lasts)]


def _remembered(
    known: dict[str, int], compute: Callable[[list[str]], Sequence[int]], keys: Sequence[str]
) -> Indices:
    """Each key's value. Those that are not yet known are computed together."""
    values = np.fromiter(map(known.get, keys, repeat(-1)), np.intp, len(keys))
    if len(unknown := nonzero(values < 0)):
        numbers, new = numbered(map(keys.__getitem__, unknown.tolist()))
        values[unknown] = np.array(computed := compute(new), np.intp)[numbers]
        if len(known) > _CACHED:
            known.clear()
        known.update(zip(new, computed, strict=True))
    return values


@lru_cache(maxsize=1 << 14)
def _spaced_genera(backbone: Backbone, epithet: str) -> str:
    """One string is small to keep and quick to search."""
    return " ".join(["", *backbone.genera_with(epithet)])


def genera_with(backbone: Backbone, epithet: str, start: str = "") -> list[str]:
    """The keys of the genera that have this epithet and start so."""
    start = start.lower()
    rests = _spaced_genera(backbone, epithet).split(f" {start}")[1:]
    return [start + rest.partition(" ")[0] for rest in rests]


def lists_abbreviated(backbone: Backbone, start: str, epithet: str) -> bool:
    """Whether there is such a genus."""
    return f" {start.lower()}" in _spaced_genera(backbone, epithet)


def _spelling_bits(forms: Sequence[str]) -> Indices:
    initials, lengths = initials_of(forms), lengths_of(forms)
    capital = np.strings.isupper(initials)
    bits = WORD | capital * (CAPITAL | INITIAL * (lengths < 4))
    bits[~capital] |= LATIN * np.fromiter(
        map(looks_latin, compress(forms, (~capital).tolist())), np.bool_
    )
    signs = looked_up(_SIGNS, forms)
    return np.where(
        np.strings.isalpha(initials) & (lengths <= _LONGEST_WORD) & (signs == 0), bits, signs
    )


def runs(bits: Bits, opening: int, inside: int) -> list[tuple[int, int]]:
    """The runs of a token with the `opening` bit and those after it with the `inside` bit."""
    firsts = nonzero(bits & opening > 0)
    within = np.append(bits & inside > 0, False)
    stops = nonzero(within[:-1] & ~within[1:]) + 1
    firsts = firsts[within[firsts + 1]]
    return list(
        zip(firsts.tolist(), stops[np.searchsorted(stops, firsts + 2)].tolist(), strict=True)
    )


def _rows(chosen: Any, *columns: Indices | NDArray[np.bool_]) -> Iterator[Any]:
    return zip(*(column[chosen].tolist() for column in columns), strict=True)


def previous(column: NDArray[Scalar]) -> NDArray[Scalar]:
    """What the token before each one has."""
    return np.concatenate([np.zeros(1, column.dtype), column[:-1]])


def following(column: NDArray[Scalar]) -> NDArray[Scalar]:
    return np.concatenate([column[1:], np.zeros(1, column.dtype)])


def unhyphenated(bits: Bits) -> NDArray[np.bool_]:
    """The tokens that no hyphen joins to a neighbour."""
    hyphen = bits & HYPHEN > 0
    return ~(previous(hyphen) | following(hyphen))
