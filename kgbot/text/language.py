"""The language of each sentence, from marker words and endings."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, initials_of, lengths_of, looked_up, lower_case, nonzero
from kgbot.text.wordlists import word_lists

# "und" is the standard code for an undetermined language: here, any other than these five.
LANGUAGES = ("en", "de", "fr", "it", "la", "und")

# A marker word's weight, which up to six languages share. Whole numbers sum up exactly.
_WORD, _ENDING = 600, 180
_UMLAUTS = frozenset("äöüß")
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
    return [given] * count if given else detected_languages(tokens, np.array([0, count]))


def detected_languages(tokens: Tokens, texts: Indices) -> list[str]:
    """The same for several texts. `texts` has the first sentence of each, then their number."""
    if not len(tokens):
        return []
    own = _evidence(tokens)
    running = np.concatenate([np.zeros((1, len(LANGUAGES))), own.cumsum(axis=0)])
    sizes = texts[1:] - texts[:-1]
    index, first, stop = np.arange(len(own)), texts[:-1].repeat(sizes), texts[1:].repeat(sizes)
    near = running[np.minimum(index + _NEIGHBOURS + 1, stop)]
    near -= running[np.maximum(index - _NEIGHBOURS, first)]
    whole = _shares(running[texts[1:]] - running[texts[:-1]]).repeat(sizes, axis=0)
    scores = own / _WORD + _NEIGHBOUR_WEIGHT * _shares(near) + _DOCUMENT_WEIGHT * whole
    return [LANGUAGES[best] for best in (scores + _HEAD_START).argmax(axis=1).tolist()]


def _shares(evidence: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(evidence / (evidence.sum(axis=1, keepdims=True) + _WORD))


def _evidence(tokens: Tokens) -> NDArray[np.float64]:
    """For each sentence, the weight of its markers in each language."""
    _, _, weights = _markers()
    kind = _marker_kinds(tokens.forms).take(tokens.types)
    sizes = tokens.sentences[1:] - tokens.sentences[:-1]
    kind += np.arange(0, len(sizes) * len(weights), len(weights)).repeat(sizes)
    counts = np.bincount(kind, minlength=len(sizes) * len(weights)).reshape(len(sizes), -1)
    return np.asarray(counts @ weights)


def _marker_kinds(forms: Sequence[str]) -> Indices:
    of_word, of_ending, _ = _markers()
    words, lengths = lower_case(forms), lengths_of(forms)
    kinds = looked_up(of_word, words)
    endings = looked_up(of_ending, map(itemgetter(slice(-3, None)), words))
    kinds += endings * ((kinds == 0) & (lengths > 4))
    accented = ~np.fromiter(map(str.isascii, words), np.bool_, len(words))
    for at in nonzero(accented & (kinds == 0)).tolist():
        if not _UMLAUTS.isdisjoint(word := words[at]):
            kinds[at] = of_ending["<umlaut>"]
        elif len(word) > 1 and word[0] >= "\u0370" and word.isalpha():
            kinds[at] = of_word["<other-script>"]
    kinds[(lengths == 1) & np.strings.isupper(initials_of(forms))] = 0
    return kinds


@cache
def _markers() -> tuple[dict[str, int], dict[str, int], NDArray[np.float64]]:
    """The row of each marker word and ending in a table of weights with a column a language.

    Markers of the same languages share a row, and row 0 is no marker.
    """
    languages: dict[str, tuple[int, ...]] = {}
    for column, code in enumerate(LANGUAGES):
        for marker in word_lists("kgbot.text", "languages")[code]:
            languages[marker] = (*languages.get(marker, ()), column)
    rows: dict[tuple[int, tuple[int, ...]], int] = {(0, ()): 0}
    words, endings = {}, {}
    for marker, columns in languages.items():
        if marker.startswith("-"):
            endings[marker[1:]] = rows.setdefault((_ENDING, columns), len(rows))
        else:
            words[marker] = rows.setdefault((_WORD, columns), len(rows))
    weights = np.zeros((len(rows), len(LANGUAGES)))
    for (weight, columns), row in rows.items():
        weights[row, list(columns)] = weight / max(len(columns), 1)
    return words, endings, weights
