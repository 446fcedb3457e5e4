"""The part of a network that sees one word at a time, run once for each word."""

import threading
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from kgbot.inference import session
from kgbot.recognize.model import Model
from kgbot.recognize.words import Vocabulary
from kgbot.text.word_types import Indices, looked_up

VOTES = 3
_CACHED_WORDS = 200_000
_WORD_BATCH = 512


class WordEncoder:
    """A word's input to the LSTM, followed by its three votes for the gate."""

    def __init__(self, model: Model) -> None:
        self._arrays = model.arrays
        keys = Trie().frombytes(model.arrays["keys"].tobytes())
        self.vocabulary = Vocabulary(keys, model.arrays["rows"])
        self._session = session(model.arrays["encoder"].tobytes())
        self._rows: dict[str, int] = {}
        self._cache = np.empty((0, model.card.shape.token + VOTES), np.float32)
        self._lock = threading.Lock()

    def encode(self, forms: Sequence[str]) -> tuple[NDArray[np.float32], Indices]:
        """A table, and the row of each of the distinct forms in it. These rows never change."""
        with self._lock:
            rows = self._rows
            new = list(filterfalse(rows.__contains__, forms))
            if len(rows) + len(new) > len(self._cache):
                size = max(len(forms), _CACHED_WORDS), self._cache.shape[1]
                self._cache, new = np.empty(size, np.float32), list(forms)
                rows.clear()
            for done in range(0, len(new), _WORD_BATCH):
                batch = new[done : done + _WORD_BATCH]
                first, stop = len(rows), len(rows) + len(batch)
                self._cache[first:stop] = self._compute(batch)
                rows.update(zip(batch, range(first, stop), strict=True))
            return self._cache, looked_up(rows, forms)

    def _compute(self, forms: Sequence[str]) -> Any:
        inputs = self.vocabulary.inputs(forms)
        feed = {
            "characters": inputs.characters,
            "cases": inputs.cases,
            "words": self._table("words", inputs.words),
            "endings": self._table("endings", inputs.endings),
            "vectors": self._table("vectors", inputs.vectors),
        }
        return self._session.run(None, feed)[0]

    def _table(self, name: str, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """The large tables are stored in eight bits."""
        table, step = self._arrays[name], self._arrays[f"{name}_step"]
        return np.asarray(table.take(rows, axis=0) * step, np.float32)
