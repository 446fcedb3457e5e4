"""Stated heights above the sea, of places and of the sites where plants grow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.reports import Clause
from kgbot.extract.places.statements import Placed, by_sentence, listed, pattern, phrase
from kgbot.records import Elevation

_FOOT = 0.3048
_HIGHEST = 8900
# Below this, "up to 40 m" is the height of the tree.
_TALLEST_PLANT = 150
_NUMBER = re.compile(r"(\d{1,2}(?:[.,' ]\d{3})|\d{1,5})(?:[.,](\d{1,2}))?")
_LOWEST_PLACE = 50
_AHEAD = 8
_WITHOUT_HEIGHT = frozenset({"country", "continent", "region", "river", "sea", "island"})


class _Measure(NamedTuple):
    first: int
    stop: int
    low: float
    high: float | None


def find_elevations(
    reading: Reading, plants: list[Placed], places: list[Placed]
) -> Iterator[Elevation]:
    plants_in, places_in = by_sentence(reading, plants), by_sentence(reading, places)
    units = listed("elevations", "metres") | listed("elevations", "feet")
    for unit in reading.among(units | {word.capitalize() for word in units if len(word) > 2}):
        sentence = reading.sentence[unit]
        if not (sentence in places_in or sentence in plants_in or sentence - 1 in plants_in):
            continue
        if not (measure := _measure(reading, unit)):
            continue
        if reading.word(unit + 1) in listed("elevations", "range") and _ranges_on(reading, measure):
            continue
        after = phrase(reading, measure.stop, measure.stop + _AHEAD)
        altitude = pattern("elevations", "altitude").match(after)
        if not altitude and pattern("elevations", "other_measure").match(after):
            continue
        subjects = _place(reading, measure, places_in.get(sentence, []))
        if not subjects or reading.word(measure.first - 1) not in ("(", ","):
            subjects = _plants(reading, measure, plants_in, bool(altitude)) or subjects
        span = reading.tokens.span(measure.first, measure.stop)
        for subject in subjects:
            evidence = reading.sentence_span(unit)
            yield Elevation(span.start, span.end, subject.span, measure.low, evidence, measure.high)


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


def _place(reading: Reading, measure: _Measure, places: list[Placed]) -> list[Placed]:
    for place in places:
        if 0 < place.first - measure.stop <= _AHEAD:
            link, words = "before_place", phrase(reading, measure.stop, place.first)
        elif 0 <= measure.first - place.stop <= _AHEAD and measure.low > _LOWEST_PLACE:
            link, words = "after_place", phrase(reading, place.stop, measure.first)
        else:
            continue
        if place.kind not in _WITHOUT_HEIGHT and pattern("elevations", link).fullmatch(words):
            return [place]
    return []


def _plants(
    reading: Reading, measure: _Measure, plants: dict[int, list[Placed]], altitude: bool
) -> list[Placed]:
    before = phrase(reading, measure.first - 5, measure.first)
    altitude = altitude or bool(pattern("elevations", "said_altitude").search(before))
    if not altitude and (measure.high or measure.low) < _TALLEST_PLANT:
        return []
    if not altitude and not pattern("elevations", "of_plant").search(f" {before}"):
        return []
    clause = Clause(reading, measure.first, plants)
    return (
        [] if clause.denied else clause.plants_for(measure.first - 1, measure.stop, needs_cue=False)
    )
