"""What a book's own habits say: do the names that it sets in this way mean their neighbour?

One book puts each Latin name before its English one, and another after it. The names that the
tables know show which, and so tell what the unknown ones mean.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.inference import Arrays
from kgbot.linking.candidates import SOURCES, Candidates
from kgbot.linking.taxa import NONE, Kinship
from kgbot.text.word_types import Indices

HABITS = ("entry", "previous", "scientific_before", "scientific_after")

_SOURCES = np.array([SOURCES.index(name) for name in HABITS])
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 30])
_NEAREST = 6


def habits(found: Candidates, of_mention: Arrays) -> Arrays:
    """For each mention and neighbour, how often the other names that stand so agree with theirs.

    Each share is given for the nearest such names and for the whole book, or is -1 without any.
    """
    texts, others, agreement = found.texts, found.suggesters[_SOURCES], found.agreement[_SOURCES]
    words, paragraphs = (
        [of_mention[f"{name}_{count}"] for name in HABITS[1:]] for count in ("words", "paragraphs")
    )
    in_entry = _combined(np.minimum(of_mention["list_length"], 3), of_mention["kind"])
    beside = _combined(
        _DISTANCES.searchsorted(found.distances[_SOURCES[1:]], "right"),
        np.minimum(words, 2),
        np.minimum(paragraphs, 1),
        np.minimum(abs(found.numbers - others[1:]), 3),
    )
    setting = _combined(
        of_mention["before"], (texts.ranks > 0) + 2 * found.in_heading + 4 * found.announced
    )
    groups = (
        _combined(texts.text, _SOURCES[:, None]) << 30
        | np.vstack([in_entry, beside]) << 10
        | setting
    )
    telling = (found.senses > 0) & (found.suggested[_SOURCES] > NONE) & (others != found.numbers)
    agrees = (agreement == Kinship.SAME) + 0.5 * (agreement >= Kinship.SAME_GENUS)
    means = _means_of_others(groups.ravel(), agrees.ravel(), telling.ravel())
    means = np.where(others >= 0, means.reshape(2, *others.shape), -1)
    return {
        f"{name}_habit_{extent}": column
        for extent, columns in zip(("near", "book"), means, strict=True)
        for name, column in zip(HABITS, columns, strict=True)
    }


def _combined(*columns: ArrayLike) -> Indices:
    """A number for each combination of whole numbers below 32."""
    groups = np.zeros(1, np.intp)
    for column in columns:
        groups = groups * 32 + np.asarray(column, np.intp)
    return groups


def _means_of_others(
    groups: Indices, values: NDArray[np.float64], counted: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Over the nearest `counted` rows of each row's group, and over all of them. Few count less."""
    order = groups.argsort(kind="stable")
    ordered, places = groups[order], np.arange(len(order))
    reaches = np.array([[_NEAREST], [len(order)]])
    low = np.maximum(ordered.searchsorted(ordered), places - reaches)
    high = np.minimum(ordered.searchsorted(ordered, "right"), places + reaches + 1)
    rows = np.array([values * counted, counted])[:, order]
    sums = np.zeros((2, len(order) + 1))
    rows.cumsum(axis=1, out=sums[:, 1:])
    total, count = sums[:, high] - sums[:, low] - rows[:, None]
    means = np.empty(count.shape)
    means[:, order] = np.where(count > 0, (total + 0.5) / (count + 1), -1)
    return means
