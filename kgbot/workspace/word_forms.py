"""Find words in a text however they are inflected, spelt or broken across lines.

`kgbot.names` knows which forms are one name, but asking it about every word of a shelf of books
takes minutes. So the text is first reduced to its *skeleton*, the letters that all those forms
share, and only the places where a name's skeleton stands are looked at.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.names.vernacular import modifier_key, vernacular_key, vernacular_prefix
from kgbot.records import Span
from kgbot.text.folding import clean, name_words

LANGUAGES = ("en", "de", "fr")
LATIN = "la"

# What a character is to a skeleton. A letter that stays in it has a higher number of its own.
_GAP, _SILENT = 0, 1
# Letters that old spellings and inflection add or exchange: Citrone and Zitrone, leaf and leaves.
_DROPPED, _ALIKE = "aeh", str.maketrans("cqzdpvyju", "kkktffiio")
_LIGATURES = re.compile("[ﬀ-ﬆ]")
# Of a skeleton, this many letters make one number, and an ending adds no more than so many.
_HEAD, _ENDING = 8, 4
_HASH_BITS = 20
# A long text is searched in windows, whose arrays stay in the cache. No name outruns the overlap.
_WINDOW, _OVERLAP = 100_000, 2000
# Inside another word, a shorter name is too often there by chance.
_SHORTEST_IN_COMPOUNDS = 6

_IDEOGRAPHS = "\u3040-\u9fff"
_LETTER = rf"(?:(?![{_IDEOGRAPHS}])[^\W\d_]|[\u0300-\u036f\xad\u200b-\u200d\u2060])"
_WORD = re.compile(rf"{_LETTER}+|\d+|[{_IDEOGRAPHS}]")
# Between the words of a name there may be line breaks, hyphens and a transcriber's markup.
_NEXT_WORD = re.compile(rf"([\s_*~+#=¬⸗‐‑–'’ʼ.×()-]*)({_WORD.pattern})")
_TAG = re.compile(r"</?[a-z]{1,3}>")
_BROKEN = re.compile(r"[=¬⸗‐‑-][ \t]*[\r\n\f]")
_BREAKS = 3
_LATIN_ENDING = re.compile(r"(?<=...)(?:arum|orum|ibus|ae|am|as|is|os|um|us|en|[aeio])s?$")
# The endings of the words before a name's last, as in "Gelbem Enzian" and "Cypripedii calceoli".
_INNER_ENDINGS = {"de": "e em en er es", "fr": "e s", "it": "e i o", LATIN: "a am i is o um us"}
# The forms that share a key in `kgbot.names`, though their skeletons differ.
_VARIANTS = {
    "de": [("z", "tz")],
    "en": [("oot", "eet"), ("leaf", "leaved"), ("flower", "flowered")],
}
_INNER_ENDING = re.compile(r"(?<=..)(?:e[mnrs]?|[au]m|[iu]s|[aios])$")


class Wanted(NamedTuple):
    """A name to find. With no `language`, every language's endings count."""

    name: str
    language: str | None = None
    in_compounds: bool = False


class WordFinder:
    """Finds many names at once, in about the time that it takes to find one.

    >>> finder = WordFinder([Wanted("Zermatt")])
    >>> [(span.start, span.end) for span, _ in finder.find("Zermatts Alpen bei Zer-\\nmatt")]
    [(0, 8), (19, 28)]
    """

    def __init__(self, names: Iterable[Wanted]) -> None:
        self._by_key: defaultdict[tuple[str, str], list[Wanted]] = defaultdict(list)
        self._in_compounds: list[tuple[bytes, str, Wanted]] = []
        # By the head of a skeleton and by the whole of it, the languages of the names that have it.
        self._by_head: dict[bytes, dict[bytes, set[str]]] = {}
        self._most_words: dict[bytes, int] = {}
        for wanted in names:
            words = _WORD.findall(wanted.name)
            plain = " ".join(words)
            # A lone word has Italian's endings in Latin's, which spare Franklin for Franklinia.
            any_language = [*LANGUAGES, LATIN, *["it"] * (len(words) > 1)]
            for language in [wanted.language] if wanted.language else any_language:
                key = _keys(plain, language)[0]
                self._by_key[language, key].append(wanted)
                for stem in _stems(words, key, language):
                    self._by_head.setdefault(stem[:_HEAD], {}).setdefault(stem, set()).add(language)
                    self._most_words[stem] = max(len(words), self._most_words.get(stem, 0))
            letters = vernacular_prefix(plain, "de").removesuffix("e")
            if wanted.in_compounds and len("".join(words)) >= _SHORTEST_IN_COMPOUNDS:
                self._in_compounds.append((_skeleton_of(letters), letters, wanted))
        self._sizes = sorted({len(head) for head in self._by_head})
        self._heads = np.zeros(1 << _HASH_BITS, bool)
        numbers = [int.from_bytes(head, "little") for head in self._by_head]
        self._heads[_hashed(np.array(numbers, np.uint64))] = True

    def find(self, text: str) -> list[tuple[Span, Wanted]]:
        """Each place where a name stands, in text order."""
        if "<" in text:
            text = _TAG.sub(lambda tag: " " * len(tag[0]), text)
        found, at = set[tuple[Span, Wanted]](), 0
        while self._by_key and at < len(text):
            end = max(text.find(" ", at + _WINDOW, at + _WINDOW + _OVERLAP), at + _WINDOW)
            window = text[at : end + _OVERLAP]
            skeleton = _Skeleton(window)
            hits = (*self._whole_words(window, skeleton), *self._compounds(window, skeleton))
            found |= {(Span(at + s.start, at + s.end), w) for s, w in hits if at + s.start < end}
            at = end
        return sorted(found, key=lambda hit: (hit[0].start, hit[0].end, hit[1].name))

    def _whole_words(self, text: str, skeleton: "_Skeleton") -> Iterator[tuple[Span, Wanted]]:
        starts, places, next_places, heads = skeleton.words()
        for size in self._sizes:
            mask = np.uint64((1 << 8 * size) - 1)
            chosen = np.flatnonzero(self._heads[_hashed(heads & mask)])
            if size < _HEAD:
                chosen = chosen[next_places[chosen] - places[chosen] <= size + _ENDING]
            for start, place in zip(starts[chosen].tolist(), places[chosen].tolist(), strict=True):
                fitting = self._by_head.get(skeleton.letters[place : place + size], {})
                for stem, languages in fitting.items():
                    if skeleton.letters.startswith(stem, place):
                        yield from self._confirmed(text, start, stem, languages)

    def _confirmed(
        self, text: str, start: int, stem: bytes, languages: Iterable[str]
    ) -> Iterator[tuple[Span, Wanted]]:
        for span, phrase in _phrases(text, start, self._most_words[stem] + _BREAKS, stem):
            for language in languages:
                for key in _keys(phrase, language):
                    for wanted in self._by_key.get((language, key), ()):
                        yield span, wanted

    def _compounds(self, text: str, skeleton: "_Skeleton") -> Iterator[tuple[Span, Wanted]]:
        for stem, letters, wanted in self._in_compounds:
            place = -1
            while len(stem) > 1 and (place := skeleton.letters.find(stem, place + 1)) >= 0:
                span = skeleton.words_around(place, len(stem))
                if letters in _respelt(" ".join(_WORD.findall(text, span.start, span.end))):
                    yield span, wanted


class _Skeleton:
    """`letters` has a number for each letter that stays, and only one for a run of the same."""

    def __init__(self, text: str) -> None:
        self._offsets: NDArray[np.intp] | None = None
        if not text.isascii() and any(chr(code) in text for code in range(0xFB00, 0xFB07)):
            widths = np.ones(len(text) + 1, np.intp)
            for ligature in _LIGATURES.finditer(text):
                widths[ligature.start()] = len(clean(ligature[0]))
            self._offsets = np.repeat(np.arange(len(text) + 1), widths)
            text = _LIGATURES.sub(lambda ligature: clean(ligature[0]), text)
        self._kinds = kinds = _kinds_of(text)
        self._positions = np.flatnonzero(kinds > _SILENT)
        kept = kinds.take(self._positions)
        self._is_first = np.ones(len(kept), bool)
        np.not_equal(kept[1:], kept[:-1], out=self._is_first[1:])
        self._firsts = np.flatnonzero(self._is_first)
        self.letters = kept.take(self._firsts).tobytes()

    def words(self) -> tuple[NDArray[Any], ...]:
        """For each word: its offset in the text, its place in `letters` and that of the next word,
        and the head of the skeleton from there on."""
        kinds = self._kinds
        begins = kinds > _GAP
        begins[1:] &= (kinds[:-1] == _GAP) | (kinds[:-1] >= 128) | (kinds[1:] >= 128)
        starts = np.flatnonzero(begins)
        before = np.cumsum(kinds > _SILENT, dtype=np.int32).take(starts) - (kinds[starts] > _SILENT)
        places = np.cumsum(np.append(self._is_first, True), dtype=np.int32).take(before) - 1
        padded = self.letters + bytes(_HEAD)
        heads = np.ndarray(len(self.letters) + 1, "<u8", padded, strides=(1,))[places]
        if self._offsets is not None:
            starts = self._offsets[starts]
        return starts, places, np.append(places[1:], len(self.letters)), heads

    def words_around(self, place: int, size: int) -> Span:
        """The words of the text that hold these `letters`."""
        # The first run of letters may have begun in the word before.
        first, last = self._firsts[[place + 1, place + size - 1]].tolist()
        start, end = self._positions[[first - 1, last]].tolist()
        kinds = self._kinds
        while start and kinds[start - 1]:
            start -= 1
        while end < len(kinds) and kinds[end]:
            end += 1
        if self._offsets is not None:
            start, end = self._offsets[[start, end]].tolist()
        return Span(start, end)


def _kinds_of(text: str) -> NDArray[np.uint8]:
    """Nearly all of a book is Latin-1, which `bytes.translate` looks up several times as fast."""
    narrow = text.encode("latin-1", "replace")
    kinds = np.frombuffer(bytearray(narrow).translate(_latin_1_kinds()), np.uint8)
    if not text.isascii():
        replaced = np.flatnonzero(np.frombuffer(narrow, np.uint8) == ord("?"))
        kinds[replaced] = [_kind(text[at]) for at in replaced.tolist()]
    return kinds


@cache
def _latin_1_kinds() -> bytes:
    return bytes(_kind(chr(code)) for code in range(256))


@cache
def _kind(character: str) -> int:
    """Digits and ideographs have numbers from 128, since each may begin a word."""
    if not _WORD.fullmatch(character):
        return _GAP
    letter = "".join(name_words(character))[:1].translate(_ALIKE)
    if letter in _DROPPED or unicodedata.category(letter) == "Lm":
        return _SILENT
    if letter.isdigit() or re.match(f"[{_IDEOGRAPHS}]", letter):
        return 128 + ord(letter) % 127
    return ord(letter) if letter.isascii() else 2 + ord(letter) % 90


@lru_cache(maxsize=1 << 16)
def _skeleton_of(words: str) -> bytes:
    """The skeleton of a few words, for which arrays would be slow."""
    kinds = (kind for kind in map(_kind, clean(words)) if kind > _SILENT)
    return bytes(kind for kind, _ in groupby(kinds))


def _stems(words: list[str], key: str, language: str) -> set[bytes]:
    """Every form of the name has a skeleton that begins with one of these."""
    *inner, last = name_words(" ".join(words)) or [""]
    last = _LATIN_ENDING.sub("", last)
    forms = {" ".join([*inner, last]), _LATIN_ENDING.sub("", key)}
    if inner:
        bare = [_INNER_ENDING.sub("", word) for word in inner]
        endings = _INNER_ENDINGS.get(language, "").split()
        forms |= {f"{ending} ".join([*bare, last]) for ending in endings}
    for old, new in _VARIANTS.get(language, ()):
        forms |= {form.replace(old, new) for form in forms}
    return set(map(_skeleton_of, forms))


def _hashed(heads: NDArray[np.uint64]) -> NDArray[np.int64]:
    mixed = heads * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - _HASH_BITS)).view(np.int64)


def _phrases(text: str, start: int, most: int, stem: bytes) -> Iterator[tuple[Span, str]]:
    """The first word from `start` on, then the first two, and so on while they may be the name."""
    phrase, end = "", start
    for _ in range(most):
        if not (word := _NEXT_WORD.match(text, end)):
            return
        phrase += word[2] if not phrase or _BROKEN.match(word[1]) else f" {word[2]}"
        end = word.end()
        letters = _skeleton_of(phrase)
        if len(letters) > len(stem) + _ENDING:
            return
        if letters.startswith(stem):
            yield Span(start, end), phrase


@lru_cache(maxsize=1 << 16)
def _respelt(phrase: str) -> str:
    return vernacular_prefix(phrase.replace(" ", ""), "de")


@lru_cache(maxsize=1 << 16)
def _keys(phrase: str, language: str) -> tuple[str, ...]:
    """The key of the words as a name, then what else they may be a form of."""
    closed = phrase.replace(" ", "")
    if language == LATIN:
        words = [word.replace("j", "i") for word in name_words(phrase)]
        stems = (_LATIN_ENDING.sub("", word) for word in words)
        return "".join(stems), _LATIN_ENDING.sub("", "".join(words))
    keys = vernacular_key(phrase, language), vernacular_key(closed, language)
    if language == "de":
        return (*keys, modifier_key(closed, language))
    return tuple(key.replace("ss", "s") for key in keys)  # lady's slipper and ladyslipper
