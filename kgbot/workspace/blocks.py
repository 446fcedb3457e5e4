"""A long document is stored in blocks, so that a decision rewrites only the block that it is in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any, get_args

from msgspec.structs import fields

from kgbot.records import Analysis, BookEntry, Record, Span

# In a flora, a block has some 5,000 triples. Blocks five times as long save only 5% of the disk.
BLOCK_LENGTH = 12_000
_START = attrgetter("start")
_KINDS = Analysis.__struct_fields__
# The kinds of mentions and facts. Entries only give a text its structure, and may cross a cut.
FINDINGS = tuple(kind for kind in _KINDS if kind != "entries")


def findings(analysis: Analysis) -> Iterator[Any]:
    return chain.from_iterable(getattr(analysis, kind) for kind in FINDINGS)


def spans_of(record: Any) -> list[Span]:
    """Every stretch of text that a mention or fact rests on, such as its sentence or subject."""
    spans = [record] if isinstance(record, Span) else []
    for field in _span_fields(record.__class__):
        if isinstance(value := getattr(record, field), Span):
            spans.append(value)
        elif value:
            spans += value
    return spans


@cache
def _span_fields(kind: type[Record]) -> list[str]:
    return [field.name for field in fields(kind) if Span in (field.type, *get_args(field.type))]


def block_starts(text: str, offset: int, analysis: Analysis) -> list[int]:
    """Where to cut the text that begins at `offset`: between paragraphs, and through no finding."""
    starts = [offset]
    if len(text) < 1.5 * BLOCK_LENGTH:
        return starts
    taken = bytearray(len(text) + 1)
    for record in findings(analysis):
        spans = spans_of(record)
        start = min([span.start for span in spans]) - offset
        end = max([span.end for span in spans]) - offset
        taken[start + 1 : end] = b"\1" * (end - start - 1)
    mark = next((mark for mark in ("\n\n", "\r\n\r\n") if mark in text), ".\n")
    at = BLOCK_LENGTH
    while (at := text.find(mark, at, len(text) - BLOCK_LENGTH // 2)) >= 0:
        at += len(mark)
        if not taken[at]:
            starts.append(offset + at)
            at += BLOCK_LENGTH
    return starts


def by_block(analysis: Analysis, starts: Sequence[int]) -> list[Analysis]:
    """The analysis of each block. A fact goes with its subject."""
    if len(starts) == 1:
        return [analysis]
    blocks: list[dict[str, list[Any]]] = [{kind: [] for kind in _KINDS} for _ in starts]
    for kind in _KINDS:
        for record in getattr(analysis, kind):
            span = getattr(record, "subject", record)
            start = (span if isinstance(span, Span) else spans_of(record)[0]).start
            blocks[bisect_right(starts, start) - 1][kind].append(record)
    return [Analysis(**{kind: tuple(block[kind]) for kind in _KINDS}) for block in blocks]


def around_block(
    entries: Sequence[BookEntry], start: int, end: int
) -> tuple[tuple[BookEntry, ...], int]:
    """The entries that bear on a block's triples, and how far on their text is needed.

    Those are the ones that begin in the block, all nested in them, and those around its start.
    """
    first, last = (bisect_left(entries, at, key=_START) for at in (start, end))
    stop = max([end, *(entry.end for entry in entries[first:last])])
    outer, at = [], first - 1
    while at >= 0:
        entry = entries[at]
        outer += [entry] if entry.end > start else []
        at = bisect_left(entries, entry.parent.start, key=_START) if entry.parent else -1
    return (*outer[::-1], *entries[first : bisect_left(entries, stop, key=_START)]), stop
