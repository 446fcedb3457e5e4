"""The Oxigraph stores of a workspace. Once written, none changes, so readers need no waiting."""

import shutil
import sqlite3
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from pyoxigraph import RdfFormat, Store, parse

from kgbot.errors import WorkspaceError
from kgbot.workspace import locks

READERS = "readers.lock"

# About 200,000 triples; Oxigraph takes several times a batch's size in memory. Half as many load
# faster, but four loads start a merge of their files. So only the first and last are halves.
_BATCH_BYTES = 32_000_000
# Below this, a bulk load's new files cost later queries more than it saves.
_BULK_BYTES = 1_000_000
_MAX_THREADS = 3
# Every update leaves a few small files, and a query looks into each.
_SMALL_FILE_BYTES, _SMALL_FILES = 32_000_000, 60


class Snapshot:
    """A read-only store. Its folder is not cleared away while this object lives."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self._hold = locks.share(folder / READERS)
            self.store = Store.read_only(str(folder))
        except (OSError, RuntimeError, sqlite3.Error) as error:
            raise WorkspaceError(
                f"Cannot open the graph in {folder} ({error}); `kgbot build` makes it anew."
            ) from error

    def __del__(self) -> None:
        if hasattr(self, "_hold"):
            self._hold.close()


class Draft:
    """The next snapshot while it is written. Nobody reads it until the workspace names it.

    It starts as a copy of `origin`, or empty. If the block fails, its folder is deleted.
    """

    def __init__(self, folder: Path, origin: Snapshot | None, threads: int) -> None:
        self._folder = folder
        self._origin = origin
        self._threads = min(threads, _MAX_THREADS)
        self._loaders = ThreadPoolExecutor(self._threads)
        self._loads: deque[Future[None]] = deque()
        self._batch = bytearray()
        self._limit = _BATCH_BYTES // 2

    def __enter__(self) -> Self:
        self._folder.parent.mkdir(exist_ok=True)
        discard(self._folder)
        if self._origin:
            # Hard links, so it takes no time and no space.
            self._origin.store.backup(str(self._folder))
        self._store = Store(str(self._folder))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        finished = False
        try:
            if kind is None:
                self._finish()
                finished = True
        finally:
            self._loaders.shutdown(cancel_futures=True)
            del self._store
            if not finished:
                discard(self._folder)

    def add(self, triples: bytes | bytearray) -> None:
        """Add whole lines of N-Triples."""
        done = 0
        while len(self._batch) + len(triples) - done > self._limit:
            cut = triples.index(b"\n", done + max(self._limit - len(self._batch) - 1, 0)) + 1
            self._batch += triples[done:cut]
            done = cut
            self._send()
        self._batch += triples[done:]

    def remove(self, lines: Iterable[bytes]) -> None:
        """Remove triples, none of which is among those added so far."""
        for quad in parse(b"\n".join(lines), RdfFormat.N_TRIPLES, lenient=True):
            self._store.remove(quad)

    def _send(self) -> None:
        while len(self._loads) >= self._threads:
            self._loads.popleft().result()
        self._loads.append(self._loaders.submit(self._load, bytes(self._batch)))
        self._limit = _BATCH_BYTES
        self._batch.clear()

    def _load(self, triples: bytes) -> None:
        load = self._store.bulk_load if len(triples) > _BULK_BYTES else self._store.load
        load(triples, RdfFormat.N_TRIPLES, lenient=True)

    def _finish(self) -> None:
        if len(self._batch) > _BATCH_BYTES // 2:
            rest, self._batch = self._batch, bytearray()
            self._limit = len(rest) // 2
            self.add(rest)
        self._send()
        while self._loads:
            self._loads.popleft().result()
        self._store.flush()
        if self._small_files() > _SMALL_FILES:
            self._store.optimize()
        (self._folder / READERS).touch()

    def _small_files(self) -> int:
        count = 0
        for path in self._folder.glob("*.sst"):
            with suppress(FileNotFoundError):
                count += path.stat().st_size < _SMALL_FILE_BYTES
        return count


def clear_away(current: Path) -> None:
    """Delete unfinished snapshots, and old ones that nobody reads.

    The one before the current stays for readers that have just been told its name.
    """
    for folder in current.parent.iterdir():
        if folder.name.isdecimal() and int(current.name) - int(folder.name) not in (0, 1):
            discard(folder)


def discard(folder: Path) -> None:
    if not folder.exists():
        return
    if hold := locks.claim(folder / READERS):
        with closing(hold):
            (folder / "CURRENT").unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
