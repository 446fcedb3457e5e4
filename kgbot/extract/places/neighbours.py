"""Which place names stand close to each other in a text."""

from collections import defaultdict

from kgbot.extract.places.referents import Referent

_REACH = 8
_SAMPLED_MENTIONS = 12
_MOST_NEIGHBOURS = 12
_FADING_SENTENCES = 25
_FADING_MENTIONS = 4


def find_neighbours(
    referents: list[Referent], sentences: list[int]
) -> dict[Referent, list[tuple[Referent, float]]]:
    """The closest others of each, with weights up to 1. `sentences` are those of the mentions."""
    owners = {mention: referent for referent in referents for mention in referent.mentions}
    sequence = [(owners[mention], sentences[mention]) for mention in sorted(owners)]
    positions: dict[Referent, list[int]] = defaultdict(list)
    for position, (referent, _) in enumerate(sequence):
        positions[referent].append(position)
    neighbours = {}
    for referent, own in positions.items():
        sampled = own[:: -(-len(own) // _SAMPLED_MENTIONS)]
        weights: dict[Referent, float] = defaultdict(float)
        for position in sampled:
            for other, weight in _around(sequence, position).items():
                weights[other] += weight / len(sampled)
        neighbours[referent] = sorted(weights.items(), key=lambda item: -item[1])[:_MOST_NEIGHBOURS]
    return neighbours


def _around(sequence: list[tuple[Referent, int]], position: int) -> dict[Referent, float]:
    (referent, sentence), start = sequence[position], max(position - _REACH, 0)
    weights: dict[Referent, float] = {}
    for at, (other, other_sentence) in enumerate(sequence[start : position + _REACH + 1], start):
        if other is not referent:
            apart = abs(other_sentence - sentence) / _FADING_SENTENCES
            weight = 1 / (1 + apart + (abs(at - position) - 1) / _FADING_MENTIONS)
            if weight > weights.get(other, 0):
                weights[other] = weight
    return weights
