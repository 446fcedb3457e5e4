"""Analyse files and standard input without a workspace."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.parts import PART_LENGTH, Part, batched, join
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.read import limits
from kgbot.read.formats import is_plain_text, read_bytes, read_input
from kgbot.read.inputs import Input, find_inputs
from kgbot.read.problems import UnreadableError
from kgbot.records import Analysis, Document
from kgbot.workers.documents import (
    File,
    FileEnd,
    Read,
    Workers,
    analyse_the_rest,
    isolated,
    read_files,
)
from kgbot.workers.pool import all_cores

STDIN = "-"
Result = tuple[Document, Analysis] | InputError

# Less than this is done before worker processes would have started.
_LITTLE_BYTES = 200_000


def tag_paths(
    paths: Sequence[str], settings: Settings, language: str | None, jobs: int | None
) -> Iterator[Result]:
    """Each document with its analysis, in order, and an error for whatever had to be skipped."""
    load_pipeline(settings)  # A wrong model is one error, not one a document.
    for piped, group in groupby(paths, STDIN.__eq__):
        if piped:
            yield from _tag_stdin(settings, language, jobs)
        elif inputs := list(find_inputs(named := list(group))):
            yield from _tag_files(inputs, settings, language, jobs)
        else:
            yield InputError(f"There are no documents in {', '.join(named)}.")


def _tag_stdin(settings: Settings, language: str | None, jobs: int | None) -> Iterator[Result]:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    if len(data) <= _LITTLE_BYTES:
        yield from _tag_here([read_bytes(data, "stdin")], load_pipeline(settings), language)
        return
    with TemporaryDirectory(prefix="kgbot-") as folder:
        source = Input("stdin", str(Path(folder, "stdin")), len(data), 0)
        Path(source.path).write_bytes(data)
        del data
        yield from _tag_files([source], settings, language, jobs)


def _tag_files(
    inputs: Sequence[Input], settings: Settings, language: str | None, jobs: int | None
) -> Iterator[Result]:
    if _needs_workers(inputs, jobs or all_cores()):
        yield from _tag_in_workers(inputs, settings, language, jobs)
    else:
        yield from _tag_here(map(read_input, inputs), load_pipeline(settings), language)


def _needs_workers(inputs: Sequence[Input], jobs: int) -> bool:
    """Workers share the work between cores, and keep a parser's crash from the other files."""
    one_share = PART_LENGTH if len(inputs) == 1 else _LITTLE_BYTES
    if jobs > 1 and sum(source.size for source in inputs) > one_share:
        return True
    return not all(map(is_plain_text, inputs))


def _tag_in_workers(
    inputs: Sequence[Input], settings: Settings, language: str | None, jobs: int | None
) -> Iterator[Result]:
    prepare = partial(_in_language, language=language)
    with Workers(settings, jobs) as workers:
        events = read_files((File(source, prepare) for source in inputs), _packed_analysis, workers)
        items: Iterator[tuple[Read[bytes] | FileEnd, Document | None, Sequence[bytes]]] = (
            (e, None, ()) if isinstance(e, FileEnd) else (e, prepare(e.document), e.results)
            for e in events
        )
        for event, results in analyse_the_rest(items, _packed_analysis, workers):
            parts: list[Any] = list(results)
            if isinstance(event, FileEnd):
                yield from map(InputError, event.problems)
            elif errors := [part for part in parts if isinstance(part, InputError)]:
                yield errors[0]
            else:
                yield prepare(event.document), join(msgpack.decode(p, type=Analysis) for p in parts)


def _packed_analysis(pipeline: Pipeline, head: Document, part: Part, analysis: Analysis) -> bytes:
    # Several times faster to send than the pickled records.
    return msgpack.encode(analysis)


def _tag_here(
    files: Iterable[Iterator[Document]], pipeline: Pipeline, language: str | None
) -> Iterator[Result]:
    found = chain.from_iterable(map(_then_problems, files))
    for batch in batched(found, lambda item: len(item.text) if isinstance(item, Document) else 0):
        documents = [_in_language(item, language) for item in batch if isinstance(item, Document)]
        results = zip(
            documents, isolated(pipeline.analyse_all, documents, attrgetter("key")), strict=True
        )
        for item in batch:
            if isinstance(item, InputError):
                yield item
                continue
            document, result = next(results)
            yield result if isinstance(result, InputError) else (document, result)


def _then_problems(documents: Iterator[Document]) -> Iterator[Document | InputError]:
    try:
        yield from documents
    except UnreadableError as error:
        yield from map(InputError, error.problems)


def _in_language(document: Document, language: str | None) -> Document:
    return replace(document, language=language) if language else document
