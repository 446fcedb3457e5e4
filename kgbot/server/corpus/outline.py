"""Which part of a saved query's work one page of its result needs."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from kgbot.server.corpus.concordance import Mask, Numbers

# For each variable's name, a number or a term in SPARQL's syntax.
Solution = Mapping[str, object]


class Window(NamedTuple):
    """From `solutions` the query makes `rows` rows, of which the first `skipped` are not wanted."""

    solutions: list[Solution]
    rows: int
    skipped: int


class Outline:
    """The order and the number of a result's rows, without their cells.

    It has items, such as mentions. `solution` gives an item's values for the group that the query
    marks with `# @outline`. `order` has the place of each, by the query's first sort keys, and
    `rows` says how many rows each adds: by default, one. Items with the same place go to the
    query together, which sorts them further.

    >>> Outline(np.array([2, 0, 1, 1]), lambda item: {"n": item}).window(2, 4)
    Window(solutions=[{'n': 2}, {'n': 3}, {'n': 0}], rows=3, skipped=1)
    """

    def __init__(
        self, order: Numbers, solution: Callable[[int], Solution], rows: Numbers | None = None
    ) -> None:
        self._solution = solution
        self._items = np.argsort(order, kind="stable")
        self._order = order[self._items]
        added = np.ones(len(order), np.int64) if rows is None else rows[self._items]
        self._rows_before = np.append(0, added.cumsum())
        self.total: int = self._rows_before.item(-1)

    @classmethod
    def of(cls, solutions: list[Solution]) -> "Outline":
        """For solutions that give a row each, and are so few that the query may sort them all."""
        return cls(np.zeros(len(solutions), np.int64), solutions.__getitem__)

    def window(self, start: int, stop: int) -> Window:
        """What gives the rows from `start` up to `stop`, counted from 0. There must be one."""
        order, before = self._order, self._rows_before
        first, last = before.searchsorted([start, stop - 1], "right") - 1
        low, high = order.searchsorted(order[first]), order.searchsorted(order[last], "right")
        solutions = list(map(self._solution, self._items[low:high].tolist()))
        return Window(solutions, int(before[high] - before[low]), start - int(before[low]))


def combined(*columns: Numbers) -> Numbers:
    """One number a row, which sorts as these do one after the other. None may be negative."""
    sizes = [column.max(initial=0) + 1 for column in columns]
    return np.asarray(np.ravel_multi_index(columns, sizes))


def ranked(codes: Numbers, key: Callable[[int], str]) -> Numbers:
    """For each code, the place of its text among the others' texts."""
    distinct = np.flatnonzero(np.bincount(codes))
    ranks = np.zeros(codes.max(initial=0) + 1, np.int64)
    ranks[distinct] = np.unique(list(map(key, distinct.tolist())), return_inverse=True)[1]
    return ranks[codes]


def firsts(values: Numbers) -> Mask:
    """Marks one row for each distinct value."""
    mask = np.zeros(len(values), np.bool_)
    mask[np.unique(values, return_index=True)[1]] = True
    return mask
