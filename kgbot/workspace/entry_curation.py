"""A book's entries under curators' decisions, and those that one block of its text needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from operator import attrgetter

from msgspec.structs import replace

from kgbot.records import BookEntry, Mention, Span

_START, _END = attrgetter("start"), attrgetter("end")


def following_names(
    entries: Sequence[BookEntry], mentions: Sequence[Mention], decided: Container[int]
) -> tuple[BookEntry, ...]:
    """The entries with the plants that their headings' names have now.

    `decided` has the starts of the mentions on which a curator has decided. One of those stands in
    for a name that is unlinked or gone. An entry that is left without a name is no entry any more,
    and its text belongs to its parent.
    """
    kept: list[BookEntry] = []
    # The heading of each entry that went, and that of the nearest one around it that stays.
    instead: dict[Span | None, Span | None] = {}
    for entry in entries:
        parent = instead.get(entry.parent, entry.parent)
        names = [
            *_overlapping(mentions, entry.name)[:1],
            *(m for m in _overlapping(mentions, entry.heading) if m.start in decided),
        ]
        if names:
            name = next((name for name in names if name.link.taxon), names[0])
            span = Span(name.start, name.end)
            kept.append(replace(entry, name=span, taxon=name.link.taxon, parent=parent))
        else:
            instead[entry.heading] = parent
    return tuple(kept)


def headed_by(entries: Sequence[BookEntry], names: Sequence[Span]) -> list[BookEntry]:
    """The entries in whose headings one of these names begins."""
    starts = sorted(name.start for name in names)
    return [e for e in entries if bisect_left(starts, e.start) < bisect_left(starts, e.heading.end)]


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


def _overlapping(mentions: Sequence[Mention], span: Span) -> Sequence[Mention]:
    first = bisect_right(mentions, span.start, key=_END)
    return mentions[first : bisect_left(mentions, span.end, key=_START)]
