"""Where sentences start."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kgbot.text.wordlists import word_lists

MAX_SENTENCE_TOKENS = 200

_ABBREVIATIONS = word_lists("kgbot.text", "sentences")["abbreviations"]
_STOP, _EXCLAMATION, _QUOTE, _OPENS, _SHORT, _PAUSE, _NUMBER, _METRES = (
    1 << bit for bit in range(8)
)
_PUNCTUATION = {
    ".": _STOP,
    **dict.fromkeys(["!", "?", "...", "…", "。"], _EXCLAMATION),
    **dict.fromkeys("\"'“”‘„«»", _QUOTE | _OPENS),
    **dict.fromkeys(",;:", _PAUSE),
    "m": _SHORT | _METRES,
}


class Gap(IntEnum):
    """What parts a token from the one before it. A tab counts as a line break."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


def sentence_starts(
    types: NDArray[np.intp], forms: Sequence[str], gaps: NDArray[np.uint8]
) -> NDArray[np.intp]:
    """The first token of each sentence, then the number of tokens."""
    kinds = np.zeros(len(types) + 3, np.uint8)
    kinds[3:] = np.fromiter(map(_kind, forms), np.uint8, len(forms))[types]
    # The "m" of "3800 m." is no abbreviation.
    kinds[1:][(kinds[1:] & _METRES > 0) & (kinds[:-1] & _NUMBER > 0)] = 0
    # Whether a closing mark stands just before each token; the first entry is padding.
    closed = (kinds[1:-1] & _EXCLAMATION > 0) | (
        (kinds[1:-1] & _STOP > 0) & (kinds[:-2] & _SHORT == 0)
    )
    quoted = closed[:-1] & (kinds[2:-1] & _QUOTE > 0)
    quoted[1:] &= gaps[:-1] == Gap.NONE
    starts = (closed[1:] | quoted) & (kinds[3:] & _OPENS > 0) & (gaps > Gap.NONE)
    starts |= gaps == Gap.PARAGRAPH
    starts[:1] = True
    bounds = np.append(np.flatnonzero(starts), len(types))
    overlong = np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_TOKENS)
    if not len(overlong):
        return bounds
    ease = (
        4 * (kinds[2:-1] & _PAUSE > 0)
        + 4 * (kinds[2:-1] & _STOP > 0) * (kinds[1:-2] & _SHORT == 0)
        + gaps
    )
    cuts = [cut for at in overlong for cut in _cuts(bounds[at], bounds[at + 1], ease)]
    return np.sort(np.append(bounds, cuts))


@lru_cache(maxsize=1 << 16)
def _kind(form: str) -> int:
    if form in _PUNCTUATION:
        return _PUNCTUATION[form]
    # A small number before a full stop is an ordinal, or numbers the entries of a flora.
    short = (len(form) == 1 and form.isalpha()) or (len(form) < 3 and form.isdigit())
    start = _OPENS * form[0].isupper() + _NUMBER * form[0].isdigit()
    return start + _SHORT * (short or form in _ABBREVIATIONS)


def _cuts(first: int, stop: int, ease: NDArray[np.intp]) -> list[int]:
    """Cut a list or table that runs on where a cut is least likely to part a name."""
    cuts = []
    while stop - first > MAX_SENTENCE_TOKENS:
        earliest = first + MAX_SENTENCE_TOKENS // 2
        first = earliest + int(ease[earliest : first + MAX_SENTENCE_TOKENS].argmax())
        cuts.append(first)
    return cuts
