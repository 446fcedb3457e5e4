"""What capitalised words usually are: places, surnames, given names or common words."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from pathlib import Path

import marisa_trie
import numpy as np

from kgbot.shipped import shipped

LANGUAGES = ("de", "en")
SURE = 3


class WordClass(IntEnum):
    PLACE = 0
    SURNAME = 1
    GIVEN = 2
    COMMON = 3


class Lexicon:
    """A word's code holds two bits, a level from 0 to `SURE`, for each language and class.

    `authors` are the surnames of people who have named species.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._words = marisa_trie.Trie().frombytes(arrays["words"].tobytes())
            self.authors = marisa_trie.Trie().frombytes(arrays["authors"].tobytes())
            self._codes = np.ascontiguousarray(arrays["codes"].T).view("<u2").ravel()

    def __iter__(self) -> Iterator[str]:
        yield from self._words

    def code(self, word: str) -> int:
        """0 for a word that is not listed."""
        row = self._words.get(word.capitalize() if word.isupper() else word)
        return 0 if row is None else int(self._codes.item(row))

    def level(self, word: str, word_class: WordClass, language: str) -> int:
        """By the language's own list where that has the word, else by the other."""
        english, german = divmod(self.code(word), 256)
        levels = (german or english) if language == "de" else (english or german)
        return levels >> 2 * word_class & SURE

    def common(self, word: str, language: str) -> bool:
        return self.level(word, WordClass.COMMON, language) == SURE


def write_lexicon(codes: dict[str, list[int]], authors: Iterable[str], path: Path) -> None:
    """`codes` holds a word's byte for each of `LANGUAGES`."""
    words = marisa_trie.Trie(codes, num_tries=5, cache_size=marisa_trie.TINY_CACHE)
    table = np.zeros((len(LANGUAGES), len(words)), np.uint8)
    for word, row in words.iteritems():
        table[:, row] = codes[word]
    keys, names = (
        np.frombuffer(trie.tobytes(), np.uint8) for trie in (words, marisa_trie.Trie(authors))
    )
    np.savez_compressed(path, words=keys, codes=table, authors=names)


def model_folder() -> Path:
    return shipped("models") / "entities"


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(model_folder() / "lexicon.npz")
