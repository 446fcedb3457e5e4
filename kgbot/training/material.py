"""What the shipped models of plant names learn from, parted into folds.

The forests must learn from the network's errors on books that it has not seen. So each fold is
tagged by a network that was trained without it.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kgbot.backbone.lookup import open_backbone
from kgbot.inference import Forest
from kgbot.recognize.features import LANGUAGES
from kgbot.recognize.model import SUFFIX, load_model
from kgbot.recognize.plants import PlantRecognizer
from kgbot.shipped import shipped
from kgbot.training.corpora.catalogue import Corpora
from kgbot.training.corpora.documents import HALVED_BOOKS, halves
from kgbot.training.corpora.held_out import held_out
from kgbot.training.passages import Books, Passage, read_passages
from kgbot.training.word_labels import context, read_words
from kgbot.training.written.layouts import Library, prose_of
from kgbot.training.written.pages import written_pages

SETTINGS = tomllib.loads((shipped("models") / "recipe.toml").read_text(encoding="utf-8"))
FOLDS = 2


@dataclass
class Material:
    """The folders are those of the recipe's options."""

    data: Path
    labels: Path
    ncbi: Path
    cache: Path

    @cached_property
    def books(self) -> Books:
        return Books(self.data)

    @cached_property
    def passages(self) -> list[Passage]:
        """Less the names in sentences that an evaluation text has too, such as a quoted verse."""
        guard = held_out(self.data)
        return [p.without(guard.spans(self.books.text(p))) for p in read_passages(self.labels)]

    @cached_property
    def pages(self) -> list[list[tuple[str, Passage]]]:
        """The written pages, file by file. They fall to the folds in turn."""
        guard = held_out(self.data)
        return [
            [(text, passage.without(guard.spans(text))) for text, passage in written_pages(file)]
            for file in sorted((self.labels / "written").glob("*.txt"))
        ]

    @cached_property
    def stretches(self) -> dict[str, list[Passage]]:
        """For each book, the long passages in which only the headings are labelled."""
        return _by_book(read_passages(self.labels / "single" / "headings.jsonl"))

    @cached_property
    def words(self) -> dict[str, list[Passage]]:
        """For each book, its words that are singly labelled as a name or none."""
        return self._single_words("words.jsonl")

    @cached_property
    def senses(self) -> dict[str, list[Passage]]:
        """For each book, its mentions that are singly labelled with their taxa."""
        return self._single_words("senses.jsonl")

    def _single_words(self, file: str) -> dict[str, list[Passage]]:
        """Those in held-out sentences are left out."""
        guard, kept = held_out(self.data), []
        for word in read_words(self.labels / "single" / file):
            text = self.books.document(word).text
            kept += [] if guard.spans(text[slice(*context(text, word))]) else [word]
        return _by_book(kept)

    def fold(self, book: str) -> int:
        """Each language's books are dealt out in turn, those with the most names first."""
        return self._folds[book]

    @cached_property
    def _folds(self) -> dict[str, int]:
        names = Counter[str]()
        for passage in self.passages:
            names[passage.book] += sum(not name.optional for name in passage.names)
        order = sorted(names, key=lambda book: (self._languages[book], -names[book], book))
        return {book: at % FOLDS for at, book in enumerate(order)}

    @cached_property
    def _languages(self) -> dict[str, str]:
        return {passage.book: passage.language or "en" for passage in self.passages}

    @cached_property
    def corpora(self) -> Corpora:
        return Corpora(self.data, self.ncbi, self.cache)

    def network_path(self, fold: int) -> Path:
        return self.cache / f"without-fold-{fold}{SUFFIX}"

    def recognizers(self, forest: Forest | None = None) -> list[PlantRecognizer]:
        """For each fold, one whose network has not seen it."""
        networks = (load_model(self.network_path(fold)) for fold in range(FOLDS))
        return [PlantRecognizer(open_backbone(), None, network, forest) for network in networks]

    def libraries(self, passages: Sequence[Passage]) -> dict[str, Library]:
        guard, prose = held_out(self.data), prose_of(passages, self.books)
        return {
            language: Library(
                language,
                [s for s in prose[language] if not guard.spans("".join(piece.text for piece in s))],
                open_backbone(),
            )
            for language in LANGUAGES
        }

    def training_texts(self) -> Iterator[tuple[str, list[Passage]]]:
        """What may be learnt from of each labelled book, with its passages."""
        for book, passages in _by_book(self.passages).items():
            text = self.books.document(passages[0]).text
            yield halves(text)[0] if book in HALVED_BOOKS else text, passages


def _by_book(passages: Iterable[Passage]) -> dict[str, list[Passage]]:
    books = defaultdict(list)
    for passage in passages:
        books[passage.book].append(passage)
    return books
