"""What a command or a call costs."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple, TypeVar

import psutil

T = TypeVar("T")
MEGABYTE = 1_000_000
_SAMPLING_SECONDS = 0.25


class Cost(NamedTuple):
    """Seconds on the clock, CPU seconds of all processes, and their joint peak of memory in MB."""

    wall: float
    cpu: float
    memory: float = 0


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return time.process_time() + _ended_children()


def timed(call: Callable[[], T], cpu: Callable[[], float] = cpu_seconds) -> tuple[T, Cost]:
    before, start = cpu(), time.perf_counter()
    result = call()
    return result, Cost(time.perf_counter() - start, cpu() - before)


def median_cost(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    """So that no cache is warm from an earlier measurement."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keep the processes that start meanwhile to so many cores (Linux)."""
    available = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, available[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, available)


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "kgbot", *map(str, arguments)]


def measure(*arguments: object, stdin: str = "", memory: bool = True) -> Cost:
    """Run kgbot, and discard what it writes. Sampling `memory` takes a share of the cores."""
    return measure_program(command(*arguments), stdin, memory)


def measure_program(arguments: list[str], stdin: str = "", memory: bool = True) -> Cost:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with ThreadPoolExecutor(1) as thread:
        before, start, peak = _ended_children(), time.perf_counter(), 0
        process = psutil.Popen(arguments, **pipes)
        ended = thread.submit(lambda: (process.communicate(stdin.encode())[1], time.perf_counter()))
        while memory and wait([ended], _SAMPLING_SECONDS).not_done:
            peak = max(peak, _memory(process))
    errors, end = ended.result()
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{errors.decode(errors='replace')}")
    return Cost(end - start, _ended_children() - before, peak / MEGABYTE)


def _ended_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _memory(process: psutil.Process) -> int:
    """The proportional set size, so that pages shared by workers count once."""
    try:
        return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0
