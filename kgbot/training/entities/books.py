"""The labelled books, in the folds from which the models of people, places and ranges learn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.pipeline import Pipeline, Settings
from kgbot.records import Analysis, Document
from kgbot.text.batch import Batch
from kgbot.training.corpora.documents import HALVED_BOOKS, halves
from kgbot.training.corpora.held_out import held_out
from kgbot.training.entities.invented import Inventor
from kgbot.training.entities.judged import Judged, judged_sentences, read_judged, with_repeats
from kgbot.training.entities.network import (
    Corpus,
    modern_corpora,
    new_inventor,
    passage_sentences,
    share_of,
)
from kgbot.training.entities.scores import marks_of
from kgbot.training.forests import Examples, joined
from kgbot.training.passages import Books, Passage, read_passages

FOLDS = 3
_JUDGED_SHARE = 0.6


class Book(NamedTuple):
    """A text with its plants, its labelled passages in text order, and its judged names."""

    language: str
    reading: Reading
    analysis: Analysis
    passages: list[Passage]
    judged: Sequence[Judged] = ()


@dataclass
class Shelf:
    """`data` is the folder of corpora and books. A book's fold is its number modulo `FOLDS`."""

    data: Path
    labels: Path

    @cached_property
    def books(self) -> list[Book]:
        """By language and number of names, so that dealing them out gives even folds."""
        texts, labelled = Books(self.data), defaultdict(list)
        for passage in read_passages(self.labels):
            if passage.section in ("body", "front", "back"):
                labelled[passage.book].append(passage)
        verdicts, books = read_judged(self.labels / "people", texts), []
        for path, passages in labelled.items():
            text = texts.document(passages[0]).text
            text = halves(text)[0] if path in HALVED_BOOKS else text
            passages.sort(key=lambda passage: passage.start)
            book = self.read(text, passages[0].language or "en", passages)
            judged = with_repeats(book.reading, verdicts[path], passages, held_out(self.data))
            books.append(book._replace(judged=judged))
        return sorted(books, key=lambda b: (b.language, -sum(len(marks_of(p)) for p in b.passages)))

    def read(self, text: str, language: str, passages: list[Passage]) -> Book:
        analysis, batch = self._pipeline.analyse(Document("", text)), Batch([text])
        reading = Reading(batch.tokens, batch.languages([None])[0], analysis.mentions)
        return Book(language, reading, analysis, passages)

    def corpora(self, without_fold: int | None = None) -> list[Corpus]:
        """The labelled sentences of the books outside a fold, and of the published corpora."""
        books = (own for number, own in enumerate(self._corpora) if number % FOLDS != without_fold)
        return [corpus for own in books for corpus in own] + list(modern_corpora(self.data))

    @cached_property
    def inventor(self) -> Inventor:
        return new_inventor(self.data, self.corpora(), Random(2))

    @cached_property
    def _corpora(self) -> list[tuple[Corpus, Corpus]]:
        guard, corpora = held_out(self.data), []
        for language, reading, _, passages, judged in self.books:
            source, sentences = passages[0].book, passage_sentences(reading, passages, guard)
            whole = Corpus(source, language, share_of(passages), sentences)
            single = Corpus(source, language, _JUDGED_SHARE, judged_sentences(reading, judged))
            corpora.append((whole, single))
        return corpora

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(Settings())


def outside_fold(examples: Sequence[Examples], fold: int | None) -> Examples:
    """Of each book's examples, those outside a fold. The last are of no book, and always taken."""
    *of_books, others = examples
    return joined([*(own for n, own in enumerate(of_books) if n % FOLDS != fold), others])
