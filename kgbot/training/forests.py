"""Train a forest of decision trees, and write it for onnxruntime."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from kgbot.inference import Columns, Forest, Scores, as_table

_SETTINGS = {
    "objective": "binary",
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    "use_missing": False,
    "feature_fraction": 0.6,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 5.0,
    "max_bin": 63,
}


class Examples(NamedTuple):
    """Rows of features, each with the right answer and a weight."""

    names: list[str]
    table: Scores
    answers: NDArray[np.bool_]
    weights: Scores

    @property
    def columns(self) -> Columns:
        return dict(zip(self.names, self.table.T, strict=True))


def examples_of(columns: Columns, answers: Sequence[bool | None], weight: Any = 1) -> Examples:
    """The rows whose answer is known. `weight` is one number, or one for each row."""
    known = np.array([answer is not None for answer in answers], np.bool_)
    weights = np.broadcast_to(np.asarray(weight, np.float32), len(answers))
    table = as_table(columns, list(columns), len(answers))
    return Examples(list(columns), table[known], np.array(answers, np.bool_)[known], weights[known])


def joined(examples: Iterable[Examples | None]) -> Examples:
    parts = list(filter(None, examples))
    return Examples(parts[0].names, *(np.concatenate([p[at] for p in parts]) for at in (1, 2, 3)))


def train_forest(
    examples: Examples, settings: Mapping[str, Any], trends: Mapping[str, int] | None = None
) -> Forest:
    """`settings` are LightGBM's. A feature's trend is 1 if more of it can only favour a yes.

    With -1 it can only favour a no. Trends keep the answers sensible on texts unlike the examples.
    """
    import lightgbm

    constraints = [(trends or {}).get(name, 0) for name in examples.names]
    booster = lightgbm.train(
        {**_SETTINGS, **settings, "monotone_constraints": constraints},
        lightgbm.Dataset(examples.table, examples.answers, weight=examples.weights),
    )
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return Forest(_graph(trees, examples.names))


def _graph(trees: Sequence[dict[str, Any]], names: Sequence[str]) -> bytes:
    nodes = [(number, at, n) for number, tree in enumerate(trees) for at, n in _numbered(tree)]
    leaves = [(number, at, node) for number, at, node in nodes if "leaf_value" in node]
    ensemble = helper.make_node(
        "TreeEnsembleRegressor",
        ["table"],
        ["odds"],
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=[number for number, _, _ in nodes],
        nodes_nodeids=[at for _, at, _ in nodes],
        nodes_featureids=[node.get("split_feature", 0) for _, _, node in nodes],
        nodes_values=[float(node.get("threshold", 0)) for _, _, node in nodes],
        nodes_modes=["LEAF" if "leaf_value" in node else "BRANCH_LEQ" for _, _, node in nodes],
        nodes_truenodeids=[node.get("left_child", {}).get("id", 0) for _, _, node in nodes],
        nodes_falsenodeids=[node.get("right_child", {}).get("id", 0) for _, _, node in nodes],
        target_treeids=[number for number, _, _ in leaves],
        target_nodeids=[at for _, at, _ in leaves],
        target_ids=[0] * len(leaves),
        target_weights=[float(node["leaf_value"]) for _, _, node in leaves],
    )
    graph = helper.make_graph(
        [ensemble],
        "forest",
        [helper.make_tensor_value_info("table", TensorProto.FLOAT, [None, len(names)])],
        [helper.make_tensor_value_info("odds", TensorProto.FLOAT, [None, 1])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    model = helper.make_model(graph, ir_version=8, opset_imports=opsets)
    helper.set_model_props(model, {"features": ",".join(names)})
    return bytes(model.SerializeToString())


def _numbered(tree: dict[str, Any]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The nodes, root first. Each is given its number as "id"."""
    waiting, count = [tree], 0
    while waiting:
        node = waiting.pop()
        node["id"] = count
        yield count, node
        count += 1
        waiting += [node[side] for side in ("left_child", "right_child") if side in node]
