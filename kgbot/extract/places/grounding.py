"""Settle namesakes by the other places in the text, or leave them open.

A name means a candidate in proportion to that candidate's renown, and far more so where the text
names places close to it. Against all candidates stands the chance that the place is not listed,
which grows as the text around it dwells on some other area. A few rounds let the names that are
sure, and those that lie together, settle the rest.
"""

from collections import defaultdict
from typing import NamedTuple

from kgbot.extract.places.candidates import Candidate, is_area, kilometres
from kgbot.extract.places.index import Entry
from kgbot.extract.places.names import name_key
from kgbot.extract.places.referents import Referent

_ROUNDS = 4
_SURE = 0.8
_NEIGHBOURING_MENTIONS = 8
_SAMPLED_MENTIONS = 12
_MOST_NEIGHBOURS = 16
_FADING_SENTENCES = 25

_UNLISTED_RENOWN = 900
_UNLISTED_PER_NEIGHBOUR = 6
_NEAR_KM, _NEAR_BOOST = 14, 700
_REGION_KM, _REGION_BOOST = 150, 12
_COUNTRY_BOOST, _DIVISION_BOOST, _SAME_COUNTRY_BOOST = 10, 60, 1
_CONTAINER_BOOST, _OUTSIDE_CONTAINER = 100, 0.05
# Paris is named from anywhere, so it says little about where a text is.
_LOCAL_RENOWN = 30_000
_LEAST_BELIEF = 0.05


class Grounding(NamedTuple):
    """`entry` is None where the name stays open; `rivals` are then what it might be."""

    entry: Entry | None
    rivals: tuple[Entry, ...] = ()


class _Support(NamedTuple):
    """What the neighbouring name at `referent` gives each candidate, if it means `meaning`."""

    referent: int
    meaning: int | None
    boosts: list[float]
    elsewhere: float


def ground(
    referents: list[Referent], candidates: list[list[Candidate]], sentences: list[int]
) -> list[Grounding]:
    """`sentences` has the sentence number of each mention."""
    numbers = {referent: number for number, referent in enumerate(referents)}
    priors = [
        _prior(
            referent,
            own,
            candidates[numbers[referent.container]] if referent.container in numbers else [],
        )
        for referent, own in zip(referents, candidates, strict=True)
    ]
    beliefs = [_normalised(prior) for prior in priors]
    located = [
        (mention, number)
        for number, referent in enumerate(referents)
        if candidates[number] or (referent.landmark and referent.landmark.country)
        for mention in referent.mentions
    ]
    supports = {
        number: [
            support
            for other, weight in neighbours.items()
            for support in _supports(
                candidates[number], other, referents[other], candidates[other], weight
            )
        ]
        for number, neighbours in _neighbours(sorted(located), sentences).items()
        if candidates[number]
        and (len(candidates[number]) > 1 or not is_area(candidates[number][0].entry))
    }
    for _ in range(_ROUNDS):
        beliefs = [
            _updated(prior, supports[number], beliefs) if number in supports else beliefs[number]
            for number, prior in enumerate(priors)
        ]
    return list(map(_decided, candidates, beliefs))


def _prior(
    referent: Referent, candidates: list[Candidate], containers: list[Candidate]
) -> list[float]:
    """A weight for each candidate, and last the weight of a place that is not listed."""
    weights = [renown for _, renown in candidates]
    areas = [entry for entry, _ in containers if is_area(entry)]
    landmark = referent.container.landmark if referent.container else None
    if areas or landmark:
        for index, (entry, _) in enumerate(candidates):
            inside = any(_inside(entry, area) for area in areas)
            inside |= landmark is not None and landmark.country == entry.country
            weights[index] *= _CONTAINER_BOOST if inside else _OUTSIDE_CONTAINER
    # Short names and names with many bearers have the most bearers that are not listed.
    shortness = min(max(7 / max(len(name_key(referent.name)), 1), 0.5), 2) ** 2
    unlisted = _UNLISTED_RENOWN * shortness * max(len(candidates), 1) ** 0.5
    if referent.kind not in (None, "settlement") and any(
        c.entry.kind == referent.kind for c in candidates
    ):
        unlisted /= 8 if referent.landmark else 4
    return [*weights, unlisted]


def _neighbours(
    located: list[tuple[int, int]], sentences: list[int]
) -> dict[int, dict[int, float]]:
    """For each name, the names that stand closest to it, weighted by how close."""
    positions: dict[int, list[int]] = defaultdict(list)
    for position, (_, referent) in enumerate(located):
        positions[referent].append(position)
    neighbours = {}
    for referent, own in positions.items():
        weights: dict[int, float] = {}
        for position in own[:: -(-len(own) // _SAMPLED_MENTIONS)]:
            sentence = sentences[located[position][0]]
            start = max(position - _NEIGHBOURING_MENTIONS, 0)
            window = located[start : position + _NEIGHBOURING_MENTIONS + 1]
            for other_position, (mention, other) in enumerate(window, start):
                apart = abs(sentences[mention] - sentence) / _FADING_SENTENCES
                weight = 1 / (1 + apart + (abs(other_position - position) - 1) / 4)
                if other != referent and weight > weights.get(other, 0):
                    weights[other] = weight
        closest = sorted(weights.items(), key=lambda item: -item[1])[:_MOST_NEIGHBOURS]
        neighbours[referent] = dict(closest)
    return neighbours


def _supports(
    own: list[Candidate], number: int, other: Referent, meanings: list[Candidate], weight: float
) -> list[_Support]:
    if not meanings and other.landmark:
        country = other.landmark.country
        boosts = [weight * _COUNTRY_BOOST * (entry.country == country) for entry, _ in own]
        return [_Support(number, None, boosts, weight / 2)]
    supports = []
    for index, (meaning, renown) in enumerate(meanings[:4]):
        local = 1.0 if is_area(meaning) else min(_LOCAL_RENOWN / renown, 1)
        boosts = [weight * _boost(entry, meaning, local) for entry, _ in own]
        elsewhere = weight * (0.5 if is_area(meaning) else max(local, 0.15))
        supports.append(_Support(number, index, boosts, elsewhere * (meaning.kind != "continent")))
    return supports


def _boost(entry: Entry, neighbour: Entry, local: float) -> float:
    if is_area(neighbour):
        if is_area(entry):
            return _COUNTRY_BOOST * (entry.code == neighbour.code)
        if _inside(entry, neighbour):
            return _COUNTRY_BOOST if neighbour.kind == "country" else _DIVISION_BOOST
        return _SAME_COUNTRY_BOOST * (entry.country == neighbour.country)
    same_country = _SAME_COUNTRY_BOOST * (entry.country == neighbour.country)
    if is_area(entry):
        return same_country
    distance = kilometres(entry, neighbour)
    near = _NEAR_BOOST / (1 + (distance / _NEAR_KM) ** 2) ** 1.5
    return (
        same_country
        + local * near
        + local**0.5 * _REGION_BOOST / (1 + (distance / _REGION_KM) ** 2)
    )


def _inside(entry: Entry, area: Entry) -> bool:
    whole = area.kind == "country"
    return entry.country == area.country and (whole or entry.division == area.division)


def _updated(
    prior: list[float], supports: list[_Support], beliefs: list[list[float]]
) -> list[float]:
    factors, elsewhere = [1.0] * (len(prior) - 1), 0.0
    for referent, meaning, boosts, weight in supports:
        belief = 1.0 if meaning is None else beliefs[referent][meaning]
        if belief > _LEAST_BELIEF:
            factors = [
                factor + belief * boost for factor, boost in zip(factors, boosts, strict=True)
            ]
            elsewhere += belief * weight
    factors.append(1 + _UNLISTED_PER_NEIGHBOUR * elsewhere)
    return _normalised([weight * factor for weight, factor in zip(prior, factors, strict=True)])


def _normalised(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def _decided(candidates: list[Candidate], belief: list[float]) -> Grounding:
    ranked = sorted(zip(belief, candidates, strict=False), key=lambda pair: -pair[0])
    if ranked and ranked[0][0] >= _SURE:
        return Grounding(ranked[0][1].entry)
    return Grounding(None, tuple(each.entry for share, each in ranked[:5] if share > _LEAST_BELIEF))
