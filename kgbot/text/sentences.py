"""Where sentences start."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kgbot.text.word_types import initials_of, lengths_of, looked_up, nonzero
from kgbot.text.wordlists import word_lists

MAX_SENTENCE_TOKENS = 200

_ABBREVIATIONS = word_lists("kgbot.text", "sentences")["abbreviations"]
_STOP, _EXCLAMATION, _QUOTE, _OPENS, _SHORT, _PAUSE, _NUMBER, _METRES = (
    1 << bit for bit in range(8)
)
_LISTED = {
    **dict.fromkeys(_ABBREVIATIONS, _SHORT),
    ".": _STOP,
    **dict.fromkeys(["!", "?", "...", "…", "。"], _EXCLAMATION),
    **dict.fromkeys("\"'“”‘„«»", _QUOTE | _OPENS),
    **dict.fromkeys(",;:", _PAUSE),
    "m": _SHORT | _METRES,
}


class Gap:
    """What parts a token from the one before it. A tab counts as a line break.

    These are plain numbers, since numpy is several times slower with the members of an enum.
    """

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


def sentence_starts(
    types: NDArray[np.intp], forms: Sequence[str], gaps: NDArray[np.uint8]
) -> NDArray[np.intp]:
    """The first token of each sentence, then the number of tokens."""
    kinds = np.zeros(len(types) + 3, np.uint8)
    kinds[3:] = _kinds(forms).take(types)
    # What the token before each one is, within its paragraph.
    before = np.zeros_like(kinds)
    before[3:] = kinds[2:-1] * (gaps < Gap.PARAGRAPH)
    # The "m" of "3800 m." is no abbreviation.
    before[1:][(before[1:] & _METRES > 0) & (before[:-1] & _NUMBER > 0)] = 0
    stops = (kinds & _STOP > 0) & (before & _SHORT == 0)
    # Whether a closing mark stands just before each token; the first entry is padding.
    closed = ((kinds & _EXCLAMATION > 0) | stops)[1:-1]
    quoted = closed[:-1] & (kinds[2:-1] & _QUOTE > 0)
    quoted[1:] &= gaps[:-1] == Gap.NONE
    starts = (closed[1:] | quoted) & (kinds[3:] & _OPENS > 0) & (gaps > Gap.NONE)
    starts |= gaps == Gap.PARAGRAPH
    starts[:1] = True
    bounds = nonzero(np.concatenate([starts, [True]]))
    overlong = nonzero(bounds[1:] - bounds[:-1] > MAX_SENTENCE_TOKENS)
    if not len(overlong):
        return bounds
    ease = np.uint8(4) * ((kinds & _PAUSE > 0) | stops)[2:-1] + gaps
    cuts = [cut for at in overlong for cut in _cuts(bounds[at], bounds[at + 1], ease)]
    return np.sort(np.append(bounds, cuts))


def _kinds(forms: Sequence[str]) -> NDArray[np.uint8]:
    initials, lengths = initials_of(forms), lengths_of(forms)
    number = np.strings.isdigit(initials)
    # A small number before a full stop is an ordinal, or numbers the entries of a flora.
    short = ((lengths == 1) & np.strings.isalpha(initials)) | ((lengths < 3) & number)
    kinds = _OPENS * np.strings.isupper(initials) + _NUMBER * number + _SHORT * short
    return np.asarray(kinds | looked_up(_LISTED, forms), np.uint8)


def _cuts(first: int, stop: int, ease: NDArray[np.uint8]) -> list[int]:
    """Cut a list or table that runs on where a cut is least likely to part a name."""
    cuts = []
    while stop - first > MAX_SENTENCE_TOKENS:
        earliest = first + MAX_SENTENCE_TOKENS // 2
        first = earliest + int(ease[earliest : first + MAX_SENTENCE_TOKENS].argmax())
        cuts.append(first)
    return cuts
