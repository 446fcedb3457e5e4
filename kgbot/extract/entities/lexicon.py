"""What capitalised words usually are: places, surnames, given names or common words."""

from collections.abc import Iterator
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
    """A word's code holds two bits, a level from 0 to `SURE`, for each language and class."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._words = marisa_trie.Trie().frombytes(arrays["words"].tobytes())
            self._codes = np.ascontiguousarray(arrays["codes"].T).view("<u2").ravel()

    def __iter__(self) -> Iterator[str]:
        yield from self._words

    def code(self, word: str) -> int:
        """0 for a word that is not listed."""
        row = self._words.get(word.capitalize() if word.isupper() else word)
        return 0 if row is None else int(self._codes.item(row))

    def level(self, word: str, word_class: WordClass, language: str) -> int:
        return level_in(self.code(word), word_class, language)

    def common(self, word: str, language: str) -> bool:
        return self.level(word, WordClass.COMMON, language) == SURE


def level_in(code: int, word_class: WordClass, language: str) -> int:
    """By the language's own list where that has the word, else by the other."""
    german, english = code & 255, code >> 8 & 255
    levels = (german or english) if language == "de" else (english or german)
    return levels >> 2 * word_class & SURE


def sure_in_both(word_class: WordClass) -> int:
    """The bits of a code that are set where both languages are sure of the class."""
    return (SURE | SURE << 8) << 2 * word_class


def write_lexicon(codes: dict[str, list[int]], path: Path) -> None:
    """`codes` holds a word's byte for each of `LANGUAGES`."""
    words = marisa_trie.Trie(codes, num_tries=5, cache_size=marisa_trie.TINY_CACHE)
    table = np.zeros((len(LANGUAGES), len(words)), np.uint8)
    for word, row in words.iteritems():
        table[:, row] = codes[word]
    np.savez_compressed(path, words=np.frombuffer(words.tobytes(), np.uint8), codes=table)


def model_folder() -> Path:
    return shipped("models") / "entities"


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(model_folder() / "lexicon.npz")
