"""How the models for people, places and ranges are trained: see `--help`.

As for plants, the forests learn from the network's errors on books that it has not seen. The step
`forests` prints how well all of it does on such books.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from kgbot.backbone.gazetteers.packages import package
from kgbot.extract.entities import spotting
from kgbot.extract.entities.lexicon import model_folder
from kgbot.extract.entities.reading import Reading
from kgbot.extract.entities.spotting import LABELS, Spotted, propose, settle
from kgbot.extract.places import ranges
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.pairings import Pairings
from kgbot.extract.places.stage import place_mentions
from kgbot.inference import Forest
from kgbot.pipeline import Pipeline, Settings
from kgbot.recognize.model import SUFFIX, load_model
from kgbot.recognize.tagger import Tagged, Tagger
from kgbot.records import Analysis, Document
from kgbot.text.batch import Batch
from kgbot.training.corpora.documents import HALVED_BOOKS, halves
from kgbot.training.corpora.held_out import held_out
from kgbot.training.entities.examples import name_examples, range_examples
from kgbot.training.entities.gold import as_passages, training_parts
from kgbot.training.entities.invented import Inventor
from kgbot.training.entities.lexicon import build_lexicon
from kgbot.training.entities.network import (
    Corpus,
    modern_corpora,
    new_inventor,
    passage_sentences,
    share_of,
    train_network,
    word_vectors,
)
from kgbot.training.entities.scores import EntityScores, marks_of
from kgbot.training.entities.silver import silver_sentences
from kgbot.training.entities.written import RangeWriter
from kgbot.training.forests import Examples, joined, train_forest
from kgbot.training.labelled import read_labelled
from kgbot.training.passages import Books, Passage, read_passages
from kgbot.training.sentences import Sentence
from kgbot.training.spacing import detokenize
from kgbot.training.vectors import Vectors

FOLDS = 3
_FOLD_EPOCHS, _EPOCHS = 12, 26
_PIPELINES = {
    "de": "de_core_news_lg",
    "en": "en_core_web_lg",
    "fr": "fr_core_news_md",
    "it": "it_core_news_md",
}
_SILVER_SHARE = 0.25
_MODERN_TEXTS = ("silver-wiki", "silver-textberg", "silver-plantblog")
_ALONE_WEIGHT = 0.3
_FRAMED = {"de": 700, "en": 500, "fr": 100}
_WRITTEN_ROUNDS, _WRITTEN_WEIGHT = {"de": 16, "en": 18, "fr": 14}, 0.8
_NAME_FOREST = {
    "num_iterations": 150,
    "learning_rate": 0.06,
    "num_leaves": 20,
    "min_data_in_leaf": 40,
}
# More of these can only speak for the label.
_SIGNS = {
    "person": "person_odds as_person in_full_name authority author titled partner_person",
    "place": "place_odds as_place renown after_locative partner_place",
}
_NAME_TRENDS = {
    label: dict.fromkeys(signs.split(), 1) | {"in_lower_case": -1}
    for label, signs in _SIGNS.items()
}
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


class Book(NamedTuple):
    """A text with its plants, and its labelled passages in text order."""

    language: str
    reading: Reading
    analysis: Analysis
    passages: list[Passage]


@dataclass
class Recipe:
    """The folders are those of the command's options."""

    data: Path
    labels: Path
    spacy: Path
    cache: Path

    @cached_property
    def books(self) -> list[Book]:
        """By language and number of names, so that dealing them out gives even folds."""
        texts, labelled = Books(self.data), defaultdict(list)
        for passage in read_passages(self.labels):
            if passage.section in ("body", "front", "back"):
                labelled[passage.book].append(passage)
        books = []
        for book, passages in labelled.items():
            text = texts.document(passages[0]).text
            text = halves(text)[0] if book in HALVED_BOOKS else text
            passages.sort(key=lambda passage: passage.start)
            books.append(self._read(text, passages[0].language or "en", passages))
        return sorted(books, key=lambda b: (b.language, -sum(len(marks_of(p)) for p in b.passages)))

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(Settings())

    def _read(self, text: str, language: str, passages: list[Passage]) -> Book:
        analysis, batch = self._pipeline.analyse(Document("", text)), Batch([text])
        reading = Reading(batch.tokens, batch.languages([None])[0], analysis.mentions)
        return Book(language, reading, analysis, passages)

    def _corpora(self, without_fold: int | None = None) -> list[Corpus]:
        guard = held_out(self.data)
        return [
            (
                book.language,
                share_of(book.passages),
                passage_sentences(book.reading, book.passages, guard),
            )
            for number, book in enumerate(self.books)
            if number % FOLDS != without_fold
        ] + list(modern_corpora(self.data))

    def train_lexicon(self) -> None:
        sentences: dict[str, list[Sentence]] = defaultdict(list)
        for language, _, own in self._corpora():
            sentences[language] += own
        emboss = package(self.cache, "emboss-data")
        build_lexicon(self._spacy_folders, sentences, emboss, model_folder() / "lexicon.npz")

    @property
    def _spacy_folders(self) -> dict[str, Path]:
        return {language: self.spacy / name for language, name in _PIPELINES.items()}

    @cached_property
    def _vectors(self) -> Vectors:
        return word_vectors(self._spacy_folders)

    def train_folds(self) -> None:
        for fold in range(FOLDS):
            network = train_network(self.data, self._corpora(fold), self._vectors, _FOLD_EPOCHS)
            network.save(self._fold_file(fold))

    def _fold_file(self, fold: int) -> Path:
        return self.cache / f"entities-without-{fold}{SUFFIX}"

    @cached_property
    def _taggers(self) -> list[Tagger]:
        return [Tagger(load_model(self._fold_file(fold))) for fold in range(FOLDS)]

    @cached_property
    def _proposals(self) -> list[list[Tagged]]:
        return [propose(b.reading, self._taggers[n % FOLDS]) for n, b in enumerate(self.books)]

    @cached_property
    def _name_examples(self) -> list[list[Examples]]:
        """For each label, those of each book. Last come those of single sentences."""
        examples = []
        for number, (book, proposals) in enumerate(zip(self.books, self._proposals, strict=True)):
            weight = share_of(book.passages)
            own = [name_examples(book.reading, proposals, book.passages, weight)]
            own += self._alone(book, self._taggers[number % FOLDS], weight * _ALONE_WEIGHT)
            examples.append([joined(each) for each in zip(*filter(None, own), strict=True)])
        sentences = [("de", training_parts(self.data, "germeval")[1])] + [
            (language, [s for _ in range(count) for s in self._inventor.framed(language)])
            for language, count in _FRAMED.items()
        ]
        single: list[list[Examples]] = []
        for language, own_sentences in sentences:
            text, passages = as_passages(held_out(self.data, False).cleared(own_sentences))
            single += self._alone(self._read(text, language, passages), self._taggers[0], 1)
        examples.append([joined(each) for each in zip(*filter(None, single), strict=True)])
        return [list(each) for each in zip(*examples, strict=True)]

    def _alone(self, book: Book, tagger: Tagger, weight: float) -> Iterator[list[Examples]]:
        """Each passage as a document of its own."""
        tokens, plants = book.reading.tokens, book.reading.plants
        for passage in book.passages:
            own = tokens.select(
                np.arange(*tokens.starts.searchsorted([passage.start, passage.end]))
            )
            inside = [p for p in plants if passage.start <= p.start and p.end <= passage.end]
            reading = Reading(own, [book.language] * len(own.sentences), inside)
            yield name_examples(reading, propose(reading, tagger), [passage], weight)

    def _name_forests(self, without_fold: int | None) -> dict[str, Forest]:
        return {
            label: train_forest(_joined(own, without_fold), _NAME_FOREST, _NAME_TRENDS[label])
            for label, own in zip(LABELS, self._name_examples, strict=True)
        }

    @cached_property
    def spotted(self) -> list[Spotted]:
        """The names of each book, by a network and forests that have not seen it."""
        forests = [self._name_forests(fold) for fold in range(FOLDS)]
        return [
            settle(book.reading, proposals, forests[number % FOLDS])
            for number, (book, proposals) in enumerate(
                zip(self.books, self._proposals, strict=True)
            )
        ]

    def _written_ranges(self) -> tuple[Examples, Examples]:
        """From short texts in which the places are given, and the plants are found as usual."""
        random, gazetteer, guard = Random(1), Gazetteer(), held_out(self.data)
        examples = []
        for language, rounds in _WRITTEN_ROUNDS.items():
            writer = RangeWriter(language, self._inventor, random)
            for text, passages in map(writer.write, writer.frames * rounds):
                if not guard.spans(text):
                    _, reading, analysis, _ = self._read(text, language, passages)
                    spans = [span for passage in passages for span in passage.places]
                    runs = reading.tokens.starts.searchsorted(spans).tolist()
                    names = [Tagged(a, b, "place", random.uniform(0.7, 1)) for a, b in runs]
                    places = place_mentions(reading, names, gazetteer)
                    pairings = Pairings(reading, places, analysis.entries)
                    if len(pairings.place):
                        examples.append(range_examples(pairings, passages, _WRITTEN_WEIGHT))
        stated, status = map(joined, zip(*examples, strict=True))
        return stated, status

    @cached_property
    def _inventor(self) -> Inventor:
        return new_inventor(self.data, self._corpora(), Random(2))

    def train_forests(self) -> None:
        for label, forest in self._name_forests(None).items():
            spotting.FORESTS[label].write_bytes(forest.graph)
        gazetteer, scores = Gazetteer(), EntityScores()
        pairings = [
            Pairings(reading, place_mentions(reading, places, gazetteer), book.analysis.entries)
            for book, (reading, _, places) in zip(self.books, self.spotted, strict=True)
        ]
        examples = [
            range_examples(own, book.passages, share_of(book.passages))
            for book, own in zip(self.books, pairings, strict=True)
        ]
        examples.append(self._written_ranges())
        for path, forest in zip(ranges.FOREST_FILES, _range_forests(examples, None), strict=True):
            path.write_bytes(forest.graph)
        for fold in range(FOLDS):
            forests = _range_forests(examples, fold)
            for number in range(fold, len(self.books), FOLDS):
                book, (reading, people, _) = self.books[number], self.spotted[number]
                spans = [reading.tokens.span(name.first, name.stop) for name in people]
                scores.add_names(book.passages, spans, pairings[number].places)
                reports = list(ranges.find_ranges(pairings[number], forests))
                scores.add_ranges(reading.tokens.text, book.passages, reading.plants, reports)
        print(scores)

    def _silver(self) -> list[Corpus]:
        """Sentences of whole texts, as the folds' models and spaCy read them."""
        texts = list(zip(self.books, self.spotted, self._proposals, strict=True))
        forests, guard = self._name_forests(None), held_out(self.data)
        for language in ("de", "en"):
            files = (self.data / "botanical-ner" / language / f"{n}.iob" for n in _MODERN_TEXTS)
            for sentences in map(read_labelled, files):
                text = "\n\n".join(detokenize(sentence.words).text for sentence in sentences)
                book = self._read(text, language, [])
                proposals = propose(book.reading, self._taggers[0])
                texts.append((book, settle(book.reading, proposals, forests), proposals))
        return [
            (book.language, _SILVER_SHARE, silver_sentences(spotted, proposals, pipeline, guard))
            for book, spotted, proposals in texts
            if (pipeline := self._spacy_folders.get(book.language))
        ]

    def train_network(self) -> None:
        """The first fold's network goes on to learn from all labels, and from whole texts."""
        corpora, start = self._corpora() + self._silver(), load_model(self._fold_file(0))
        train_network(self.data, corpora, self._vectors, _EPOCHS, start).save(spotting.NETWORK)


def _joined(examples: Sequence[Examples], without_fold: int | None) -> Examples:
    """Those of the books outside a fold. The last are of no book, and are always taken."""
    *of_books, others = examples
    return joined([*(own for n, own in enumerate(of_books) if n % FOLDS != without_fold), others])


def _range_forests(
    examples: Sequence[tuple[Examples, Examples]], without_fold: int | None
) -> ranges.Forests:
    stated, status = (_joined(each, without_fold) for each in zip(*examples, strict=True))
    return ranges.Forests(
        train_forest(stated, _RANGE_FOREST, _RANGE_TRENDS),
        train_forest(status, _STATUS_FOREST, _STATUS_TRENDS),
    )


def main() -> None:
    steps = ("lexicon", "folds", "forests", "network")
    parser = ArgumentParser(description="Train the shipped models of people, places and ranges.")
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora and books")
    parser.add_argument("--labels", type=Path, default=Path("labels"), help="labelled passages")
    parser.add_argument("--spacy", type=Path, required=True, help="holds the spaCy pipelines")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the folds' networks")
    parser.add_argument("step", choices=steps)
    arguments = vars(parser.parse_args())
    step = arguments.pop("step")
    torch.set_num_threads(1)
    arguments["cache"].mkdir(parents=True, exist_ok=True)
    getattr(Recipe(**arguments), f"train_{step}")()


if __name__ == "__main__":
    main()
