"""Teach a narrower LSTM, which is faster, to tag as a trained model does."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from kgbot.recognize.model import Model
from kgbot.recognize.tagger import Features, Tagger
from kgbot.training.batches import batches, retokenize
from kgbot.training.export import export
from kgbot.training.network import Batch, Network
from kgbot.training.sentences import Sentence
from kgbot.training.trainer import learning_rate
from kgbot.training.transfer import as_network

# The other layers stay as they are, and with them the stretches that the gate picks.
_NARROWED = ("ahead.", "back.", "output.")
_TRAINED = (*_NARROWED, "projection.", "features.")
# Flatter odds teach more: the teacher is nearly sure of most words.
_TEMPERATURE = 2.0
_RATE = 0.008
_BATCH_TOKENS = 2000


def distil(
    teacher: Model,
    hidden: int,
    features: Features,
    draw: Callable[[int], Sequence[Sentence]],
    epochs: int,
    report: Callable[[int, float], None],
    seed: int = 1,
) -> Model:
    """`draw(epoch)` gives the sentences, whose labels are not used."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    random, tagger = np.random.default_rng(seed), Tagger(teacher)
    card = replace(teacher.card, shape=replace(teacher.card.shape, hidden=hidden))
    wide = as_network(teacher, teacher.card.shape).requires_grad_(False)
    narrow = as_network(teacher, card.shape, but=_NARROWED)
    for name, weight in narrow.named_parameters():
        weight.requires_grad_(name.startswith(_TRAINED))
    trained = [weight for weight in narrow.parameters() if weight.requires_grad]
    optimizer = torch.optim.Adam(trained, betas=(0.9, 0.99), fused=True)
    for epoch in range(epochs):
        examples = retokenize(draw(epoch), card.labels)
        bits = features(examples.tokens)
        runs = tagger.stretches(examples.tokens, bits)
        losses = []
        for share, batch in batches(
            examples, bits, runs, tagger.vocabulary, narrow.crf.num_tags, _BATCH_TOKENS, random
        ):
            optimizer.param_groups[0]["lr"] = learning_rate(_RATE, (epoch + share) / epochs)
            optimizer.zero_grad()
            loss = _divergence(wide, narrow, batch)
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            losses.append(loss.item())
        report(epoch + 1, float(np.mean(losses)))
    return export(narrow, card, tagger.vocabulary)


def _divergence(wide: Network, narrow: Network, batch: Batch) -> Tensor:
    """Kullback and Leibler's, a token, between the two networks' odds of all tag sequences."""
    encoded = wide.encode(*batch.inputs)
    wanted = wide.emissions(encoded, batch).requires_grad_() / _TEMPERATURE
    given = narrow.emissions(encoded, batch) / _TEMPERATURE
    of_wanted, of_given = (
        wide.log_sums(e, batch.mask, _TEMPERATURE).sum() for e in (wanted, given)
    )
    [marginals] = torch.autograd.grad(of_wanted, wanted)
    expected = (marginals * (wanted.detach() - given)).sum()
    return (expected + of_given - of_wanted.detach()) / batch.mask.sum()
