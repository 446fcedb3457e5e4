"""How well people, places and ranges agree with labelled passages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import add, attrgetter

from kgbot.records import Mention, Relation, Span
from kgbot.training.evaluation import Score
from kgbot.training.passage_scores import overlapping, species_of
from kgbot.training.passages import Passage
from kgbot.training.sentences import Mark


def marks_of(passage: Passage) -> list[Mark]:
    """Its people and places, by their offsets in the book."""
    people = [Mark(*span, "person") for span in passage.people]
    return people + [Mark(*span, "place") for span in passage.places]


def passage_at(passages: Sequence[Passage], span: Span) -> Passage | None:
    """The one of a book's passages, which are in text order, that holds the span."""
    at = bisect_right(passages, span.start, key=attrgetter("start")) - 1
    return passages[at] if at >= 0 and span.end <= passages[at].end else None


def taxa_of(passage: Passage, plant: Mention) -> set[str]:
    """The species that the labels could know a plant mention as."""
    name = overlapping(passage, plant)
    known = plant.accepted_name or plant.name, plant.name, *(name.taxon if name else ())
    return set(map(species_of, known))


class EntityScores:
    """Each method takes the passages of one book, in text order. Names must have exact spans."""

    def __init__(self) -> None:
        self.scores: dict[tuple[str, str], Score] = defaultdict(lambda: Score(0, 0, 0))

    def add_names(
        self, passages: Sequence[Passage], people: Iterable[Span], places: Iterable[Span]
    ) -> None:
        labelled = {mark for passage in passages for mark in marks_of(passage)}
        for label, spans in (("person", people), ("place", places)):
            found = {Mark(s.start, s.end, label) for s in spans if passage_at(passages, s)}
            wanted = {mark for mark in labelled if mark.label == label}
            self._add(label, passages, Score(len(found & wanted), len(found), len(wanted)))

    def add_ranges(
        self,
        text: str,
        passages: Sequence[Passage],
        plants: Iterable[Mention],
        reports: Iterable[Relation],
    ) -> None:
        """An item is a plant with a place's name and a status, and counts once in a passage."""
        mentions, found = {plant.start: plant for plant in plants}, {}
        for report in reports:
            for place in report.places:
                if passage := passage_at(passages, place):
                    plant = mentions[report.subject.start]
                    item = (
                        passage.start,
                        plant.accepted_name or plant.name,
                        text[place.start : place.end],
                        report.status,
                    )
                    found[item] = [
                        (passage.start, each, span)
                        for each in passage.ranges
                        if each.status == report.status
                        if not taxa_of(passage, plant).isdisjoint(map(species_of, each.taxon))
                        for span in each.places
                        if text[span[0] : span[1]] in item[2] or item[2] in text[span[0] : span[1]]
                    ]
        wanted = sum(
            len(each.places) for passage in passages for each in passage.ranges if each.taxon
        )
        self._add("range", passages, Score(sum(map(bool, found.values())), len(found), wanted))

    def _add(self, label: str, passages: Sequence[Passage], score: Score) -> None:
        language = passages[0].language or "en"
        for group in (language, "all", *["de and en"] * (language in ("de", "en"))):
            self.scores[label, group] = Score(*map(add, self.scores[label, group], score))

    def __str__(self) -> str:
        rows = (
            f"{label:7} {group:10} {s.precision:9.1f} {s.recall:6.1f} {s.f1:5.1f} {s[2]:8}"
            for (label, group), s in sorted(self.scores.items())
        )
        return "\n".join([f"{'':18} precision recall    F1 labelled", *rows])
