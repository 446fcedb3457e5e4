"""The network that reads a text for uses, and what it is given of each token.

It is a bi-LSTM over word vectors that the three languages share. `kgbot.training.uses` makes it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.spelling import LANGUAGES, word_keys
from kgbot.inference import Scores, session
from kgbot.records import CATEGORIES
from kgbot.structure.wording import Kind
from kgbot.text.sentences import Gap
from kgbot.text.word_types import Indices

# The columns of the network's answer, each in log odds. A clause's odds are the sum of its tokens'.
STATED = slice(0, len(CATEGORIES))  # The clause states a use of each category.
UNNAMED, DENIED, HEARSAY = range(STATED.stop, STATED.stop + 3)  # UNNAMED: the plant is only "it".
OF_CLAUSE = HEARSAY + 1
USED = slice(OF_CLAUSE, OF_CLAUSE + len(CATEGORIES))  # This mention's plant has such a use.
TOPIC = USED.stop  # What follows is about this mention's plant.
PURPOSE, PART, PREPARATION, USERS, AUTHORITY, BEGINS = range(TOPIC + 1, TOPIC + 7)
OUTPUTS = BEGINS + 1

MARKS, GERMAN = 12, 11
OPENINGS = slice(6, 9)  # The marks of the first token of a sentence, a clause and a paragraph.
_NOTHING, _UNKNOWN_TOPIC = -20.0, 0.0
_WINDOW, _MARGIN, _BATCH = 480, 16, 8
# Outside entries, no use is looked for further than this from a mention.
_BEFORE_MENTION, _AFTER_MENTION = 60, 160
_SHORTEST_PIECE = 4


class Vocabulary:
    """Numbers the keys of words, each after its language: "de wurzel". Row 0 is for no word."""

    def __init__(self, keys: Trie) -> None:
        self.keys = keys

    def rows(self, clauses: Clauses) -> Indices:
        """Two rows for each token, whose mean stands for it. A scientific name gets none."""
        tokens, rows = clauses.tokens, np.zeros((len(clauses.tokens), 2), np.intp)
        wanted = ~np.append(clauses.wording.ranks > 0, False)[clauses.mention_at]
        for number, language in enumerate(LANGUAGES):
            if len(at := np.flatnonzero(wanted & (clauses.languages == number))):
                types = np.flatnonzero(np.bincount(tokens.types[at]))
                keys = word_keys([tokens.forms[each] for each in types.tolist()], language)
                own = np.zeros((len(tokens.forms), 2), np.intp)
                own[types] = [self._pieces(f"{language} ", key) for key in keys]
                rows[at] = own[tokens.types[at]] + 1
        return rows

    def _pieces(self, prefix: str, key: str) -> Sequence[int]:
        """An unknown word is read as the longest known words that it begins and ends with."""
        get = self.keys.get
        if (row := get(prefix + key)) is not None:
            return row, row
        begins = self.keys.prefixes(prefix + key)
        first = get(begins[-1]) if begins and len(begins[-1]) >= 3 + _SHORTEST_PIECE else -1
        for at in range(3, len(key) - _SHORTEST_PIECE + 1):
            if (last := get(prefix + key[at:])) is not None:
                return last if first < 0 else first, last
        return first, first


def token_marks(clauses: Clauses) -> NDArray[np.bool_]:
    """`MARKS` facts about each token: its shape, its place, and the mention that it is in."""
    tokens, wording, mention = clauses.tokens, clauses.wording, clauses.mention_at
    entry, plants = clauses.entry_names[wording.firsts], clauses.plants
    of_mentions = np.array(
        [
            wording.ranks == 0,
            wording.ranks > 0,
            (entry >= 0) & (plants == plants[entry]),
            entry == np.arange(len(plants)),
            plants == np.append(-1, plants[:-1]),
        ]
    ).T
    marks = np.zeros((len(tokens), MARKS), np.bool_)
    marks[mention >= 0, :5] = of_mentions[mention[mention >= 0]]
    marks[wording.firsts, 5] = marks[clauses.sentences[:-1], 6] = True
    marks[clauses.bounds[:-1], 7] = True
    marks[:, 8] = tokens.gaps == Gap.PARAGRAPH
    marks[:, 9] = clauses.is_capital
    marks[:, 10] = wording.kinds == Kind.NUMBER
    marks[:, GERMAN] = clauses.languages == LANGUAGES.index("de")
    return marks


class Network:
    """`arrays` has the vocabulary, its vectors in eight bits, the gate and the ONNX graph."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = arrays
        self._vocabulary = Vocabulary(Trie().frombytes(arrays["keys"].tobytes()))
        self._session = session(arrays["graph"].tobytes())

    def read(self, clauses: Clauses) -> Scores:
        """`OUTPUTS` answers for each token. Only the clauses that pass the gate are read."""
        rows, heads = self._vocabulary.rows(clauses), clauses.bounds[:-1]
        firsts = clauses.wording.firsts
        wanted = firsts.searchsorted(heads - _AFTER_MENTION) < firsts.searchsorted(
            clauses.bounds[1:] + _BEFORE_MENTION
        )
        wanted |= clauses.entry_names[heads] >= 0
        wanted &= self.gate_scores(rows, heads) >= self.arrays["gate_least"]
        read = np.flatnonzero(np.repeat(wanted, np.diff(clauses.bounds)))
        answers = np.full((len(rows), OUTPUTS), _NOTHING, np.float32)
        answers[firsts, TOPIC] = _UNKNOWN_TOPIC
        if len(read):
            answers[read] = self.run(rows[read], token_marks(clauses)[read])
        return answers

    def gate_scores(self, rows: Indices, heads: Indices) -> Scores:
        """How much the words of each clause suggest a use. The clauses begin at the `heads`.

        Each word gives a few cues, and the strongest of each in the clause are weighed.
        """
        words, places = rows[:, 1], np.zeros(len(self.arrays["vectors"]), np.intp)
        places[words] = 1
        distinct = np.flatnonzero(places)
        places[distinct] = np.arange(len(distinct))
        cues = self.arrays["gate_cues"].T @ self.arrays["vectors"][distinct].T.astype(np.float32)
        words = places[words]
        strongest = [np.maximum.reduceat(cue.take(words), heads) for cue in cues]
        return np.asarray(self.arrays["gate_odds"] @ np.array(strongest))

    def run(self, rows: Indices, marks: NDArray[np.bool_]) -> Scores:
        """The tokens go through in windows, which overlap so that each has context."""
        count, vectors = len(rows), self.arrays["vectors"]
        width = min(count + 2 * _MARGIN, _WINDOW + 2 * _MARGIN)
        starts, answers = np.arange(0, count, _WINDOW) - _MARGIN, []
        for first in range(0, len(starts), _BATCH):
            at = np.arange(width)[:, None] + starts[first : first + _BATCH]
            inside, at = ((at >= 0) & (at < count))[..., None], at.clip(0, count - 1)
            words = vectors.take(rows[at] * inside, axis=0).sum(axis=2, dtype=np.int16)
            given = np.concatenate([words, marks[at] & inside], axis=2, dtype=np.float32)
            [found] = self._session.run(None, {"tokens": given})
            answers.append(found[_MARGIN:-_MARGIN].swapaxes(0, 1).reshape(-1, OUTPUTS))
        return np.concatenate(answers)[:count]


@cache
def load_network(path: Path) -> Network:
    with np.load(path) as archive:
        return Network(dict(archive))
