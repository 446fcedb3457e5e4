"""Train a tagger of any label set."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from marisa_trie import Trie

from kgbot.errors import InputError
from kgbot.recognize.model import Card, Model, Shape
from kgbot.recognize.tagger import Bits, Features, unpack
from kgbot.recognize.words import Vocabulary, lookup_key
from kgbot.text.word_types import Indices
from kgbot.training.batches import Examples, batches, retokenize
from kgbot.training.export import export
from kgbot.training.network import Network
from kgbot.training.sentences import OUTSIDE, Sentence
from kgbot.training.transfer import copy_weights, known_words, pretrained_vectors
from kgbot.training.vectors import NO_VECTORS, Vectors

_WARM_UP = 0.02
_LONGEST_RUN = 120
_MIN_BATCHES = 25


@dataclass(frozen=True)
class Options:
    """How to train.

    `features` gives each token its feature bits, and the model records `features_name`. They are
    withheld from `feature_dropout` of the names, so that unlisted names are learnt too; bits that
    depend on no list belong in `never_withheld`, or their absence would give the name away.
    `gate` is
    the reach of the gate in tokens, or None to read every token. `start` is a model to start
    from: all of it, or with `characters_only` just its character layers. `missed` is the chance
    that a name stands among the words of unknown tag: below 1, they are more often taken as O,
    unless they have one of the `likely` feature bits.
    """

    epochs: int = 20
    seed: int = 1
    dropout: float = 0.25
    learning_rate: float = 0.006
    batch_tokens: int = 1000
    max_words: int = 12_000
    shape: Shape = field(default_factory=Shape)
    language: str | None = None
    features: Features | None = None
    features_name: str | None = None
    feature_dropout: float = 0.2
    never_withheld: int = 0
    missed: float = 1.0
    likely: int = 0
    gate: int | None = None
    vectors: Vectors = NO_VECTORS
    start: Model | None = None
    characters_only: bool = False


def train(
    sentences: Sequence[Sentence],
    options: Options,
    draw: Callable[[int], Sequence[Sentence]] | None = None,
    report: Callable[[int, float], None] | None = None,
) -> Model:
    """Train on the sentences, which also settle the labels and the vocabulary.

    `draw(epoch)` may give each epoch its own sample or variation of them. `report` is told each
    epoch's number, from 1, and its mean loss. The same seed gives the same model on one machine.
    """
    trainer = Trainer(sentences, options)
    for epoch in range(options.epochs):
        loss = trainer.epoch(draw(epoch) if draw else sentences, epoch)
        if report:
            report(epoch + 1, loss)
    return trainer.model()


class Trainer:
    def __init__(self, sentences: Sequence[Sentence], options: Options) -> None:
        self.options = options
        torch.manual_seed(options.seed)
        torch.set_flush_denormal(True)
        self.random = np.random.default_rng(options.seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        found = {
            tag[2:] for each in sentences for tag in each.tags if tag not in (None, OUTSIDE) and tag
        }
        if not found:
            raise InputError(
                "The training data has no labelled span, so there is nothing to learn."
            )
        whole = None if options.characters_only else options.start
        labels = tuple(sorted(found.union(whole.card.labels if whole else ())))
        shape = whole.card.shape if whole else options.shape
        self.card = Card(labels, shape, options.language, options.features_name, options.gate)
        words = known_words(whole) if whole else {}
        for key in self._commonest(sentences):
            words.setdefault(key, len(words) + 1)
        vectors = pretrained_vectors(whole) if whole else options.vectors
        self.vocabulary = _vocabulary(words, vectors)
        table = torch.from_numpy(vectors.table)
        self.network = Network(shape, len(labels), len(words) + 1, table, options.dropout)
        if options.start:
            copy_weights(options.start, self.network, labels, options.characters_only)
        self.network.to(self.device)
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(
            trained, betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )

    def epoch(self, sentences: Sequence[Sentence], number: int) -> float:
        options = self.options
        examples = retokenize(sentences, self.card.labels)
        size = min(options.batch_tokens, max(len(examples.tags) // _MIN_BATCHES, 1))
        likely = torch.from_numpy(unpack(np.array([options.likely], np.uint32))[0]).to(self.device)
        losses = []
        for share, batch in batches(
            examples,
            self._features(examples),
            self._runs(examples),
            self.vocabulary,
            2 * len(self.card.labels) + 1,
            size,
            self.random,
            self.device,
        ):
            done = (number + share) / options.epochs
            rate = options.learning_rate * min(0.05 + done / _WARM_UP, 1 - done)
            self.optimizer.param_groups[0]["lr"] = rate
            self.optimizer.zero_grad()
            loss = self.network(batch, torch.where(batch.features @ likely > 0, 1, options.missed))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self.optimizer.step()
            self.network.constrain()
            losses.append(loss.item())
        return float(np.mean(losses))

    def model(self) -> Model:
        return export(self.network, self.card, self.vocabulary)

    def _commonest(self, sentences: Sequence[Sentence]) -> list[str]:
        tokens = retokenize(sentences, self.card.labels).tokens
        counts: Counter[str] = Counter()
        for form, count in zip(tokens.forms, np.bincount(tokens.types).tolist(), strict=True):
            counts[lookup_key(form)] += count
        return [key for key, count in counts.most_common(self.options.max_words) if count > 1]

    def _features(self, examples: Examples) -> Bits:
        if self.options.features is None:
            return np.zeros(len(examples.tags), np.uint32)
        names = examples.names
        kept = self.random.random(names.max() + 1) >= self.options.feature_dropout
        kept[0] = True
        visible = np.where(kept[names], ~np.uint32(0), np.uint32(self.options.never_withheld))
        return np.asarray(self.options.features(examples.tokens) & visible)

    def _runs(self, examples: Examples) -> Indices:
        """Sentences, cut between names where they are long, and at random as a gate cuts them."""
        bounds, tags = examples.tokens.sentences, examples.tags
        lengths = np.repeat(np.diff(bounds), np.diff(bounds))
        chance = np.where(lengths > _LONGEST_RUN, 0.02, 0.0)
        if self.options.gate is not None:
            chance = np.where(lengths > 2 * self.options.gate, np.minimum(lengths / 2000, 0.03), 0)
        between = (tags == 0) & (np.roll(tags, 1) == 0)
        return np.union1d(
            bounds, np.flatnonzero(between & (self.random.random(len(tags)) < chance))
        )


def _vocabulary(words: dict[str, int], vectors: Vectors) -> Vocabulary:
    keys = Trie(sorted(words.keys() | vectors.rows.keys()), num_tries=1)  # The fastest kind.
    rows = np.zeros((len(keys) + 1, 2), np.int32, order="F")
    for key, number in keys.items():
        rows[number] = words.get(key, 0), vectors.rows.get(key, 0)
    return Vocabulary(keys, rows)
