"""The running text of the files that a user names."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from kgbot.errors import InputError
from kgbot.parts import split
from kgbot.read import limits
from kgbot.read.formats import read_bytes, read_input
from kgbot.read.inputs import find_inputs
from kgbot.read.problems import UnreadableError
from kgbot.records import Document

STDIN = Path("-")


def read_documents(paths: Sequence[Path]) -> Iterator[Document]:
    """After the last document, `UnreadableError` names whatever had to be skipped."""
    sources = [read_input(each) for each in find_inputs(path for path in paths if path != STDIN)]
    if STDIN in paths:
        sources.append(read_bytes(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "stdin"))
    if not sources:
        raise InputError(f"There are no documents in {', '.join(map(str, paths))}.")
    problems: list[str] = []
    for documents in sources:
        try:
            yield from documents
        except UnreadableError as error:
            problems += error.problems
    if problems:
        raise UnreadableError(problems)


def readable_parts(document: Document) -> Iterator[str]:
    """A document as the taggers see it, with running heads and the like blanked."""
    return (part.readable() for part in split(document))
