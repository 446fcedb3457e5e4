"""Labelled passages of books, kept as offsets without the books' text.

A file has one JSON object a line, in the form of `Passage`. Offsets count characters in the text
that kgbot reads from the book, as in the output of `kgbot tag`.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.parts import split
from kgbot.records import Document, Record, Span
from kgbot.text.tokens import tokenize
from kgbot.training.labelled import read_labelled, read_text
from kgbot.training.layout import laid_out
from kgbot.training.sentences import Mark, Sentence
from kgbot.training.texts import read_documents

SUFFIX = ".jsonl"
_HASH_LENGTH = 16


class LabelledName(Span, frozen=True):
    """`taxon` lists every scientific name that would be a right link, or none if that is unknown.

    An `optional` name is one that a reader could take either way, such as a spice in a recipe.
    A `given` one is offered by the text as another name of a plant.
    """

    label: str = "name"
    taxon: tuple[str, ...] = ()
    optional: bool = False
    given: bool = False
    language: str | None = None
    region: str | None = None


class Heading(Span, frozen=True):
    """The first words of a heading. Without a `taxon`, it begins something other than an entry."""

    taxon: tuple[str, ...] = ()


class Purpose(Span, frozen=True):
    term: str


class Use(Span, frozen=True):
    """The span is the words that state the use."""

    category: str
    taxon: tuple[str, ...] = ()
    purposes: tuple[Purpose, ...] = ()
    part: tuple[int, int] | None = None
    preparation: tuple[int, int] | None = None
    users: tuple[int, int] | None = None
    denied: bool = False
    hearsay: bool = False
    optional: bool = False


class Range(Record, frozen=True):
    status: str
    places: tuple[tuple[int, int], ...]
    taxon: tuple[str, ...] = ()


class Passage(Span, frozen=True):
    """A stretch of a book in which every name is labelled.

    `book` is the path below the folder of books, and `sha256` the start of its text's hash.
    `entry` is the plant in whose entry the passage begins. `drawn` says how it was chosen.
    `index` is a short way to give that `section`.
    """

    book: str
    sha256: str | None = None
    language: str | None = None
    drawn: str | None = None
    section: str = "body"
    index: bool = False
    entry: tuple[str, ...] | None = None
    names: tuple[LabelledName, ...] = ()
    headings: tuple[Heading, ...] = ()
    uses: tuple[Use, ...] = ()
    ranges: tuple[Range, ...] = ()
    people: tuple[tuple[int, int], ...] = ()
    places: tuple[tuple[int, int], ...] = ()

    def without(self, spans: Sequence[Span]) -> "Passage":
        """The passage with nothing known of the names in these spans of its own text."""
        names = (
            replace(name, optional=True, taxon=())
            if any(span.start <= name.start - self.start < span.end for span in spans)
            else name
            for name in self.names
        )
        return replace(self, names=tuple(names))


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_HASH_LENGTH]


def read_passages(path: Path) -> list[Passage]:
    """Those of one file, or of the files directly in a folder."""
    passages = []
    for file in sorted(path.glob(f"*{SUFFIX}")) if path.is_dir() else [path]:
        for number, line in enumerate(read_text(file).split("\n"), 1):
            try:
                passages += [_checked(line)] if line.strip() else []
            except (msgspec.DecodeError, ValueError) as error:
                raise InputError(f"{file}, line {number}: {error}.") from error
    if not passages:
        raise InputError(f"{path} holds no labelled passages.")
    return passages


def holds_passages(path: Path) -> bool:
    return any(path.glob(f"*{SUFFIX}")) if path.is_dir() else path.suffix.lower() == SUFFIX


def read_sentences(paths: Iterable[Path], books: "Books") -> list[Sentence]:
    """The labelled sentences of files and folders in any of the formats."""
    return [
        sentence
        for path in paths
        for sentence in (
            passage_sentences(read_passages(path), books)
            if holds_passages(path)
            else read_labelled(path)
        )
    ]


def _checked(line: str) -> Passage:
    passage = msgspec.json.decode(line, type=Passage)
    for name in passage.names:
        if not 0 <= passage.start <= name.start < name.end <= passage.end:
            raise ValueError(f"the name from {name.start} to {name.end} is not within its passage")
    return replace(passage, section="index") if passage.index else passage


class Books:
    """The books that passages point into, each read once from below `folder`."""

    def __init__(self, folder: Path, language: str | None = None) -> None:
        self._folder, self._language = folder, language
        self._read = cache(self._read_book)

    def document(self, passage: Passage) -> Document:
        """The passage's book, with running heads and the like blanked."""
        document, digest = self._read(passage.book)
        expected = (passage.sha256 or "")[:_HASH_LENGTH]
        if not digest.startswith(expected) or passage.end > len(document.text):
            raise InputError(
                f"{self._folder / passage.book} is not the text that was labelled, so the labels' "
                "offsets would miss their words."
            )
        return document

    def text(self, passage: Passage) -> str:
        return self.document(passage).text[passage.start : passage.end]

    def _read_book(self, book: str) -> tuple[Document, str]:
        path = self._folder / book
        if not path.is_file():
            raise InputError(f"There is no book {path}; name the folder of the books with --books.")
        document, *others = read_documents([path])
        if others:
            raise InputError(f"{path} holds several documents, so offsets into it are ambiguous.")
        readable = "".join(part.readable() for part in split(document))
        return replace(document, text=readable, ignored=(), language=self._language), text_hash(
            document.text
        )


def passage_sentences(passages: Iterable[Passage], books: Books) -> Iterator[Sentence]:
    for passage in passages:
        yield from tagged_sentences(books.text(passage), passage)


def tagged_sentences(text: str, passage: Passage) -> Iterator[Sentence]:
    """The passage's `text` as tagged sentences, in which the tags of optional names are unknown."""
    marks = [
        Mark(n.start - passage.start, n.end - passage.start, None if n.optional else n.label)
        for n in passage.names
    ]
    return laid_out(tokenize(text), marks)
