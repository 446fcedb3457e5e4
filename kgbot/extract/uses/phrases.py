"""The phrases in which a clause gives a use's purpose, part, preparation, users and authority."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.extract.uses import network
from kgbot.extract.uses.clauses import Clauses
from kgbot.inference import Scores
from kgbot.structure.wording import Kind
from kgbot.text.folding import clean
from kgbot.text.tokens import MARKS
from kgbot.text.word_types import Indices

# The log odds from which a token has each role.
_ROLES = {
    network.PURPOSE: 0.3,
    network.PART: -0.4,
    network.PREPARATION: -0.4,
    network.USERS: 0.0,
}
# The tokens between a part and its plant in "the root of the daisy".
_LINKING = 2
_UNMARKED = str.maketrans("", "", MARKS)


class Phrase(NamedTuple):
    """The tokens from `first` to before `stop`. `odds` are its likeliest token's, as a logarithm.

    `plant` is the one of `Clauses.plants` whose name it stands at, as in "cumin seed", or -1.
    """

    first: int
    stop: int
    printed: str
    odds: float
    plant: int = -1


def find_phrases(
    clauses: Clauses, answers: Scores, wanted: Indices
) -> list[dict[int, list[Phrase]]]:
    """For each of `_ROLES` in turn, the phrases in the `wanted` clauses, by the clause's number."""
    roles = answers[:, list(_ROLES)] - np.array(list(_ROLES.values()), np.float32)
    is_wanted = np.isin(np.arange(len(clauses)), wanted).repeat(np.diff(clauses.bounds))
    likeliest = np.where(is_wanted & (roles > 0).any(axis=1), roles.argmax(axis=1), -1)
    found = []
    for at, role in enumerate(_ROLES):
        found.append(by_clause := defaultdict[int, list[Phrase]](list))
        for clause, phrase in _phrases(clauses, answers, likeliest == at, role):
            by_clause[clause].append(phrase)
    return list(map(dict, found))


def _phrases(
    clauses: Clauses, answers: Scores, marked: NDArray[np.bool_], role: int
) -> Iterator[tuple[int, Phrase]]:
    """The runs of marked tokens in clauses, less punctuation and articles at their ends."""
    tokens, kinds = clauses.tokens, clauses.wording.kinds
    begins = ~np.append(False, marked[:-1])
    begins[clauses.bounds[:-1]] = True
    if role == network.PURPOSE:
        begins |= (answers[:, network.BEGINS] > 0) | (kinds == Kind.COMMA)
    words = np.flatnonzero(marked & (kinds >= Kind.CAPITALS) & (kinds != Kind.ARTICLE))
    runs = begins.cumsum()[words]
    opening = np.flatnonzero(np.diff(runs, prepend=-1))
    firsts, stops = words[opening], words[np.diff(runs, append=-1) != 0] + 1
    spans = zip(tokens.starts[firsts].tolist(), tokens.ends[stops - 1].tolist(), strict=True)
    printed = [tokens.text[start:end] for start, end in spans]
    cleaned = {text: clean(text).translate(_UNMARKED) for text in set(printed)}
    phrases = map(
        *(Phrase, firsts.tolist(), stops.tolist(), map(cleaned.__getitem__, printed)),
        np.maximum.reduceat(answers[words, role], opening).tolist(),
        _plants_at(clauses, firsts, stops).tolist(),
    )
    return zip(clauses.clause_of(firsts).tolist(), phrases, strict=True)


def _plants_at(clauses: Clauses, firsts: Indices, stops: Indices) -> Indices:
    """The plant whose name ends at each phrase, holds it, or follows it after little words."""
    wording, plants = clauses.wording, np.append(clauses.plants, -1)
    kinds = np.append(wording.kinds, np.zeros(_LINKING + 1, wording.kinds.dtype))
    before = wording.firsts.searchsorted(stops) - 1
    gap = firsts - wording.stops[before]
    is_hyphenated = (gap == 1) & (kinds[firsts - 1] == Kind.DASH)
    after = np.append(wording.firsts, np.iinfo(np.int32).max)[before + 1]
    follows = after - stops <= _LINKING
    for step in range(_LINKING):
        follows &= (stops + step >= after) | (kinds[stops + step] >= Kind.ARTICLE)
    # Two words must end in an article: "of the" does, and "mixed with" does not.
    follows &= (after - stops < _LINKING) | (kinds[stops + _LINKING - 1] == Kind.ARTICLE)
    precedes = (before >= 0) & ((gap <= 0) | is_hyphenated)
    return plants[np.where(precedes, before, np.where(follows, before + 1, -1))]
