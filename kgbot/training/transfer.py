"""Start a network from a trained model."""

from collections.abc import Sequence

import numpy as np
import torch
from marisa_trie import Trie

from kgbot.errors import UsageError
from kgbot.recognize.model import Model
from kgbot.training.export import trained_weights
from kgbot.training.network import Network
from kgbot.training.vectors import Vectors

_CHARACTER_LAYERS = ("characters.", "convolution.")
_BY_TAG = ("output.", "crf.")


def known_words(model: Model) -> dict[str, int]:
    return _rows(model, 0)


def pretrained_vectors(model: Model) -> Vectors:
    return Vectors(_rows(model, 1), trained_weights(model)["vectors_weight"])


@torch.no_grad()
def copy_weights(
    model: Model, network: Network, labels: Sequence[str], characters_only: bool
) -> None:
    """Words and labels that the model lacks keep the network's fresh weights."""
    weights = trained_weights(model)
    for name, target in network.state_dict().items():
        source = torch.from_numpy(np.array(weights[name.replace(".", "_")]))
        if characters_only:
            if name.startswith(_CHARACTER_LAYERS):
                if source.shape != target.shape:
                    raise UsageError(
                        "To share character layers, the character dimension must be that of the "
                        f"other model, {model.card.shape.character}."
                    )
                target.copy_(source)
        elif name.startswith(_BY_TAG):
            begins = [2 * labels.index(label) + 1 for label in model.card.labels]
            tags = torch.tensor([0, *(tag for begin in begins for tag in (begin, begin + 1))])
            target[(tags[:, None], tags) if name == "crf.transitions" else tags] = source
        else:
            target[: len(source)] = source


def _rows(model: Model, column: int) -> dict[str, int]:
    rows = model.arrays["rows"][:, column].tolist()
    keys = Trie().frombytes(model.arrays["keys"].tobytes())
    return {key: rows[number] for key, number in keys.items() if rows[number]}
