"""How the models for people, places and ranges are trained, step by step: see `--help`."""

from argparse import ArgumentParser
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from kgbot.backbone.gazetteers.packages import package
from kgbot.extract.entities import spotting
from kgbot.extract.entities.lexicon import model_folder
from kgbot.extract.places import ranges
from kgbot.recognize.model import SUFFIX, load_model
from kgbot.recognize.tagger import Tagger
from kgbot.training.entities.books import FOLDS, Shelf
from kgbot.training.entities.lexicon import build_lexicon
from kgbot.training.entities.name_forests import NameForests
from kgbot.training.entities.network import train_network, word_vectors
from kgbot.training.entities.range_forests import RangeForests
from kgbot.training.entities.scores import EntityScores
from kgbot.training.entities.silver import silver_corpora
from kgbot.training.vectors import Vectors

_FOLD_EPOCHS, _EPOCHS = 12, 22
_PIPELINES = {
    "de": "de_core_news_lg",
    "en": "en_core_web_lg",
    "fr": "fr_core_news_md",
    "it": "it_core_news_md",
}


@dataclass
class Recipe:
    """The folders are those of the command's options. A step needs the files of those before it."""

    shelf: Shelf
    spacy: Path
    cache: Path

    def train_lexicon(self) -> None:
        emboss, path = package(self.cache, "emboss-data"), model_folder() / "lexicon.npz"
        build_lexicon(self._spacy_folders, self.shelf.corpora(), emboss, path)

    def train_folds(self) -> None:
        for fold in range(FOLDS):
            corpora = self.shelf.corpora(without_fold=fold)
            network = train_network(self.shelf.data, corpora, self._vectors, _FOLD_EPOCHS)
            network.save(self._fold_file(fold))

    def train_forests(self) -> None:
        """Prints how well all of it does on the books that each fold has not seen."""
        for label, forest in self._names.train().items():
            spotting.FORESTS[label].write_bytes(forest.graph)
        pairs = RangeForests(self.shelf, self._names.spotted)
        for path, forest in zip(ranges.FOREST_FILES, pairs.train(), strict=True):
            path.write_bytes(forest.graph)
        print(_cross_validated(pairs))

    def train_network(self) -> None:
        """The first fold's network goes on to learn from all labels, and from whole texts."""
        corpora = self.shelf.corpora() + silver_corpora(self._names, self._spacy_folders)
        start = load_model(self._fold_file(0))
        network = train_network(self.shelf.data, corpora, self._vectors, _EPOCHS, start)
        network.save(spotting.NETWORK)

    @property
    def _spacy_folders(self) -> dict[str, Path]:
        return {language: self.spacy / name for language, name in _PIPELINES.items()}

    @cached_property
    def _vectors(self) -> Vectors:
        return word_vectors(self._spacy_folders)

    @cached_property
    def _names(self) -> NameForests:
        taggers = [Tagger(load_model(self._fold_file(fold))) for fold in range(FOLDS)]
        return NameForests(self.shelf, taggers)

    def _fold_file(self, fold: int) -> Path:
        return self.cache / f"entities-without-{fold}{SUFFIX}"


def _cross_validated(pairs: RangeForests) -> EntityScores:
    forests, scores = [pairs.train(fold) for fold in range(FOLDS)], EntityScores()
    for number, book in enumerate(pairs.shelf.books):
        (reading, people, _), pairings = pairs.spotted[number], pairs.pairings[number]
        spans = [reading.tokens.span(name.first, name.stop) for name in people]
        scores.add_names(book.passages, spans, pairings.places)
        reports = list(ranges.find_ranges(pairings, forests[number % FOLDS]))
        scores.add_ranges(reading.tokens.text, book.passages, reading.plants, reports)
    return scores


def main() -> None:
    parser = ArgumentParser(description="Train the shipped models of people, places and ranges.")
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora and books")
    parser.add_argument("--labels", type=Path, default=Path("labels"), help="labelled passages")
    parser.add_argument("--spacy", type=Path, required=True, help="holds the spaCy pipelines")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the folds' networks")
    parser.add_argument("step", choices=("lexicon", "folds", "forests", "network"))
    options = parser.parse_args()
    torch.set_num_threads(1)
    options.cache.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(Shelf(options.data, options.labels), options.spacy, options.cache)
    getattr(recipe, f"train_{options.step}")()


if __name__ == "__main__":
    main()
