"""The guard between training and evaluation: no held-out sentence gets into a corpus."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

from kgbot.parts import Part
from kgbot.records import Span
from kgbot.text.tokens import tokenize
from kgbot.training.corpora.documents import (
    EVALUATION_BOOKS,
    HALVED_BOOKS,
    SCORED_BOOKS,
    book_text,
    halves,
)
from kgbot.training.corpora.gold import botanical_ner, gold_part
from kgbot.training.corpora.ppr import read_ppr
from kgbot.training.labelled import read_labelled
from kgbot.training.layout import bare
from kgbot.training.sentences import Sentence
from kgbot.training.spacing import detokenize

# Longer than Wikipedia's stock phrases, which hundreds of unrelated sentences share.
SHARED_RUN = 14
_SHORTEST_COPY = 6
_OWN_CASES = Path(__file__).parents[3] / "tests" / "cases"


class HeldOut:
    """Knows a sentence of the given texts again, whatever its case, digits and punctuation.

    Sources split sentences differently, so a long run of the same words counts too. A `guard`
    lends its texts.
    """

    def __init__(self, texts: Iterable[str], guard: "HeldOut | None" = None) -> None:
        self._seen: set[int] = set(guard._seen if guard else ())
        for text in texts:
            tokens = tokenize(text)
            self._seen.update(_runs(_letters(tokens.words(0, len(tokens)))))
            for first, stop in pairwise(tokens.sentences.tolist()):
                words = _letters(tokens.words(first, stop))
                self._seen.add(hash(words))
                self._seen.update(_near_copies(words))

    def __contains__(self, sentence: Sentence) -> bool:
        words = _letters(sentence.words)
        return not self._seen.isdisjoint(chain([hash(words)], _runs(words), _near_copies(words)))

    def cleared(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if sentence not in self]

    def spans(self, text: str) -> list[Span]:
        """Where the text's held-out sentences lie."""
        tokens = tokenize(text)
        return [
            tokens.span(first, stop)
            for first, stop in pairwise(tokens.sentences.tolist())
            if Sentence(tuple(tokens.words(first, stop)), ()) in self
        ]

    def blanked(self, text: str) -> str:
        """The text with spaces in place of its held-out sentences."""
        return Part(0, text, ignored=tuple(self.spans(text))).readable()


@cache
def held_out(data: Path, development: bool = True) -> HeldOut:
    """The one guard that every training input passes. Only the dev parts themselves do without
    the `development` texts.
    """
    if development:
        return HeldOut(development_texts(data), held_out(data, development=False))
    return HeldOut(evaluation_texts(data))


def _letters(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.casefold() for word in map(bare, words) if word.isalpha())


def _near_copies(words: tuple[str, ...]) -> Iterator[int]:
    """Shorter sentences meet if they differ in one word, as a template does from its filling."""
    if _SHORTEST_COPY <= len(words) < 2 * SHARED_RUN:
        yield from (hash((words[:at], words[at + 1 :])) for at in range(len(words)))


def _runs(words: tuple[str, ...]) -> Iterator[int]:
    return (hash(words[at : at + SHARED_RUN]) for at in range(len(words) - SHARED_RUN + 1))


def evaluation_texts(data: Path) -> Iterator[str]:
    """Every test split and case, the evaluation books, and the second halves that are kept."""
    labelled = data / "labelled"
    for language in ("de", "en"):
        yield from _texts(botanical_ner(data, language, "gold-test"))
        yield from _texts(botanical_ner(data, language, "fungi-test"))
    yield from (halves(book_text(data, book))[1] for book in HALVED_BOOKS)
    yield from (book_text(data, book) for book in (*EVALUATION_BOOKS, *SCORED_BOOKS))
    for file in (*(data.parent / "cases").glob("*.jsonl"), *_OWN_CASES.glob("*.jsonl")):
        cases = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        yield from (case["text"] for case in cases if "text" in case)
    yield from _brat_texts(labelled / "s1000/entire-corpus/test")
    yield from _brat_texts(labelled / "copious/test")
    yield from _texts(read_labelled(labelled / "biofid/test.conll"))
    yield from _texts(read_labelled(labelled / "germeval2014/NER-de-test.tsv"))
    yield from (text for abstract in read_ppr(data, "dev") for text, _ in abstract)


def development_texts(data: Path) -> Iterator[str]:
    """The parts on which models are chosen."""
    for language in ("de", "en"):
        yield from _texts(gold_part(data, language, dev=True))
    yield from _brat_texts(data / "labelled/s1000/entire-corpus/dev")


def _texts(sentences: Iterable[Sentence]) -> Iterator[str]:
    return (detokenize(sentence.words).text for sentence in sentences)


def _brat_texts(folder: Path) -> Iterator[str]:
    files = sorted(file for file in folder.iterdir() if file.suffix == ".txt")
    return (file.read_text(encoding="utf-8") for file in files)
