"""Worker processes on this machine, which may crash or hang without taking the job down."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from kgbot.errors import KgbotError
from kgbot.pipeline import Pipeline, Settings, load_pipeline

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
_POLL_SECONDS = 0.02


class WorkerLostError(KgbotError):
    """The process that ran a task ended, or was ended for taking too long."""


class Workers(Protocol):
    """Where parts of documents are analysed."""

    @property
    def count(self) -> int: ...

    def analyse(self, function: Callable[[Pipeline, Any], T], batch: object) -> Callable[[], T]:
        """Start `function(pipeline, batch)`. Calling the result waits for it."""


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalWorkers:
    """The processes start with the first task. On Linux they are forked: they share the loaded
    models, and the caller's script is not imported again."""

    def __init__(self, settings: Settings, count: int | None = None) -> None:
        self.count = count or all_cores()
        self._settings = settings
        self._fingerprint = load_pipeline(settings).fingerprint
        self._pool: ProcessPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None

    def analyse(self, function: Callable[[Pipeline, Any], T], batch: object) -> Callable[[], T]:
        return self.start(with_pipeline, self._settings, self._fingerprint, function, batch)

    def start(
        self, function: Callable[..., T], *arguments: object, seconds: float | None = None
    ) -> Callable[[], T]:
        """Start a task. Calling the result waits for it, or raises `WorkerLostError`."""
        from concurrent.futures import BrokenExecutor, CancelledError, Future

        from pebble import ProcessExpired

        self._pool = self._pool or _new_pool(self.count)
        try:
            future: Future[T] = self._pool.schedule(function, list(arguments), timeout=seconds)
        except RuntimeError as error:  # A worker died while it had no task.
            (future := Future()).set_exception(BrokenExecutor(error))

        def wait() -> T:
            try:
                return future.result()
            except ProcessExpired as error:
                raise WorkerLostError(f"crashed (exit status {error.exitcode})") from error
            except TimeoutError as error:
                raise WorkerLostError(f"was stopped after {seconds:.0f} s") from error
            except (BrokenExecutor, CancelledError) as error:
                raise KgbotError("The worker processes failed; run the command again.") from error

        return wait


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


def _new_pool(count: int) -> "ProcessPool":
    import multiprocessing

    from pebble import CONSTS, ProcessPool

    CONSTS.sleep_unit = _POLL_SECONDS
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    return ProcessPool(count, initializer=_follow, initargs=[os.getpid()], context=context)


def _follow(parent: int) -> None:
    """End this worker once its parent is gone, and leave Ctrl-C to the parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
