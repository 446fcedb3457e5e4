"""The range that a flora gives in a species' entry, away from the sentence that names it.

Two layouts are read: a paragraph headed "Distribution", and the words after the dash that closes
the description, as in "...petals 5.--Rich woods, Maine to Minn."
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.reports import Clause
from kgbot.extract.places.statements import Placed, by_sentence, listed, phrase
from kgbot.records import Relation
from kgbot.text.sentences import Gap

_LONGEST_NUMBERING = 4
_LONGEST_HEADING = 6
_MOST_PARAGRAPHS = 14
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
    breaks = np.flatnonzero(reading.tokens.gaps[1:] == Gap.PARAGRAPH) + 1
    paragraphs = [0, *breaks.tolist(), len(reading.words)]
    headings = []
    for plant in plants:
        number = bisect_right(paragraphs, plant.first) - 1
        if _is_heading(reading, plant, paragraphs[number]):
            headings.append((number, plant))
    ends = [number for number, _ in headings[1:]] + [len(paragraphs) - 1]
    for (number, plant), end in zip(headings, ends, strict=False):
        entry = paragraphs[number : min(end, number + _MOST_PARAGRAPHS) + 1]
        if not _is_species(plant) or len(entry) < 2:
            continue
        if run := _headed(reading, entry) or _after_dash(reading, plant.stop, entry[1]):
            yield plant, *run


def _is_heading(reading: Reading, plant: Placed, paragraph: int) -> bool:
    """A scientific name that opens a paragraph, and is not the subject of a sentence."""
    if plant.first - paragraph > _LONGEST_NUMBERING or not (plant.kind or "").startswith("lat_"):
        return False
    numbered = all(
        len(word) < 2 or not word.isalpha() for word in reading.words[paragraph : plant.first]
    )
    following = reading.word(plant.stop)
    running = (
        following.islower()
        and reading.joined(plant.stop)
        and reading.word(plant.stop + 1) not in ".,"
    )
    return numbered and not running


def _headed(reading: Reading, entry: list[int]) -> tuple[int, int] | None:
    for index, (first, stop) in enumerate(pairwise(entry)):
        if reading.words[first].lower() in listed("reports", "range_headings"):
            if stop - first <= _LONGEST_HEADING:
                return (stop, entry[index + 2]) if index + 2 < len(entry) else None
            if any(
                word in (".", ":", *_DASHES)
                for word in reading.words[first : first + _LONGEST_HEADING]
            ):
                return first, stop
    return None


def _after_dash(reading: Reading, first: int, stop: int) -> tuple[int, int] | None:
    """What follows a second dash, or "Var.", is a remark or another taxon."""
    words = reading.words
    dashes = [at for at in range(first, stop) if words[at] in _DASHES and words[at - 1] in ".)"]
    if not dashes or any(word.lower() in ("var", "subsp") for word in words[first : dashes[0]]):
        return None
    end = next((at for at in range(dashes[0], stop) if words[at].lower() == "var"), stop)
    return dashes[0], min([end, *dashes[1:2]])
