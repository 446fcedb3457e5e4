"""The lines of a text as arrays, so that a whole book's layout is looked over in milliseconds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from kgbot.records import Section, SectionKind, Span
from kgbot.text.wordlists import data_table

Numbers = NDArray[np.intp]

NUMBERING = re.compile(r"[\W_]*(?:\d+(?:\.\d+)*\.?|[IVX]+\.)\s")
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+")
_LETTER_SPACE = re.compile(r"(?<=\b\w) (?=\w\b)")
_TABLE = re.compile(r"[\W_]*Tab(?:le|\.) ?\d", re.IGNORECASE)
# The lengths of a heading, and of one that has other lines close above or below it.
_HEADING, _CROWDED_HEADING = 100, 25


def _among(characters: bytes) -> NDArray[np.bool_]:
    table = np.zeros(256, np.bool_)
    table[list(characters)] = True
    return table


_DIGIT = _among(b"0123456789")
# What may follow a page number: stops, marks of emphasis, and "ff.".
_AFTER_PAGE_MARKS = ".,/_*=~+#]|f "
_AFTER_PAGE = _among(_AFTER_PAGE_MARKS.encode())
_LONGEST_AFTER_PAGE = 4
_MID_SENTENCE = _among(b",;-abcdefghijklmnopqrstuvwxyz")


class Lines:
    """The lines that are not blank, once the `ignored` spans are.

    Attributes:
        starts, ends, lengths: Each line's extent, without the white space at its end.
        start, end: The extent of them all.
        blanks: The number of blank lines above each.
        paged: Whether it ends in what could be a page number: a whole number under 1500.
    """

    def __init__(self, text: str, ignored: Iterable[Span] = ()) -> None:
        self.text = text
        # One byte a character keeps the offsets, and all that matters here is ASCII.
        codes = np.frombuffer(bytearray(text, "latin-1", "replace") + b"\n", np.uint8)
        ends = np.append(np.flatnonzero(codes[:-1] == (10 if "\n" in text else 13)), len(text))
        starts = np.append(0, ends[:-1] + 1)
        for span in ignored:
            codes[span.start : min(span.end, len(text))] = 32
        ends -= (codes[ends - 1] == 13) & (ends > starts)
        for line in np.flatnonzero((codes[ends - 1] <= 32) & (ends > starts)).tolist():
            ends[line] = starts[line] + len(codes[starts[line] : ends[line]].tobytes().rstrip())
        filled = np.flatnonzero(ends > starts)
        self.starts, self.ends = starts[filled], ends[filled]
        self.lengths = self.ends - self.starts
        self.start, self.end = int(self.starts[:1].sum()), int(self.ends[-1:].sum())
        self.blanks = np.diff(filled, prepend=-2) - 1
        self._runs_on = _MID_SENTENCE[codes[self.ends - 1]]
        self.paged = _end_in_pages(codes, self.starts, self.ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, line: int) -> str:
        return self.text[self.starts[line] : self.ends[line]]

    def texts(self, lines: Numbers) -> list[str]:
        text, starts, ends = self.text, self.starts[lines].tolist(), self.ends[lines].tolist()
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    def at(self, offset: int) -> int:
        """The first line that starts at the offset or after it."""
        return int(self.starts.searchsorted(offset))

    def section(self, first: int, last: int, kind: SectionKind) -> Section:
        return Section(int(self.starts[first]), int(self.ends[last]), kind)

    def headings(self) -> Iterator[tuple[int, str]]:
        """The lines that read like a section's heading, each with its kind in sections.toml."""
        opens = self.blanks > 0
        closes = np.append(opens[1:] | self.paged[1:], True) | (self.blanks > 1)
        set_off = opens & closes & (self.lengths < _HEADING)
        opens[1:] |= ~self._runs_on[:-1]
        crowded = opens & (self.lengths < _CROWDED_HEADING)
        # Of the lines that end in a number, only such as "Appendix 2" are headings.
        lines = np.flatnonzero(
            np.where(self.paged, set_off & (self.lengths < 12), set_off | crowded)
        )
        texts = self.texts(lines)
        for at in _with_stems(texts):
            line, kind = int(lines[at]), _heading_kind(texts[at].strip())
            if kind and (kind == "appendix" or not self.paged[line]):
                yield line, kind


def may_hold_section(text: str, entries: int) -> bool:
    """Whether a text has a heading, or so many lines that may end in a page number.

    For a short text, this takes a tenth of the time that `Lines` does.
    """
    lines = text.splitlines()
    if len(lines) < 3:
        return False
    if len(lines) >= entries and sum(map(_has_number_at_end, lines)) >= entries:
        return True
    short = [line for line in lines if len(line) < _HEADING and not line[:1].islower()]
    return any(_heading_kind(short[at].strip()) for at in _with_stems(short))


def plain(text: str) -> str:
    """The text as the patterns of sections.toml expect it."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.lower())).replace("ß", "ss")


@cache
def words(name: str) -> re.Pattern[str]:
    return re.compile(data_table("kgbot.structure", "sections")["words"][name], re.VERBOSE)


@cache
def _stems() -> list[str]:
    return str(data_table("kgbot.structure", "sections")["stems"]).split()


@cache
def _headings() -> re.Pattern[str]:
    kinds = data_table("kgbot.structure", "sections")["headings"].items()
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds), re.VERBOSE)


def _with_stems(texts: list[str]) -> list[int]:
    """Which of the lines may be headings. Searching them as one string is many times faster."""
    joined, places = "\n".join(texts).lower().replace(" ", ""), [0]
    for stem in filter(joined.__contains__, _stems()):
        at = -1
        while (at := joined.find(stem, at + 1)) >= 0:
            places.append(at)
    return sorted({*accumulate(joined.count("\n", *gap) for gap in pairwise(sorted(places)))})


def _has_number_at_end(line: str) -> bool:
    return line.rstrip().rstrip(_AFTER_PAGE_MARKS)[-1:].isdigit()


def _heading_kind(line: str) -> str | None:
    if _TABLE.match(line):
        return "appendix"
    if numbering := NUMBERING.match(line):
        line = line[numbering.end() :]
    if not (first := _WORD.search(line)) or first[0].islower():
        return None
    if len(first[0]) == 1:
        line = _LETTER_SPACE.sub("", line)
    found = _headings().fullmatch(" ".join(_WORD.findall(plain(line))))
    return found.lastgroup if found else None


def _end_in_pages(codes: NDArray[np.uint8], starts: Numbers, ends: Numbers) -> NDArray[np.bool_]:
    last = ends - 1
    for _ in range(_LONGEST_AFTER_PAGE):
        last -= _AFTER_PAGE[codes[last]] & (last > starts)
    lines = np.flatnonzero(_DIGIT[codes[last]])
    before = codes[np.maximum(last[lines, None] - np.arange(1, 5), -1)]
    digits = _DIGIT[before].argmin(axis=1) + 1
    rows = np.arange(len(lines))
    is_year = (digits == 4) & ((before[:, 2] > ord("1")) | (before[:, 1] > ord("4")))
    is_decimal = np.isin(before[rows, digits - 1], list(b".,")) & (digits < 3)
    is_decimal &= _DIGIT[before[rows, np.minimum(digits, 3)]]
    paged = np.zeros(len(starts), np.bool_)
    paged[lines] = ~(is_year | is_decimal | _DIGIT[before].all(axis=1))
    return paged
