"""Run a trained bi-LSTM-CRF of any label set, without torch.

A word's encoding is computed once and cached. A gate on those encodings picks the stretches that
may hold a name, and only they pass through the LSTM. All arithmetic is in floats and row by row,
so a sentence's result does not depend on what else is tagged with it.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from kgbot.recognize.crf import Chain, Probabilities
from kgbot.recognize.model import Model
from kgbot.recognize.words import Vocabulary, lookup_key
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices

FEATURE_BITS = 32
Bits = NDArray[np.uint32]
# A feature function gives each token up to 32 yes-or-no features, as the bits of one number.
Features = Callable[[Tokens], Bits]

_CACHED_WORDS = 200_000
_WORD_BATCH = 256
_TOKEN_BATCH = 2048
_BYTE_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")


class Tagged(NamedTuple):
    """A labelled run of tokens, `stop` exclusive."""

    first: int
    stop: int
    label: str
    confidence: float


def unpack(bits: Bits) -> NDArray[np.float32]:
    """Feature bits as a further axis of zeros and ones."""
    octets = np.ascontiguousarray(bits, "<u4")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little").astype(np.float32)


class Tagger:
    def __init__(self, model: Model) -> None:
        self.card = model.card
        arrays = model.arrays
        self._encoder = _WordEncoder(model)
        self._network = _session(arrays["network"])
        crf = (arrays[name] for name in ("transitions", "start_transitions", "end_transitions"))
        self._chain = Chain(*(np.exp(scores, dtype=np.float64) for scores in crf))
        self._gate_of_octet = arrays["gate_features"].reshape(-1, 8) @ _BYTE_BITS.T

    def tag(
        self, tokens: Tokens, bits: Bits | None = None, sentences: NDArray[np.bool_] | None = None
    ) -> list[Tagged]:
        """The spans, in order. `bits` are the tokens' features; `sentences` picks those to read."""
        sentence = np.repeat(np.arange(len(tokens.sentences) - 1), np.diff(tokens.sentences))
        read = np.arange(len(tokens)) if sentences is None else np.flatnonzero(sentences[sentence])
        if not len(read):
            return []
        bits = np.zeros(len(read), np.uint32) if bits is None else bits[read]
        types, sentence = tokens.types[read], sentence[read]
        used = np.bincount(types) > 0
        words = self._encoder.encode([tokens.forms[at] for at in np.flatnonzero(used).tolist()])
        types = (used.cumsum() - 1)[types]
        if self.card.gate is not None:
            likely = self._likely(words[:, -3:], types, bits, sentence)
            near = _within_reach(likely, self.card.gate, sentence, tokens.gaps[read])
            read, types, bits, sentence = read[near], types[near], bits[near], sentence[near]
        opens = (np.diff(read, prepend=-2) > 1) | (np.diff(sentence, prepend=-1) > 0)
        emissions = self._emissions(words[:, :-3], types, bits, np.flatnonzero(opens))
        open_, starts, marginals = self._chain.marginals(emissions, opens)
        return self._spans(read[open_], starts, marginals)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have an embedding or a vector."""
        return lookup_key(word) in self._encoder.vocabulary.keys

    def _likely(
        self, votes: NDArray[np.float32], types: Indices, bits: Bits, sentence: Indices
    ) -> Indices:
        """Each word votes on itself, on the word after it and on the word before it."""
        scores, joined = votes[:, 0][types], sentence[1:] == sentence[:-1]
        scores[1:] += votes[:, 1][types[:-1]] * joined
        scores[:-1] += votes[:, 2][types[1:]] * joined
        for octet, table in enumerate(self._gate_of_octet):
            scores += table[(bits >> 8 * octet) & 255]
        return np.flatnonzero(scores > 0)

    def _emissions(
        self, words: NDArray[np.float32], types: Indices, bits: Bits, firsts: Indices
    ) -> NDArray[np.float32]:
        emissions = np.empty((len(types), 2 * len(self.card.labels) + 1), np.float32)
        lengths = np.diff(firsts, append=len(types))
        order = np.argsort(-lengths, kind="stable")
        done = 0
        while done < len(order):
            longest = lengths.item(order[done])
            batch = order[done : done + max(_TOKEN_BATCH // longest, 1)]
            done += len(batch)
            steps = np.arange(longest)[:, None]
            at = firsts[batch] + np.minimum(steps, lengths[batch] - 1)
            inputs = {
                "words": words[types[at]],
                "features": unpack(bits[at]),
                "lengths": lengths[batch].astype(np.int32),
            }
            real = steps < lengths[batch]
            emissions[at[real]] = self._network.run(None, inputs)[0][real]
        return emissions

    def _spans(
        self, positions: Indices, starts: NDArray[np.bool_], marginals: Probabilities
    ) -> list[Tagged]:
        """Bounds are settled over all labels together, so doubt about the label loses no name."""
        begins, continues = marginals[:, 1::2], marginals[:, 2::2]
        begin, go_on = begins.sum(axis=1), continues.sum(axis=1)
        named = marginals[:, 0] < 0.5
        follows = named & (go_on > begin) & np.roll(named, 1) & ~starts
        inside = np.flatnonzero(named)
        if not len(inside):
            return []
        heads = np.flatnonzero(~follows[inside])
        lasts = inside[np.append(heads[1:], len(inside)) - 1]
        least = np.minimum.reduceat(np.where(follows, go_on, begin)[inside], heads)
        ended = 1 - np.append(np.where(starts, 0, go_on), 0)[lasts + 1]
        labels = np.add.reduceat((begins + continues)[inside], heads).argmax(axis=1)
        return list(
            map(
                Tagged,
                positions[inside[heads]].tolist(),
                (positions[lasts] + 1).tolist(),
                [self.card.labels[label] for label in labels.tolist()],
                np.minimum(least, ended).round(4).tolist(),
            )
        )


def _within_reach(
    likely: Indices, reach: int, sentence: Indices, gaps: NDArray[np.uint8]
) -> Indices:
    """The tokens near these in their sentences. A stretch ends only at a space."""
    size = len(sentence)
    spaces = np.concatenate([[0], np.flatnonzero(gaps), [size]])
    firsts = spaces[np.searchsorted(spaces, np.maximum(likely - reach, 0), "right") - 1]
    stops = spaces[np.searchsorted(spaces, np.minimum(likely + reach + 1, size))]
    firsts = np.maximum(firsts, np.searchsorted(sentence, sentence[likely]))
    stops = np.minimum(stops, np.searchsorted(sentence, sentence[likely], "right"))
    depth = np.bincount(firsts, minlength=size + 1) - np.bincount(stops, minlength=size + 1)
    return np.flatnonzero(depth.cumsum())


class _WordEncoder:
    """A word's input to the LSTM, followed by its three votes for the gate."""

    def __init__(self, model: Model) -> None:
        self._arrays = model.arrays
        keys = Trie().frombytes(model.arrays["keys"].tobytes())
        self.vocabulary = Vocabulary(keys, model.arrays["rows"])
        self._session = _session(model.arrays["encoder"])
        self._rows: dict[str, int] = {}
        self._cache = np.empty((_CACHED_WORDS, model.card.shape.token + 3), np.float32)
        self._lock = threading.Lock()

    def encode(self, forms: Sequence[str]) -> NDArray[np.float32]:
        if len(forms) > _CACHED_WORDS:
            halves = forms[: len(forms) // 2], forms[len(forms) // 2 :]
            return np.concatenate([self.encode(half) for half in halves])
        with self._lock:
            rows = self._rows
            if len(rows) + len(forms) > _CACHED_WORDS:
                rows.clear()
            new = [form for form in forms if form not in rows]
            for done in range(0, len(new), _WORD_BATCH):
                batch = new[done : done + _WORD_BATCH]
                first, stop = len(rows), len(rows) + len(batch)
                self._cache[first:stop] = self._compute(batch)
                rows.update(zip(batch, range(first, stop), strict=True))
            return self._cache[[rows[form] for form in forms]]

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
        return np.asarray(self._arrays[name][rows] * self._arrays[f"{name}_step"], np.float32)


def _session(graph: NDArray[np.uint8]) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph.tobytes(), options, ["CPUExecutionProvider"])
