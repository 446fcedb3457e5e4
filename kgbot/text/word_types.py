"""Word types: number the distinct spellings of a text, and work on all of them at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Indices = NDArray[np.intp]
Codes = NDArray[np.uint32]

# The byte for a character that has none of its own.
RARE = 255

_FEW_RUNS = 150
_PACKED = 8
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_PACKED + 1)], np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_SLOT_BITS = 17
# Fresh memory is slow, and the arrays of one block serve the next.
_BLOCK = 1 << 14


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def nonzero(marked: NDArray[Any]) -> Indices:
    """As `numpy.flatnonzero` for one axis, in a fifth of the time for a short text."""
    return marked.nonzero()[0]


def as_octets(codes: Codes) -> tuple[NDArray[np.uint8], list[int]]:
    """A byte for each character, and the code points of those from 128 on, up to `RARE`."""
    octets = codes.astype(np.uint8)
    if not len(wide := nonzero(codes > 127)):
        return octets, []
    distinct = sorted_distinct(codes[wide])
    octets[wide] = np.minimum(distinct.searchsorted(codes[wide]) + 128, RARE)
    return octets, distinct[: RARE - 128].tolist()


def sorted_distinct(numbers: NDArray[Any]) -> NDArray[Any]:
    """As `numpy.unique`, whose first call imports all of `numpy.ma`."""
    numbers = np.sort(numbers, axis=None)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])


def numbered(items: Iterable[T]) -> tuple[Indices, list[T]]:
    """The number of each item, and the distinct items."""
    numbers: defaultdict[T, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, items), np.intp), list(numbers)


def twins(codes: NDArray[np.uint8], starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """A few runs that between them have every spelling, and which of these each run equals.

    This spares making a string of each token. A run of up to 16 bytes is packed into two numbers,
    and meets its twin in a hash table. A longer one, or one with a `RARE` byte, stands for itself.
    """
    if len(starts) < _FEW_RUNS:
        return (each := np.arange(len(starts))), each
    octets = np.zeros(len(codes) + 2 * _PACKED, np.uint8)
    octets[: len(codes)] = codes
    packed: NDArray[np.uint64] = np.ndarray(len(codes) + _PACKED, "<u8", octets.data, strides=1)
    plain = ends - starts <= 2 * _PACKED
    wide = nonzero(codes == RARE)
    holders = starts.searchsorted(wide, "right") - 1
    plain[holders[wide < ends[holders]]] = False
    bits = min(len(starts).bit_length() + 1, _SLOT_BITS)
    heads, tails = np.zeros((2, 1 << bits), np.uint64)
    holder, twin = np.full(1 << bits, -1), np.arange(len(starts))
    for first in range(0, len(starts), _BLOCK):
        runs = first + nonzero(plain[first : first + _BLOCK])
        at = starts[runs]
        lengths = ends[runs] - at
        head = packed[at] & _MASKS.take(lengths, mode="clip")
        tail = packed[at + _PACKED] & _MASKS.take(lengths - _PACKED, mode="clip")
        slots = (((head ^ tail * _MIXERS[1]) * _MIXERS[0]) >> (64 - bits)).view(np.int64)
        new = nonzero(holder[slots] < 0)
        holder[slots[new]] = runs[new]
        new = new[holder[slots[new]] == runs[new]]
        heads[slots[new]], tails[slots[new]] = head[new], tail[new]
        twin[runs] = np.where((heads[slots] == head) & (tails[slots] == tail), holder[slots], runs)
    numbers = np.arange(len(starts))
    chosen = nonzero(twin == numbers)
    numbers[chosen] = np.arange(len(chosen))
    return chosen, numbers.take(twin)


def looked_up(table: Mapping[str, int], keys: Iterable[str]) -> Indices:
    """Each key's value, or 0."""
    return np.fromiter(map(table.get, keys, repeat(0)), np.intp)


def lengths_of(forms: Sequence[str]) -> Indices:
    return np.fromiter(map(len, forms), np.intp, len(forms))


def initials_of(forms: Sequence[str]) -> NDArray[np.str_]:
    """For `isupper` and the like from `numpy.strings`."""
    return np.array(forms, "U1")


def lower_case(forms: Sequence[str]) -> list[str]:
    return "\n".join(forms).lower().split("\n") if forms else []
