"""Labelled sentences in kgbot's own tokens, and as batches of tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from kgbot.recognize.tagger import Bits, unpack
from kgbot.recognize.words import Vocabulary
from kgbot.text.tokens import Tokens, tokenize
from kgbot.text.word_types import Indices
from kgbot.training.network import Batch
from kgbot.training.sentences import OUTSIDE, Sentence

UNKNOWN = -1


class Examples(NamedTuple):
    """`tags` numbers each token's tag as a model does, or is UNKNOWN."""

    tokens: Tokens
    tags: Indices

    @property
    def names(self) -> Indices:
        """The number of the labelled span that each token is in, from 1, or 0."""
        return np.asarray(np.cumsum((self.tags > 0) & (self.tags % 2 == 1)) * (self.tags > 0))


def retokenize(sentences: Sequence[Sentence], labels: Sequence[str]) -> Examples:
    """Split the words as the tagger will. The parts of a labelled word continue its span."""
    numbers: dict[str | None, int] = {None: UNKNOWN, OUTSIDE: 0}
    for index, label in enumerate(labels):
        numbers |= {f"B-{label}": 2 * index + 1, f"I-{label}": 2 * index + 2}
    words = [word for sentence in sentences for word in sentence.words]
    spaced = list(_spaced(words, [tag for sentence in sentences for tag in sentence.tags]))
    tokens = tokenize("".join(spaced))
    ends = np.cumsum(np.fromiter(map(len, spaced), np.intp, len(spaced)))
    word = np.searchsorted(ends, tokens.starts, side="right")
    sentence = np.repeat(np.arange(len(sentences)), [len(each.words) for each in sentences])[word]
    opens = np.diff(sentence, prepend=-1) > 0
    tags = np.array([numbers[tag] for each in sentences for tag in each.tags], np.intp)[word]
    tags += (tags > 0) & (tags % 2 == 1) & (np.diff(word, prepend=-1) == 0)
    before = np.where(opens, 0, np.roll(tags, 1))
    stray = (tags > 0) & (tags % 2 == 0) & (before != tags) & (before != tags - 1)
    tags -= stray & (before != UNKNOWN)
    bounds = np.append(np.flatnonzero(opens), len(tokens))
    return Examples(replace(tokens, sentences=bounds), tags)


def _spaced(words: Sequence[str], tags: Sequence[str | None]) -> Iterator[str]:
    """Each word with a space after it, but for a hyphen that labelled data has split off.

    One that leads up to a name is taken as a dash, as in "Salix alba - white willow".
    """
    joins = {
        at
        for at in range(1, len(words) - 1)
        if words[at] == "-"
        and words[at - 1][-1].isalnum()
        and words[at + 1][0].isalnum()
        and not (tags[at + 1] or "").startswith("B-")
    }
    for at, word in enumerate(words):
        yield word if at in joins or at + 1 in joins else word + " "


def batches(
    examples: Examples,
    bits: Bits,
    bounds: Indices,
    vocabulary: Vocabulary,
    tag_count: int,
    size: int,
    random: np.random.Generator,
    device: torch.device,
) -> Iterator[tuple[float, Batch]]:
    """Batches of about `size` tokens from the runs between `bounds`, each with the share done."""
    inputs = vocabulary.inputs(examples.tokens.forms)
    lengths, names = np.diff(bounds), examples.names
    order = np.argsort(lengths + random.random(len(lengths)))
    groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)

    def tensor(array: NDArray[np.generic]) -> torch.Tensor:
        return torch.from_numpy(array).to(device)

    for done, index in enumerate(random.permutation(len(groups)).tolist()):
        group = groups[index]
        steps = np.arange(lengths[group].max())[:, None]
        mask = steps < lengths[group]
        at = bounds[group] + steps * mask
        used, types = np.unique(examples.tokens.types[at], return_inverse=True)
        tags = examples.tags[at][..., None]
        spans = np.unique(np.append(names[at] * mask, 0), return_inverse=True)[1][:-1]
        batch = Batch(
            [tensor(rows[used]) for rows in inputs],
            tensor(types),
            tensor(unpack(bits[at])),
            tensor((tags == np.arange(tag_count)) | (tags == UNKNOWN)),
            tensor(spans.reshape(at.shape)),
            tensor(mask),
        )
        yield done / len(groups), batch
