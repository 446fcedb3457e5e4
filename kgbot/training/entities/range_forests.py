"""Train the forests that tell which plants a text puts at a place, and with which status."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from kgbot.extract.entities.spotting import Spotted
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.pairings import Pairings
from kgbot.extract.places.ranges import Forests
from kgbot.extract.places.stage import place_mentions
from kgbot.recognize.tagger import Tagged
from kgbot.training.corpora.held_out import held_out
from kgbot.training.entities.books import Shelf, outside_fold
from kgbot.training.entities.examples import range_examples
from kgbot.training.entities.network import share_of
from kgbot.training.entities.written import RangeWriter
from kgbot.training.forests import Examples, joined, train_forest

_WRITTEN_ROUNDS, _WRITTEN_WEIGHT = {"de": 16, "en": 18, "fr": 14}, 0.8
_RANGE_FOREST = {
    "num_iterations": 260,
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_data_in_leaf": 25,
}
_STATUS_FOREST = {
    "num_iterations": 120,
    "learning_rate": 0.06,
    "num_leaves": 12,
    "min_data_in_leaf": 25,
}
_RANGE_TRENDS = {
    "denial_before": 1,
    "denial_after": 1,
    "doubt_before": 1,
    "link_score": 1,
    "is_entry": 1,
    "is_lead": 1,
    "aside": -1,
    "heading_before": -1,
}
_STATUS_TRENDS = {"own_before": -1, "own_after": -1, "own_before_lag": -1, "own_after_lag": -1}


@dataclass
class RangeForests:
    """`spotted` has the names of each book, as models that have not seen it find them."""

    shelf: Shelf
    spotted: Sequence[Spotted]

    def train(self, without_fold: int | None = None) -> Forests:
        stated, status = (outside_fold(e, without_fold) for e in zip(*self._examples, strict=True))
        return Forests(
            train_forest(stated, _RANGE_FOREST, _RANGE_TRENDS),
            train_forest(status, _STATUS_FOREST, _STATUS_TRENDS),
        )

    @cached_property
    def pairings(self) -> list[Pairings]:
        gazetteer = Gazetteer()
        return [
            Pairings(reading, place_mentions(reading, places, gazetteer), book.analysis.entries)
            for book, (reading, _, places) in zip(self.shelf.books, self.spotted, strict=True)
        ]

    @cached_property
    def _examples(self) -> list[tuple[Examples, Examples]]:
        """Those of each book, and last those of the written passages."""
        of_books = [
            range_examples(own, book.passages, share_of(book.passages))
            for book, own in zip(self.shelf.books, self.pairings, strict=True)
        ]
        stated, status = map(joined, zip(*self._written(), strict=True))
        return [*of_books, (stated, status)]

    def _written(self) -> Iterator[tuple[Examples, Examples]]:
        """From short texts in which the places are given, and the plants are found as usual."""
        random, gazetteer, guard = Random(1), Gazetteer(), held_out(self.shelf.data)
        for language, rounds in _WRITTEN_ROUNDS.items():
            writer = RangeWriter(language, self.shelf.inventor, random)
            for text, passages in map(writer.write, writer.frames * rounds):
                if not guard.spans(text):
                    _, reading, analysis, *_ = self.shelf.read(text, language, passages)
                    spans = [span for passage in passages for span in passage.places]
                    runs = reading.tokens.starts.searchsorted(spans).tolist()
                    names = [Tagged(a, b, "place", random.uniform(0.7, 1)) for a, b in runs]
                    places = place_mentions(reading, names, gazetteer)
                    pairings = Pairings(reading, places, analysis.entries)
                    if len(pairings.place):
                        yield range_examples(pairings, passages, _WRITTEN_WEIGHT)
