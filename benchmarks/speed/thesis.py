"""The bi-LSTM-CRF of Meraner's thesis in torch, with the sizes of its baseline, as a peer.

It runs in batches of sentences of like length, on one thread. Splitting the text is not counted.
"""

from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence
from torchcrf import CRF

from benchmarks.timing import Cost, timed
from kgbot.text.tokens import tokenize

_CHARACTER_SIZE, _WORD_SIZE, _TAGS = 25, 100, 19
_CHARACTERS, _WORDS = 256, 20_000
_BATCH = 32

Batch = Sequence[Sequence[str]]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.characters = nn.Embedding(_CHARACTERS, _CHARACTER_SIZE)
        self.spelling = nn.LSTM(_CHARACTER_SIZE, _CHARACTER_SIZE, bidirectional=True)
        self.words = nn.Embedding(_WORDS, _WORD_SIZE)
        self.context = nn.LSTM(_WORD_SIZE + 2 * _CHARACTER_SIZE, _WORD_SIZE, bidirectional=True)
        self.scores = nn.Sequential(
            nn.Linear(2 * _WORD_SIZE, _WORD_SIZE), nn.Tanh(), nn.Linear(_WORD_SIZE, _TAGS)
        )
        self.crf = CRF(_TAGS)

    def forward(self, sentences: Batch) -> tuple[Tensor, Tensor]:
        """The tags' scores, and the mask of real tokens."""
        words = [word for sentence in sentences for word in sentence]
        codes = [torch.tensor([ord(letter) % _CHARACTERS for letter in word]) for word in words]
        packed = pack_sequence(codes, enforce_sorted=False)
        _, (ends, _) = self.spelling(packed._replace(data=self.characters(packed.data)))
        rows = torch.tensor([crc32(word.encode()) % _WORDS for word in words])
        lengths = list(map(len, sentences))
        inputs = pad_sequence(torch.cat([self.words(rows), *ends], 1).split(lengths))
        mask = torch.arange(len(inputs))[:, None] < torch.tensor(lengths)
        return self.scores(self.context(inputs)[0]), mask


def tagging(passages: Sequence[str]) -> Cost:
    network, sentences = Network().eval(), []
    for tokens in map(tokenize, passages):
        sentences += [tokens.words(*span) for span in pairwise(tokens.sentences.tolist())]
    with torch.inference_mode():
        return timed(lambda: [network.crf.decode(*network(b)) for b in _batches(sentences)])[1]


def training(sentences: Batch) -> Cost:
    """One epoch."""
    network = Network()
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01)

    def step(batch: Batch) -> None:
        scores, mask = network(batch)
        optimizer.zero_grad()
        (-network.crf(scores, torch.zeros_like(mask, dtype=torch.long), mask)).backward()
        optimizer.step()

    return timed(lambda: list(map(step, _batches(sentences))))[1]


def _batches(sentences: Batch) -> list[Batch]:
    ordered = sorted(filter(None, sentences), key=len)
    return [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
