"""The language of each sentence, from marker words and endings."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

# "und" is the standard code for an undetermined language: here, any other than these five.
LANGUAGES = ("en", "de", "fr", "it", "la", "und")

_ENDING_WEIGHT = 0.3
_NEIGHBOURS = 6
# The neighbours together count as much as this many marker words of the sentence's own.
_NEIGHBOUR_WEIGHT = 2.5
_DOCUMENT_WEIGHT = 0.5
# Scientific names look Latin and authors look foreign, so the languages with a model start ahead.
_HEAD_START = np.array([0.02, 0.01, -0.3, -0.3, -0.4, -0.3])


def sentence_languages(tokens: Tokens, given: str | None = None) -> Sequence[str]:
    """One code a sentence. A sentence with little evidence takes its neighbours' language.

    >>> from kgbot.text.tokens import tokenize
    >>> sentence_languages(tokenize("Die Linde blüht im Juni. Juli."))
    ['de', 'de']
    """
    count = len(tokens.sentences) - 1
    if given or not count:
        return [given or "und"] * count
    own = _evidence(tokens)
    running = np.concatenate([np.zeros((1, len(LANGUAGES))), own.cumsum(axis=0)])
    index = np.arange(count)
    near = running[np.minimum(index + _NEIGHBOURS + 1, count)]
    near = near - running[np.maximum(index - _NEIGHBOURS, 0)]
    scores = own + _NEIGHBOUR_WEIGHT * _shares(near) + _DOCUMENT_WEIGHT * _shares(running[-1:])
    return [LANGUAGES[best] for best in (scores + _HEAD_START).argmax(axis=1).tolist()]


def _shares(evidence: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(evidence / (evidence.sum(axis=1, keepdims=True) + 1))


def _evidence(tokens: Tokens) -> NDArray[np.float64]:
    _, weights = _markers()
    of_type = np.array(list(map(_marker, tokens.forms)))
    of_token = of_type[tokens.types]
    marked = np.flatnonzero(of_token)
    sentences, found = tokens.sentence_of(marked), weights[of_token[marked]]
    count = len(tokens.sentences) - 1
    return np.stack([np.bincount(sentences, column, count) for column in found.T], axis=1)


@lru_cache(maxsize=1 << 16)
def _marker(form: str) -> int:
    rows, _ = _markers()
    if len(form) == 1 and form.isupper():
        return 0
    word = form.lower()
    row = rows.get(word) or (len(word) > 4 and rows.get("-" + word[-3:]))
    if row or word.isascii():
        return row or 0
    if any(letter in word for letter in "äöüß"):
        return rows["-<umlaut>"]
    return rows["<other-script>"] if len(word) > 1 and word[0] >= "\u0370" and word.isalpha() else 0


@cache
def _markers() -> tuple[dict[str, int], NDArray[np.float64]]:
    """Each marker's row in a table of weights with a column a language. Row 0 is no marker."""
    lists = word_lists("kgbot.text", "languages")
    markers = ["", *sorted(frozenset().union(*lists.values()))]
    weights = np.array([[m in lists[code] for code in LANGUAGES] for m in markers], np.float64)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
    weights[[marker.startswith("-") for marker in markers]] *= _ENDING_WEIGHT
    return {marker: row for row, marker in enumerate(markers)}, weights
