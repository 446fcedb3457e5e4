"""Tokens and sentences, held in arrays with their offsets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from kgbot.records import Span
from kgbot.text.folding import clean
from kgbot.text.sentences import Gap, sentence_starts
from kgbot.text.wordlists import word_lists

Indices = NDArray[np.intp]

_CONJUNCTIONS = "|".join(sorted(word_lists("kgbot.text", "sentences")["conjunctions"]))
_LETTER = r"[^\W\d_¹²³⁰-⁹¼-¾]"
_INVISIBLE = r"\u00ad\u200b-\u200d\u2060\ufeff"
_MARKS = r"_*~+=#$"
_LINE_END = rf"[-‐\u00ad¬⸗][ \t{_MARKS}]{{0,9}}+[\r\n\f][\s{_MARKS}]{{0,400}}+"
_BROKEN = (
    rf"{_LINE_END}(?!(?:{_CONJUNCTIONS})\s)(?=[a-zß-ÿſœ])|(?<=[A-Z]{{2}}){_LINE_END}(?=[A-Z]{{2}})"
)
_WORD = (
    rf"{_LETTER}++(?:[\u0300-\u036f]++{_LETTER}*+"
    rf"|(?:[{_INVISIBLE}]++|\d|´|{_BROKEN}){_LETTER}++)*+"
)
# Transcription marks are no tokens, but a free-standing sign is: "yarrow = Achillea".
_TOKEN = re.compile(
    rf"({_WORD}|\d++(?:[.,]\d++)*+|['’]s\b|--++|\.\.++|[^\s{_MARKS}{_INVISIBLE}]|(?<= )[+=](?= ))"
)
_INLINE_TAG = re.compile(
    r"</?(?:i|b|u|a|em|strong|span|su[bp]|sc|small|font|italic|bold)(?: [^<>\n]{0,300})?>",
    re.IGNORECASE,
)
_BREAK_IN_WORD = re.compile(rf"{_LINE_END}|[{_INVISIBLE}´]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n|\r[ \t]*+\r|\u2029")
_HYPHENS = str.maketrans("‐‑⸗’", "---'")


@dataclass(frozen=True, slots=True)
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

    def words(self, first: int, stop: int) -> list[str]:
        """The forms of a run of tokens."""
        forms = self.forms
        return [forms[index] for index in self.types[first:stop].tolist()]

    def span(self, first: int, stop: int) -> Span:
        """Where a run of tokens lies in the text."""
        return Span(self.starts.item(first), self.ends.item(stop - 1))

    def sentence_span(self, sentence: int) -> Span:
        return self.span(self.sentences.item(sentence), self.sentences.item(sentence + 1))

    def sentence_of(self, tokens: Indices) -> Indices:
        """The number of the sentence that each of these tokens is in."""
        return np.searchsorted(self.sentences, tokens, side="right") - 1


def tokenize(text: str) -> Tokens:
    """Split a text, reading past transcription marks and inline tags.

    >>> tokens = tokenize("_Achillea mille-\\nfolium_ L. heals. So they say.")
    >>> tokens.words(0, 4), tokens.sentences.tolist()
    (['Achillea', 'millefolium', 'L', '.'], [0, 6, 10])
    """
    pieces = _TOKEN.split(_INLINE_TAG.sub(lambda tag: "_" * len(tag[0]), text))
    offsets = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()
    printed, spellings = _intern(pieces[1::2])
    merged, forms = _intern([_form(spelling) for spelling in spellings])
    types = merged[printed]
    spaces, spacings = _intern(pieces[:-1:2])
    gaps = np.array([_gap(spacing) for spacing in spacings], np.uint8)[spaces]
    sentences = sentence_starts(types, forms, gaps)
    return Tokens(text, offsets[:-1:2], offsets[1::2], types, forms, gaps, sentences)


def _intern(strings: Sequence[str]) -> tuple[Indices, list[str]]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, strings), np.intp, len(strings)), list(numbers)


def _form(spelling: str) -> str:
    if spelling.isascii() and spelling.isalnum():
        return spelling
    return clean(_BREAK_IN_WORD.sub("", spelling).translate(_HYPHENS)) or spelling


def _gap(spacing: str) -> Gap:
    if _BLANK_LINE.search(spacing):
        return Gap.PARAGRAPH
    if any(character in spacing for character in "\n\r\t\f\u2028"):
        return Gap.LINE
    return Gap.SPACE if any(map(str.isspace, spacing)) else Gap.NONE
