"""Train a model for the plant recognizer, with the choices that `kgbot train` offers."""

import os
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError, KgbotError, UsageError
from kgbot.recognize.features import (
    EVERYDAY,
    FEATURES_NAME,
    LANGUAGES,
    PHRASE,
    SPELLING,
    MultilingualFeatures,
    table_languages,
)
from kgbot.recognize.model import Model, Shape, load_model
from kgbot.recognize.plants import ANY_LANGUAGE, NETWORK
from kgbot.recognize.tagger import Bits
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import Tokens
from kgbot.training.prediction import languages_of
from kgbot.training.sentences import OUTSIDE, Sentence
from kgbot.training.vectors import NO_VECTORS, read_vectors

if TYPE_CHECKING:
    from kgbot.training.trainer import Options

_GATE_REACH = 8
# With --partial, about every other name is taken to have been left unlabelled.
_MISSED = 0.5
# Going on from a trained model at the full rate would undo much of what it knows.
_TRANSFER_RATE = 0.002


@dataclass(frozen=True)
class Choices:
    """`start` and `characters_from` name a model file, or a shipped model by its language."""

    language: str | None = None
    epochs: int = 20
    seed: int = 1
    dropout: float = 0.25
    shape: Shape = field(default_factory=Shape)
    vectors: Path | None = None
    partial: bool = False
    start: str | None = None
    characters_from: str | None = None
    gazetteers: bool = True
    gate: bool = False


def train_model(
    sentences: Sequence[Sentence],
    backbone: Backbone,
    choices: Choices,
    report: Callable[[int, float], None] | None = None,
) -> Model:
    if not all(map(find_spec, ("torch", "torchcrf", "onnx"))):
        raise KgbotError('Training needs torch, pytorch-crf and onnx: install the extra "train".')
    from kgbot.training.trainer import Options, train

    if choices.start and (choices.characters_from or choices.vectors or choices.shape != Shape()):
        raise UsageError(
            "--from takes that model's layers and vectors, so it cannot go with "
            "--characters-from, --vectors or other dimensions."
        )
    source = choices.start or choices.characters_from
    language = choices.language or Counter(languages_of(sentences, None)).most_common(1)[0][0]
    options = Options(
        epochs=choices.epochs,
        seed=choices.seed,
        dropout=choices.dropout,
        shape=choices.shape,
        language=language,
        missed=_MISSED if choices.partial else 1.0,
        gate=_GATE_REACH if choices.gate else None,
        vectors=read_vectors(choices.vectors, choices.shape.vector)
        if choices.vectors
        else NO_VECTORS,
        start=starting_model(source) if source else None,
        characters_only=not choices.start,
    )
    if choices.start:
        options = replace(options, learning_rate=_TRANSFER_RATE)
    if choices.gazetteers:
        options = with_gazetteers(options, backbone, language)
    if choices.partial:
        sentences = list(map(partially_labelled, sentences))
    return train(sentences, options, report=report)


def with_gazetteers(options: "Options", backbone: Backbone, language: str | None) -> "Options":
    """Without a `language`, each sentence gets the features of the one that it seems to be in."""
    multilingual = MultilingualFeatures(backbone)

    def detecting(tokens: Tokens) -> Bits:
        return multilingual(tokens, table_languages(sentence_languages(tokens)))

    return replace(
        options,
        language=language,
        features=multilingual.of_language(language) if language else detecting,
        features_name=FEATURES_NAME,
        likely=EVERYDAY | PHRASE,
        never_withheld=SPELLING,
    )


def starting_model(name: str) -> Model:
    """A model file, or the shipped network with the labels of the language that `name` gives."""
    if name not in LANGUAGES:
        return load_model(Path(name))
    model = load_model(NETWORK)
    labels = tuple(label.replace(ANY_LANGUAGE, f"{name}_") for label in model.card.labels)
    return replace(model, card=structs.replace(model.card, labels=labels, language=name))


def partially_labelled(sentence: Sentence) -> Sentence:
    """Take every unlabelled word as unknown rather than as O."""
    return Sentence(sentence.words, tuple(None if tag == OUTSIDE else tag for tag in sentence.tags))


def check_destination(path: Path) -> None:
    """Fail before the training rather than after it."""
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(
            f"Cannot write {path}: name a file in a folder that exists and is writable."
        )
    if path.exists() and not (zipfile.is_zipfile(path) and load_model(path)):
        raise InputError(f"{path} exists and is not a model, so it is left as it is.")
