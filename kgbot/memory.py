"""Tuning of Python's heap and of its collector of cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and hardly any cycles, such as tagging or compiling."""
    if enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a whole command. The stages make millions of objects and hardly any cycles."""
    gc.set_threshold(500_000, 20, 20)


def keep_loaded_objects() -> None:
    """Take all that exists now out of later collections, which would visit it again and again."""
    gc.freeze()


def grow_heap() -> None:
    """Spare a book's arrays most of their page faults.

    Once glibc has freed a block of nearly 32 MB, it takes such blocks from its heap and keeps twice
    as much there; numpy asks for huge pages for them. The memory is not touched, so it is not used.
    """
    import numpy as np

    np.empty(31 << 20, np.uint8)
    _ = np.empty(30 << 20, np.uint8), np.empty(30 << 20, np.uint8)
