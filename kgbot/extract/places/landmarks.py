"""Well-known regions, ranges, rivers and islands, which the list of towns lacks."""

from functools import cache
from typing import NamedTuple

from kgbot.extract.places.names import name_key
from kgbot.extract.places.terms import table


class Landmark(NamedTuple):
    names: tuple[str, ...]
    kind: str
    country: str | None


@cache
def landmarks() -> dict[str, Landmark]:
    """By the `name_key` of each variant."""
    found = [
        Landmark(tuple(place.strip().split("|")), kind, None if code == "several" else code)
        for kind, countries in table("landmarks").items()
        for code, places in countries.items()
        for place in places.split(";")
    ]
    return {name_key(name): landmark for landmark in found for name in landmark.names}
