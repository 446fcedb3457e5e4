"""A fair queue with limits, for work whose cost a client decides."""

import asyncio
import os
import signal
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from starlette.exceptions import HTTPException

from kgbot.server.settings import MEGABYTE, Limits
from kgbot.workers.pool import Pool, WorkerLostError, worker_failures

T = TypeVar("T")


class JobQueue:
    """Runs jobs under a deadline and a memory cap, behind a bounded queue.

    One client address never holds the last worker or more than half of the queue, so the others
    are answered whatever it sends. `job` names the work in error messages.
    """

    def __init__(self, job: str, limits: Limits, warm_up: Callable[[], object]) -> None:
        self._job = job
        self._limits = limits
        self._pool = Pool(limits.workers, partial(_prepare, limits.memory, warm_up), fresh=True)
        self._admitted: Counter[str] = Counter()
        self._running: Counter[str] = Counter()
        self._freed = asyncio.Condition()

    def start(self) -> None:
        """Start the processes now, so that the first client does not wait for their imports."""
        self._pool.schedule(os.getpid)

    def stop(self) -> None:
        self._pool.stop()

    async def run(self, client: str, function: Callable[..., T], *arguments: object) -> T:
        async with self._turn(client):
            seconds = self._limits.seconds
            future = self._pool.schedule(function, *arguments, seconds=seconds)
            try:
                with worker_failures(seconds):
                    return await asyncio.wrap_future(future)
            except MemoryError:
                raise self._out_of_memory() from None
            except WorkerLostError as loss:
                if loss.exit_status is None:
                    reason = f"was stopped after {seconds:g} seconds"
                    raise HTTPException(504, f"The {self._job} {reason}.") from None
                # Rust aborts when an allocation fails; a stack overflow is a segmentation fault.
                if loss.exit_status == -signal.SIGABRT:
                    raise self._out_of_memory() from None
                reason = "crashed its parser; it may be nested too deeply"
                raise HTTPException(422, f"The {self._job} {reason}.") from None

    @asynccontextmanager
    async def _turn(self, client: str) -> AsyncIterator[None]:
        queue = self._limits.queue
        if self._admitted.total() >= queue or self._admitted[client] >= queue / 2:
            raise _busy()
        self._admitted[client] += 1
        try:
            await self._claim_worker(client)
            try:
                yield
            finally:
                self._running -= Counter([client])
                async with self._freed:
                    self._freed.notify_all()
        finally:
            self._admitted -= Counter([client])

    async def _claim_worker(self, client: str) -> None:
        workers = self._limits.workers
        share = max(workers - 1, 1)
        try:
            async with asyncio.timeout(self._limits.seconds), self._freed:
                await self._freed.wait_for(
                    lambda: self._running.total() < workers and self._running[client] < share
                )
                self._running[client] += 1
        except TimeoutError:
            raise _busy() from None

    def _out_of_memory(self) -> HTTPException:
        megabytes = self._limits.memory // MEGABYTE
        return HTTPException(507, f"The {self._job} needed more than {megabytes} MB of memory.")


def _busy() -> HTTPException:
    return HTTPException(503, "The server is busy; try again shortly.", {"Retry-After": "5"})


def _prepare(memory: int, warm_up: Callable[[], object]) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The first job meets the same fault, and has somebody to report it to.
    with suppress(Exception):
        warm_up()
