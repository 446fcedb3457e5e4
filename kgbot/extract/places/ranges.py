"""The range that a flora gives in a species' entry, away from the sentence that names it.

Two layouts are read: a paragraph headed "Distribution", and the words after the dash that closes
the description, as in "...petals 5.--Rich woods, Maine to Minn."
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kgbot.extract.entities.reading import Reading
from kgbot.extract.paragraphs import find_subjects
from kgbot.extract.places.reports import Clause
from kgbot.extract.places.statements import Placed, by_sentence, listed, phrase
from kgbot.records import BookEntry, Relation

_LONGEST_HEADING = 6
_MOST_PARAGRAPHS = 40
_DASHES = ("--", "—")


def find_ranges(
    reading: Reading, plants: list[Placed], places: list[Placed], entries: Sequence[BookEntry]
) -> Iterator[Relation]:
    firsts = [place.first for place in places]
    species_firsts = [plant.first for plant in plants if _is_species(plant)] + [len(reading.words)]
    for species, first, stop in _passages(reading, plants, entries):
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


def _passages(
    reading: Reading, plants: list[Placed], entries: Sequence[BookEntry]
) -> Iterator[tuple[Placed, int, int]]:
    """The species of each entry, with the run of tokens that gives its range."""
    species = {plant.span.start: plant for plant in plants if _is_species(plant)}
    for name, paragraphs in find_subjects(reading.tokens.text, reading.plants, entries):
        if plant := species.get(name.start):
            own = paragraphs[:_MOST_PARAGRAPHS]
            offsets = [paragraph.start for paragraph in own] + [own[-1].end]
            entry = sorted(set(reading.tokens.starts.searchsorted(offsets).tolist()))
            if run := _headed(reading, entry) or _after_dash(reading, plant.stop, entry[1]):
                yield plant, *run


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
