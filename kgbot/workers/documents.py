"""Files and documents through the workers and back in their order, with a bounded amount under way.

A file with one document is analysed by the worker that reads it. An archive, a table or a very
long text comes back as it was read, and is then shared out, so that every core has work.
"""

import faulthandler
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from kgbot.errors import InputError, KgbotError
from kgbot.parts import BATCH_LENGTH, PART_LENGTH, Part, batched, split
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.read.formats import read_bytes, read_input
from kgbot.read.inputs import Input
from kgbot.read.problems import UnreadableError
from kgbot.records import Analysis, Document, Record
from kgbot.workers.pool import Pool, WorkerLostError, all_cores

T = TypeVar("T")
R = TypeVar("R")
Task = Callable[[Pipeline], Iterable[R]]
Wait = Callable[[], Iterator[R]]
# What a worker makes of an analysed part. The document comes without its text.
PartWork = Callable[[Pipeline, Document, Part, Analysis], R]

# For each worker, at most so many batches are under way, and so many bytes of files.
_BATCHES_AHEAD, _BYTES_AHEAD = 12, 100_000_000
# A megabyte can be fifty scanned pages, which take minutes to recognize.
_SECONDS, _SECONDS_A_MEGABYTE = 60, 300
_OUT_OF_TIME = 1  # The exit status that `faulthandler` gives.


class File(Record, frozen=True):
    """A file to read. `prepare` makes its document ready to be analysed; without it, the file is
    only read. `data` is its content, for a worker on another machine."""

    source: Input
    prepare: Callable[[Document], Document] | None
    data: bytes | None = None


class Read(Record, Generic[R], frozen=True):
    """A document as it was read, with the `results` for its parts if it is analysed already."""

    source: Input
    document: Document
    results: Sequence[R] = ()


class FileEnd(Record, frozen=True):
    """Follows the last document of a file. Each problem is a line, "name: cause."."""

    source: Input
    problems: tuple[str, ...] = ()


class Workers(Pool):
    """A pool in which each process has the pipeline for `settings`. By default, one a core.

    Results come back by way of files in `scratch`, since one archive may hold more than fits in
    memory. `slots` is the number of tasks that run at once, and `is_used` whether any has run.
    """

    def __init__(self, settings: Settings, count: int | None, scratch: Path | None = None) -> None:
        super().__init__(count or all_cores())
        self.slots, self.is_used = self.count, False
        self._settings, self._fingerprint = settings, load_pipeline(settings).fingerprint
        self._folder = TemporaryDirectory(prefix="kgbot-", dir=scratch, ignore_cleanup_errors=True)

    def __exit__(self, *error: object) -> None:
        with self._folder:
            self.stop()

    def run(self, task: Task[R]) -> Wait[R]:
        """Start `task(pipeline)`. Calling the result waits for it, or raises `WorkerLostError`."""
        self.is_used = True
        wait = self.start(spooled, self._settings, self._fingerprint, task, self._folder.name)
        return lambda: _unspooled(wait())

    def read(self, task: Callable[..., Iterable[R]], files: Sequence[File]) -> Wait[R]:
        """`run` for `task(files, pipeline)`, which needs the files' content."""
        return Workers.run(self, partial(task, files))


def spooled(settings: Settings, fingerprint: str, task: Task[R], folder: str) -> Path:
    """Run a task in this process, and pickle its results into a new file."""
    pipeline = load_pipeline(settings)
    if pipeline.fingerprint != fingerprint:
        raise KgbotError(
            "A worker has other models, checklists or another kgbot than the job started with; "
            "make them the same and run the command again."
        )
    spool = Path(folder, os.urandom(8).hex())
    with spool.open("wb") as stream:
        for results in batched(task(pipeline), _text_length):
            pickle.dump(results, stream, pickle.HIGHEST_PROTOCOL)
    return spool


def _text_length(result: object) -> int:
    """Of all results, only documents are made one by one, so that many may not fit in memory."""
    return len(result.document.text) if isinstance(result, Read) else 0


def _unspooled(spool: Path) -> Iterator[Any]:
    yield from unpickled(spool.open("rb"))
    spool.unlink()


def unpickled(stream: IO[bytes]) -> Iterator[Any]:
    """All the results that were pickled into a file, which is then closed."""
    with stream, suppress(EOFError):
        while True:
            yield from pickle.load(stream)


def read_files(
    files: Iterable[File], work: PartWork[R], workers: Workers, seconds: float | None = None
) -> Iterator[Read[R] | FileEnd]:
    """The documents in order. A parser that crashes, or takes over `seconds`, costs one file."""

    def start(batch: Sequence[File], again: bool) -> Wait[Read[R] | FileEnd]:
        # The second time they are only read, so that a crash can be blamed on the reader.
        batch = [replace(file, prepare=None) for file in batch] if again else batch
        return workers.read(partial(_read, work, limit(batch)), batch)

    def limit(batch: Sequence[File]) -> float:
        return seconds or _SECONDS + _SECONDS_A_MEGABYTE * sum(map(size, batch)) / 1e6

    def size(file: File) -> int:
        # One that is missing goes alone, since a cluster cannot be sent its batch.
        return BATCH_LENGTH if file.source.size < 0 else file.source.size

    for batch, found in _in_order(files, size, start, workers.slots, _BYTES_AHEAD):
        if isinstance(found, WorkerLostError):
            is_late = found.exit_status == _OUT_OF_TIME
            cause = f"was stopped after {limit(batch):.0f} s" if is_late else found
            yield FileEnd(batch[0].source, (f"{batch[0].source.key}: its reader {cause}.",))
        else:
            yield from found


def _read(
    work: PartWork[R], seconds: float, files: Sequence[File], pipeline: Pipeline
) -> Iterator[Read[R] | FileEnd]:
    with _ending_the_process_after(seconds):
        rest = chain.from_iterable(map(_documents_then_end, files))
        events = list(islice(rest, 2 * len(files) + 1))
        if len(events) > 2 * len(files):  # There are more documents than files.
            yield from chain(events, rest)
            return
    prepare = {file.source.key: file.prepare for file in files}
    pieces = {
        at: next(_pieces(ready(event.document)))
        for at, event in enumerate(events)
        if isinstance(event, Read) and len(event.document.text) <= PART_LENGTH
        if (ready := prepare[event.source.key])
    }
    for at, result in zip(pieces, _analyse(work, list(pieces.values()), pipeline), strict=True):
        if not isinstance(result, InputError):
            events[at] = replace(events[at], results=[result])
    yield from events


def _documents_then_end(file: File) -> Iterator[Read[Any] | FileEnd]:
    source, problems = file.source, tuple[str, ...]()
    try:
        found = read_input(source) if file.data is None else read_bytes(file.data, source.key)
        yield from (Read(source, document) for document in found)
    except UnreadableError as error:
        problems = error.problems
    except Exception as error:
        problems = (f"{source.key}: {_cause(error)}",)
    yield FileEnd(source, problems)


@contextmanager
def _ending_the_process_after(seconds: float) -> Iterator[None]:
    """`faulthandler` needs no turn of the interpreter, so it also ends a parser that hangs in C."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


class _Share(NamedTuple):
    """Of the item with this `number`, a `piece` for a worker or the `results` that it came with."""

    number: int
    item: Any
    size: int
    piece: tuple[Document, Part] | None = None
    results: Sequence[Any] = ()


def analyse_the_rest(
    items: Iterable[tuple[T, Document | None, Sequence[R]]], work: PartWork[R], workers: Workers
) -> Iterator[tuple[T, Iterator[R | InputError]]]:
    """Each item with the result for each part of its document, or the reason why there is none.

    An item that comes with results, or without a document, only keeps its place in the order.
    """
    items = iter(items)
    for item, document, results in items:
        if document and not results:
            yield from _shared_out(chain([(item, document, results)], items), work, workers)
        else:
            yield item, iter(results)


def _shared_out(
    items: Iterable[tuple[T, Document | None, Sequence[R]]], work: PartWork[R], workers: Workers
) -> Iterator[tuple[T, Iterator[R | InputError]]]:
    def shares() -> Iterator[_Share]:
        for number, (item, document, results) in enumerate(items):
            if document and not results:
                yield from (_Share(number, item, len(p[1].text), p) for p in _pieces(document))
            else:
                yield _Share(number, item, len(document.text) if document else 0, None, results)

    def start(batch: Sequence[_Share], _again: bool) -> Wait[R | InputError]:
        pieces = [share.piece for share in batch if share.piece]
        return workers.run(partial(_analyse, work, pieces)) if pieces else partial(iter, ())

    def done() -> Iterator[_Share]:
        for batch, found in _in_order(
            shares(), lambda s: s.size, start, workers.slots, 2 * PART_LENGTH, lambda s: not s.piece
        ):
            if isinstance(found, WorkerLostError):
                keys = [share.piece[0].key for share in batch if share.piece]
                results = deque[Any](InputError(f"{key}: its worker {found}.") for key in keys)
            else:
                results = deque(found)
            yield from (s._replace(results=[results.popleft()]) if s.piece else s for s in batch)

    for (_, item), own in groupby(done(), lambda share: share[:2]):
        yield item, chain.from_iterable(share.results for share in own)


def _pieces(document: Document) -> Iterator[tuple[Document, Part]]:
    head = replace(document, text="", ignored=())
    return ((head, part) for part in (split(document) if document.text else [Part(0, "")]))


def _analyse(
    work: PartWork[R], pieces: Sequence[tuple[Document, Part]], pipeline: Pipeline
) -> list[R | InputError]:
    def together(pieces: Sequence[tuple[Document, Part]]) -> list[R]:
        analyses = pipeline.analyse_parts(part for _, part in pieces)
        return [work(pipeline, *p, found) for p, found in zip(pieces, analyses, strict=True)]

    return isolated(together, pieces, lambda piece: piece[0].key)


def isolated(
    function: Callable[[Sequence[T]], list[R]], items: Sequence[T], key: Callable[[T], str]
) -> list[R | InputError]:
    """The function's result for each item. One that makes it fail costs only itself."""
    try:
        return [*function(items)]
    except Exception as error:
        if len(items) == 1:
            return [InputError(f"{key(items[0])}: {_cause(error)}")]
    return [result for item in items for result in isolated(function, [item], key)]


def _cause(error: Exception) -> str:
    """The end of a line that reports why one input was skipped."""
    if isinstance(error, KgbotError):
        return str(error)
    return f"kgbot failed on it ({type(error).__name__}: {' '.join(str(error).split())[:200]})."


def _in_order(
    items: Iterable[T],
    size: Callable[[T], int],
    start: Callable[[Sequence[T], bool], Wait[R]],
    slots: int,
    size_ahead: int,
    is_done: Callable[[T], bool] = lambda item: False,
) -> Iterator[tuple[Sequence[T], Iterator[R] | WorkerLostError]]:
    """Each batch of items with its results. If its worker is lost, its items are tried singly.

    `start` is told whether it is such a second try. `size_ahead` bounds, for each of the `slots`,
    the size of what is under way. A batch of items that are done already waits for no later one.
    """
    ahead: dict[int, Sequence[T]] = {}
    sizes: dict[int, int] = {}
    waits: dict[int, Wait[R]] = {}

    def is_full() -> bool:
        is_large = len(ahead) > slots and sum(sizes.values()) > size_ahead * slots
        return is_large or len(ahead) > _BATCHES_AHEAD * slots

    def oldest() -> Iterator[tuple[Sequence[T], Iterator[R] | WorkerLostError]]:
        # With the longest first, the workers finish at about the same time.
        for number in sorted(ahead.keys() - waits.keys(), key=lambda n: (-sizes[n], n)):
            waits[number] = start(ahead[number], False)
        del sizes[number := min(ahead)]
        batch, found = ahead.pop(number), _outcome(waits.pop(number))
        if not isinstance(found, WorkerLostError) or (len(batch), found.exit_status) == (
            1,
            _OUT_OF_TIME,
        ):
            yield batch, found
        else:
            retries = [([item], start([item], True)) for item in batch]
            yield from ((single, _outcome(wait)) for single, wait in retries)

    for number, batch in enumerate(batched(items, size)):
        ahead[number], sizes[number] = batch, sum(map(size, batch))
        while ahead and (is_full() or all(map(is_done, ahead[min(ahead)]))):
            yield from oldest()
    while ahead:
        yield from oldest()


def _outcome(wait: Wait[R]) -> Iterator[R] | WorkerLostError:
    try:
        return wait()
    except WorkerLostError as error:
        return error
