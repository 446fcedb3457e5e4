"""Train the network that reads for uses, and write it for onnxruntime."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from kgbot.extract.uses import network
from kgbot.training.export import onnx_graph
from kgbot.training.uses.lessons import Lesson
from kgbot.training.uses.words import Words

_WORD, _HIDDEN = 52, 64
_LENGTH, _BATCH = 160, 16
# The shares that training drops: of given features, word vectors, states, and whole words.
_DROP_GIVEN, _DROP_VECTOR, _DROP_STATE, _DROP_WORD = 0.25, 0.15, 0.25, 0.06
_RATE, _DECAY = 6e-3, 0.1
_GRAPH = """
reader (float[T, B, {width}] tokens) => (float[T, B, K] answers) {{
    both = LSTM <hidden_size = {hidden}, direction = "bidirectional">
        (tokens, input_weights, state_weights, biases)
    paired = Transpose <perm = [0, 2, 1, 3]> (both)
    states = Reshape (paired, keep_two_axes)
    from_states = MatMul (states, state_answers)
    from_tokens = MatMul (tokens, token_answers)
    summed = Add (from_states, from_tokens)
    answers = Add (summed, answer_biases)
}}"""


class Reader(nn.Module):
    """Whatever it does with a word by itself is done once, when it is exported."""

    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words = words
        self._given = torch.from_numpy(np.hstack([words.vectors, 3 * words.listed]))
        self._own = torch.from_numpy(words.own)
        self.embedding = nn.Embedding(int(words.own.max()) + 1, _WORD, padding_idx=0)
        nn.init.zeros_(self.embedding.weight)
        self.projection = nn.Linear(self._given.shape[1], _WORD)
        self.lstm = nn.LSTM(_WORD + network.MARKS, _HIDDEN, bidirectional=True)
        self.output = nn.Linear(2 * _HIDDEN + _WORD + network.MARKS, network.OUTPUTS)
        nn.init.constant_(self.output.bias, -5)

    def encoded(self, rows: Tensor) -> Tensor:
        given = dropout(self._given[rows], _DROP_GIVEN, self.training)
        own = self._own[rows] * (torch.rand(len(rows)) >= 0.2 * self.training)
        return torch.tanh(self.projection(given) + self.embedding(own))

    def forward(self, rows: Tensor, marks: Tensor) -> Tensor:
        # A vernacular name is often hidden, so that the sentence decides and not the plant's fame.
        rows = rows * (torch.rand(len(rows)) >= _DROP_WORD + 0.5 * marks[:, 0])[:, None]
        distinct, places = torch.unique(rows, return_inverse=True)
        words = nn.functional.embedding_bag(places, self.encoded(distinct))
        tokens = torch.cat(
            [_thinned(words, _DROP_VECTOR), marks.view(-1, _LENGTH, network.MARKS)], 2
        )
        states = self.lstm(tokens.transpose(0, 1))[0].transpose(0, 1)
        answers = self.output(torch.cat([_thinned(states, _DROP_STATE), tokens], 2))
        return torch.flatten(answers, 0, 1)

    @torch.no_grad()
    def exported(self) -> network.Network:
        self.eval()
        vectors = (self.encoded(torch.arange(len(self._own))) * 31).round().to(torch.int8)
        # The graph is given the sum of two such rows.
        scale = np.append(np.full(_WORD, 1 / 62), np.ones(network.MARKS)).astype(np.float32)
        # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        order = np.arange(4 * _HIDDEN).reshape(4, -1)[[0, 3, 1, 2]].ravel()

        def both(name: str) -> np.ndarray:
            ways = (getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse"))
            return np.stack([way.numpy()[order] for way in ways])

        output = self.output.weight.numpy()
        constants = {
            "input_weights": both("weight_ih") * scale,
            "state_weights": both("weight_hh"),
            "biases": np.hstack([both("bias_ih"), both("bias_hh")]),
            "keep_two_axes": np.array([0, 0, -1]),
            "state_answers": output[:, : 2 * _HIDDEN].T,
            "token_answers": (output[:, 2 * _HIDDEN :] * scale).T,
            "answer_biases": self.output.bias.numpy(),
        }
        graph = onnx_graph(_GRAPH.format(width=len(scale), hidden=_HIDDEN), constants)
        keys = np.frombuffer(self._words.vocabulary.keys.tobytes(), np.uint8)
        return network.Network({"keys": keys, "vectors": vectors.numpy(), "graph": graph})


def _thinned(values: Tensor, share: float) -> Tensor:
    """Dropout with one mask for each sequence."""
    values = values.reshape(-1, _LENGTH, values.shape[-1])
    return values * dropout(torch.ones(len(values), 1, values.shape[2]), share)


def train_network(
    words: Words, draw: Callable[[Random], Sequence[Lesson]], epochs: int, seed: int = 1
) -> network.Network:
    """`draw` gives the lessons of one epoch, in a random order."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    random, reader = Random(seed), Reader(words)
    optimizer = torch.optim.AdamW(reader.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    size = _LENGTH * _BATCH
    for epoch in range(epochs):
        stream = [torch.from_numpy(np.concatenate(c)) for c in zip(*draw(random), strict=True)]
        steps = len(stream[0]) // size
        for step in range(steps):
            done = (epoch + (step + 0.5) / steps) / epochs
            optimizer.param_groups[0]["lr"] = _RATE * min(20 * done, 1 - done)
            rows, marks, *truth = (column[step * size :][:size] for column in stream)
            optimizer.zero_grad()
            _loss(reader(rows, marks.float()), *truth).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(reader.parameters(), 2)
            optimizer.step()
    return reader.exported()


def _loss(answers: Tensor, begins: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    whole, targets = network.OF_CLAUSE, targets.float()
    clause, odds = begins.cumsum(0), answers[:, :whole].clamp(-30, 30).exp()
    summed = torch.zeros(int(clause[-1]) + 1, whole).index_add(0, clause, odds)
    of_clauses = binary_cross_entropy_with_logits(
        summed[1:].log(), targets[begins, :whole], weights[begins, :whole], reduction="sum"
    )
    # A clause has many tokens, so each role counts for less than a mention.
    weights = weights[:, whole:] * torch.where(
        torch.arange(whole, network.OUTPUTS) < network.PURPOSE, 0.7, 0.4
    )
    of_tokens = binary_cross_entropy_with_logits(
        answers[:, whole:], targets[:, whole:], weights, reduction="sum"
    )
    return (of_clauses + of_tokens) / 100
