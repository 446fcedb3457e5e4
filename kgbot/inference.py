"""Run trained models in onnxruntime: the taggers' networks, and forests of decision trees."""

import os
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.trees import Trees, feature_names

# What a forest decides from: each feature by its name, with a value for each row or one for all.
Columns = Mapping[str, ArrayLike]
Arrays = dict[str, NDArray[Any]]
Scores = NDArray[np.float32]

# From so many rows on, `Trees` is faster than onnxruntime.
_MANY_ROWS = 300


def session(graph: bytes) -> Any:
    """An ONNX graph, ready to run on one thread."""
    # Its official builds keep a device id and report to Microsoft, unless told so before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def as_table(columns: Columns, names: list[str], rows: int) -> Scores:
    return np.ascontiguousarray(_as_rows(columns, names, rows).T)


def _as_rows(columns: Columns, names: list[str], length: int) -> Scores:
    table = np.empty((len(names), length), np.float32)
    for at, name in enumerate(names):
        table[at] = columns[name]
    return table


class Forest:
    """Gradient-boosted trees that answer one yes-or-no question about each row of a table.

    `kgbot.training.forests` makes them. A row's answer does not depend on the other rows.
    """

    def __init__(self, graph: bytes) -> None:
        self.graph = graph
        self._features = feature_names(graph)

    def probabilities(self, columns: Columns, rows: int) -> Scores:
        if not rows:
            return np.zeros(0, np.float32)
        if rows < _MANY_ROWS:
            table = as_table(columns, self._features, rows)
            odds = self._session.run(None, {"table": table})[0][:, 0]
        else:
            odds = self._trees.sums(_as_rows(columns, self._features, rows))
        return np.asarray(1 / (1 + np.exp(-odds)), np.float32)

    @cached_property
    def _session(self) -> Any:
        return session(self.graph)

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.graph)


@cache
def load_forest(path: Path) -> Forest:
    return Forest(path.read_bytes())
