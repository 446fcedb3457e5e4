"""Stated heights above the sea, of places and of the sites where plants grow."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.statements import Placed, listed, pattern, phrase
from kgbot.records import Elevation, Relation, Span

_FOOT = 0.3048
_HIGHEST = 8900
# Below this, "up to 40 m" is the height of the tree.
_TALLEST_PLANT = 150
_NUMBER = re.compile(r"(\d{1,2}(?:[.,' ]\d{3})|\d{1,5})(?:[.,](\d{1,2}))?")
_LOWEST_PLACE = 50
_AHEAD, _FARTHEST_PLANT = 8, 20
_WITHOUT_HEIGHT = frozenset({"country", "continent", "region", "river", "sea", "island"})


class _Measure(NamedTuple):
    first: int
    stop: int
    low: float
    high: float | None


def find_elevations(
    reading: Reading, places: list[Placed], ranges: list[Relation]
) -> Iterator[Elevation]:
    reported = defaultdict(list)
    for report in ranges:
        reported[report.sentence].append(report.subject)
    units = listed("elevations", "metres") | listed("elevations", "feet")
    for unit in reading.among(
        units | {word.capitalize() for word in units if len(word) > 2}
    ).tolist():
        near = bisect_left(places, unit, key=attrgetter("first"))
        around = [
            p
            for p in places[max(near - 1, 0) : near + 1]
            if reading.sentence(p.first) == reading.sentence(unit)
        ]
        evidence = reading.sentence_span(unit)
        if not (plants := _plant_before(reading, unit) or reported[evidence][:1]) and not around:
            continue
        if not (measure := _measure(reading, unit)):
            continue
        if reading.word(unit + 1) in listed("elevations", "range") and _ranges_on(reading, measure):
            continue
        after = phrase(reading, measure.stop, measure.stop + _AHEAD)
        altitude = pattern("elevations", "altitude").match(after)
        if not altitude and pattern("elevations", "other_measure").match(after):
            continue
        subjects = _place(reading, measure, around)
        if not subjects or reading.word(measure.first - 1) not in ("(", ","):
            subjects = plants if plants and _is_site(reading, measure, bool(altitude)) else subjects
        span = reading.tokens.span(measure.first, measure.stop)
        for subject in subjects:
            yield Elevation(span.start, span.end, subject, measure.low, evidence, measure.high)


def _ranges_on(reading: Reading, measure: _Measure) -> bool:
    """Whether this is the first half of "600 m to 1200 m"."""
    units = (
        at
        for at in range(measure.stop + 2, measure.stop + 5)
        if reading.word(at) == reading.words[measure.stop - 1]
    )
    return any((whole := _measure(reading, at)) and whole.first == measure.first for at in units)


def _measure(reading: Reading, unit: int) -> _Measure | None:
    if not (last := _number(reading, unit)):
        return None
    scale = _FOOT if reading.words[unit].lower() in listed("elevations", "feet") else 1
    first, low, high = last[0], last[1], None
    if reading.word(first - 1) in listed("elevations", "range"):
        repeated = reading.word(first - 2) == reading.words[unit]
        # A year or a page number before "to" is no lower bound.
        if (lower := _number(reading, first - 1 - repeated)) and lower[1] < low:
            first, low, high = lower[0], lower[1], low
    if not 0 < (high or low) * scale <= _HIGHEST:
        return None
    return _Measure(first, unit + 1, round(low * scale, 1), high and round(high * scale, 1))


def _number(reading: Reading, stop: int) -> tuple[int, float] | None:
    """The number that ends before this token: 4478, 4,478, 4'478, 4 478 or 4477,5."""
    for first in range(max(stop - 3, 0), stop):
        if reading.words[first][0].isdigit() and (
            match := _NUMBER.fullmatch(reading.spelling(first, stop))
        ):
            return first, float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))
    return None


def _place(reading: Reading, measure: _Measure, places: list[Placed]) -> list[Span]:
    for place in places:
        if 0 < place.first - measure.stop <= _AHEAD:
            link, words = "before_place", phrase(reading, measure.stop, place.first)
        elif 0 <= measure.first - place.stop <= _AHEAD and measure.low > _LOWEST_PLACE:
            link, words = "after_place", phrase(reading, place.stop, measure.first)
        else:
            continue
        if place.kind not in _WITHOUT_HEIGHT and pattern("elevations", link).fullmatch(words):
            return [place.span]
    return []


def _plant_before(reading: Reading, at: int) -> list[Span]:
    """The last plant before this token in its clause, if there is one."""
    number = int(reading.plant_firsts.searchsorted(at)) - 1
    if number < 0 or reading.sentence(reading.plant_firsts[number]) != reading.sentence(at):
        return []
    between = reading.words[reading.plant_stops[number] : at]
    if len(between) > _FARTHEST_PLANT or not listed("elevations", "breaks").isdisjoint(between):
        return []
    return [Span(reading.plants[number].start, reading.plants[number].end)]


def _is_site(reading: Reading, measure: _Measure, altitude: bool) -> bool:
    """Whether the measure is the height at which a plant grows, and not the plant's own."""
    before = phrase(reading, measure.first - 5, measure.first)
    if altitude or pattern("elevations", "said_altitude").search(before):
        return True
    high = (measure.high or measure.low) >= _TALLEST_PLANT
    return high and bool(pattern("elevations", "of_plant").search(f" {before}"))
