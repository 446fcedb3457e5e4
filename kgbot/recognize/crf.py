"""The CRF's tag probabilities, for many short runs of tokens at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.text.word_types import nonzero

Probabilities = NDArray[np.float64]

# Where O leads every name by this much, the token is taken as O and the chain is cut there.
_CERTAIN_LEAD = 7
_EXTREME = 60.0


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
        open_ = _doubtful(emissions, opens)
        starts = opens[open_]
        if not len(open_):
            return open_, starts, np.empty((0, emissions.shape[1]))
        starts[0] = True
        starts[1:] |= open_[1:] - open_[:-1] > 1
        firsts = nonzero(starts)
        lengths = np.concatenate([firsts[1:], [len(open_)]]) - firsts
        order = (-lengths).argsort(kind="stable")
        firsts, lengths = firsts[order], lengths[order]
        lasts = firsts + lengths - 1
        scores = emissions.take(open_, axis=0)
        weights = np.exp((scores - scores[:, :1]).clip(-_EXTREME, _EXTREME)).astype(np.float64)
        closes = np.concatenate([opens[1:], [True]])
        forward, backward = np.empty_like(weights), np.empty_like(weights)
        before = np.where(opens[open_[firsts], None], self.start, self.transitions[0])
        after = np.where(closes[open_[lasts], None], self.end, self.transitions[:, 0])
        alive = (-lengths).searchsorted(-np.arange(lengths[0]))
        for step, count in enumerate(alive.tolist()):
            ahead, behind = firsts[:count] + step, lasts[:count] - step
            forward[ahead] = reached = _normalised(before[:count] * weights.take(ahead, axis=0))
            backward[behind] = after[:count]
            before = reached @ self.transitions
            after = _normalised(after[:count] * weights.take(behind, axis=0)) @ self.transitions.T
        return open_, starts, _normalised(forward * backward)


def _doubtful(emissions: NDArray[np.float32], opens: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The tokens that some name, begun there or earlier, could reach within the certain lead.

    Leads are whole numbers, so that their running sum is the same wherever a sequence stands.
    """
    by_tag = np.ascontiguousarray(emissions.T)
    to_begin, to_go_on = (
        np.floor(by_tag[0] - by_tag[first::2].max(axis=0)).astype(np.intp) for first in (1, 2)
    )
    to_go_on[opens] = _CERTAIN_LEAD
    # A name's later words can make up for a weak first one.
    to_begin[:-1] += np.minimum(to_go_on[1:], 0)
    to_begin[:-2] += np.minimum(to_go_on[2:], 0) * ~opens[1:-1]
    spent = np.maximum(to_go_on, 0).cumsum()
    lead = spent + np.minimum.accumulate(np.maximum(to_begin, 0) - spent)
    return nonzero(lead < _CERTAIN_LEAD)


def _normalised(rows: Probabilities) -> Probabilities:
    rows *= 1 / np.einsum("ij->i", rows)[:, None]
    return rows
