"""The range that a flora gives in a species' entry, away from the sentence that names it.

Two layouts are read: a paragraph headed "Distribution", and the words after the dash that closes
the description, as in "...petals 5.--Rich woods, Maine to Minn."
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kgbot.extract.entities.reading import Reading
from kgbot.extract.headings import Paragraph, split_paragraphs
from kgbot.extract.places.reports import Clause
from kgbot.extract.places.statements import Placed, by_sentence, listed, phrase
from kgbot.records import Relation

_LONGEST_HEADING = 6
_MOST_PARAGRAPHS = 14
_LONGEST_NAME_LINE = 120
_DASHES = ("--", "—")


def find_ranges(reading: Reading, plants: list[Placed], places: list[Placed]) -> Iterator[Relation]:
    firsts = [place.first for place in places]
    species_firsts = [plant.first for plant in plants if _is_species(plant)] + [len(reading.words)]
    for species, first, stop in _passages(reading, plants):
        # Once another species is named, what follows may be about that one.
        stop = min(stop, species_firsts[bisect_left(species_firsts, first)])
        kept = [
            place
            for place in places[bisect_left(firsts, first) : bisect_left(firsts, stop)]
            if not _is_origin(reading, place) and not Clause(reading, place.first, {}, first).denied
        ]
        for located in by_sentence(reading, kept).values():
            spans, sentence = (
                tuple(p.span for p in located),
                reading.sentence_span(located[0].first),
            )
            yield Relation(species.span, "reported_from", spans, sentence)


def _is_origin(reading: Reading, place: Placed) -> bool:
    before = phrase(reading, place.first - 4, place.first).split()
    return not listed("reports", "imports").isdisjoint(before) and (
        "from" in before or "aus" in before
    )


def _is_species(plant: Placed) -> bool:
    return plant.kind == "lat_species"


def _passages(reading: Reading, plants: list[Placed]) -> Iterator[tuple[Placed, int, int]]:
    """Each species' heading, with the run of tokens that gives its range."""
    names = [plant for plant in reading.plants if plant.scientific]
    parts = list(split_paragraphs(reading.tokens.text, names)) if names else []
    firsts = np.searchsorted(reading.tokens.starts, [part.start for part in parts]).tolist()
    paragraphs = sorted({*firsts, len(reading.words)})
    opened = set(_heading_starts(parts))
    headings = [
        (bisect_right(paragraphs, plant.first) - 1, plant)
        for plant in plants
        if plant.span.start in opened and not _runs_on(reading, plant)
    ]
    ends = [number for number, _ in headings[1:]] + [len(paragraphs) - 1]
    for (number, plant), end in zip(headings, ends, strict=False):
        entry = paragraphs[number : min(end, number + _MOST_PARAGRAPHS) + 1]
        if not _is_species(plant) or len(entry) < 2:
            continue
        if run := _headed(reading, entry) or _after_dash(reading, plant.stop, entry[1]):
            yield plant, *run


def _heading_starts(paragraphs: list[Paragraph]) -> Iterator[int]:
    """The names straight under a numbered heading are its synonyms."""
    under_heading = False
    for start, end, name, numbered in paragraphs:
        if name and (numbered or not under_heading):
            yield name.start
        is_name_line = name is not None and end - start <= _LONGEST_NAME_LINE
        under_heading = is_name_line and (numbered or under_heading)


def _runs_on(reading: Reading, plant: Placed) -> bool:
    """Prose after the authors: "Quercus alba L. grows beside it"."""
    following = reading.word(plant.stop).islower() and reading.joined(plant.stop)
    return following and reading.word(plant.stop + 1) not in ".,"


def _headed(reading: Reading, entry: list[int]) -> tuple[int, int] | None:
    for index, (first, stop) in enumerate(pairwise(entry)):
        if reading.words[first].lower() in listed("reports", "range_headings"):
            marks = (".", ":", *_DASHES)
            opening = pairwise(reading.words[first : min(first + _LONGEST_HEADING + 1, stop)])
            if any(word in marks and following not in marks for word, following in opening):
                return first, stop
            if stop - first <= _LONGEST_HEADING:
                return (stop, entry[index + 2]) if index + 2 < len(entry) else None
    return None


def _after_dash(reading: Reading, first: int, stop: int) -> tuple[int, int] | None:
    """What follows a second dash, or "Var.", is a remark or another taxon."""
    words = reading.words
    dashes = [at for at in range(first, stop) if words[at] in _DASHES and words[at - 1] in ".)"]
    if not dashes or any(word.lower() in ("var", "subsp") for word in words[first : dashes[0]]):
        return None
    end = next((at for at in range(dashes[0], stop) if words[at].lower() == "var"), stop)
    return dashes[0], min([end, *dashes[1:2]])
