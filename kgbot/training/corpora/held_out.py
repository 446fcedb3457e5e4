"""The guard between training and evaluation: no held-out sentence gets into a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from kgbot.text.tokens import tokenize
from kgbot.training.corpora.documents import EVALUATION_BOOKS, NOVELS, book_text, halves
from kgbot.training.corpora.gold import botanical_ner, gold_part
from kgbot.training.corpora.ppr import read_ppr
from kgbot.training.labelled import read_labelled
from kgbot.training.sentences import Sentence
from kgbot.training.spacing import detokenize

# Longer than Wikipedia's stock phrases, which hundreds of unrelated sentences share.
SHARED_RUN = 14


class HeldOut:
    """Knows a sentence of the given texts again, whatever its case, digits and punctuation.

    Sources split sentences differently, so a long run of the same words counts too.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._seen: set[int] = set()
        for text in texts:
            tokens = tokenize(text)
            self._seen.update(_runs(_letters(tokens.words(0, len(tokens)))))
            for first, stop in pairwise(tokens.sentences.tolist()):
                self._seen.add(hash(_letters(tokens.words(first, stop))))

    def __contains__(self, sentence: Sentence) -> bool:
        words = _letters(sentence.words)
        return hash(words) in self._seen or not self._seen.isdisjoint(_runs(words))


def _letters(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.casefold() for word in words if word.isalpha())


def _runs(words: tuple[str, ...]) -> Iterator[int]:
    return (hash(words[at : at + SHARED_RUN]) for at in range(len(words) - SHARED_RUN + 1))


def evaluation_texts(data: Path) -> Iterator[str]:
    """Every test split, the evaluation books, and the second half of each novel."""
    labelled = data / "labelled"
    for language in ("de", "en"):
        yield from _texts(botanical_ner(data, language, "gold-test"))
        yield from _texts(botanical_ner(data, language, "fungi-test"))
        yield halves(book_text(data, NOVELS[language]))[1]
    yield from (book_text(data, book) for book in EVALUATION_BOOKS)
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
