"""Worker processes that last as long as the server does, and no longer."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from pebble import ProcessPool

T = TypeVar("T")


class Pool:
    """Pebble gives up a whole pool when an idle worker is killed, so this one starts anew."""

    def __init__(self, size: int, prepare: Callable[[], object] | None = None) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._create = partial(
            ProcessPool, size, initializer=_begin, initargs=(prepare,), context=spawn
        )
        self._pool = self._create()
        self._stopped = False
        self._lock = threading.Lock()

    def schedule(
        self, function: Callable[..., T], *arguments: object, timeout: float | None = None
    ) -> Future[T]:
        with self._lock:
            if not self._stopped and not self._pool.active:
                self._end()
                self._pool = self._create()
            return self._pool.schedule(function, arguments, timeout=timeout)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._end()

    def _end(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def _begin(prepare: Callable[[], object] | None) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    """A server that is killed outright must not leave a runaway query behind."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
