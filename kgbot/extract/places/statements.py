"""What the finders of relations, reports and elevations share: word lists, and runs of mentions."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.terms import table
from kgbot.records import Span


class Placed(NamedTuple):
    """A plant or place mention, with its run of tokens. A plant's `kind` is its label."""

    first: int
    stop: int
    span: Span
    kind: str | None = None


@cache
def listed(section: str, name: str) -> frozenset[str]:
    return frozenset(table("statements")[section][name].split())


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return re.compile(table("statements")[section][name])


def phrase(reading: Reading, first: int, stop: int) -> str:
    """A run of tokens as the patterns expect it."""
    return "".join([f"{word} " for word in reading.words[max(first, 0) : stop]]).lower()


def by_sentence(reading: Reading, mentions: Iterable[Placed]) -> dict[int, list[Placed]]:
    grouped: dict[int, list[Placed]] = {}
    for mention in mentions:
        grouped.setdefault(reading.sentence[mention.first], []).append(mention)
    return grouped


def plant_mentions(reading: Reading) -> list[Placed]:
    """Each runs on over its authors."""
    plants = []
    firsts = [first for first, _ in reading.plant_bounds[1:]]
    for plant, (first, stop), limit in zip(
        reading.plants, reading.plant_bounds, [*firsts, len(reading.words)], strict=False
    ):
        if not reading.botanical[first]:
            continue
        bare = stop
        while stop < limit and reading.botanical[stop]:
            stop += 1
        while bare < stop < limit and reading.words[stop] in ".)":
            stop += 1
        plants.append(Placed(first, stop, Span(plant.start, plant.end), plant.label))
    return plants
