"""The texts, names and workspace that the sections share, each made when first needed."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from benchmarks.checks.linking_spelling import real_binomials
from benchmarks.data import data_folder
from benchmarks.speed import peers
from benchmarks.speed.figures import PEER, Figure
from benchmarks.timing import MEGABYTE, Cost, in_new_process, measure, median_cost
from kgbot.backbone.lookup import open_backbone
from kgbot.training.corpora.documents import EVALUATION_BOOKS, NOVELS, book_text, halves

LANGUAGES = {"de": "German", "en": "English"}
SENTENCES = {
    "de": "Die Linde blüht im Juni, wie auch Bellis perennis.",
    "en": "Yarrow (Achillea millefolium) grows beside daisies under the oak.",
}
SENTENCE = SENTENCES["en"]

_SHORT_DOCUMENTS = 10_000
_NAMES = 50_000
_SAMPLE = 200_000
_REPEATS = 5


def megabytes(texts: Sequence[str]) -> float:
    return sum(len(text.encode()) for text in texts) / MEGABYTE


def pieces(text: str, number: int) -> list[str]:
    """The text in so many parts of like length, cut between words."""
    words = text.split()
    cuts = [len(words) * place // number for place in range(number + 1)]
    return [" ".join(words[start:end]) for start, end in pairwise(cuts)]


@dataclass(frozen=True)
class Book:
    language: str
    text: str
    path: Path


class Inputs:
    """`scale` is the share of each input that is used."""

    def __init__(self, scratch: Path, scale: float, taxonfinder: Path | None) -> None:
        self.scale = scale
        self.taxonfinder = taxonfinder
        self.repeats = range(self.scaled(_REPEATS))
        self._spacy_rates: dict[str, float] = {}
        self._paths: Iterator[Path] = (scratch / str(number) for number in count())

    def scaled(self, number: int) -> int:
        return max(round(number * self.scale), 1)

    def new_path(self, name: str) -> Path:
        (folder := next(self._paths)).mkdir()
        return folder / name

    def file(self, name: str, text: str) -> Path:
        (path := self.new_path(name)).write_bytes(text.encode())
        return path

    @cached_property
    def books(self) -> list[Book]:
        """The evaluation books as plain text."""
        return [
            self._book("en" if "-en/" in name else "de", name, book_text(data_folder(), name))
            for name in EVALUATION_BOOKS
        ]

    @cached_property
    def novels(self) -> list[Book]:
        """Their second halves, which nothing was trained on."""
        return [
            self._book(language, name, halves(book_text(data_folder(), name))[1])
            for language, name in NOVELS.items()
        ]

    def _book(self, language: str, name: str, text: str) -> Book:
        text = text[: self.scaled(len(text))]
        return Book(language, text, self.file(f"{Path(name).stem}.txt", text))

    @property
    def book(self) -> Book:
        """Herbal Simples, which has the most names."""
        return self.books[-1]

    def books_in(self, language: str) -> list[Book]:
        return [book for book in self.books if book.language == language]

    def sample(self, language: str) -> list[str]:
        text = "".join(book.text for book in self.books_in(language))
        return peers.even_sample(text, self.scaled(_SAMPLE))

    @cached_property
    def short_texts(self) -> list[str]:
        return pieces(" ".join(book.text for book in self.books), self.scaled(_SHORT_DOCUMENTS))

    def short_documents(self) -> Path:
        (folder := self.new_path("short")).mkdir()
        for number, text in enumerate(self.short_texts):
            (folder / f"{number:05}.txt").write_bytes(text.encode())
        return folder

    @cached_property
    def binomials(self) -> list[str]:
        return real_binomials(open_backbone())

    @cached_property
    def names(self) -> list[str]:
        return random.Random(2).sample(self.binomials, self.scaled(_NAMES))

    @cached_property
    def workspace(self) -> Path:
        """The books' graph, with people and places. Sections that change it take a copy."""
        folder = self.new_path("kg")
        measure("build", *(b.path for b in self.books), "-w", folder, "--with", "people,places")
        return folder

    def empty_workspace(self, stage: str = "") -> Path:
        """For a server that is only asked to tag and link, which it does with these stages."""
        folder = self.new_path("kg")
        measure("build", self.file("sentence.txt", SENTENCE), "-w", folder, "--with", stage)
        return folder

    def spacy(self, language: str) -> Figure:
        sample = self.sample(language)
        cost = in_new_process(peers.spacy_ner, language, sample)
        self._spacy_rates[language] = megabytes(sample) / cost.cpu
        case = f"{LANGUAGES[language]}: spaCy's NER"
        return Figure(case, PEER, cost, megabytes(sample), "MB", cost.cpu)

    def spacy_seconds(self, language: str, size: float) -> float:
        """For so many megabytes, at the rate of its last run."""
        if language not in self._spacy_rates:
            self.spacy(language)
        return size / self._spacy_rates[language]

    def on_books(self, case: str, way: str, cost: Cost, books: Sequence[Book]) -> Figure:
        sizes = [(book.language, megabytes([book.text])) for book in books]
        spacy = sum(self.spacy_seconds(*size) for size in sizes)
        return Figure(case, way, cost, sum(size for _, size in sizes), "MB", spacy)

    def in_rounds(self, one_round: Callable[[], Iterable[Figure]]) -> Iterator[Figure]:
        """The medians of each figure. A shared machine's speed drifts, so a round that is to be
        compared with spaCy times it anew."""
        for runs in zip(*(list(one_round()) for _ in self.repeats), strict=True):
            cost = median_cost(run.cost for run in runs)
            spacy = median(run.times_spacy for run in runs) * cost.cpu
            yield replace(runs[0], cost=cost, spacy=spacy)
