"""What is known of where a place lies, when no GeoNames entry was found for it."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from kgbot.extract.places.names import core_key, name_key
from kgbot.extract.places.referents import Referent
from kgbot.extract.places.terms import table
from kgbot.records import Place, PlaceMention, Relation


@cache
def peaks() -> dict[str, tuple[float, float]]:
    """The latitude and longitude of famous peaks, by `name_key`."""
    return {name_key(name): tuple(position) for name, position in table("sites")["peaks"].items()}


@cache
def _glacier_countries() -> dict[str | None, str]:
    countries = table("sites")["glaciers"].items()
    return {core_key("glacier", name): code for code, names in countries for name in names.split()}


def ungrounded_place(referent: Referent, kind: str | None) -> Place:
    landmark = referent.landmark
    position = peaks().get(name_key(landmark.names[0] if landmark else referent.name))
    latitude, longitude = position if position and kind == "mountain" else (None, None)
    countries = (_glacier_countries().get(name.core) for name in referent.names)
    country = landmark.country if landmark else next(filter(None, countries), None)
    return Place(referent.name, kind, None, latitude, longitude, country)


def with_stated_countries(
    mentions: Sequence[PlaceMention], relations: Iterable[Relation]
) -> tuple[PlaceMention, ...]:
    """A glacier that the text puts in the Valais, and in no other country, is in Switzerland."""
    places = {mention.start: mention.place for mention in mentions}
    stated: dict[Place, set[str]] = {}
    for relation in relations:
        if relation.kind == "in" and (country := places[relation.places[0].start].country):
            stated.setdefault(places[relation.subject.start], set()).add(country)
    located = {
        place: replace(place, country=countries.pop())
        for place, countries in stated.items()
        if len(countries) == 1 and not (place.country or place.geonames_id)
    }
    return tuple(replace(m, place=located[m.place]) if m.place in located else m for m in mentions)
