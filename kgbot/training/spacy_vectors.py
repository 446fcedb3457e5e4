"""The word vectors of spaCy's pipelines, brought into one space for the shipped network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from kgbot.errors import InputError
from kgbot.recognize.words import lookup_key
from kgbot.training.vectors import Vectors, compress

_PIVOT = "en"
_SHARED_WORDS = 60_000
_TRANSLATION_WEIGHT = 5


def multilingual_vectors(
    pipelines: Mapping[str, Path],
    wanted: Mapping[str, Sequence[str]],
    counts: Mapping[str, int],
    translations: Mapping[str, Sequence[tuple[str, str]]],
    width: int,
) -> Vectors:
    """Vectors for `counts` keys of each language: the `wanted` ones, then the commonest others.

    Each language's space is rotated onto the English one, so that words which are spelt alike and
    the `translations` into English meet. A word of several languages has the vector of the one in
    which it is commonest.
    """
    spaces = {language: unit_vectors(path) for language, path in pipelines.items()}
    pivot = spaces[_PIVOT]
    chosen: dict[str, tuple[int, np.ndarray]] = {}
    for language, space in spaces.items():
        common = list(space.rows)[:_SHARED_WORDS]
        pairs = [(word, word) for word in common if len(word) > 4]
        pairs += list(translations[language]) * _TRANSLATION_WEIGHT
        rows = [
            (space.rows[a], pivot.rows[b]) for a, b in pairs if a in space.rows and b in pivot.rows
        ]
        own, english = np.array(rows).T
        left, _, right = np.linalg.svd(space.table[own].T @ pivot.table[english])
        keys = [key for key in dict.fromkeys([*wanted[language], *common]) if key in space.rows]
        del keys[counts[language] :]
        rotated = space.table[[space.rows[key] for key in keys]] @ (left @ right)
        ranks = {key: rank for rank, key in enumerate(space.rows)}
        for key, vector in zip(keys, rotated, strict=True):
            if key not in chosen or ranks[key] < chosen[key][0]:
                chosen[key] = ranks[key], vector
    table = np.stack([vector for _, vector in chosen.values()])
    return compress({key: row for row, key in enumerate(chosen)}, table, width)


def unit_vectors(pipeline: Path) -> Vectors:
    """The commonest words come first."""
    from spacy.strings import StringStore
    from spacy.vectors import Vectors as SpacyVectors

    folder = next(pipeline.rglob("vocab"), None)
    if folder is None:
        raise InputError(f"{pipeline} is not the folder of a spaCy pipeline with word vectors.")
    strings = StringStore().from_disk(folder / "strings.json")
    vectors = SpacyVectors().from_disk(folder, exclude=["strings"])
    rows: dict[str, int] = {}
    for number, row in vectors.key2row.items():
        if number in strings and (word := strings[number]).isalpha():
            rows.setdefault(lookup_key(word), row)
    table = np.asarray(vectors.data)
    table = table - table[list(rows.values())[:_SHARED_WORDS]].mean(axis=0)
    return Vectors(rows, table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9))
