"""The section on training."""

from collections.abc import Iterator, Sequence

from benchmarks.data import data_folder
from benchmarks.speed.figures import CLI, PEER, Figure
from benchmarks.speed.inputs import Inputs
from benchmarks.timing import Cost, in_new_process, measure
from kgbot.training.corpora.gold import botanical_ner
from kgbot.training.labelled import write_iob

_EPOCHS = 3


def train(inputs: Inputs) -> Iterator[Figure]:
    sentences = botanical_ner(data_folder(), "de", "gold-train")
    sentences = sentences[: inputs.scaled(len(sentences))]
    tokens = sum(len(sentence.words) for sentence in sentences)
    corpus, model = inputs.new_path("train.iob"), inputs.new_path("model.kgmodel")
    with corpus.open("w", encoding="utf-8") as stream:
        write_iob(sentences, stream)
    cost = measure("train", corpus, "--out", model, "--lang", "de", "--epochs", _EPOCHS)
    yield Figure("Train", CLI, cost, tokens * _EPOCHS, "tokens")
    cost = in_new_process(_thesis_training, [sentence.words for sentence in sentences])
    yield Figure("The thesis's network", PEER, cost, tokens, "tokens")


def _thesis_training(sentences: Sequence[Sequence[str]]) -> Cost:
    from benchmarks.speed import thesis

    return thesis.training(sentences)
