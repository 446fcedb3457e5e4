"""The word vectors of a spaCy pipeline, for the shipped models."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kgbot.errors import InputError
from kgbot.training.vectors import Vectors, compress


def spacy_vectors(pipeline: Path, wanted: Sequence[str], count: int, width: int) -> Vectors:
    """Vectors for the first `count` of the wanted keys, then of the pipeline's, that have one."""
    from spacy.vocab import Vocab

    folder = next(pipeline.rglob("vocab"), None)
    if folder is None:
        raise InputError(f"{pipeline} is not the folder of a spaCy pipeline with word vectors.")
    vocab = Vocab().from_disk(folder)
    rows: dict[str, int] = {}
    for number, row in sorted(vocab.vectors.key2row.items(), key=lambda pair: pair[1]):
        if (word := vocab.strings[number]).isalpha():
            rows.setdefault(word.lower(), row)
    keys = [key for key in dict.fromkeys([*wanted, *rows]) if key in rows][:count]
    table = np.asarray(vocab.vectors.data)[[rows[key] for key in keys]]
    return compress({key: row for row, key in enumerate(keys)}, table, width)
