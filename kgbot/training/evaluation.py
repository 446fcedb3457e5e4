"""Exact-span scores: a span is right only when its start, end and label all are."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from kgbot.training.sentences import Entity, Sentence, entities


class Score(NamedTuple):
    right: int = 0
    found: int = 0
    wanted: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.right / self.wanted if self.wanted else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.found + self.wanted) if self.right else 0.0


class Mistake(NamedTuple):
    """A wanted span, a found one, or the two where they overlap but differ."""

    words: tuple[str, ...]
    wanted: Entity | None
    found: Entity | None

    @property
    def kind(self) -> str:
        if self.found is None:
            return "missed"
        if self.wanted is None:
            return "spurious"
        return "label" if self.wanted[:2] == self.found[:2] else "boundary"


@dataclass
class Evaluation:
    """Counts that grow a sentence at a time."""

    right: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    wanted: Counter[str] = field(default_factory=Counter)
    tokens: int = 0
    right_tokens: int = 0
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, gold: Sentence, predicted: Sequence[str | None]) -> None:
        """Score one sentence. What is found on words of unknown tag is neither right nor wrong."""
        wanted = entities(gold.tags)
        found = [
            entity
            for entity in entities(predicted)
            if None not in gold.tags[entity.start : entity.end]
            or any(_overlap(entity, other) for other in wanted)
        ]
        self.wanted.update(entity.label for entity in wanted)
        self.found.update(entity.label for entity in found)
        self.right.update(entity.label for entity in found if entity in wanted)
        known = [a == b for a, b in zip(gold.tags, predicted, strict=True) if a is not None]
        self.tokens += len(known)
        self.right_tokens += sum(known)
        self.mistakes += _mistakes(gold.words, wanted, found)

    def score(self, chosen: Callable[[str], bool] = lambda label: True) -> Score:
        """The micro-averaged score of the chosen labels."""
        counts = (self.right, self.found, self.wanted)
        return Score(*(sum(n for label, n in each.items() if chosen(label)) for each in counts))

    @property
    def overall(self) -> Score:
        return self.score()

    @property
    def by_label(self) -> dict[str, Score]:
        return {label: self.score(label.__eq__) for label in sorted({*self.wanted, *self.found})}

    @property
    def scientific(self) -> Score:
        return self.score(lambda label: label.startswith("lat_"))

    @property
    def vernacular(self) -> Score:
        return self.score(
            lambda label: label.endswith(("_species", "_fam")) and not label.startswith("lat_")
        )

    @property
    def token_accuracy(self) -> float:
        return 100 * self.right_tokens / self.tokens if self.tokens else 0.0


def evaluate(gold: Iterable[Sentence], predicted: Iterable[Sequence[str | None]]) -> Evaluation:
    """Score predicted tags, one sequence a gold sentence."""
    evaluation = Evaluation()
    for sentence, tags in zip(gold, predicted, strict=True):
        evaluation.add(sentence, tags)
    return evaluation


def folds(
    sentences: Sequence[Sentence], count: int, seed: int
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """Training and test parts for cross-validation. A repeated sentence stays in one fold."""
    distinct = list(dict.fromkeys(sentence.words for sentence in sentences))
    Random(seed).shuffle(distinct)
    fold_of = {words: index % count for index, words in enumerate(distinct)}
    return [
        (
            [sentence for sentence in sentences if fold_of[sentence.words] != fold],
            [sentence for sentence in sentences if fold_of[sentence.words] == fold],
        )
        for fold in range(count)
    ]


def mean_and_standard_error(values: Sequence[float]) -> tuple[float, float]:
    return fmean(values), stdev(values) / sqrt(len(values))


def _overlap(one: Entity, other: Entity) -> bool:
    return one.start < other.end and other.start < one.end


def _mistakes(words: tuple[str, ...], wanted: list[Entity], found: list[Entity]) -> list[Mistake]:
    wrong = [entity for entity in found if entity not in wanted]
    mistakes = []
    for entity in wanted:
        if entity not in found:
            rival = next((other for other in wrong if _overlap(entity, other)), None)
            mistakes.append(Mistake(words, entity, rival))
            if rival:
                wrong.remove(rival)
    return mistakes + [Mistake(words, None, entity) for entity in wrong]
