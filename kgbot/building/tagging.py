"""Analyse files and standard input without a workspace."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.pipeline import Settings, load_pipeline
from kgbot.read import limits
from kgbot.read.formats import read_bytes
from kgbot.read.inputs import Input, find_inputs
from kgbot.read.problems import UnreadableError
from kgbot.records import Analysis, Document

STDIN = "-"
Result = tuple[Document, Analysis] | InputError


def tag_paths(
    paths: Sequence[str], settings: Settings, language: str | None, jobs: int | None
) -> Iterator[Result]:
    """Each document with its analysis, in order, and an error for whatever had to be skipped."""
    load_pipeline(settings)  # A wrong model is one error, not one a document.
    for piped, group in groupby(paths, STDIN.__eq__):
        if piped:
            yield from _tag_stdin(settings, language)
        else:
            yield from _tag_files(list(group), settings, language, jobs)


def _tag_files(
    paths: Sequence[str], settings: Settings, language: str | None, jobs: int | None
) -> Iterator[Result]:
    from kgbot.building.stream import analysed

    def in_language(_: Input, document: Document) -> Document:
        return replace(document, language=language)

    inputs = list(find_inputs(paths))
    if not inputs:
        yield InputError(f"There are no documents in {', '.join(paths)}.")
    yield from analysed(inputs, settings, jobs, in_language if language else None)


def _tag_stdin(settings: Settings, language: str | None) -> Iterator[Result]:
    pipeline = load_pipeline(settings)
    try:
        for document in read_bytes(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "stdin"):
            yield document, pipeline.analyse(replace(document, language=language))
    except UnreadableError as error:
        yield from map(InputError, error.problems)
