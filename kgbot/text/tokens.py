"""Tokens and sentences, held in arrays with their offsets."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from kgbot.records import Span
from kgbot.text.folding import INVISIBLE, clean, with_line_feeds
from kgbot.text.joints import JOINT, NO_PART_OF_WORD
from kgbot.text.joints import MARKS as MARKS
from kgbot.text.sentences import Gap, sentence_starts
from kgbot.text.word_types import RARE, Indices, as_octets, code_points, nonzero, numbered, twins

_SPACE, _MARK, _LETTER, _DIGIT, _SIGN, _BREAK = range(6)
_PARTINGS = bytes([Gap.SPACE, *[Gap.NONE] * 4, Gap.LINE]).ljust(256)
INLINE_TAG = re.compile(
    r"</?(?:i|b|u|a|em|strong|span|su[bp]|sc|small|font|italic|bold)(?: [^<>\n]{0,300})?>",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_PLAIN_SIGNS = str.maketrans("‐‑⸗’", "---'")
_SURROGATE = re.compile("[\ud800-\udfff]")
_IS_CLEAN = re.compile("[A-Za-z0-9ÄÖÜäöüß]+").fullmatch


@dataclass(frozen=True)
class Tokens:
    """Token `i` is `text[starts[i]:ends[i]]`, and reads as `forms[types[i]]`.

    A form is the clean spelling: no line break, ligature or long s. Hyphens, full stops and "'s"
    are tokens of their own. `gaps[i]` is the `Gap` before token `i`. `sentences` holds the first
    token of each sentence, then the number of tokens.
    """

    text: str
    starts: Indices
    ends: Indices
    types: Indices
    forms: list[str]
    gaps: NDArray[np.uint8]
    sentences: Indices

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def spelt(self) -> list[str]:
        """The form of each token."""
        spelt: list[str] = np.array(self.forms, object).take(self.types).tolist()
        return spelt

    def words(self, first: int, stop: int) -> list[str]:
        """The forms of a run of tokens."""
        return self.spelt[first:stop]

    def places_of(self, forms: Set[str]) -> list[int]:
        """The tokens that have one of these forms."""
        if forms.isdisjoint(self.forms):
            return []
        wanted = np.fromiter(map(forms.__contains__, self.forms), np.bool_, len(self.forms))
        return list(nonzero(wanted.take(self.types)).tolist())

    def span(self, first: int, stop: int) -> Span:
        """Where a run of tokens lies in the text."""
        return Span(self.starts.item(first), self.ends.item(stop - 1))

    def sentence_span(self, sentence: int) -> Span:
        return self.span(self.sentences.item(sentence), self.sentences.item(sentence + 1))

    def select(self, at: Indices) -> "Tokens":
        """These tokens alone, which make up whole sentences."""
        if len(at) == len(self):
            return self
        gaps = self.gaps[at]
        gaps[1:][at[1:] - at[:-1] > 1] = Gap.PARAGRAPH
        bounds = at.searchsorted(self.sentences)
        bounds = bounds[np.concatenate([[True], bounds[1:] > bounds[:-1]])]
        types = self.types[at]
        used = np.bincount(types) > 0
        forms = list(compress(self.forms, used.tolist()))
        types = (used.cumsum() - 1)[types]
        return Tokens(self.text, self.starts[at], self.ends[at], types, forms, gaps, bounds)

    def sentence_of(self, tokens: Indices) -> Indices:
        """The number of the sentence that each of these tokens is in."""
        return self.sentences.searchsorted(tokens, "right") - 1


def tokenize(text: str) -> Tokens:
    """Split a text, reading past transcription marks and inline tags.

    >>> tokens = tokenize("_Achillea mille-\\nfolium_ L. heals. So they say.")
    >>> tokens.words(0, 4), tokens.sentences.tolist()
    (['Achillea', 'millefolium', 'L', '.'], [0, 6, 10])
    """
    visible = INLINE_TAG.sub(lambda tag: "_" * len(tag[0]), with_line_feeds(text))
    octets, wide = as_octets(code_points(f"{visible} "))
    kinds, opens = _bounds(visible, octets, wide)
    inside = (kinds >= _LETTER) & (kinds <= _SIGN)
    starts = nonzero(opens & inside)
    if not len(starts):
        return Tokens(text, starts, starts, starts, [], np.empty(0, np.uint8), np.zeros(1, np.intp))
    ends = nonzero(opens[1:] & inside[:-1])
    ends += 1
    chosen, twin = twins(octets, starts, ends)
    runs = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
    types, forms = numbered([s if _IS_CLEAN(s := visible[a:b]) else _form(s) for a, b in runs])
    types, gaps = types[twin], _gaps(visible, kinds, starts, ends)
    return Tokens(text, starts, ends, types, forms, gaps, sentence_starts(types, forms, gaps))


def _bounds(
    text: str, octets: NDArray[np.uint8], wide: list[int]
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The kind of each character, and whether it parts from the one before."""
    kinds = _translated(octets, (_ASCII_KINDS + bytes(map(_kind, map(chr, wide)))).ljust(256))
    if 128 + len(wide) == RARE:
        rare = nonzero(octets == RARE)
        letters, distinct = numbered(map(text.__getitem__, rare.tolist()))
        kinds[rare] = np.array(list(map(_kind, distinct)), np.uint8)[letters]
    own = []
    for joint in JOINT.finditer(text):
        start, end = joint.span()
        if joint.lastgroup == "own":
            kinds[start:end] = _SIGN
            own.append((start, end))
        else:
            kinds[start:end] = _LETTER if joint.lastgroup == "word" else _DIGIT
    opens = kinds == _SIGN
    opens[1:] |= kinds[1:] != kinds[:-1]
    opens[0] = True
    for start, end in own:
        opens[start + 1 : end] = False
    return kinds, opens


def _kind(character: str) -> int:
    if character.isspace():
        return _BREAK if character in "\n\r\t\f\u2028\u2029" else _SPACE
    if character in MARKS or character in INVISIBLE:
        return _MARK
    if character.isalpha() or unicodedata.category(character)[0] == "M":
        return _LETTER
    return _DIGIT if character.isdecimal() else _SIGN


_ASCII_KINDS = bytes(_kind(chr(code)) for code in range(128))


def _translated(octets: NDArray[np.uint8], table: bytes) -> NDArray[np.uint8]:
    """Unlike `numpy.take`, this does not first widen every index to eight bytes."""
    return np.frombuffer(bytearray(octets.data).translate(table), np.uint8)


@lru_cache(maxsize=1 << 14)
def _form(spelling: str) -> str:
    spelling = _SURROGATE.sub("\ufffd", spelling)
    return clean(NO_PART_OF_WORD.sub("", spelling).translate(_PLAIN_SIGNS)) or spelling


def _gaps(text: str, kinds: NDArray[np.uint8], starts: Indices, ends: Indices) -> NDArray[np.uint8]:
    partings = _translated(kinds, _PARTINGS)
    partings[[blank.start() for blank in _BLANK_LINE.finditer(text)]] = Gap.PARAGRAPH
    # Most gaps are one character long, or none.
    gaps = partings.take(starts - 1)
    gaps[0] = Gap.NONE
    wide = nonzero(starts[1:] - ends[:-1] > 1)
    if len(wide):
        edges = np.array([ends[wide], starts[wide + 1]]).ravel("F")
        gaps[wide + 1] = np.maximum.reduceat(partings, edges)[::2]
    return gaps
