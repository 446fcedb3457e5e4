"""The Oxigraph stores of a workspace. Once written, none changes, so readers need no waiting."""

import io
import os
import shutil
import sqlite3
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Self

from pyoxigraph import RdfFormat, Store, parse

from kgbot.errors import WorkspaceError
from kgbot.workspace import locks

READERS = "readers.lock"
# This file tells the last reader of a snapshot to delete it.
_OBSOLETE = "obsolete"

# About 200,000 triples; Oxigraph takes several times a batch's size in memory. Half as many load
# faster, but four loads start a merge of their files. So only the last ones are smaller.
_BATCH_BYTES = 32_000_000
# What one of a document's own triples comes to, with its share of the shared ones.
_TRIPLE_BYTES = 210
# Below this, a bulk load's new files cost later queries more than it saves.
_BULK_BYTES = 1_000_000
_MAX_THREADS = 3
# Every update leaves a few small files, and a query looks into each.
_SMALL_FILE_BYTES, _SMALL_FILES = 32_000_000, 60
# A load of many batches leaves files that make look-ups up to ten times slower. Merging them
# rewrites the whole store, so it is done only if the load is large and a good share of that.
_LARGE_LOAD_BYTES, _LARGE_LOAD_SHARE = 5 * _BATCH_BYTES, 0.1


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

    @property
    def is_obsolete(self) -> bool:
        return (self.folder / _OBSOLETE).exists()

    def release(self) -> None:
        """Hold the folder no longer. If it is obsolete and nobody else holds it, it is deleted."""
        self._hold.close()
        if self.is_obsolete:
            discard(self.folder)

    def __del__(self) -> None:
        self.__dict__.pop("store", None)
        # At Python's exit even modules may be gone. The next writer then clears up.
        with suppress(Exception):
            self.release()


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
        self._batch = io.BytesIO()
        self._removed = bytearray()
        self._loaded = self._expected = 0

    def __enter__(self) -> Self:
        self._folder.parent.mkdir(exist_ok=True)
        discard(self._folder)
        if self._origin:
            own = shutil.ignore_patterns(READERS, _OBSOLETE, "LOCK", "LOG*")
            shutil.copytree(self._origin.folder, self._folder, ignore=own, copy_function=_share)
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
            self.__dict__.pop("_store", None)
            if not finished:
                discard(self._folder)

    @cached_property
    def _store(self) -> Store:
        """Opened late, since RocksDB merges its files for as long as it is open."""
        return Store(str(self._folder))

    def expect(self, triples: int) -> None:
        """Say how many of documents' own triples are to come, so that the loads end together."""
        self._expected = triples * _TRIPLE_BYTES

    @property
    def _limit(self) -> int:
        """A batch takes half of what is left: it is loaded while the other half is made."""
        half = (self._expected - self._loaded) // 2
        return half if _BATCH_BYTES // 3 < half < _BATCH_BYTES else _BATCH_BYTES

    def add(self, triples: bytes) -> None:
        """Add whole lines of N-Triples."""
        done = 0
        while (room := self._limit - self._batch.tell()) < len(triples) - done:
            cut = triples.index(b"\n", done + max(room - 1, 0)) + 1
            self._batch.write(triples[done:cut])
            done = cut
            self._send()
        self._batch.write(triples[done:])

    def remove(self, triples: bytes) -> None:
        """Remove whole lines of N-Triples, none of which is among those added so far."""
        self._removed += triples
        if len(self._removed) > _BULK_BYTES:
            self._remove()

    def _remove(self) -> None:
        store = self._store
        for quad in parse(bytes(self._removed), RdfFormat.N_TRIPLES, lenient=True):
            store.remove(quad)
        self._removed.clear()

    def _send(self) -> None:
        self._remove()
        while len(self._loads) >= self._threads:
            self._loads.popleft().result()
        self._loaded += self._batch.tell()
        self._loads.append(self._loaders.submit(self._load, self._batch.getvalue()))
        self._batch = io.BytesIO()

    def _load(self, triples: bytes) -> None:
        load = self._store.bulk_load if len(triples) > _BULK_BYTES else self._store.load
        load(triples, RdfFormat.N_TRIPLES, lenient=True)

    def _finish(self) -> None:
        self._send()
        while self._loads:
            self._loads.popleft().result()
        self._store.flush()
        if self._needs_merging():
            self._store.optimize()
        (self._folder / READERS).touch()

    def _needs_merging(self) -> bool:
        sizes = []
        for path in self._folder.glob("*.sst"):
            with suppress(FileNotFoundError):
                sizes.append(path.stat().st_size)
        is_large_load = self._loaded > max(_LARGE_LOAD_BYTES, _LARGE_LOAD_SHARE * sum(sizes))
        return is_large_load or sum(size < _SMALL_FILE_BYTES for size in sizes) > _SMALL_FILES


def _share(source: str, target: str) -> None:
    """The files with the triples never change, so a hard link will do where the drive has them."""
    if source.endswith(".sst"):
        with suppress(OSError):
            os.link(source, target)
            return
    shutil.copyfile(source, target)
    with Path(target).open("r+b") as copy:
        os.fsync(copy.fileno())


def clear_away(current: Path, keep_previous: bool) -> None:
    """Delete unfinished and old snapshots; one that is being read goes with its last reader.

    The previous one serves readers that have just been told its name, but may hold what is now
    withheld.
    """
    kept = (0, 1) if keep_previous else (0,)
    for folder in current.parent.iterdir():
        if folder.name.isdecimal() and (age := int(current.name) - int(folder.name)) not in kept:
            discard(folder)
            if age > 0:
                with suppress(OSError):
                    (folder / _OBSOLETE).touch()


def discard(folder: Path) -> None:
    if not folder.exists():
        return
    if hold := locks.claim(folder / READERS):
        with closing(hold):
            (folder / "CURRENT").unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
