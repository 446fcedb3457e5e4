"""Train the gate, which spares the network the clauses in which it would find no use."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from kgbot.extract.uses.network import STATED, Network
from kgbot.training.uses.lessons import Lesson

_CUES, _BATCH, _RATE = 16, 256, 0.02
# The gate lets this share through of the clauses in which the network finds a use.
_KEPT = 0.98


def with_gate(network: Network, lessons: Sequence[Lesson], steps: int = 1500) -> Network:
    """The gate learns from the network's own answers on these lessons."""
    rows, marks, begins = map(np.concatenate, zip(*(each[:3] for each in lessons), strict=True))
    firsts, lengths = np.flatnonzero(begins), np.diff(np.flatnonzero(begins), append=len(begins))
    stated = np.add.reduceat(np.exp(network.run(rows, marks)[:, STATED]), firsts).max(axis=1)
    targets = torch.from_numpy(stated / (1 + stated))
    vectors = torch.from_numpy(network.arrays["vectors"]) / 31

    torch.manual_seed(1)
    cues, odds = nn.Linear(vectors.shape[1], _CUES, bias=False), nn.Linear(_CUES, 1)
    optimizer = torch.optim.Adam([*cues.parameters(), *odds.parameters()], _RATE)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        batch = torch.randint(len(firsts), (_BATCH,)).numpy()
        counts = lengths[batch]
        starts = counts.cumsum() - counts
        tokens = np.arange(counts.sum()) + np.repeat(firsts[batch] - starts, counts)
        strongest = nn.functional.embedding_bag(
            torch.arange(len(tokens)),
            cues(vectors[rows[tokens, 1]]),
            torch.from_numpy(starts),
            mode="max",
        )
        optimizer.zero_grad()
        loss = binary_cross_entropy_with_logits(odds(strongest)[:, 0], targets[batch])
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()

    gate = {
        "gate_cues": cues.weight.detach().numpy().T / 31,
        "gate_odds": odds.weight.detach().numpy()[0],
    }
    scores = Network({**network.arrays, **gate}).gate_scores(rows, firsts)
    least = np.quantile(scores[stated > 1], 1 - _KEPT)
    return Network({**network.arrays, **gate, "gate_least": np.array(least)})
