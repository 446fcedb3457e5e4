"""Single words of books, each labelled as a plant's name or not where it stands.

Such a label is quickly given, so there are many for the words that have a second sense, and for
the names whose taxon is in doubt.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgbot.records import Record
from kgbot.text.tokens import tokenize
from kgbot.training.layout import laid_out
from kgbot.training.passages import LabelledName, Passage
from kgbot.training.sentences import Mark, Sentence

# Characters on each side of a word, enough for what the network reads.
_CONTEXT = 90


class Word(NamedTuple):
    """A `LabelledName`, written as a list."""

    start: int
    end: int
    label: str
    taxon: tuple[str, ...] = ()
    optional: bool = False


class BookWords(Record, frozen=True):
    """One line of a file: the `names`, and the offsets of `others`."""

    book: str
    sha256: str
    names: tuple[Word, ...]
    others: tuple[tuple[int, int], ...]


def read_words(file: Path) -> Iterator[Passage]:
    """Each word as a passage of its own."""
    for book in msgspec.json.Decoder(BookWords).decode_lines(file.read_bytes()):
        for word in book.names:
            name = LabelledName(*word)
            yield Passage(word.start, word.end, book.book, book.sha256, names=(name,))
        for start, end in book.others:
            yield Passage(start, end, book.book, book.sha256)


def context(text: str, word: Passage) -> tuple[int, int]:
    """The offsets of the whole words around one in its book's `text`."""
    start = text.rfind(" ", 0, max(word.start - _CONTEXT, 0)) + 1
    end = text.find(" ", word.end + _CONTEXT)
    return start, len(text) if end < 0 else end


def word_sentences(text: str, words: Sequence[Passage]) -> Iterator[Sentence]:
    """The sentence around each word. The tags of all other words are unknown."""
    for word in words:
        start, end = context(text, word)
        first, stop = word.start - start, word.end - start
        marks = [Mark(0, first, None), Mark(stop, end - start, None)]
        marks += [Mark(first, stop, name.label) for name in word.names]
        for sentence in laid_out(tokenize(text[start:end]), marks):
            if any(sentence.tags):
                yield sentence
