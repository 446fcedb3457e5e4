"""What the network sees of a word, whatever its context. Training and tagging share this."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from kgbot.text.word_types import code_points, lengths_of, lower_case

ALPHABET = 320
CASES = 6
ENDING_ROWS = 8192
WINDOW = 4
WIDTH = 16

_HEAD = 4
# A column for each length of ending, with the weights of a word's last characters.
_ENDING_HASH = np.array(
    [[*[0] * (WIDTH - n - 1), *331 ** np.arange(n), 0] for n in (3, 5)], np.int64
).T
_ACCENTS = re.compile("[\u0300-\u0307\u0309-\u036f]")
_IS_GERMAN = re.compile("[a-zäöüß]+").fullmatch
_DIGITS = re.compile(r"\d")


class WordInputs(NamedTuple):
    """Rows of the embedding tables. Row 0 of `words` and `vectors` is the unknown word."""

    characters: NDArray[np.int64]
    endings: NDArray[np.int64]
    cases: NDArray[np.int64]
    words: NDArray[np.int64]
    vectors: NDArray[np.int64]


class Vocabulary(NamedTuple):
    """`rows` has each key's trained embedding and pre-trained vector, and last a (0, 0)."""

    keys: Trie
    rows: NDArray[np.int32]

    def inputs(self, forms: Sequence[str]) -> WordInputs:
        keys = [k if k.isascii() and k.isalpha() else lookup_key(k) for k in lower_case(forms)]
        numbers = np.fromiter(map(self.keys.get, keys, repeat(-1)), np.intp, len(keys))
        rows = self.rows[numbers].astype(np.int64)
        # The ending tells most about a name, so words are aligned right and lose their middle.
        codes = code_points(f" ^{'$^'.join(keys)}$").astype(np.int64)
        sizes = lengths_of(keys)[:, None] + 2
        stops = sizes.cumsum()[:, None] + 1
        starts, at = stops - sizes, stops + np.arange(-WIDTH, 0)
        at[:, : _HEAD + 1] -= np.maximum(sizes - WIDTH, 0)
        wide = codes >= 256
        codes[wide] = 256 + codes[wide] % (ALPHABET - 256)
        characters = codes.take(at * (at >= starts))
        endings = characters @ _ENDING_HASH % (ENDING_ROWS - 1)
        cases = np.fromiter(map(_case, forms), np.int64, len(forms))
        return WordInputs(characters, endings, cases, rows[:, 0], rows[:, 1])


def lookup_key(form: str) -> str:
    """Lower case without stress accents, and every digit a zero."""
    key = form.lower()
    if not (key.isascii() or _IS_GERMAN(key)):
        key = key.encode(errors="replace").decode()
        key = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", key)))
    return key if key.isalpha() else _DIGITS.sub("0", key)


def _case(form: str) -> int:
    if form.islower():
        return 0
    if form.isupper():
        return 1 if len(form) == 1 else 2
    if form.istitle():
        return 3
    return 4 if form.isalpha() else 5
