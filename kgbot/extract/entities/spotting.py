"""Where the names of people and places stand.

The network proposes names from the words around them. A forest for each label then weighs a
proposal with how the whole document uses its word.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from kgbot.extract.entities.bounds import whole_names
from kgbot.extract.entities.evidence import entity_evidence
from kgbot.extract.entities.features import AUTHORITY, LANDMARK
from kgbot.extract.entities.lexicon import model_folder
from kgbot.extract.entities.reading import STAND_INS, Reading
from kgbot.extract.places.terms import small_words
from kgbot.inference import Forest, load_forest
from kgbot.recognize.model import SUFFIX, load_model
from kgbot.recognize.tagger import Tagged, Tagger
from kgbot.records import Mention
from kgbot.text.tokens import Tokens

LABELS = ("person", "place")
NETWORK = model_folder() / f"entities{SUFFIX}"
FORESTS = {label: model_folder() / f"{label}.onnx" for label in LABELS}

_POSSIBLE, _REPEATED, _LIKELY = 0.02, 0.5, 0.45
_LONGEST_NAME = 12


class Spotted(NamedTuple):
    """The names are in text order, and do not overlap."""

    reading: Reading
    people: list[Tagged]
    places: list[Tagged]


_latest: list[Spotted] = []


def spot(tokens: Tokens, languages: Sequence[str], plants: Sequence[Mention]) -> Spotted:
    """The network runs once on a text, though both stages ask."""
    for spotted in tuple(_latest):
        if spotted.reading.tokens is tokens and spotted.reading.plants is plants:
            return spotted
    reading = Reading(tokens, languages, plants)
    forests = {label: load_forest(path) for label, path in FORESTS.items()}
    _latest[:] = [spotted := settle(reading, propose(reading, _tagger()), forests)]
    return spotted


def propose(reading: Reading, tagger: Tagger) -> list[Tagged]:
    """Possible names outside those of plants."""
    masked = reading.masked
    in_plant = np.array([form in STAND_INS for form in masked.forms])[masked.types].tobytes()
    names = [
        name
        for name in tagger.tag(masked, reading.bits, least=_POSSIBLE)
        if name.stop - name.first <= _LONGEST_NAME and 1 not in in_plant[name.first : name.stop]
    ]
    # The network sees one sentence, and may miss a word that it is sure of elsewhere.
    # It may also miss one that the lists know well.
    labels = {
        reading.words[at]: label
        for label, bits in (("place", LANDMARK), ("person", AUTHORITY))
        for at in np.flatnonzero(reading.bits & bits).tolist()
    }
    labels |= {reading.words[n.stop - 1]: n.label for n in names if n.confidence >= _REPEATED}
    taken = bytearray(in_plant)
    for first, stop, *_ in names:
        taken[first:stop] = b"\1" * (stop - first)
    repeats = reading.among({word for word in labels if word.istitle() and len(word) > 2}).tolist()
    names += [
        Tagged(at, at + 1, labels[reading.words[at]], 0)
        for at in repeats
        if not taken[at] and reading.word(at - 1).lower() not in small_words("indefinite")
    ]
    return whole_names(reading, (name for name in sorted(names) if not _is_chapter(reading, name)))


def _is_chapter(reading: Reading, name: Tagged) -> bool:
    """In German and Latin, "Cap. 7" is a chapter and not the Cape."""
    word, at = reading.word, name.first
    return word(at) in small_words("chapters") and word(at + 1) == "." and word(at + 2).isdigit()


def settle(reading: Reading, proposals: list[Tagged], forests: Mapping[str, Forest]) -> Spotted:
    found: tuple[list[Tagged], list[Tagged]] = ([], [])
    if proposals:
        evidence = entity_evidence(reading, proposals)
        chances = np.stack(
            [forests[label].probabilities(evidence, len(proposals)) for label in LABELS]
        )
        best = zip(chances.argmax(axis=0).tolist(), chances.max(axis=0).tolist(), strict=True)
        for (first, stop, *_), (number, chance) in zip(proposals, best, strict=True):
            if chance >= _LIKELY:
                found[number].append(Tagged(first, stop, LABELS[number], round(chance, 4)))
    return Spotted(reading, *found)


@cache
def _tagger() -> Tagger:
    return Tagger(load_model(NETWORK))
