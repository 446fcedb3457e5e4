"""What the finders of relations and elevations share: word lists, and runs of mentions."""

import re
from functools import cache
from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.terms import table
from kgbot.records import Span


class Placed(NamedTuple):
    """A place mention, with its run of tokens."""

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
