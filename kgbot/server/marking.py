"""Cutting a text into pages, paragraphs and marked names."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple, TypeVar

from kgbot.records import Analysis, Document, Mention, Page, Span
from kgbot.server.addresses import person_page, place_page, taxon_page

S = TypeVar("S", bound=Span)

PART_SIZE = 30_000
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_BREAKS = ("\n\n", "\n\r\n", "\n", " ")
_WRAPPED_LINE = range(45, 100)


class Mark(NamedTuple):
    """A name to highlight. `kind` is its CSS class; `target` is where it leads."""

    start: int
    end: int
    kind: str
    title: str
    target: str | None = None


@dataclass(frozen=True)
class Piece:
    """A run of text. `page` is the printed page that begins with it."""

    start: int
    text: str
    mark: Mark | None = None
    page: Page | None = None


@dataclass(frozen=True)
class Paragraph:
    """`wrapped` says that the line breaks are a typesetter's, so that the browser may redo them."""

    start: int
    pieces: list[Piece]
    wrapped: bool


def parts(text: str) -> list[Span]:
    """Stretches of a size that a browser shows at once, cut between paragraphs where possible."""
    cuts = [0]
    while len(text) - cuts[-1] > PART_SIZE * 1.2:
        end = cuts[-1] + PART_SIZE
        found = (text.rfind(separator, end - PART_SIZE // 2, end) for separator in _BREAKS)
        cuts.append(next((position + 1 for position in found if position >= 0), end))
    return [Span(start, end) for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def paragraphs(
    document: Document, part: Span, marks: Sequence[Mark], at: int = 0
) -> Iterator[Paragraph]:
    """`marks` are in text order; of two that overlap, the first shows. A piece starts `at`."""
    apart: list[Mark] = []
    for mark in marks:
        if not apart or apart[-1].end <= mark.start:
            apart.append(mark)
    starts = [mark.start for mark in apart]
    pages = {page.start: page for page in document.pages if part.start <= page.start < part.end}
    cuts = sorted({at, *starts, *(mark.end for mark in apart), *pages})
    previous_end = part.start
    for match in _PARAGRAPH.finditer(document.text, part.start, part.end):
        start, end = match.span()
        between = cuts[bisect_left(cuts, previous_end) : bisect_left(cuts, start)]
        pieces = [Piece(start, "", page=pages[cut]) for cut in between if cut in pages][-1:]
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        for left, right in zip([start, *inner], [*inner, end], strict=True):
            index = bisect_right(starts, left) - 1
            covering = apart[index] if index >= 0 and left < apart[index].end else None
            pieces.append(Piece(left, document.text[left:right], covering, pages.get(left)))
        yield Paragraph(start, pieces, _is_wrapped(match[0]))
        previous_end = end


def _is_wrapped(paragraph: str) -> bool:
    lengths = [len(line.strip()) for line in paragraph.split("\n")[:-1]]
    return bool(lengths) and int(median(lengths)) in _WRAPPED_LINE


def marks_in(document: Document, analysis: Analysis, part: Span) -> list[Mark]:
    """The plants, places and people of a part, in text order."""
    marks = [_plant_mark(mention) for mention in _within(analysis.mentions, part)]
    marks += [
        Mark(m.start, m.end, "place", m.place.name, place_page(m.place, document.key))
        for m in _within(analysis.places, part)
    ]
    marks += [
        Mark(m.start, m.end, "person", m.name, person_page(m.name, document.key))
        for m in _within(analysis.people, part)
    ]
    return sorted(marks, key=lambda mark: mark.start)


def _within(spans: Sequence[S], part: Span) -> Sequence[S]:
    first = bisect_right(spans, part.start, key=lambda span: span.end)
    return spans[first : bisect_left(spans, part.end, key=lambda span: span.start)]


def _plant_mark(mention: Mention) -> Mark:
    kind, link = "scientific" if mention.scientific else "vernacular", mention.link
    if link.taxon:
        return Mark(mention.start, mention.end, kind, link.taxon.name, taxon_page(link.taxon.key))
    candidates = " or ".join(candidate.name for candidate in link.candidates[:5])
    title = f"Not linked; it may be {candidates}" if candidates else "Not linked"
    return Mark(mention.start, mention.end, f"{kind} unlinked", title)
