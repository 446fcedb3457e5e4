"""What the network knows of each word before it is trained: its vector, and the lists it is on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.concepts import concepts
from kgbot.extract.uses.network import Vocabulary
from kgbot.extract.uses.spelling import LANGUAGES, key_stem, word_keys
from kgbot.inference import Scores
from kgbot.records import CATEGORIES
from kgbot.text.word_types import Indices
from kgbot.text.wordlists import data_table
from kgbot.training.vectors import Vectors

# A word that so many books have so often gets an embedding of its own.
_COMMON, _WIDESPREAD = 12, 2
_SHORTEST_PIECE = 4


class Words(NamedTuple):
    """By the vocabulary's rows. `lists` names the columns of `listed`; `own` is 0 for most."""

    vocabulary: Vocabulary
    vectors: Scores
    lists: list[str]
    listed: Scores
    own: Indices

    def could_be_roles(self, rows: Indices) -> NDArray[np.bool_]:
        """For each token, whether it could be a purpose, a part, a preparation and a user."""
        purposes = [at for at, name in enumerate(self.lists) if name.endswith(" purpose")]
        others = [self.lists.index(name) for name in ("part", "preparation", "users")]
        listed = self.listed[rows[:, 1]] > 0
        return np.column_stack([listed[:, purposes].any(axis=1), listed[:, others]])

    def suggest_use(self, rows: Indices) -> bool:
        """Whether these tokens have words of two of the lists for categories and for using."""
        return bool((self.listed[rows[:, 1], : len(CATEGORIES) + 1] > 0).sum() > 1)


def listed_words(language: str) -> Iterator[tuple[str, str]]:
    """Pairs of a list's name and a word on it."""
    for name, lists in data_table(__package__, "cues").items():
        yield from ((name, word) for word in lists[language].split())
    for concept in (*concepts("purposes").values(), *concepts("parts").values()):
        name = f"{concept.category} purpose" if concept.category else "part"
        wordings = concept.wordings[LANGUAGES.index(language)]
        yield from ((name, wording) for wording in wordings if wording.isalpha())


def key_counts(books: Iterable[Clauses]) -> tuple[Counter[str], Counter[str]]:
    """How often each word occurs, and in how many books."""
    counts, spread = Counter[str](), Counter[str]()
    for book in books:
        language, own = LANGUAGES[np.bincount(book.languages).argmax()], Counter[str]()
        keys, numbers = word_keys(book.tokens.forms, language), np.bincount(book.tokens.types)
        for key, number in zip(keys, numbers.tolist(), strict=True):
            own[f"{language} {key}"] += number
        counts.update(own)
        spread.update(own.keys())
    return counts, spread


def known_words(vectors: Vectors, books: Iterable[Clauses]) -> Words:
    counts, spread = key_counts(books)
    common = [key for key, n in counts.items() if n >= 20 * _COMMON and spread[key] > _WIDESPREAD]
    stems: defaultdict[str, set[str]] = defaultdict(set)
    keys = {*vectors.rows, *common}
    for language in LANGUAGES:
        names, words = zip(*listed_words(language), strict=True)
        for name, key in zip(names, word_keys(words, language), strict=True):
            stems[f"{language} {key_stem(key, language)}"].add(name)
            keys.add(f"{language} {key}")
    trie = Trie(keys)
    lists = [*data_table(__package__, "cues"), "part", *(f"{c} purpose" for c in CATEGORIES)]
    listed, own = (
        np.zeros((len(trie) + 1, len(lists)), np.float32),
        np.zeros(len(trie) + 1, np.intp),
    )
    rows = np.zeros(len(trie) + 1, np.intp)
    for key, row in trie.items():
        rows[row + 1] = vectors.rows.get(key, 0)
        language, _, word = key.partition(" ")
        for piece, weight in _pieces(key_stem(word, language), language):
            for name in stems.get(f"{language} {piece}", ()):
                listed[row + 1, lists.index(name)] = weight
    own[[trie[key] + 1 for key in common]] = np.arange(len(common)) + 1
    return Words(Vocabulary(trie), vectors.table[rows], lists, listed, own)


def _pieces(stem: str, language: str) -> Iterator[tuple[str, float]]:
    """What a German word may be a compound of, and last the word itself."""
    for at in range(_SHORTEST_PIECE, len(stem) - 2) if language == "de" else ():
        yield from ((stem[:at], 0.4), (stem[-at:], 0.6))
    yield stem, 1
