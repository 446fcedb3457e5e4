"""Mentions as training data for other tools: IOB columns and brat standoff."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from kgbot.output.columns import one_line
from kgbot.output.rows import Row
from kgbot.parts import split
from kgbot.records import Document
from kgbot.text.tokens import tokenize

_LINE = re.compile(r"\S(?:[^\r\n\t]*\S)?")


def iob_lines(document: Document, rows: Iterable[Row]) -> Iterator[str]:
    """A token and its tag a line, and a blank line after each sentence."""
    pending = list(_names(rows))[::-1]
    for part in split(document):
        tokens = tokenize(part.readable())
        starts, ends = (tokens.starts + part.offset).tolist(), (tokens.ends + part.offset).tolist()
        inside = None
        for first, stop in pairwise(tokens.sentences.tolist()):
            for token, word in enumerate(tokens.words(first, stop), first):
                while pending and pending[-1]["end"] <= starts[token]:
                    pending.pop()
                if pending and pending[-1]["start"] < ends[token]:
                    prefix, inside = "I" if inside is pending[-1] else "B", pending[-1]
                    yield f"{word}\t{prefix}-{inside['label']}\n"
                else:
                    yield f"{word}\tO\n"
            yield "\n"


def brat_lines(rows: Iterable[Row]) -> Iterator[str]:
    """An .ann file. brat allows no line break in a span, so a wrapped name is in fragments."""
    for number, row in enumerate(_names(rows), 1):
        start, fragments = row["start"], list(_LINE.finditer(row["text"]))
        offsets = ";".join(f"{start + f.start()} {start + f.end()}" for f in fragments)
        yield f"T{number}\t{row['label']} {offsets}\t{' '.join(f[0] for f in fragments)}\n"
        if row["accepted_name"]:
            yield f"#{number}\tAnnotatorNotes T{number}\t{one_line(row['accepted_name'])}\n"


def _names(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row["label"] not in ("trait", "use"))
