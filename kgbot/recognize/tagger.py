"""Run a trained bi-LSTM-CRF of any label set, without torch.

A word's encoding is computed once and cached. A gate on those encodings picks the stretches that
may hold a name, and only they pass through the LSTM. All arithmetic is in floats and row by row,
so a sentence's result does not depend on what else is tagged with it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.inference import session
from kgbot.recognize.crf import Chain, Probabilities
from kgbot.recognize.encoder import VOTES, WordEncoder
from kgbot.recognize.model import Model
from kgbot.recognize.words import lookup_key
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, nonzero

FEATURE_BITS = 32
Bits = NDArray[np.uint32]
Mask = NDArray[np.bool_]
# A feature function gives each token up to 32 yes-or-no features, as the bits of one number.
Features = Callable[[Tokens], Bits]

# How many tokens go through the LSTM and the CRF at a time: what stays in cache.
_LSTM_TOKENS, _CRF_TOKENS = 1024, 8192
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
        self._labels = np.array(model.card.labels, object)
        arrays = model.arrays
        self._encoder = WordEncoder(model)
        self._network = session(arrays["network"].tobytes())
        crf = (arrays[name] for name in ("transitions", "start_transitions", "end_transitions"))
        self._chain = Chain(*(np.exp(scores, dtype=np.float64) for scores in crf))
        self._gate_of_octet = arrays["gate_features"].reshape(-1, 8) @ _BYTE_BITS.T

    def tag(
        self,
        tokens: Tokens,
        bits: Bits | None = None,
        numbers: Indices | None = None,
        least: float | None = None,
    ) -> list[Tagged]:
        """The spans, in order. `bits` are the tokens' features.

        Of selected sentences, `numbers` are those that their tokens have in the whole text. With
        `least`, runs of tokens that are at least that likely to be in a span are given too.
        """
        if not len(tokens):
            return []
        bits = np.zeros(len(tokens), np.uint32) if bits is None else bits
        words, rows = self._encoder.encode(tokens.forms)
        firsts, stops = self._stretches(words[rows, -VOTES:], tokens, bits)
        if not len(firsts):
            return []
        order = (firsts - stops).argsort(kind="stable")
        found = []
        for batch in _batches((stops - firsts)[order], _CRF_TOKENS):
            lengths = stops[order[batch]] - firsts[order[batch]]
            heads = lengths.cumsum() - lengths
            read = (firsts[order[batch]] - heads).repeat(lengths) + np.arange(lengths.sum())
            emissions = self._emissions(words, rows[tokens.types[read]], bits[read], heads, lengths)
            opens = np.zeros(len(read), np.bool_)
            opens[heads] = True
            doubtful, starts, marginals = self._chain.marginals(emissions, opens)
            if not len(doubtful):
                continue
            read = read[doubtful] if numbers is None else numbers[read[doubtful]]
            found.append(_spans(read, starts, marginals, _named(marginals, starts, least)))
        if not found:
            return []
        columns = [np.concatenate(column) for column in zip(*found, strict=True)]
        order = columns[0].argsort()
        columns[2] = self._labels[columns[2]]
        return list(map(Tagged._make, zip(*(c[order].tolist() for c in columns), strict=True)))

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have an embedding or a vector."""
        return lookup_key(word) in self._encoder.vocabulary.keys

    def _stretches(
        self, votes: NDArray[np.float32], tokens: Tokens, bits: Bits
    ) -> tuple[Indices, Indices]:
        """Each word votes on itself, and on the words after and before it in its sentence."""
        if self.card.gate is None:
            return tokens.sentences[:-1], tokens.sentences[1:]
        scores, on_next, on_previous = (vote.take(tokens.types) for vote in votes.T)
        on_next[tokens.sentences[1:] - 1] = on_previous[tokens.sentences[:-1]] = 0
        scores[1:] += on_next[:-1]
        scores[:-1] += on_previous[1:]
        octets = np.ascontiguousarray(bits, "<u4").view(np.uint8).reshape(-1, 4)
        for table, octet in zip(self._gate_of_octet, octets.T, strict=True):
            scores += table.take(octet)
        return _within_reach(nonzero(scores > 0), self.card.gate, tokens)

    def _emissions(
        self, words: NDArray[np.float32], rows: Indices, bits: Bits, firsts: Indices, sizes: Indices
    ) -> NDArray[np.float32]:
        """Of stretches that lie one after the other, the longest first."""
        emissions = np.empty((len(rows), 2 * len(self.card.labels) + 1), np.float32)
        for batch in _batches(sizes, _LSTM_TOKENS):
            lengths = sizes[batch]
            steps = np.arange(lengths[0])[:, None]
            at = firsts[batch] + np.minimum(steps, lengths - 1)
            inputs = {
                "words": words[rows[at], :-VOTES],
                "features": unpack(bits[at]),
                "lengths": lengths.astype(np.int32),
            }
            real = steps < lengths
            emissions[at[real]] = self._network.run(None, inputs)[0][real]
        return emissions


def _batches(lengths: Indices, tokens: int) -> Iterator[slice]:
    """Stretches of falling length, so many at a time that with padding they have these tokens."""
    done = 0
    while done < len(lengths):
        count = max(tokens // lengths.item(done), 1)
        yield slice(done, done + count)
        done += count


def _named(marginals: Probabilities, starts: Mask, least: float | None) -> Mask:
    """The tokens that are probably in a span, and the unlikelier runs that touch none of them."""
    named = marginals[:, 0] < 0.5
    if least is None:
        return named
    possible = marginals[:, 0] < 1 - least
    breaks = starts | ~possible
    breaks[1:] |= ~possible[:-1]
    run = breaks.cumsum()
    likeliest = np.zeros(len(run) + 1)
    np.maximum.at(likeliest, run, 1 - marginals[:, 0])
    peak = likeliest[run]
    return np.asarray(named | (possible & (peak <= 0.5) & (1 - marginals[:, 0] > peak / 2)))


def _spans(
    positions: Indices, starts: Mask, marginals: Probabilities, named: Mask
) -> tuple[Indices, Indices, Indices, Probabilities]:
    """The columns of `Tagged`, with numbers for labels.

    Bounds are settled over all labels together, so doubt about the label loses no name.
    """
    begins, continues = marginals[:, 1::2], marginals[:, 2::2]
    begin, go_on = np.einsum("ij->i", begins), np.einsum("ij->i", continues)
    follows = named & (go_on > begin) & ~starts
    follows[1:] &= named[:-1]
    inside = nonzero(named)
    if not len(inside):
        return inside, inside, inside, np.empty(0)
    heads = nonzero(~follows[inside])
    lasts = inside[np.concatenate([heads[1:], [len(inside)]]) - 1]
    least = np.minimum.reduceat(np.where(follows, go_on, begin)[inside], heads)
    ended = 1 - np.concatenate([go_on * ~starts, [0]])[lasts + 1]
    labels = np.add.reduceat(begins[inside] + continues[inside], heads).argmax(axis=1)
    return positions[inside[heads]], positions[lasts] + 1, labels, np.minimum(least, ended).round(4)


def _within_reach(likely: Indices, reach: int, tokens: Tokens) -> tuple[Indices, Indices]:
    """The first and stop of each stretch near these in their sentences. It ends only at a space."""
    if not len(likely):
        return likely, likely
    spaced = np.concatenate([tokens.gaps > 0, [True]])
    spaced[0] = True
    spaces, sentence = nonzero(spaced), tokens.sentence_of(likely)
    firsts = spaces[spaces.searchsorted(np.maximum(likely - reach, 0), "right") - 1]
    stops = spaces[spaces.searchsorted(np.minimum(likely + reach + 1, len(tokens)))]
    firsts = np.maximum(firsts, tokens.sentences[sentence])
    stops = np.minimum(stops, tokens.sentences[sentence + 1])
    apart = np.ones(len(likely) + 1, np.bool_)
    apart[1:-1] = (firsts[1:] > stops[:-1]) | (sentence[1:] > sentence[:-1])
    return firsts[apart[:-1]], stops[apart[1:]]
