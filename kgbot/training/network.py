"""The bi-LSTM-CRF in torch. `kgbot.training.export` writes the same computation for onnxruntime."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from kgbot.recognize.model import Shape
from kgbot.recognize.tagger import FEATURE_BITS
from kgbot.recognize.words import ALPHABET, CASES, ENDING_ROWS, WIDTH, WINDOW

_GATE_WIDTH = 32
# Missing a name costs the gate as much as letting this many other words through.
_GATE_CAUTION = 15.0
_FORBIDDEN = -30.0
_WORD_DROPOUT = 0.15


class Batch(NamedTuple):
    """`inputs` are the fields of `WordInputs` for the batch's distinct words, which `types` index.

    `allowed` says which tags each token may take: one where it is labelled, all where it is not.
    `names` numbers the labelled spans from 1, and is 0 elsewhere.
    """

    inputs: list[Tensor]
    types: Tensor
    features: Tensor
    allowed: Tensor
    names: Tensor
    mask: Tensor


class Network(nn.Module):
    def __init__(
        self, shape: Shape, labels: int, words: int, vectors: Tensor, dropout: float
    ) -> None:
        super().__init__()
        self.shape = shape
        self.dropout = dropout
        # An input that is switched off keeps one constant column, so that the graph has one form.
        self.characters = nn.Embedding(ALPHABET, shape.character or 1)
        self.convolution = nn.Linear(WINDOW * (shape.character or 1), shape.filters)
        self.cases = nn.Embedding(CASES, shape.capitalisation or 1)
        self.words = nn.Embedding(words, shape.word)
        self.endings = nn.Embedding(ENDING_ROWS, shape.word)
        self.vectors = nn.Embedding(len(vectors), vectors.shape[1], _weight=vectors, _freeze=True)
        width = shape.filters + self.cases.embedding_dim + shape.word + vectors.shape[1]
        self.projection = nn.Linear(width, shape.token)
        self.gate_hidden = nn.Linear(width, _GATE_WIDTH)
        self.gate_votes = nn.Linear(_GATE_WIDTH, 3)
        self.gate_features = nn.Parameter(torch.zeros(FEATURE_BITS))
        self.features = nn.Linear(FEATURE_BITS, shape.token, bias=False)
        self.ahead = nn.LSTM(shape.token, shape.hidden)
        self.back = nn.LSTM(shape.token, shape.hidden)
        self.output = nn.Linear(2 * shape.hidden + shape.token, 2 * labels + 1)
        self.crf = CRF(2 * labels + 1)
        for table in (self.words, self.endings):
            nn.init.normal_(table.weight, std=0.05)
        for table, used in (
            (self.characters, shape.character),
            (self.endings, shape.character),
            (self.cases, shape.capitalisation),
        ):
            if not used:
                nn.init.zeros_(table.weight).requires_grad_(False)
        self.constrain()

    @torch.no_grad()
    def constrain(self) -> None:
        """An I- tag follows only the B- or I- of its own label."""
        tags = torch.arange(self.crf.num_tags, device=self.gate_features.device)
        inside, label = (tags > 0) & (tags % 2 == 0), (tags + 1) // 2
        self.crf.start_transitions[inside] = _FORBIDDEN
        self.crf.transitions[inside & (label[:, None] != label)] = _FORBIDDEN

    def forward(self, batch: Batch, missed: Tensor) -> Tensor:
        """The loss a token. `missed` is the chance that a name there was left without a label."""
        encoded = self._drop(self._encode(*batch.inputs))
        words = functional.embedding(batch.types, self.projection(encoded))
        votes = functional.embedding(batch.types, self.gate_votes(self.gate_hidden(encoded).relu()))
        tokens = torch.tanh(words + self.features(batch.features))
        # Two one-way LSTMs never read the padding first, and are faster than a packed sequence.
        steps = torch.arange(len(tokens), device=tokens.device)[:, None]
        mirror = (batch.mask.sum(0) - 1 - steps) % len(tokens)
        rows = torch.arange(tokens.shape[1], device=tokens.device)
        states = [self.ahead(tokens)[0], self.back(tokens[mirror, rows])[0][mirror, rows], tokens]
        emissions = self.output(self._drop(torch.cat(states, dim=2)))
        loss = self._crf_loss(emissions, batch, missed) + 0.1 * self._gate_loss(votes, batch)
        return loss / batch.mask.sum()

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout; on a CPU, torch's own takes twice as long."""
        return values * ((torch.rand_like(values) >= self.dropout) / (1 - self.dropout))

    def _encode(
        self, characters: Tensor, endings: Tensor, cases: Tensor, words: Tensor, vectors: Tensor
    ) -> Tensor:
        letters = self.characters(characters)
        windows = torch.cat([letters[:, at : WIDTH - WINDOW + 1 + at] for at in range(WINDOW)], 2)
        spelling = self.convolution(windows).max(dim=1).values.relu()
        kept = torch.rand(2, len(words), device=words.device) >= _WORD_DROPOUT
        learnt = self.words(words * kept[0]) + self.endings(endings).sum(dim=1)
        return torch.cat([spelling, self.cases(cases), learnt, self.vectors(vectors * kept[1])], 1)

    def _crf_loss(self, emissions: Tensor, batch: Batch, missed: Tensor) -> Tensor:
        """Minus the log probability of all tag sequences that the labels allow."""
        unknown = batch.allowed.all(dim=2, keepdim=True)
        if not unknown.any():
            return torch.neg(self.crf(emissions, batch.allowed.int().argmax(dim=2), batch.mask))
        held = emissions.masked_fill(~batch.allowed, -1e4)
        held[..., 1::2] += missed.log()[..., None] * unknown
        both = self._log_sums(torch.cat([emissions, held], dim=1), batch.mask.repeat(1, 2))
        of_all, of_allowed = both.chunk(2)
        return torch.sum(of_all - of_allowed)

    def _log_sums(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Over all paths of each sequence. pytorch-crf offers no such sum, and no unknown tags."""
        peaks = emissions.detach().amax(dim=2, keepdim=True)
        transitions = self.crf.transitions.exp()
        reached, states, scales = self.crf.start_transitions.exp(), [], []
        for weights in (emissions - peaks).exp().unbind():
            state = reached * weights
            # The scale is a constant that is added back below, so it needs no gradient.
            scales.append(state.detach().sum(dim=1, keepdim=True))
            states.append(state / scales[-1])
            reached = states[-1] @ transitions
        last = torch.stack(states)[mask.sum(0) - 1, torch.arange(mask.shape[1], device=mask.device)]
        taken_out = ((torch.stack(scales).log() + peaks)[..., 0] * mask).sum(0)
        return torch.log(last @ self.crf.end_transitions.exp()) + taken_out

    def _gate_loss(self, votes: Tensor, batch: Batch) -> Tensor:
        """One word of each name must open the gate; words outside names should not."""
        votes = votes * batch.mask[..., None]
        scores = votes[..., 0] + batch.features @ self.gate_features
        scores = scores + functional.pad(votes[:-1, :, 1], (0, 0, 1, 0))
        scores = scores + functional.pad(votes[1:, :, 2], (0, 0, 0, 1))
        outside = batch.mask & batch.allowed[..., 0] & ~batch.allowed[..., 1]
        best = scores.new_zeros(int(batch.names.max()) + 1).scatter_reduce(
            0, batch.names.flatten(), scores.flatten(), "amax", include_self=False
        )
        missed = functional.softplus(-best[1:]).sum()
        return functional.softplus(scores[outside]).sum() + _GATE_CAUTION * missed
