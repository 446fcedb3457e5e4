"""The lines of a PDF page in the order in which a person reads them.

PDFium gives text in the order of the file, and joins whatever stands on one baseline. That is right
for most files. This module mends the rest: it drops the line numbers of manuscripts, parts columns
that were written row by row, and finds the footnotes that cut a sentence.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from kgbot.read.composer import HYPHENS
from kgbot.read.paging import Sheet, ends_sentence

# PDFium joins two lines at a hyphen, and leaves one of these marks in its place.
_HYPHEN_MARKS = "\ufffe\x02"
_LINE = re.compile(rf"[^\r\n{_HYPHEN_MARKS}]+[{_HYPHEN_MARKS}]?")
_NOTE_MARK = re.compile(r"[\d*†‡¹²³]")
_NUMBER = re.compile(r"\s*\d{1,5}\s*")
_MOST_COLUMNS = 8


class _Piece(NamedTuple):
    """A line, or the part of one between wide gaps. `start` is its place in the page's text."""

    text: str
    start: int
    left: float
    bottom: float
    right: float
    top: float


_Line = list[_Piece]


def read_page(layer: pypdfium2.PdfTextPage, text: str, height: float) -> Sheet:
    """The lines of a page, given its text layer, the text of that, and the page's height."""
    glyphs = _Glyphs(layer, text)
    lines = _by_columns(_without_line_numbers(list(glyphs.lines())), _MOST_COLUMNS)
    texts = [_text(line) for line in lines]
    lengths = sorted(map(len, texts))
    short = 0.6 * lengths[len(lengths) * 3 // 4] if lengths else 0
    in_notes = set(_notes(lines, glyphs, short, height))
    parted, notes = list[str](), set[int]()
    for place, line in enumerate(texts):
        # A line that stops well short of the others ends its paragraph.
        ends = len(line) < short and place + 1 < len(texts) and not line.endswith((",", "-"))
        own = [line, ""] if ends else [line]
        if place in in_notes:
            notes.update(range(len(parted), len(parted) + len(own)))
        parted += own
    return Sheet(parted, notes=frozenset(notes))


class _Glyphs:
    """Where the characters of a page's text stand, and how large they are."""

    def __init__(self, layer: pypdfium2.PdfTextPage, text: str) -> None:
        self._layer = layer
        self._text = text
        self._printed = text.replace("\ufffe", "-").replace("\x02", "-")
        # PDFium counts in UTF-16, and leaves some characters out of the text.
        self._astral = [wide.start() for wide in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._aligned = not self._astral and layer.count_chars() == len(text)

    def lines(self) -> Iterator[_Line]:
        for match in _LINE.finditer(self._text):
            start, end = match.span()
            first = self._index(start)
            count = self._layer.count_rects(first, max(1, self._index(end - 1) - first + 1))
            boxes = _joined([self._layer.get_rect(place) for place in range(count)])
            cuts = [start, *self._cuts(match, boxes), end] if len(boxes) > 1 else (start, end)
            line: _Line = []
            for place, box in enumerate(boxes):
                text = self._printed[cuts[place] : cuts[place + 1]].replace("\0", "")
                if line and box[0] < line[-1].right:
                    yield line
                    line = []
                if text.strip():
                    line.append(_Piece(text, cuts[place], *box))
            if line:
                yield line

    def _cuts(self, line: re.Match[str], boxes: Sequence[Sequence[float]]) -> Iterator[int]:
        """Where in the text each of a line's boxes begins, from the second on."""
        words = (line.start() + word.start() for word in re.finditer(r"\S+", line[0]))
        for box in boxes[1:]:
            yield next((word for word in words if self._is_in(word, box)), line.end())

    def size(self, line: _Line) -> float:
        """The size of a letter in the middle of the line, where no note mark stands."""
        piece = max(line, key=lambda piece: len(piece.text))
        index = self._index(piece.start + len(piece.text[: len(piece.text) // 2].rstrip()[:-1]))
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        return float(raw.FPDFText_GetFontSize(self._layer, index) * math.hypot(matrix.c, matrix.d))

    def _is_in(self, offset: int, box: Sequence[float]) -> bool:
        left, bottom, right, top = self._layer.get_charbox(self._index(offset))
        return bool(
            box[0] <= (left + right) / 2 <= box[2] and box[1] <= (bottom + top) / 2 <= box[3]
        )

    def _index(self, offset: int) -> int:
        if self._aligned:
            return offset
        units = offset + bisect_left(self._astral, offset)
        return max(0, int(raw.FPDFText_GetCharIndexFromTextIndex(self._layer, units)))


def _joined(boxes: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """A line's boxes (left, bottom, right, top), joined where less than a wide gap parts them."""
    if len(boxes) < 2:
        return list(boxes) or [(0, 0, 0, 0)]
    wide = 0.9 * max(top - bottom for _, bottom, _, top in boxes)
    joined = [boxes[0]]
    for box in boxes[1:]:
        left, bottom, right, top = joined[-1]
        # PDFium runs two lines together where they overlap a little, or start with one character.
        on_next_line = box[0] < right - 3 * wide and box[1] < bottom - 0.3 * wide
        if on_next_line or box[0] - right > wide:
            joined.append(box)
        else:
            joined[-1] = (
                min(left, box[0]),
                min(bottom, box[1]),
                max(right, box[2]),
                max(top, box[3]),
            )
    return joined


def _text(line: _Line) -> str:
    if len(line) == 1:
        return line[0].text.strip()
    return " ".join([piece.text.strip() for piece in line])


def _is_prose(lines: Sequence[_Line]) -> bool:
    """Whether sentences run on from line to line, as they do not in a table or a list."""
    texts = [_text(line) for line in lines]
    if len(texts) < 2 or median_low(len(text.split()) for text in texts) < 3:
        return False
    running = sum(
        (after[0].islower() and not before.endswith(".")) or before.endswith(HYPHENS)
        for before, after in pairwise(texts)
    )
    # Cells may all start in lower case too, but a table's are of all lengths and have no stops.
    lengths = sorted(map(len, texts))
    filled = lengths[len(lengths) // 2] > 0.75 * lengths[len(lengths) * 9 // 10]
    stops = any(mark in text for text in texts for mark in ".,;")
    return filled and stops and running >= 0.2 * len(texts)


def _without_line_numbers(lines: list[_Line]) -> list[_Line]:
    """Drop numbers that count the lines of prose in a margin, by ones or by a larger step."""
    for side in (0, -1):
        numbers = [line[side] for line in lines if _NUMBER.fullmatch(line[side].text)]
        if len(numbers) < 3:
            continue
        counting, step = _counting(numbers)
        rest = [kept for line in lines if (kept := [p for p in line if p not in counting])]
        if len(counting) < 3 or step * len(counting) < 0.6 * len(rest) or step > 10:
            continue
        left = median_low(line[0].left for line in rest or lines)
        right = median_low(line[-1].right for line in rest or lines)
        if all(n.right < left or n.left > right for n in counting) and _is_prose(rest):
            lines = rest
    return lines


def _counting(numbers: Sequence[_Piece]) -> tuple[set[_Piece], int]:
    """Those of the numbers that count down the page, one under the other, and by what step."""
    pairs = [
        (upper, lower, int(lower.text) - int(upper.text))
        for upper, lower in pairwise(sorted(numbers, key=lambda number: -number.bottom))
        if upper.left < lower.right and lower.left < upper.right
    ]
    step = median_low([step for _, _, step in pairs] or [0])
    return {n for upper, lower, own in pairs if own == step > 0 for n in (upper, lower)}, step


def _by_columns(lines: list[_Line], most: int) -> list[_Line]:
    """Where the file goes to and fro between columns of prose, read one after the other."""
    gutter = _gutter(lines)
    if gutter is None or most < 2:
        return lines
    # A running head or foot may have its title over one column and its number over the other.
    pitch = _pitch(lines)
    head = int(lines[0][0].bottom - lines[1][0].bottom > 1.8 * pitch)
    foot = len(lines) - int(lines[-2][0].bottom - lines[-1][0].bottom > 1.8 * pitch)
    ordered = lines[:head]
    for across, group in groupby(
        lines[head:foot], lambda line: any(piece.left < gutter < piece.right for piece in line)
    ):
        block = list(group)
        left = [own for line in block if (own := [p for p in line if p.left < gutter])]
        right = [own for line in block if (own := [p for p in line if p.left >= gutter])]
        if not across and left and right:
            left, right = _by_columns(left, most - 1), _by_columns(right, most - 1)
            if _is_prose(left) and _is_prose(right):
                block = left + right
        ordered += block
    return ordered + lines[foot:]


def _gutter(lines: Sequence[_Line]) -> float | None:
    """The place that the text jumps over from left to right most often, if it does so twice."""
    edges = []
    for before, after in pairwise([piece for line in lines for piece in line]):
        if after.left > before.right and abs(after.bottom - before.bottom) < 3 * (
            after.top - after.bottom
        ):
            edges += [(before.right, 1), (after.left, -1)]
    edges.sort()
    jumps = list(accumulate(change for _, change in edges))
    if len(lines) < 2 or max(jumps, default=0) < 2:
        return None
    place = jumps.index(max(jumps))
    return (edges[place][0] + edges[place + 1][0]) / 2


def _pitch(lines: Sequence[_Line]) -> float:
    """The usual distance from one line down to the next."""
    drops = [upper[0].bottom - lower[0].bottom for upper, lower in pairwise(lines)]
    heights = [line[0].top - line[0].bottom for line in lines]
    least = 0.7 * median_low(heights or [0])
    return median_low([drop for drop in drops if drop > least] or [0])


def _notes(lines: Sequence[_Line], glyphs: _Glyphs, short: float, height: float) -> Iterator[int]:
    """The places of the lines of small type that cut a sentence at the foot of a page or column."""
    pitch, place = _pitch(lines), 1
    while place < len(lines):
        above, first = lines[place - 1], lines[place]
        start, place = place, place + 1
        set_off = above[0].bottom - first[0].bottom > 1.3 * pitch
        if first[0].bottom > min(0.6 * height, above[0].bottom):
            continue
        if not set_off and not _NOTE_MARK.match(first[0].text):
            continue
        if len(text := _text(above)) < short or ends_sentence(text):
            continue
        # The line above may be a heading, in larger type than the text.
        body = min(map(glyphs.size, lines[max(0, start - 3) : start]))
        small, end = (0.93 if set_off else 0.86) * body, start
        while end < len(lines) and glyphs.size(lines[end]) < small:
            end += 1
        place = max(place, end)
        # Only the page's number and foot may follow, or the next column.
        if end + 2 >= len(lines) or lines[end][0].bottom > first[0].bottom:
            yield from range(start, end)
