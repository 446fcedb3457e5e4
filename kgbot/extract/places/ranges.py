"""Where a text says that a plant grows, and whether wild, cultivated or introduced.

Each place is paired with the plants around it and with the plant of its entry. One forest tells
the pairs that the text states, and another their status.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgbot.extract.entities.lexicon import model_folder
from kgbot.extract.places.pairings import STATUSES, Pairings
from kgbot.inference import Forest, load_forest
from kgbot.records import Relation, Span

FOREST_FILES = model_folder() / "ranges.onnx", model_folder() / "range-status.onnx"
_POSSIBLE, _LIKELY_RANGE, _LIKELY_STATUS = 0.5, 0.73, 0.7


class Forests(NamedTuple):
    stated: Forest
    status: Forest


def find_ranges(pairings: Pairings, forests: Forests | None = None) -> Iterator[Relation]:
    """One report for each plant, sentence and status. A place of doubtful status gives none.

    `forests` stand in for the shipped ones when those are measured.
    """
    if not len(pairings.place):
        return
    forests = forests or Forests(*map(load_forest, FOREST_FILES))
    chances = forests.stated.probabilities(pairings.evidence, len(pairings.place))
    # A list is judged as a whole, less a place that the text sets apart, such as a denied one.
    possible = np.flatnonzero(chances >= _POSSIBLE)
    keys = pairings.lists[pairings.place] * len(pairings.reading.plants) + pairings.plant
    lists = np.unique(keys[possible], return_inverse=True)[1]
    means = np.bincount(lists, chances[possible]) / np.bincount(lists)
    rows = possible[means[lists] >= _LIKELY_RANGE]
    evidence, shape = pairings.status_evidence(rows), (len(STATUSES), len(rows))
    statuses = forests.status.probabilities(evidence, len(STATUSES) * len(rows)).reshape(shape)
    sure = statuses.max(axis=0) >= _LIKELY_STATUS * statuses.sum(axis=0)
    reports: dict[tuple[int, Span, int], list[Span]] = defaultdict(list)
    for row, status in zip(
        rows[sure].tolist(), statuses.argmax(axis=0)[sure].tolist(), strict=True
    ):
        place = pairings.places[pairings.place[row]]
        reports[pairings.plant.item(row), place.sentence, status].append(
            Span(place.start, place.end)
        )
    plants = pairings.reading.plants
    for (at, sentence, status), places in reports.items():
        subject = Span(plants[at].start, plants[at].end)
        yield Relation(subject, "reported_from", tuple(places), sentence, STATUSES[status])
