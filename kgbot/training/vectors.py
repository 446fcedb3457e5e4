"""Pre-trained word vectors in fastText's .vec format."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.errors import InputError
from kgbot.recognize.words import lookup_key

# fastText lists words by frequency, and its two million would make the model a hundred MB.
MAX_WORDS = 200_000


class Vectors(NamedTuple):
    """Each word's row in `table`. Row 0 is zero, for the words that have no vector."""

    rows: dict[str, int]
    table: NDArray[np.float32]


NO_VECTORS = Vectors({}, np.zeros((1, 1), np.float32))


def read_vectors(path: Path, width: int) -> Vectors:
    rows: dict[str, int] = {}
    table: list[NDArray[np.float32]] = []
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            word, *values = line.rstrip().replace("\t", " ").split(" ")
            if not line.strip() or (not table and len(values) == 1 and word.isdigit()):
                continue
            vector = _vector(values)
            if vector is None or (table and len(vector) != len(table[0])):
                raise InputError(
                    f"{path}, line {number}: expected a word and its vector, as long as the "
                    "others, in fastText's .vec text format."
                )
            if rows.setdefault(lookup_key(word), len(table)) == len(table):
                table.append(vector)
            if len(table) == MAX_WORDS:
                break
    if not table:
        raise InputError(f"{path} holds no word vectors.")
    return compress(rows, np.stack(table), width)


def compress(rows: dict[str, int], table: NDArray[np.float32], width: int) -> Vectors:
    """Keep the `width` principal components of the vectors' directions."""
    table = table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
    table = table - table.mean(axis=0)
    _, axes = np.linalg.eigh(table.T @ table)
    table = table @ axes[:, ::-1][:, :width]
    table = np.vstack([np.zeros(table.shape[1]), table * 0.5 / max(table.std(), 1e-9)])
    return Vectors({key: row + 1 for key, row in rows.items()}, table.astype(np.float32))


def _vector(values: list[str]) -> NDArray[np.float32] | None:
    try:
        vector = np.array(values, np.float32)
    except ValueError:
        return None
    return vector if len(vector) and np.isfinite(vector).all() else None
