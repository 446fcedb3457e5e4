"""How unlike the words of scientific names a word is, by its runs of four letters."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from kgbot.backbone.precedence import TAXONOMIES, shipped_table
from kgbot.shipped import shipped

_COUNTED = shipped("gazetteers") / "letter-runs.npz"
# A gap between words, the 26 letters, and any other character.
_SYMBOLS = 28
_RUN = 4
_GAP = " " * (_RUN - 1)
# A run counts as seen this many more times, shared out as the shorter runs are.
_SMOOTHING = 4


def surprise(word: str) -> float:
    """The negative logarithm of the chance that a new genus or epithet is this lower-case word.

    >>> surprise("rnacrantha") > surprise("macrantha") + 5
    True
    """
    return float(-np.log(_chances()[_runs(word)]).sum())


def _runs(text: str) -> NDArray[np.int32]:
    """A number for each letter and each word's end, with the three symbols before it."""
    letters = np.frombuffer(f"{_GAP}{text} ".encode("ascii", "replace"), np.uint8)
    symbols = _SYMBOL_OF[letters]
    runs = np.zeros(len(symbols) - len(_GAP), np.int32)
    for at in range(_RUN):
        runs = runs * _SYMBOLS + symbols[at : at + len(runs)]
    return runs[runs % _SYMBOLS**2 > 0]


_SYMBOL_OF = np.full(256, _SYMBOLS - 1, np.int32)
_SYMBOL_OF[list(b" abcdefghijklmnopqrstuvwxyz")] = range(_SYMBOLS - 1)


def write_letter_runs() -> None:
    """Count the runs in the shipped table's words, so that no later process has to."""
    table = shipped_table(TAXONOMIES[0])
    words = table.trie("name parts")
    assert words is not None
    runs, counts = np.unique(_runs(_GAP.join(words.keys())), return_counts=True)
    np.savez_compressed(_COUNTED, steps=np.diff(runs, prepend=0), counts=counts.astype(np.int32))


@cache
def _chances() -> NDArray[np.float64]:
    seen = np.zeros(_SYMBOLS**_RUN)
    with np.load(_COUNTED) as counted:
        seen[counted["steps"].cumsum()] = counted["counts"]
    chances = np.full(_SYMBOLS, 1 / _SYMBOLS)
    for length in range(1, _RUN + 1):
        counts = seen.reshape(-1, *[_SYMBOLS] * length).sum(axis=0)
        totals = counts.sum(axis=-1, keepdims=True)
        chances = (counts + _SMOOTHING * chances) / (totals + _SMOOTHING)
    return chances.ravel()
