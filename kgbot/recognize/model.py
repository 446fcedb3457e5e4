"""A trained network as one file, which numpy and onnxruntime can run."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from kgbot.errors import InputError
from kgbot.records import Record

FORMAT = 1
SUFFIX = ".kgmodel"


class Shape(Record, frozen=True, omit_defaults=False):
    """The widths of the layers. A character or capitalisation width of 0 leaves that input out."""

    character: int = 16
    filters: int = 64
    capitalisation: int = 8
    word: int = 32
    vector: int = 48
    token: int = 64
    hidden: int = 64


class Card(Record, frozen=True, omit_defaults=False):
    """What a model is. Its tags are O, then B- and I- of each label in turn.

    `features` names the function that gave the tokens' feature bits in training, if any. With a
    `gate`, only tokens within that many of a likely name are read.
    """

    labels: tuple[str, ...]
    shape: Shape
    language: str | None = None
    features: str | None = None
    gate: int | None = None
    format: int = FORMAT


@dataclass(frozen=True)
class Model:
    """`arrays` holds the vocabulary, the look-up tables, the CRF and two ONNX graphs."""

    card: Card
    arrays: dict[str, NDArray[Any]]

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(msgspec.json.encode(self.card))
        for _, array in sorted(self.arrays.items()):
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    def save(self, path: Path) -> None:
        card = np.frombuffer(msgspec.json.encode(self.card), np.uint8)
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, card=card, **self.arrays)
        partial = path.with_name(path.name + ".partial")
        partial.write_bytes(content.getvalue())
        partial.replace(path)


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"There is no model file at {path}.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        card = msgspec.json.decode(arrays.pop("card").tobytes(), type=Card)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a model from `kgbot train`, or is damaged.") from error
    if card.format > FORMAT:
        raise InputError(f"{path} was trained by a newer kgbot; upgrade to use it.")
    return Model(card, arrays)
