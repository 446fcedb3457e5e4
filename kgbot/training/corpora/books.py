"""Books labelled by the gazetteers: botanical ones for their names, others for having few."""

from collections.abc import Iterator

from kgbot.text.language import sentence_languages
from kgbot.text.tokens import Tokens, tokenize
from kgbot.training.corpora.documents import (
    ALPINE_BOOKS,
    NOVELS,
    OLD_PROSE,
    TRAINING_BOOKS,
    book_text,
    halves,
)
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.unlisted import doubt_unlisted
from kgbot.training.sentences import Mark, Sentence, label_tokens


def botanical_book(sources: Sources, language: str, name: str) -> list[Sentence]:
    tokens = tokenize(book_text(sources.data, TRAINING_BOOKS[language][name]))
    marks = sources.distant_marks(tokens, language) + _other_languages(tokens, language)
    everyday = set(tokenize(halves(book_text(sources.data, NOVELS[language]))[0]).forms)
    return doubt_unlisted(label_tokens(tokens, marks), everyday, language)


def novel(sources: Sources, language: str) -> list[Sentence]:
    return _prose(sources, halves(book_text(sources.data, NOVELS[language]))[0], language)


def old_prose(sources: Sources) -> list[Sentence]:
    """Long s and old spellings must not become signs of a plant's name."""
    return _prose(sources, halves(book_text(sources.data, OLD_PROSE))[0], "de")


def alpine_books(sources: Sources) -> Iterator[Sentence]:
    for book in ALPINE_BOOKS:
        yield from _prose(sources, book_text(sources.data, book), "en")


def _prose(sources: Sources, text: str, language: str) -> list[Sentence]:
    tokens = tokenize(text)
    return label_tokens(tokens, sources.distant_marks(tokens, language, botanical=False))


def _other_languages(tokens: Tokens, language: str) -> list[Mark]:
    """A quotation may hold names that this language's tables lack."""
    spans = (
        tokens.sentence_span(index)
        for index, found in enumerate(sentence_languages(tokens, None))
        if found != language
    )
    return [Mark(span.start, span.end, None) for span in spans]
