"""Train the network that proposes people and places."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.entities.reading import Reading
from kgbot.recognize.model import Model, Shape
from kgbot.recognize.tagger import unpack
from kgbot.training.corpora.held_out import HeldOut, held_out
from kgbot.training.entities.gold import LANGUAGES, training_parts
from kgbot.training.entities.invented import Inventor
from kgbot.training.entities.scores import marks_of
from kgbot.training.passages import Passage
from kgbot.training.sentences import OUTSIDE, Sentence, entities, label_tokens
from kgbot.training.spacy_vectors import multilingual_vectors
from kgbot.training.trainer import Options, train
from kgbot.training.vectors import Vectors

# What an epoch draws of the sentences without a name, and again of those with one, to swap it.
_PLAIN_SHARE, _SWAPPED_SHARE = 0.3, 0.5
_CORPUS_SHARE = {"germeval": 1.0, "biofid": 0.3, "copious": 0.08}
# One book's tables have a fifth of all labelled places, and would set the tone.
_MOST_NAMES_A_BOOK = 1200
_FRAMED = {"de": 2000, "en": 1700, "fr": 300, "it": 80}
_VECTOR_WORDS = {"de": 60_000, "en": 45_000, "fr": 20_000, "it": 12_000}
_SHAPE = Shape(word=24, filters=48, vector=32, token=56, hidden=48)
_UNMASKED_EVERY = 10
_ALWAYS_READ, _GATE_PUSH = features.PLACE_ENDING | features.TITLE, 8


class Corpus(NamedTuple):
    """`source` is the book or published corpus. An epoch draws a `share` of the sentences."""

    source: str
    language: str
    share: float
    sentences: list[Sentence]


def passage_sentences(
    reading: Reading, passages: Sequence[Passage], guard: HeldOut
) -> list[Sentence]:
    """Some keep their plant names, since tagging misses some too."""
    sentences: list[Sentence] = []
    for passage in passages:
        at = np.arange(*reading.tokens.starts.searchsorted([passage.start, passage.end]))
        marks = marks_of(passage)
        versions = (
            label_tokens(each.select(at), marks) for each in (reading.tokens, reading.masked)
        )
        for plain, masked in zip(*versions, strict=True):
            if plain not in guard:
                sentences.append(masked if len(sentences) % _UNMASKED_EVERY else plain)
    return sentences


def share_of(passages: Sequence[Passage]) -> float:
    """How much of a book's passages counts."""
    return min(_MOST_NAMES_A_BOOK / max(sum(len(marks_of(each)) for each in passages), 1), 1)


def modern_corpora(data: Path) -> Iterator[Corpus]:
    for corpus, language in LANGUAGES.items():
        sentences = held_out(data).cleared(training_parts(data, corpus)[0])
        if corpus != "germeval":
            sentences = [_mended(sentence, language) for sentence in sentences]
        yield Corpus(corpus, language, _CORPUS_SHARE[corpus], sentences)


def _mended(sentence: Sentence, language: str) -> Sentence:
    """These corpora miss many names, count a taxon's author, and take addresses for places."""
    words, tags, lexicon = sentence.words, list(sentence.tags), shipped_lexicon()
    for at, word in enumerate(words):
        if tags[at] == OUTSIDE and word.istitle() and not word.endswith("er"):
            classes = WordClass.PLACE, WordClass.SURNAME
            if any(lexicon.level(word, each, language) == SURE for each in classes):
                tags[at] = None
    for start, end, label in entities(sentence.tags):
        span = words[start:end]
        if label == "person" or any(word in ",/(" or not word[0].isupper() for word in span):
            tags[start:end] = [None] * len(span)
    return Sentence(words, tuple(tags))


def word_vectors(pipelines: dict[str, Path]) -> Vectors:
    """Those of each language's commonest words."""
    nothing = dict.fromkeys(pipelines, ())
    return multilingual_vectors(pipelines, nothing, _VECTOR_WORDS, nothing, _SHAPE.vector)


def new_inventor(data: Path, corpora: Sequence[Corpus], random: Random) -> Inventor:
    english = (s for corpus in corpora if corpus.language == "en" for s in corpus.sentences)
    return Inventor(data / "geonames-ch" / "CH.zip", english, random)


def _has_capital_outside(sentence: Sentence, language: str) -> bool:
    """Whether it shows a word that could be taken for a name, and is none."""
    lexicon, tagged = shipped_lexicon(), zip(sentence.words[1:], sentence.tags[1:], strict=True)
    return any(
        tag == OUTSIDE and word.istitle() and len(word) > 2 and not lexicon.common(word, language)
        for word, tag in tagged
    )


def train_network(
    data: Path, corpora: Sequence[Corpus], vectors: Vectors, epochs: int, start: Model | None = None
) -> Model:
    random = Random(1)
    inventor = new_inventor(data, corpora, random)

    def draw(_epoch: int) -> list[Sentence]:
        languages = (code for code, count in _FRAMED.items() for _ in range(count))
        drawn = held_out(data).cleared(s for code in languages for s in inventor.framed(code))
        for _, language, share, sentences in corpora:
            for sentence in random.sample(sentences, int(len(sentences) * share)):
                if entities(sentence.tags):
                    drawn.append(sentence)
                    if random.random() < _SWAPPED_SHARE:
                        drawn.append(inventor.swapped(sentence, language))
                elif random.random() < _PLAIN_SHARE * (
                    1 + _has_capital_outside(sentence, language)
                ):
                    drawn.append(sentence)
        return drawn

    def report(epoch: int, loss: float) -> None:
        print(f"Epoch {epoch} of {epochs}: loss {loss:.4f}", file=sys.stderr)

    options = Options(
        epochs=epochs,
        dropout=0.3,
        batch_tokens=2000,
        max_words=16_000,
        shape=_SHAPE,
        vectors=vectors,
        features=features.token_features,
        features_name=features.NAME,
        feature_dropout=0.2,
        never_withheld=features.TERM_BEFORE | features.TERM_AFTER | features.PLACE_ENDING,
        gate=6,
        start=start,
    )
    # A name in the vocabulary is learnt by heart, so only those of several books are let in.
    books: dict[str, set[str]] = defaultdict(set)
    for source, *_, sentences in corpora:
        for word in {word.lower() for sentence in sentences for word in sentence.words}:
            books[word].add(source)
    vocabulary = [
        Sentence(tuple(w if len(books[w.lower()]) > 1 else "." for w in words), tags)
        for *_, sentences in corpora
        for words, tags in sentences
    ]
    model = train(vocabulary, options, draw, report)
    # The gate sees single words, and shuts on a rare name that looks like a common compound.
    model.arrays["gate_features"][unpack(np.array([_ALWAYS_READ], np.uint32))[0] > 0] += _GATE_PUSH
    return model
