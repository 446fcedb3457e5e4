"""How unlike the words of scientific names a word is, by its runs of four letters."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import log

from kgbot.backbone.precedence import TAXONOMIES, shipped_table
from kgbot.shipped import shipped

_COUNTED = shipped("gazetteers") / "letter-runs.npz"
# A gap between words, the 26 letters, and any other character.
_SYMBOLS = 28
_RUN = 4
_GAP = " " * (_RUN - 1)
# A run counts as seen this many more times, shared out as the shorter runs are.
_SMOOTHING = 4


_SYMBOL_OF = bytes(
    found if (found := b" abcdefghijklmnopqrstuvwxyz".find(code)) >= 0 else _SYMBOLS - 1
    for code in range(256)
)


@lru_cache(maxsize=1 << 14)
def surprise(word: str) -> float:
    """The negative logarithm of the chance that a new genus or epithet is this lower-case word.

    >>> surprise("rnacrantha") > surprise("macrantha") + 5
    True
    """
    return -sum(map(log, map(_chances().__getitem__, _runs(word))))


def _runs(text: str) -> Iterator[int]:
    """A number for each letter and each word's end, with the three symbols before it."""
    run = 0
    for symbol in f"{text} ".encode("ascii", "replace").translate(_SYMBOL_OF):
        run = (run * _SYMBOLS + symbol) % _SYMBOLS**_RUN
        if run % _SYMBOLS**2:
            yield run


def write_letter_runs() -> None:
    """Count the runs in the shipped table's words, so that no later process has to."""
    import numpy as np

    table = shipped_table(TAXONOMIES[0])
    words = table.trie("name parts")
    assert words is not None
    runs, counts = np.unique(
        np.fromiter(_runs(_GAP.join(words.keys())), np.int32), return_counts=True
    )
    np.savez_compressed(_COUNTED, steps=np.diff(runs, prepend=0), counts=counts.astype(np.int32))


@cache
def _chances() -> "memoryview[float]":
    import numpy as np  # Slow to import, and most lists have no misspelt name.

    seen = np.zeros(_SYMBOLS**_RUN)
    with np.load(_COUNTED) as counted:
        seen[counted["steps"].cumsum()] = counted["counts"]
    chances = np.full(_SYMBOLS, 1 / _SYMBOLS)
    longest_first = [seen.reshape([_SYMBOLS] * _RUN)]
    for _ in range(_RUN - 1):
        longest_first.append(longest_first[-1].sum(axis=0))
    for counts in reversed(longest_first):
        totals = counts.sum(axis=-1, keepdims=True)
        chances = (counts + _SMOOTHING * chances) / (totals + _SMOOTHING)
    return chances.ravel().data.cast("B").cast("d")
