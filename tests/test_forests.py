"""A forest's answer for a row is the same in a short table and in a long one."""

import numpy as np
import pytest

from kgbot.inference import Forest, session
from kgbot.shipped import shipped
from kgbot.training.forests import examples_of, train_forest


def _agree(forest: Forest, table: np.ndarray) -> bool:
    names = session(forest.graph).get_modelmeta().custom_metadata_map["features"].split(",")

    def answers(rows: np.ndarray) -> np.ndarray:
        return forest.probabilities(dict(zip(names, rows.T, strict=False)), len(rows))

    in_pieces = np.concatenate([answers(rows) for rows in np.array_split(table, 50)])
    return bool((answers(table) == in_pieces).all())


def _table(rows: int, columns: int) -> np.ndarray:
    chance = np.random.default_rng(0)
    table = chance.exponential(size=(rows, columns)) ** 3 - 0.2
    return np.where(chance.random(table.shape) < 0.5, table.round(), table)


@pytest.mark.parametrize("path", sorted(shipped("models").rglob("*.onnx")), ids=lambda p: p.name)
def test_shipped_forests(path):
    assert _agree(Forest(path.read_bytes()), _table(4321, 300))


@pytest.mark.parametrize(("leaves", "least"), [(2, 1), (400, 1), (8, 600)])
def test_stumps_deep_trees_and_bare_leaves(leaves, least):
    table = _table(1001, 3)
    answers = (np.sin(40 * table[:, 0]) > 0).tolist()
    examples = examples_of(dict(zip("abc", table.T, strict=True)), answers)
    settings = {"num_iterations": 3, "num_leaves": leaves, "min_data_in_leaf": least}
    forest = train_forest(examples, {**settings, "max_bin": 500})
    table[::7, 0] = np.nan
    assert _agree(forest, table)
