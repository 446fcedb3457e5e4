"""Train the forests that tell people and places among the network's proposals.

As for plants, they learn from the network's errors on books that it has not seen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgbot.extract.entities.reading import Reading
from kgbot.extract.entities.spotting import LABELS, Spotted, propose, settle
from kgbot.inference import Forest
from kgbot.recognize.tagger import Tagged, Tagger
from kgbot.training.corpora.held_out import held_out
from kgbot.training.entities.books import FOLDS, Book, Shelf, outside_fold
from kgbot.training.entities.examples import name_examples
from kgbot.training.entities.gold import as_passages, training_parts
from kgbot.training.entities.network import share_of
from kgbot.training.forests import Examples, joined, train_forest

_ALONE_WEIGHT = 0.3
_FRAMED = {"de": 800, "en": 600, "fr": 100}
_SETTINGS = {
    "num_iterations": 150,
    "learning_rate": 0.06,
    "num_leaves": 20,
    "min_data_in_leaf": 40,
}
# More of these can only speak for the label.
_SIGNS = {
    "person": "person_odds as_person best_as_person in_full_name authority author titled "
    "partner_person says on_word_of who often_titled often_cited",
    "place": "place_odds as_place best_as_place renown after_locative partner_place",
}
# And more of these only against it.
_COUNTER_SIGNS = {
    "person": "in_lower_case indefinite",
    "place": "in_lower_case indefinite numbered",
}
_TRENDS = {
    label: dict.fromkeys(signs.split(), 1) | dict.fromkeys(_COUNTER_SIGNS[label].split(), -1)
    for label, signs in _SIGNS.items()
}


@dataclass
class NameForests:
    """Each of the `taggers` is trained without the books of its fold."""

    shelf: Shelf
    taggers: Sequence[Tagger]

    def train(self, without_fold: int | None = None) -> dict[str, Forest]:
        return {
            label: train_forest(outside_fold(own, without_fold), _SETTINGS, _TRENDS[label])
            for label, own in zip(LABELS, self._examples, strict=True)
        }

    @cached_property
    def proposals(self) -> list[list[Tagged]]:
        return [propose(b.reading, self.taggers[n % FOLDS]) for n, b in enumerate(self.shelf.books)]

    @cached_property
    def spotted(self) -> list[Spotted]:
        """The names of each book, by a network and forests that have not seen it."""
        forests = [self.train(fold) for fold in range(FOLDS)]
        return [
            settle(book.reading, self.proposals[number], forests[number % FOLDS])
            for number, book in enumerate(self.shelf.books)
        ]

    @cached_property
    def _examples(self) -> list[list[Examples]]:
        """For each label, those of each book. Last come those of single sentences."""
        examples = []
        for number, book in enumerate(self.shelf.books):
            weight, proposals = share_of(book.passages), self.proposals[number]
            whole = name_examples(book.reading, proposals, book.passages, weight, book.judged)
            alone = _alone(book, self.taggers[number % FOLDS], weight * _ALONE_WEIGHT)
            examples.append(_by_label([whole, *alone]))
        examples.append(_by_label(list(self._of_sentences())))
        return [list(each) for each in zip(*examples, strict=True)]

    def _of_sentences(self) -> Iterator[list[Examples]]:
        shelf = self.shelf
        sentences = [("de", training_parts(shelf.data, "germeval")[1])] + [
            (language, [s for _ in range(count) for s in shelf.inventor.framed(language)])
            for language, count in _FRAMED.items()
        ]
        for language, own in sentences:
            text, passages = as_passages(held_out(shelf.data, False).cleared(own))
            yield from _alone(shelf.read(text, language, passages), self.taggers[0], 1)


def _alone(book: Book, tagger: Tagger, weight: float) -> Iterator[list[Examples]]:
    """Each passage as a document of its own."""
    tokens, plants = book.reading.tokens, book.reading.plants
    for passage in book.passages:
        own = tokens.select(np.arange(*tokens.starts.searchsorted([passage.start, passage.end])))
        inside = [p for p in plants if passage.start <= p.start and p.end <= passage.end]
        reading = Reading(own, [book.language] * len(own.sentences), inside)
        yield name_examples(reading, propose(reading, tagger), [passage], weight)


def _by_label(examples: list[list[Examples]]) -> list[Examples]:
    return [joined(each) for each in zip(*filter(None, examples), strict=True)]
