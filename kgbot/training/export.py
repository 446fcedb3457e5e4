"""From the torch network to a model file, and back for transfer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray
from onnx import numpy_helper

from kgbot.recognize.model import Card, Model
from kgbot.recognize.tagger import FEATURE_BITS
from kgbot.recognize.words import WIDTH, WINDOW, Vocabulary
from kgbot.training.network import Network

Weights = dict[str, NDArray[Any]]

_TABLES = ("words", "endings", "vectors")
_CRF = ("transitions", "start_transitions", "end_transitions")
_HEADER = '<ir_version: 8, opset_import: ["" : 17]>'
# Weights keep torch's names and layout; onnxruntime folds the rearranging away when it loads.
_ENCODER = f"""
encoder (int64[N, {WIDTH}] characters, int64[N] cases, float[N, W] words, float[N, 2, W] endings,
         float[N, V] vectors) => (float[N, E] encoded) {{
    letters = Gather (characters_weight, characters)
    windows = Gather <axis = 1> (letters, window_positions)
    flat = Reshape (windows, keep_two_axes)
    filters = Transpose (convolution_weight)
    responses = MatMul (flat, filters)
    strongest = ReduceMax <axes = [1], keepdims = 0> (responses)
    shifted = Add (strongest, convolution_bias)
    spelling = Relu (shifted)
    case = Gather (cases_weight, cases)
    ending = ReduceSum <keepdims = 0> (endings, one)
    learnt = Add (words, ending)
    all = Concat <axis = 1> (spelling, case, learnt, vectors)
    token = Gemm <transB = 1> (all, projection_weight, projection_bias)
    gate = Gemm <transB = 1> (all, gate_hidden_weight, gate_hidden_bias)
    active = Relu (gate)
    votes = Gemm <transB = 1> (active, gate_votes_weight, gate_votes_bias)
    encoded = Concat <axis = 1> (token, votes)
}}"""
_NETWORK = """
network (float[T, B, D] words, float[T, B, {bits}] features, int32[B] lengths)
        => (float[T, B, K] emissions) {{
    feature_rows = Transpose (features_weight)
    listed = MatMul (features, feature_rows)
    summed = Add (words, listed)
    tokens = Tanh (summed)
    w = Concat <axis = 0> (ahead_weight_ih_l0, back_weight_ih_l0)
    r = Concat <axis = 0> (ahead_weight_hh_l0, back_weight_hh_l0)
    b = Concat <axis = 0> (ahead_bias_ih_l0, ahead_bias_hh_l0, back_bias_ih_l0, back_bias_hh_l0)
    input_weights = Gather (w, weight_order)
    state_weights = Gather (r, weight_order)
    biases = Gather (b, bias_order)
    both = LSTM <hidden_size = {hidden}, direction = "bidirectional">
        (tokens, input_weights, state_weights, biases, lengths)
    paired = Transpose <perm = [0, 2, 1, 3]> (both)
    states = Reshape (paired, keep_two_axes)
    all = Concat <axis = 2> (states, tokens)
    tag_rows = Transpose (output_weight)
    scores = MatMul (all, tag_rows)
    emissions = Add (scores, output_bias)
}}"""


def export(network: Network, card: Card, vocabulary: Vocabulary) -> Model:
    weights = {
        name.replace(".", "_"): tensor.cpu().numpy().copy()
        for name, tensor in network.state_dict().items()
    }
    hidden = card.shape.hidden
    # torch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell.
    order = np.arange(16 * hidden).reshape(4, 4, hidden)[:, [0, 3, 1, 2]]
    constants = weights | {
        "window_positions": np.arange(WIDTH - WINDOW + 1)[:, None] + np.arange(WINDOW),
        "keep_two_axes": np.array([0, 0, -1]),
        "one": np.array([1]),
        "weight_order": order[:2].reshape(2, -1),
        "bias_order": order.reshape(2, -1),
    }
    arrays = {
        "keys": np.frombuffer(vocabulary.keys.tobytes(), np.uint8),
        "rows": vocabulary.rows,
        "encoder": onnx_graph(_ENCODER, constants),
        "network": onnx_graph(_NETWORK.format(bits=FEATURE_BITS, hidden=hidden), constants),
        "gate_features": weights["gate_features"],
        **{name: weights[f"crf_{name}"] for name in _CRF},
    }
    for name in _TABLES:
        table = weights[f"{name}_weight"]
        step = np.array(max(np.abs(table).max(), 1e-6) / 127, np.float32)
        arrays |= {name: np.round(table / step).astype(np.int8), f"{name}_step": step}
    return Model(card, arrays)


def trained_weights(model: Model) -> Weights:
    """A model's weights under the names of the torch network, with "_" for "."."""
    arrays = model.arrays
    weights = {f"{name}_weight": arrays[name] * arrays[f"{name}_step"] for name in _TABLES}
    weights |= {f"crf_{name}": arrays[name] for name in _CRF}
    for graph in ("encoder", "network"):
        for tensor in onnx.load_from_string(arrays[graph].tobytes()).graph.initializer:
            weights[tensor.name] = numpy_helper.to_array(tensor)
    return weights | {"gate_features": arrays["gate_features"]}


def onnx_graph(source: str, constants: Mapping[str, NDArray[Any]]) -> NDArray[np.uint8]:
    model = onnx.parser.parse_model(_HEADER + source)
    used = sorted({name for node in model.graph.node for name in node.input} & constants.keys())
    model.graph.initializer.extend(numpy_helper.from_array(constants[name], name) for name in used)
    return np.frombuffer(model.SerializeToString(), np.uint8)
