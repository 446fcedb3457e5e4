"""Long documents in parts, so that memory stays bounded and several cores can share one text."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from kgbot.records import Analysis, Document, Record, Section, Span
from kgbot.structure.sections import find_sections, section_at

# Longer than a thick book, so that a book's abbreviations and name pairs are settled as a whole.
PART_LENGTH = 3_000_000
_BREAKS = ("\n\n", "\r\n\r\n", ".\n", ".\r\n", ". ", "\n", " ")

# Short texts are analysed together up to this length. Each counts for more than its characters,
# so that a batch of tiny ones is bounded too.
BATCH_LENGTH, ITEM_LENGTH = 200_000, 100

R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Part(Record, frozen=True):
    """The text of a document from `offset` on. Its spans count from the start of the part."""

    offset: int
    text: str
    language: str | None = None
    ignored: tuple[Span, ...] = ()
    region: str | None = None
    date: str | None = None
    sections: tuple[Section, ...] = ()
    key: str | None = None

    def readable(self) -> str:
        """The text with the ignored spans blanked, which leaves every offset as it is."""
        pieces, done = [], 0
        for span in self.ignored:
            start, end = max(span.start, done), min(span.end, len(self.text))
            if start < end:
                pieces += [self.text[done:start], " " * (end - start)]
                done = end
        return "".join([*pieces, self.text[done:]])


def split(document: Document, length: int = PART_LENGTH) -> Iterator[Part]:
    """Parts of at most `length` characters, cut between paragraphs where there are any."""
    text, start = document.text, 0
    ignored = sorted(document.ignored, key=attrgetter("start"))
    sections = find_sections(document)
    while start < len(text):
        end = len(text) if len(text) - start <= length else _cut(text, start, start + length)
        inside = (_shift(s, -start) for s in ignored if s.end > start and s.start < end)
        yield Part(
            start,
            text[start:end],
            document.language,
            tuple(inside),
            document.region,
            document.date,
            tuple(
                Section(max(s.start, start) - start, min(s.end, end) - start, s.kind)
                for s in sections
                if s.end > start and s.start < end
            ),
            document.key,
        )
        start = end


def batched(items: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """The items in order, as many at a time as fit in `BATCH_LENGTH`, and at least one."""
    batch: list[T] = []
    total = 0
    for item in items:
        total += (own := length(item) + ITEM_LENGTH)
        if batch and total > BATCH_LENGTH:
            yield batch
            batch, total = [], own
        batch.append(item)
    if batch:
        yield batch


def restore(analysis: Analysis, part: Part) -> Analysis:
    """An analysis of `part.readable()` in terms of the document's own text and offsets."""
    if part.sections:
        analysis = _in_sections(analysis, part.sections)
    if part.ignored:
        analysis = replace(
            analysis,
            **{
                kind: tuple(
                    m if m.text == (text := part.text[m.start : m.end]) else replace(m, text=text)
                    for m in getattr(analysis, kind)
                )
                for kind in ("mentions", "people", "places")
            },
        )
    return _shift(analysis, part.offset) if part.offset else analysis


def join(analyses: Iterable[Analysis]) -> Analysis:
    parts = list(analyses)
    if len(parts) == 1:
        return parts[0]
    kinds = Analysis.__struct_fields__
    return Analysis(**{k: tuple(chain.from_iterable(getattr(p, k) for p in parts)) for k in kinds})


def _in_sections(analysis: Analysis, sections: tuple[Section, ...]) -> Analysis:
    """Each plant mention gets its section. Of what the optional stages find, the body's is kept."""

    def in_body(*spans: Span) -> bool:
        return all(section_at(sections, span.start) == "body" for span in spans)

    return replace(
        analysis,
        mentions=tuple(
            m if (kind := section_at(sections, m.start)) == "body" else replace(m, section=kind)
            for m in analysis.mentions
        ),
        folk_names=tuple(
            replace(each, authority=None)
            if each.authority and not in_body(each.authority)
            else each
            for each in analysis.folk_names
        ),
        people=tuple(filter(in_body, analysis.people)),
        places=tuple(filter(in_body, analysis.places)),
        relations=tuple(r for r in analysis.relations if in_body(r.subject, *r.places)),
        elevations=tuple(found for found in analysis.elevations if in_body(found, found.subject)),
        uses=tuple(found for found in analysis.uses if in_body(found, found.subject)),
        traits=tuple(found for found in analysis.traits if in_body(found, found.subject)),
    )


def _cut(text: str, start: int, end: int) -> int:
    for mark in _BREAKS:
        if (found := text.rfind(mark, (start + end) // 2, end)) >= 0:
            return found + len(mark)
    return end


def _shift(record: R, offset: int) -> R:
    moved: dict[str, object] = {}
    if isinstance(record, Span):
        moved = {"start": record.start + offset, "end": record.end + offset}
    for field in record.__struct_fields__:
        value = getattr(record, field)
        if isinstance(value, Span):
            moved[field] = Span(value.start + offset, value.end + offset)
        elif isinstance(value, tuple) and value and isinstance(value[0], Record):
            moved[field] = tuple(_shift(item, offset) for item in value)
    return replace(record, **moved)
