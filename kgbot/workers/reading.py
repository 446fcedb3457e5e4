"""Read files in worker processes, so that a parser that crashes or hangs costs one file."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from kgbot.errors import KgbotError
from kgbot.parts import batched
from kgbot.read.formats import read_input
from kgbot.read.inputs import Input
from kgbot.read.problems import UnreadableError
from kgbot.records import Document, Record
from kgbot.workers.pool import Pool, WorkerLostError

_BATCHES_AHEAD = 8
# A megabyte can be fifty scanned pages, which take minutes to recognize.
_SECONDS, _SECONDS_A_MEGABYTE = 60, 300


class FileEnd(Record, frozen=True):
    """Follows the last document of a file. Each problem is a line, "name: cause."."""

    source: Input
    problems: tuple[str, ...] = ()


Event = tuple[Input, Document] | FileEnd


def read_files(
    inputs: Iterable[Input],
    workers: Pool,
    scratch: Path | None = None,
    seconds: float | None = None,
) -> Generator[Event, None, None]:
    """The documents in order. They come by way of files in `scratch`, since one archive may hold
    more than fits in memory. `seconds` is the longest that a file may take."""
    with TemporaryDirectory(prefix="kgbot-", dir=scratch, ignore_cleanup_errors=True) as folder:
        reader = _Reader(workers, Path(folder), seconds)
        ahead: deque[Iterator[Event]] = deque()
        for batch in batched(inputs, lambda source: max(source.size, 0)):
            ahead.append(reader.start(batch))
            if len(ahead) > _BATCHES_AHEAD * workers.count:
                yield from ahead.popleft()
        while ahead:
            yield from ahead.popleft()


class _Reader:
    def __init__(self, workers: Pool, folder: Path, seconds: float | None) -> None:
        self._workers = workers
        self._spools = (folder / str(number) for number in count())
        self._seconds = seconds

    def start(self, batch: Sequence[Input], again: bool = False) -> Iterator[Event]:
        megabytes = sum(max(source.size, 0) for source in batch) / 1e6
        seconds = self._seconds or _SECONDS + _SECONDS_A_MEGABYTE * megabytes
        spool = next(self._spools)
        wait = self._workers.start(_spool, batch, spool, seconds=seconds)
        return self._collect(batch, spool, wait, again)

    def _collect(
        self, batch: Sequence[Input], spool: Path, wait: Callable[[], None], again: bool
    ) -> Iterator[Event]:
        try:
            wait()
        except WorkerLostError as error:
            spool.unlink(missing_ok=True)
            # A crash may have had another cause than the file; a time-out has not.
            if len(batch) == 1 and (again or error.exit_status is None):
                yield FileEnd(batch[0], (f"{batch[0].key}: its reader {error}.",))
                return
            for events in [self.start([source], again=True) for source in batch]:
                yield from events
            return
        for index, found in unpickled(spool.open("rb")):
            source = batch[index]
            yield (source, found) if isinstance(found, Document) else FileEnd(source, found)
        spool.unlink()


def unpickled(stream: IO[bytes]) -> Iterator[Any]:
    """All that was pickled into a file, which is then closed."""
    with stream, suppress(EOFError):
        stream.seek(0)
        while True:
            yield pickle.load(stream)


def _spool(batch: Sequence[Input], spool: Path) -> None:
    with spool.open("wb") as stream:
        for index, source in enumerate(batch):
            for found in _documents_then_problems(source):
                pickle.dump((index, found), stream, pickle.HIGHEST_PROTOCOL)


def _documents_then_problems(source: Input) -> Iterator[Document | tuple[str, ...]]:
    try:
        yield from read_input(source)
    except UnreadableError as error:
        yield error.problems
    except Exception as error:
        yield (f"{source.key}: {cause_of(error)}",)
    else:
        yield ()


def cause_of(error: Exception) -> str:
    """The end of a line that reports why one input was skipped."""
    if isinstance(error, KgbotError):
        return str(error)
    return f"kgbot failed on it ({type(error).__name__}: {' '.join(str(error).split())[:200]})."
