"""Decision trees for many rows at once, with a bit for each row.

onnxruntime walks each row down each tree. Here a test is made once for all rows, and one `and`
sends 64 rows through a node, which is several times as fast for a book. The sums are the same to
the last bit.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]

# So many rows at a time keep the arrays in the processor's cache.
_ROWS = 4096
_WORD = 64


class _Level(NamedTuple):
    """The branching nodes at one depth of all trees.

    Their children are numbered: first all for a yes, then all for a no. Of those, `branching` make
    up the next level, and the `leaves` go to their `slots`.
    """

    tests: Numbers
    branching: Numbers
    leaves: Numbers
    slots: Numbers


class Trees:
    """The trees of an ONNX graph that `kgbot.training.forests` wrote."""

    def __init__(self, graph: bytes) -> None:
        tree, feature, yes, no = (
            _integers(graph, f"nodes_{name}ids")
            for name in ("tree", "feature", "truenode", "falsenode")
        )
        roots = np.flatnonzero(np.diff(tree, prepend=-1))
        is_leaf = yes == 0
        # Each leaf has a place in its tree, and a slot in a table with a row for each place.
        leaves_before = is_leaf.cumsum() - is_leaf
        place = leaves_before - leaves_before[roots][tree]
        self._bits = max(int(place.max()).bit_length(), 1)
        slot = place * len(roots) + tree
        self._values = np.zeros((len(roots), 1 << self._bits), np.float32)
        self._values[tree[is_leaf], place[is_leaf]] = _floats(graph, "target_weights")
        # Many nodes make the same test.
        tests = feature << 32 | _floats(graph, "nodes_values").view(np.uint32)
        distinct, test = np.unique(tests, return_inverse=True)
        ends = (distinct >> 32).searchsorted(np.arange(feature.max() + 1), "right")
        self._limits = np.split(distinct.astype(np.uint32).view(np.float32)[:, None], ends[:-1])
        self._levels = []
        nodes = roots[~is_leaf[roots]]
        self._roots = len(nodes)
        while len(nodes):
            children = (np.array([yes[nodes], no[nodes]]) + roots[tree[nodes]]).ravel()
            leaves, branching = (
                np.flatnonzero(is_leaf[children]),
                np.flatnonzero(~is_leaf[children]),
            )
            self._levels.append(_Level(test[nodes], branching, leaves, slot[children[leaves]]))
            nodes = children[branching]

    def sums(self, columns: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each row, the sum of its leaves' values. `columns[i]` is that of feature `i`."""
        rows = len(columns[0])
        passes = np.zeros((sum(map(len, self._limits)), -(-rows // _WORD) * 8), np.uint8)
        done = 0
        for column, limits in zip(columns, self._limits, strict=False):
            packed = np.packbits(column <= limits, axis=1)
            passes[done : (done := done + len(limits)), : packed.shape[1]] = packed
        words, step = passes.view(np.uint64), _ROWS // _WORD
        chunks = (words[:, at : at + step].copy() for at in range(0, words.shape[1], step))
        return np.concatenate([self._summed(self._leaves(chunk)) for chunk in chunks])[:rows]

    def _leaves(self, passes: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """The rows that end in each slot, from those that pass each test."""
        width = passes.shape[1]
        ended = np.zeros((self._values.size, width), np.uint64)
        reached = ~np.zeros((self._roots, width), np.uint64)
        for tests, branching, leaves, slots in self._levels:
            children = np.empty((2 * len(tests), width), np.uint64)
            yes = np.bitwise_and(reached, passes.take(tests, axis=0), out=children[: len(tests)])
            np.bitwise_xor(reached, yes, out=children[len(tests) :])
            ended[slots], reached = children.take(leaves, axis=0), children.take(branching, axis=0)
        return ended.reshape(1 << self._bits, -1)

    def _summed(self, ended: NDArray[np.uint64]) -> NDArray[np.float32]:
        """Each row's place in each tree is put together bit by bit, the highest first."""
        places = np.zeros(ended.shape[1] * _WORD, np.min_scalar_type(len(ended) - 1))
        while half := len(ended) // 2:
            places += places
            places += np.unpackbits(np.bitwise_or.reduce(ended[half:]).view(np.uint8))
            ended = np.bitwise_or(ended[:half], ended[half:], out=ended[:half])
        by_tree = places.reshape(len(self._values), -1)
        total = np.zeros(by_tree.shape[1], np.float32)
        for values, own in zip(self._values, by_tree, strict=True):
            total += values.take(own, mode="wrap")
        return total


def feature_names(graph: bytes) -> list[str]:
    """They are the graph's last field, after its key and its length."""
    found: Any = re.match(rb"(?s)[\x80-\xff]*.(.*)", graph.rpartition(b"features\x12")[2])
    return str(found[1].decode()).split(",")


def _attribute(graph: bytes, name: str) -> NDArray[np.uint8]:
    """In Protocol Buffers, a list follows its name as pairs of a tag and a value.

    The tag is "@" for an integer of seven bits a byte, and "=" for a float of four bytes.
    """
    found: Any = re.search(rb"(?s)%s((?:@[\x80-\xff]*+.|=....)*)" % name.encode(), graph)
    return np.frombuffer(found[1], np.uint8)


def _floats(graph: bytes, name: str) -> NDArray[np.float32]:
    return _attribute(graph, name).reshape(-1, 5)[:, 1:].copy().view("<f4").ravel()


def _integers(graph: bytes, name: str) -> Numbers:
    octets = _attribute(graph, name).astype(np.intp)
    tags, lasts = np.flatnonzero(octets < 128).reshape(-1, 2).T
    numbers = np.zeros(len(tags), np.intp)
    for at in range((lasts - tags).max()):
        own = tags + 1 + at
        numbers |= (octets.take(own, mode="clip") & 127) * (own <= lasts) << 7 * at
    return numbers
