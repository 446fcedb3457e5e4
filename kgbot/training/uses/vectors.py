"""Word vectors in which the words of the three languages lie beside their translations.

A multilingual sentence encoder knows the common words, and spaCy's vectors know the rare ones too.
So each language's vectors are mapped into the encoder's space, by a regression on the common words.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from kgbot.extract.uses.spelling import word_keys
from kgbot.training.spacy_vectors import unit_vectors
from kgbot.training.vectors import Vectors, compress

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 160
_ENCODED, _KEPT = 14_000, {"en": 36_000, "de": 44_000, "fr": 30_000}
_BATCH = 512


def aligned_vectors(pipelines: Mapping[str, Path], wanted: Mapping[str, Iterable[str]]) -> Vectors:
    """For each language's commonest words and the `wanted` keys, under "en cough" and the like."""
    names: list[str] = []
    tables = []
    for language, path in pipelines.items():
        space = unit_vectors(path)
        spellings = dict(
            zip(word_keys([*space.rows][::-1], language), [*space.rows][::-1], strict=True)
        )
        common = list(dict.fromkeys(word_keys([*space.rows], language)))[: _KEPT[language]]
        keys = [key for key in dict.fromkeys([*common, *wanted[language]]) if key in spellings]
        own = space.table[[space.rows[spellings[key]] for key in keys]]
        encoded = _encoded([spellings[key] for key in keys[:_ENCODED]])
        known = own[:_ENCODED]
        mapped = own @ np.linalg.solve(known.T @ known + np.eye(own.shape[1]), known.T @ encoded)
        mapped /= np.maximum(np.linalg.norm(mapped, axis=1, keepdims=True), 1e-9)
        mapped[:_ENCODED] += 0.5 * encoded
        names += [f"{language} {key}" for key in keys]
        tables.append(mapped)
    return compress({name: row for row, name in enumerate(names)}, np.vstack(tables), WIDTH)


def _encoded(words: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors around the words' mean."""
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(ENCODER)
    pieces = AutoTokenizer.from_pretrained(ENCODER)(list(words))["input_ids"]
    table = np.zeros((len(words), model.config.hidden_size), np.float32)
    by_length = sorted(range(len(words)), key=lambda at: len(pieces[at]))
    for _, alike in groupby(by_length, lambda at: len(pieces[at])):
        for batch in torch.split(torch.tensor(list(alike)), _BATCH):
            with torch.inference_mode():
                states = model(torch.tensor([pieces[at] for at in batch])).last_hidden_state
            table[batch.numpy()] = states.mean(dim=1).numpy()
    table -= table.mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    return table
