"""Books that have few plant names, labelled by the gazetteers."""

from collections.abc import Iterator

from kgbot.text.tokens import tokenize
from kgbot.training.corpora.documents import (
    ALPINE_BOOKS,
    ITALIAN_BOOKS,
    NOVELS,
    OLD_PROSE,
    book_text,
    halves,
)
from kgbot.training.corpora.sources import Sources
from kgbot.training.sentences import Sentence, label_tokens


def novel(sources: Sources, language: str) -> list[Sentence]:
    return _prose(sources, halves(book_text(sources.data, NOVELS[language]))[0], language)


def old_prose(sources: Sources) -> list[Sentence]:
    """Long s and old spellings must not become signs of a plant's name."""
    return _prose(sources, halves(book_text(sources.data, OLD_PROSE))[0], "de")


def alpine_books(sources: Sources) -> Iterator[Sentence]:
    for book in ALPINE_BOOKS:
        yield from _prose(sources, book_text(sources.data, book), "en")


def italian_books(sources: Sources) -> Iterator[Sentence]:
    for book in ITALIAN_BOOKS:
        yield from _prose(sources, halves(book_text(sources.data, book))[0], "it")


def _prose(sources: Sources, text: str, language: str) -> list[Sentence]:
    tokens = tokenize(text)
    return label_tokens(tokens, sources.distant_marks(tokens, language, botanical=False))
