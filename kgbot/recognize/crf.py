"""The CRF's tag probabilities, for many short runs of tokens at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Probabilities = NDArray[np.float64]

# Where O leads every other tag by this much, the token is taken as O and the chain is cut there.
_CERTAIN_LEAD = 8.0


class Chain(NamedTuple):
    """The exponentials of the CRF's scores: from tag to tag, at the start and at the end."""

    transitions: Probabilities
    start: Probabilities
    end: Probabilities

    def marginals(
        self, emissions: NDArray[np.float32], opens: NDArray[np.bool_]
    ) -> tuple[NDArray[np.intp], NDArray[np.bool_], Probabilities]:
        """The tokens that may be in a name, which of them start a run, and their tags' odds.

        `opens` marks the first token of each sequence in `emissions`.
        """
        best = emissions[:, 1:].max(axis=1)
        open_ = np.flatnonzero(emissions[:, 0] - best < _CERTAIN_LEAD)
        starts = opens[open_] | (np.diff(open_, prepend=-2) > 1)
        firsts = np.flatnonzero(starts)
        lengths = np.diff(firsts, append=len(open_))
        order = np.argsort(-lengths, kind="stable")
        firsts, lengths = firsts[order], lengths[order]
        lasts = firsts + lengths - 1
        weights = np.exp(emissions[open_] - best[open_, None], dtype=np.float64)
        closes = np.append(opens[1:], True)
        forward, backward = np.empty_like(weights), np.empty_like(weights)
        before = np.where(opens[open_[firsts], None], self.start, self.transitions[0])
        after = np.where(closes[open_[lasts], None], self.end, self.transitions[:, 0])
        alive = np.searchsorted(-lengths, -np.arange(lengths.max(initial=0)))
        for step, count in enumerate(alive.tolist()):
            ahead, behind = firsts[:count] + step, lasts[:count] - step
            forward[ahead] = reached = _normalised(before[:count] * weights[ahead])
            backward[behind] = after[:count]
            before = reached @ self.transitions
            after = _normalised(after[:count] * weights[behind]) @ self.transitions.T
        return open_, starts, _normalised(forward * backward)


def _normalised(rows: Probabilities) -> Probabilities:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
