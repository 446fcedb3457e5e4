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
_LIKELY_RANGE, _LIKELY_STATUS = 0.7, 0.65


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
    rows = np.flatnonzero(chances >= _LIKELY_RANGE)
    statuses = forests.status.probabilities(
        pairings.status_evidence(rows), len(rows) * len(STATUSES)
    )
    statuses = statuses.reshape(len(STATUSES), len(rows))
    shares = statuses.max(axis=0) / statuses.sum(axis=0)
    reports: dict[tuple[int, Span, int], list[Span]] = defaultdict(list)
    for row, status, share in zip(
        rows.tolist(), statuses.argmax(axis=0).tolist(), shares, strict=True
    ):
        if share >= _LIKELY_STATUS:
            place = pairings.places[pairings.place[row]]
            reports[pairings.plant.item(row), place.sentence, status].append(
                Span(place.start, place.end)
            )
    plants = pairings.reading.plants
    for (at, sentence, status), places in reports.items():
        subject = Span(plants[at].start, plants[at].end)
        yield Relation(subject, "reported_from", tuple(places), sentence, STATUSES[status])
