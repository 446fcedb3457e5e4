"""The ways to get tags for gold data: a model, another file, training, and cross-validation."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.errors import InputError
from kgbot.recognize.model import Model
from kgbot.recognize.plants import PlantRecognizer
from kgbot.training.evaluation import Evaluation, evaluate, folds
from kgbot.training.prediction import Tags, align, letters, predict
from kgbot.training.sentences import Sentence


class Experiment:
    """`note` is told of progress, and of whatever was left out."""

    def __init__(
        self,
        gold: Sequence[Sentence],
        language: str | None,
        workspace: Path | None,
        note: Callable[[str], None],
    ) -> None:
        self._gold = gold
        self._language = language
        self._workspace = workspace
        self._note = note

    @cached_property
    def _backbone(self) -> Backbone:
        return open_backbone(self._workspace)

    def of_model(self, model: Path | None) -> Evaluation:
        return evaluate(self._gold, self._predict(model, self._gold))

    def of_labels(self, labelled: Sequence[Sentence]) -> Evaluation:
        return evaluate(self._gold, align(self._gold, labelled))

    def trained_on(self, sentences: Sequence[Sentence], epochs: int, seed: int) -> Evaluation:
        unseen = self._unseen(sentences)
        if not unseen:
            raise InputError("All the training data is in the gold data; use --folds for one set.")
        return evaluate(self._gold, self._predict(self._train(unseen, epochs, seed), self._gold))

    def cross_validated(
        self, count: int, extra: Sequence[Sentence], epochs: int, seed: int
    ) -> tuple[Evaluation, list[Evaluation]]:
        """All folds together, and each. `extra` is added to every fold's training data."""
        parts = folds(self._gold, count, seed)
        if not all(test for _, test in parts):
            raise InputError(
                f"The gold data has fewer than {count} distinct sentences, one a fold."
            )
        extra = self._unseen(extra)
        tested: list[Sentence] = []
        predicted: list[Tags] = []
        results = []
        for number, (training, test) in enumerate(parts, 1):
            self._note(f"Fold {number} of {count}")
            tags = self._predict(self._train([*training, *extra], epochs, seed), test)
            results.append(evaluate(test, tags))
            tested += test
            predicted += tags
        return evaluate(tested, predicted), results

    def _unseen(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        gold = {"".join(map(letters, sentence.words)) for sentence in self._gold}
        kept = [each for each in sentences if "".join(map(letters, each.words)) not in gold]
        if shared := len(sentences) - len(kept):
            self._note(f"Training leaves out the {shared} sentences that are in the gold data too.")
        return kept

    def _train(self, sentences: Sequence[Sentence], epochs: int, seed: int) -> Model:
        from kgbot.training.plants import Choices, train_model

        choices = Choices(language=self._language, epochs=epochs, seed=seed)
        return train_model(sentences, self._backbone, choices, None)

    def _predict(self, model: Path | Model | None, sentences: Sequence[Sentence]) -> list[Tags]:
        return predict(PlantRecognizer(self._backbone, model), sentences, self._language)
