"""Worker processes on this machine, which may crash or hang without taking the job down."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING, Any, Self, TypeVar
from weakref import WeakSet

from kgbot.errors import KgbotError

# Imported with the first task, since tagging a short text starts none.
if TYPE_CHECKING:
    from concurrent.futures import Future

    from pebble import ProcessPool

T = TypeVar("T")
_POLL_SECONDS = 0.02


class WorkerLostError(KgbotError):
    """A task's process ended. `exit_status` is None if it was stopped for taking too long."""

    def __init__(self, message: str, exit_status: int | None = None) -> None:
        super().__init__(message)
        self.exit_status = exit_status


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """`count` processes, which start with the first task and end with their parent.

    Each runs `prepare` first. On Linux they are forked, so they share the loaded models and the
    caller's script is not imported again. A caller with busy threads, such as the server, must
    ask for `fresh` processes instead.
    """

    def __init__(
        self, count: int, prepare: Callable[[], object] | None = None, fresh: bool = False
    ) -> None:
        self.count = count
        self._prepare = prepare
        self._method = "spawn" if fresh or sys.platform != "linux" else "fork"
        self._pool: ProcessPool | None = None
        self._processes = WeakSet[Any]()
        self._stopped = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return self._pool is not None and self._pool.active

    def start(
        self, function: Callable[..., T], *arguments: object, seconds: float | None = None
    ) -> Callable[[], T]:
        """Start a task. Calling the result waits for it, or raises `WorkerLostError`."""
        future = self.schedule(function, *arguments, seconds=seconds)

        def wait() -> T:
            with worker_failures(seconds):
                return future.result()

        return wait

    def schedule(
        self, function: Callable[..., T], *arguments: object, seconds: float | None = None
    ) -> "Future[T]":
        """`start` for callers that need a future. Wait for it within `worker_failures`."""
        from concurrent.futures import BrokenExecutor, Future

        with self._lock:
            # Pebble gives up the whole pool when a worker is killed while it has no task.
            if not self._stopped and not self.running:
                self._end_processes()
                self._pool = self._new_processes()
            try:
                if self._pool is None:
                    raise RuntimeError("The pool was stopped.")
                future: Future[T] = self._pool.schedule(function, list(arguments), timeout=seconds)
            except RuntimeError as error:
                (future := Future()).set_exception(BrokenExecutor(error))
            return future

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._end_processes()

    def _new_processes(self) -> "ProcessPool":
        import multiprocessing

        from pebble import CONSTS, ProcessPool

        CONSTS.sleep_unit = _POLL_SECONDS
        context: Any = copy(multiprocessing.get_context(self._method))
        new_process = context.Process

        def remembered(*arguments: object, **options: object) -> object:
            self._processes.add(process := new_process(*arguments, **options))
            return process

        context.Process = remembered
        arguments = [os.getpid(), self._prepare]
        return ProcessPool(self.count, initializer=_begin, initargs=arguments, context=context)

    def _end_processes(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            # Pebble deletes its locks first, and a fresh process that is still starting needs them.
            for process in list(self._processes) if self._method == "spawn" else ():
                if process.is_alive():
                    process.terminate()
            self._pool.join()
            self._pool = None


@contextmanager
def worker_failures(seconds: float | None) -> Iterator[None]:
    """Turn the pool's failures into kgbot's errors. `seconds` is the task's time limit."""
    from concurrent.futures import BrokenExecutor, CancelledError

    from pebble import ProcessExpired

    try:
        yield
    except ProcessExpired as error:
        raise WorkerLostError(f"crashed (exit status {error.exitcode})", error.exitcode) from error
    except TimeoutError as error:
        raise WorkerLostError(f"was stopped after {seconds:.0f} s") from error
    except (BrokenExecutor, CancelledError) as error:
        raise KgbotError("The worker processes failed; try again.") from error


def _begin(parent: int, prepare: Callable[[], object] | None) -> None:
    """Leave Ctrl-C to the parent, and end once it is gone, even if it was killed outright."""
    from multiprocessing import parent_process

    def watch() -> None:
        # On Windows the parent's id never changes; after a fork its handle may stay open.
        while os.getppid() == parent and (process := parent_process()) and process.is_alive():
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    if prepare:
        prepare()
