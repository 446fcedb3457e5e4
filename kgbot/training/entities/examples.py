"""What the forests for people, places and ranges learn from: proposals and their answers."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgbot.extract.entities.evidence import entity_evidence
from kgbot.extract.entities.reading import Reading
from kgbot.extract.entities.spotting import LABELS
from kgbot.extract.places.pairings import STATUSES, Pairings
from kgbot.recognize.tagger import Tagged
from kgbot.records import Mention, Span
from kgbot.training.entities.judged import Judged
from kgbot.training.entities.scores import marks_of, passage_at, taxa_of
from kgbot.training.forests import Examples, examples_of
from kgbot.training.passage_scores import species_of
from kgbot.training.passages import Passage, Range

_JUDGED_WEIGHT, _REPEAT_WEIGHT = 0.7, 0.3


def name_examples(
    reading: Reading,
    proposals: list[Tagged],
    passages: Sequence[Passage],
    weight: float,
    judged: Sequence[Judged] = (),
) -> list[Examples]:
    """Those for each of the `LABELS`, or none if nothing is proposed. `weight` is the passages'."""
    if not proposals:
        return []
    marks = {mark[:2]: mark.label for passage in passages for mark in marks_of(passage)}
    verdicts = {at: name for name in judged for at in range(name.first, name.stop)}
    labels, weights = list[str | None](), []
    for first, stop, *_ in proposals:
        span = reading.tokens.span(first, stop)
        if passage_at(passages, span):
            labels.append(marks.get((span.start, span.end)) or "other")
            weights.append(weight)
        elif name := verdicts.get(first):
            labels.append(name.label if name[:2] == (first, stop) else None)
            weights.append(_REPEAT_WEIGHT if name.is_repeat else _JUDGED_WEIGHT)
        else:
            labels.append(None)
            weights.append(0)
    evidence = entity_evidence(reading, proposals)
    return [
        examples_of(evidence, [each == label if each else None for each in labels], weights)
        for label in LABELS
    ]


def stated_status(text: str, passage: Passage, plant: Mention, place: Span) -> str | None:
    """The status with which the labels put the plant at a place of this name, or "" for none.

    The labels give a plant's place once in a passage, and by its first occurrence there. So the
    answer is None, for unknown, where the passage names the place again and the plant is far.
    """
    taxa = taxa_of(passage, plant)
    printed = text[place.start : place.end]
    for each in passage.ranges:
        if not taxa.isdisjoint(map(species_of, each.taxon)):
            for start, end in each.places:
                if (
                    text[start:end] == printed
                    and text.count(printed, passage.start, passage.end) > 1
                ):
                    return (
                        each.status
                        if _likeliest(text, passage, each, printed) == place.start
                        else None
                    )
                if start < place.end and place.start < end:
                    return each.status
    return ""


def _likeliest(text: str, passage: Passage, stated: Range, printed: str) -> int:
    """The occurrence of a place that a range means: next to its other places, or to its plant."""
    starts = [start for start, end in passage.places if text[start:end] == printed]
    sure = [a for a, b in stated.places if text.count(text[a:b], passage.start, passage.end) == 1]
    if sure:
        return min(starts, key=lambda start: min(abs(start - other) for other in sure), default=-1)
    named = [name.start for name in passage.names if not set(name.taxon).isdisjoint(stated.taxon)]
    named = named or [passage.start]
    return min(starts, key=lambda s: min(max(s - n, 4 * (n - s)) for n in named), default=-1)


def pair_statuses(pairings: Pairings, passages: Sequence[Passage]) -> Iterator[str | None]:
    """The `stated_status` of each row, or None outside the passages."""
    text, plants = pairings.reading.tokens.text, pairings.reading.plants
    for place, plant in zip(pairings.place.tolist(), pairings.plant.tolist(), strict=True):
        passage = passage_at(passages, span := pairings.places[place])
        yield stated_status(text, passage, plants[plant], span) if passage else None


def range_examples(
    pairings: Pairings, passages: Sequence[Passage], weight: float
) -> tuple[Examples, Examples]:
    """For the forest of stated pairs, and for that of their statuses."""
    statuses = list(pair_statuses(pairings, passages))
    stated = [None if status is None else bool(status) for status in statuses]
    rows = np.flatnonzero(list(map(bool, statuses)))
    answers = [statuses[row] == status for status in STATUSES for row in rows.tolist()]
    return (
        examples_of(pairings.evidence, stated, weight),
        examples_of(pairings.status_evidence(rows), answers, weight),
    )
