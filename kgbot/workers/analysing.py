"""Documents through the workers and back in their order, with a bounded amount under way.

Small documents travel in batches and large ones in parts, so that every core has work.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Generic, Protocol, TypeVar

from msgspec.structs import replace

from kgbot.errors import InputError, KgbotError
from kgbot.parts import BATCH_LENGTH, ITEM_LENGTH, PART_LENGTH, Part, split
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.records import Analysis, Document
from kgbot.workers.pool import Pool, WorkerLostError, all_cores
from kgbot.workers.reading import cause_of, unpickled

T = TypeVar("T")
R = TypeVar("R")
# What a worker makes of an analysed part. The document comes without its text.
PartWork = Callable[[Pipeline, Document, Part, Analysis], R]
Piece = tuple[Document, Part]

_BATCHES_AHEAD = 12


class Workers(Protocol):
    """Where parts of documents are analysed: on this machine, or on a cluster."""

    @property
    def count(self) -> int: ...

    def analyse(self, function: Callable[[Pipeline, Any], T], batch: object) -> Callable[[], T]:
        """Start `function(pipeline, batch)`. Calling the result waits for it."""


class LocalWorkers(Pool):
    """A pool in which each process has the pipeline for `settings`. By default, one a core."""

    def __init__(self, settings: Settings, count: int | None = None) -> None:
        super().__init__(count or all_cores())
        self._settings = settings
        self._fingerprint = load_pipeline(settings).fingerprint

    def analyse(self, function: Callable[[Pipeline, Any], T], batch: object) -> Callable[[], T]:
        return self.start(with_pipeline, self._settings, self._fingerprint, function, batch)


def with_pipeline(
    settings: Settings, fingerprint: str, function: Callable[[Pipeline, Any], T], batch: object
) -> T:
    pipeline = load_pipeline(settings)
    if pipeline.fingerprint != fingerprint:
        raise KgbotError(
            "A worker has other models, checklists or another kgbot than the job started with; "
            "make them the same and run the command again."
        )
    return function(pipeline, batch)


def through_workers(
    items: Iterable[tuple[T, Document | None]],
    work: PartWork[R],
    workers: Workers,
    scratch: Path | None = None,
) -> Iterator[tuple[T, Iterable[R] | InputError]]:
    """Each item with the results for its document's parts, or with the reason why there are none.

    An item without a document only keeps its place in the order.
    """
    flow = _Flow[T, R](work, workers, scratch)
    for item, document in items:
        if document is not None:
            head = replace(document, text="", ignored=())
            for part in split(document) if document.text else [Part(0, "")]:
                yield from flow.advance()
                flow.add_part(head, part)
        flow.end_item(item)
        yield from flow.advance()
    yield from flow.advance(to_end=True)


class _Batch(Generic[T, R]):
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        # The items that end in this batch, each after so many of its pieces.
        self.ends: list[tuple[int, T]] = []
        self.size = 0
        self.wait: Callable[[], list[R | InputError]] = list


class _Flow(Generic[T, R]):
    def __init__(self, work: PartWork[R], workers: Workers, scratch: Path | None) -> None:
        self._start = partial(workers.analyse, partial(_run_batch, work))
        self._workers = workers
        self._open = _Batch[T, R]()
        self._ahead: deque[_Batch[T, R]] = deque()
        self._unstarted: list[_Batch[T, R]] = []
        self._scratch = scratch
        self._unfinished = _Results[R](scratch)

    def add_part(self, head: Document, part: Part) -> None:
        self._open.pieces.append((head, part))
        self._open.size += len(part.text)

    def end_item(self, item: T) -> None:
        self._open.ends.append((len(self._open.pieces), item))
        self._open.size += ITEM_LENGTH

    def advance(self, to_end: bool = False) -> Iterator[tuple[T, Iterable[R] | InputError]]:
        if to_end or self._open.size >= BATCH_LENGTH:
            self._ahead.append(self._open)
            if self._open.pieces:
                self._unstarted.append(self._open)
            self._open = _Batch()
            while self._ahead and (to_end or self._too_far_ahead()):
                # With the longest first, the workers finish at about the same time.
                for batch in sorted(self._unstarted, key=lambda batch: -batch.size):
                    batch.wait = self._start(batch.pieces)
                self._unstarted.clear()
                yield from self._receive(self._ahead.popleft())

    def _too_far_ahead(self) -> bool:
        count, size = self._workers.count, sum(batch.size for batch in self._ahead)
        return len(self._ahead) > _BATCHES_AHEAD * count or size > 2 * PART_LENGTH * count

    def _receive(self, batch: _Batch[T, R]) -> Iterator[tuple[T, Iterable[R] | InputError]]:
        try:
            results = batch.wait()
        except WorkerLostError:
            retries = [(piece, self._start([piece])) for piece in batch.pieces]
            results = [_retried(head, wait) for (head, _), wait in retries]
        done = 0
        for end, item in batch.ends:
            earlier, self._unfinished = self._unfinished, _Results(self._scratch)
            yield item, earlier.ending_with(results[done:end])
            done = end
        self._unfinished.set_aside(results[done:])


class _Results(Generic[R]):
    """One document's results. Those of a long one wait on disk until its last part is done."""

    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._file: IO[bytes] | None = None
        self._error: InputError | None = None

    def set_aside(self, results: Sequence[R | InputError]) -> None:
        for result in self._good(results):
            self._file = self._file or TemporaryFile(dir=self._scratch)  # noqa: SIM115
            pickle.dump(result, self._file)

    def ending_with(self, results: Sequence[R | InputError]) -> Iterable[R] | InputError:
        last = self._good(results)
        return self._error or (chain(unpickled(self._file), last) if self._file else last)

    def _good(self, results: Sequence[R | InputError]) -> list[R]:
        self._error = next((r for r in results if isinstance(r, InputError)), self._error)
        return [result for result in results if not isinstance(result, InputError)]


def _retried(head: Document, wait: Callable[[], list[R | InputError]]) -> R | InputError:
    try:
        return wait()[0]
    except WorkerLostError as error:
        return InputError(f"{head.key}: its worker {error}.")


def isolated(
    function: Callable[[Sequence[T]], list[R]], items: Sequence[T], key: Callable[[T], str]
) -> list[R | InputError]:
    """The function's result for each item. One that makes it fail costs only itself."""
    try:
        return [*function(items)]
    except Exception as error:
        if len(items) == 1:
            return [InputError(f"{key(items[0])}: {cause_of(error)}")]
    return [result for item in items for result in isolated(function, [item], key)]


def _run_batch(
    work: PartWork[R], pipeline: Pipeline, pieces: Sequence[Piece]
) -> list[R | InputError]:
    def run(pieces: Sequence[Piece]) -> list[R]:
        analyses = pipeline.analyse_parts(part for _, part in pieces)
        return [
            work(pipeline, *piece, found) for piece, found in zip(pieces, analyses, strict=True)
        ]

    return isolated(run, pieces, lambda piece: piece[0].key)
