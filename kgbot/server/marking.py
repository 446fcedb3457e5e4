"""Cutting a text into pages, paragraphs and marked names."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from kgbot.graph.names import name_form
from kgbot.records import Document, Link, Mention, Page, PlaceMention, Span
from kgbot.server.addresses import name_page, person_page, place_page
from kgbot.workspace.curation import Curated
from kgbot.workspace.decisions import Decision

S = TypeVar("S", bound=Span)

PART_SIZE = 30_000
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_BREAKS = ("\n\n", "\n\r\n", "\n", " ")
_WRAPPED_LINE = range(45, 100)


class Meaning(NamedTuple):
    """What a name was taken to be. `kind` is its CSS class, and `page` that of the name itself.

    A plant has a `link`, and a place or person a `description`.
    """

    kind: str
    name: str
    page: str | None = None
    link: Link | None = None
    description: str | None = None
    decision: Decision | None = None


class Mark(NamedTuple):
    start: int
    end: int
    meaning: Meaning


class Row(NamedTuple):
    """A meaning's place in the table of a page, and how many marks have it."""

    number: int
    marks: int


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


def parts(text: str, size: int = PART_SIZE) -> list[Span]:
    """Stretches that a browser shows at once, cut between paragraphs where possible."""
    cuts = [0]
    while len(text) - cuts[-1] > size * 1.2:
        end = cuts[-1] + size
        found = (text.rfind(separator, end - size // 2, end) for separator in _BREAKS)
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


def marks_in(curated: Curated, part: Span) -> list[Mark]:
    """The plants, places and people of a part, in text order."""
    analysis, key = curated.analysis, curated.document.key
    marks = [
        Mark(m.start, m.end, _plant(m, curated.decided.get(m.start)))
        for m in _within(analysis.mentions, part)
    ]
    marks += [Mark(m.start, m.end, _place(m, key)) for m in _within(analysis.places, part)]
    marks += [
        Mark(m.start, m.end, Meaning("person", m.name, person_page(m, key), None, "A person"))
        for m in _within(analysis.people, part)
    ]
    return sorted(marks, key=lambda mark: mark.start)


def meanings(marks: Iterable[Mark]) -> dict[Meaning, Row]:
    """The distinct ones, in the order in which they first occur."""
    counts = Counter(mark.meaning for mark in marks)
    return {meaning: Row(at, count) for at, (meaning, count) in enumerate(counts.items())}


def _within(spans: Sequence[S], part: Span) -> Sequence[S]:
    first = bisect_right(spans, part.start, key=lambda span: span.end)
    return spans[first : bisect_left(spans, part.end, key=lambda span: span.start)]


def _plant(mention: Mention, decision: Decision | None) -> Meaning:
    kind, link = "scientific" if mention.scientific else "vernacular", mention.link
    language = None if mention.scientific else mention.name_language
    return Meaning(
        kind if link.taxon else f"{kind} unlinked",
        mention.full_name,
        name_page(name_form(mention), language) if mention.section == "body" else None,
        replace(link, score=round(link.score, 2)),
        decision=decision,
    )


def _place(mention: PlaceMention, key: str) -> Meaning:
    place = mention.place
    description = ", ".join(filter(None, [(place.kind or "place").capitalize(), place.country]))
    return Meaning("place", place.name, place_page(place, key), None, description)
