"""What a book's own habits say: do the names that it sets in this way mean their neighbour?

One book puts each Latin name before its English one, and another after it. The names that the
tables know show which, and so tell what the unknown ones mean.
"""

import numpy as np
from numpy.typing import ArrayLike

from kgbot.inference import Columns
from kgbot.linking.candidates import Candidates
from kgbot.linking.taxa import NONE, Kinship
from kgbot.text.word_types import Indices

_DISTANCES = (1, 2, 3, 4, 6, 9, 14, 30)
_NEAREST = 6


def habits(found: Candidates, of_mention: Columns) -> Columns:
    """For each mention and neighbour, how often the other names that stand so agree with theirs.

    Each share is given for the nearest such names and for the whole book, or is -1 without any.
    """
    wording, columns = found.wording, dict[str, ArrayLike]()
    known = found.name_facts[0, found.name] > 0
    setting = _combined(of_mention["before"], wording.ranks > 0, found.in_heading, found.announced)
    for name in ("entry", "previous", "scientific_before", "scientific_after"):
        source = found.sources[name]
        if name == "entry":
            way = _combined(np.minimum(of_mention["list_length"], 3), of_mention["kind"])
        else:
            way = _combined(
                np.digitize(np.asarray(of_mention[f"{name}_distance"]), _DISTANCES),
                np.minimum(of_mention[f"{name}_words"], 2),
                np.minimum(of_mention[f"{name}_paragraphs"], 1),
                np.minimum(abs(found.numbers - source.mentions), 3),
            )
        telling = known & (source.taxa > NONE) & (source.mentions != found.numbers)
        agreement = found.agreement[name]
        agrees = (agreement == Kinship.SAME) + 0.5 * (agreement >= Kinship.SAME_GENUS)
        groups = way * (setting.max() + 1) + setting
        for reach, extent in ((_NEAREST, "near"), (len(groups), "book")):
            columns[f"{name}_habit_{extent}"] = _mean_of_others(groups, agrees, telling, reach)
    return columns


def _combined(*columns: ArrayLike) -> Indices:
    """A number for each combination of whole numbers below 32."""
    groups = np.zeros(1, np.intp)
    for column in columns:
        groups = groups * 32 + np.asarray(column, np.intp)
    return groups


def _mean_of_others(
    groups: Indices, values: np.ndarray, counted: np.ndarray, reach: int
) -> np.ndarray:
    """Over the `counted` rows among the `reach` on either side in a row's group. Few count less."""
    order = groups.argsort(kind="stable")
    ordered, places = groups[order], np.arange(len(order))
    low = np.maximum(ordered.searchsorted(ordered), places - reach)
    high = np.minimum(ordered.searchsorted(ordered, "right"), places + reach + 1)
    rows = np.array([values * counted, counted])[:, order]
    sums = np.pad(rows.cumsum(axis=1), ((0, 0), (1, 0)))
    total, count = sums[:, high] - sums[:, low] - rows
    means = np.empty(len(order))
    means[order] = np.where(count > 0, (total + 0.5) / (count + 1), -1)
    return means
