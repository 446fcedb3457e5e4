"""The entries of a flora as the traits and places stages read them: a subject, and paragraphs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgbot.records import BookEntry, Mention, Span

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")


class Subject(NamedTuple):
    """The scientific name in an entry's heading, and the entry's paragraphs from that name's on.

    They end where the first nested entry begins, since what follows is of another taxon.
    """

    name: Mention
    paragraphs: list[Span]


def find_subjects(
    text: str, mentions: Sequence[Mention], entries: Sequence[BookEntry]
) -> Iterator[Subject]:
    """An entry whose heading has no scientific name is left out."""
    names = [mention for mention in mentions if mention.scientific]
    starts = [name.start for name in names]
    limits = [entry.start for entry in entries[1:]] + [len(text)]
    for entry, limit in zip(entries, limits, strict=False):
        own = names[bisect_left(starts, entry.start) : bisect_left(starts, entry.heading.end)]
        own = [name for name in own if name.start == entry.name.start] or own
        if own:
            end = min(entry.end, limit)
            breaks = [gap.end() for gap in _BLANK_LINE.finditer(text, entry.start, end)]
            paragraphs = (Span(*bounds) for bounds in pairwise([entry.start, *breaks, end]))
            yield Subject(own[0], [p for p in paragraphs if p.end > max(own[0].start, p.start)])
