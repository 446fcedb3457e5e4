"""Well-known regions, ranges, rivers and islands, which the list of towns lacks."""

from functools import cache
from typing import NamedTuple

from kgbot.extract.places.defaults import recalled_landmarks
from kgbot.extract.places.names import name_key


class Landmark(NamedTuple):
    names: tuple[str, ...]
    kind: str
    country: str | None


@cache
def landmarks() -> dict[str, Landmark]:
    """By the `name_key` of each variant."""
    found = [
        Landmark(tuple(names), entry.kind or "", entry.country)
        for entry, names in recalled_landmarks()
    ]
    return {name_key(name): landmark for landmark in found for name in landmark.names}
