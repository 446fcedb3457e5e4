"""Settle namesakes by the other places in the text, or leave them open.

A name means a candidate in proportion to that candidate's renown, and far more so where the text
names places close to it. Against all candidates stands the chance that the place is not listed,
which grows as the text around it dwells on some other area. A few rounds let the names that are
sure, and those that lie together, settle the rest.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from kgbot.extract.places.candidates import Candidate
from kgbot.extract.places.index import Entry, kilometres
from kgbot.extract.places.names import name_key
from kgbot.extract.places.neighbours import find_neighbours
from kgbot.extract.places.referents import Referent
from kgbot.extract.places.terms import small_words

_ROUNDS = 4
_SURE = 0.8
_LEAST_BELIEF = 0.05
_MOST_MEANINGS = 3
_MOST_RIVALS = 5

_UNLISTED_RENOWN = 900
_UNLISTED_PER_NEIGHBOUR = 6
# Few peaks and glaciers share a name, but those that do are as likely in the same mountains.
_FEATURE_RARITY = 8
_DESCRIPTIVE_BEARERS = 6
_NEAR_KM, _NEAR_BOOST = 10, 700
_REGION_KM, _REGION_BOOST = 150, 12
_COUNTRY_BOOST, _DIVISION_BOOST, _SAME_COUNTRY_BOOST = 10, 60, 1
_PEER_BOOST = 25
_CONTAINER_BOOST, _OUTSIDE_CONTAINER = 100, 0.05
# Paris is named from anywhere, so it says little about where a text is.
_LOCAL_RENOWN = 30_000
_SPOTS = frozenset({"mountain", "glacier", "pass", "hut"})
# A town, unless it is a great city, is unlikely this far from all else that the text locates.
_STRAY_KM, _GREAT_CITY, _STRAY_SHARE = 1200, 600_000, 0.02
_FAR_DEGREES = 8


class Grounding(NamedTuple):
    """`entry` is None where the name stays open; `rivals` are then what it might be."""

    entry: Entry | None
    rivals: tuple[Entry, ...] = ()


class _Support(NamedTuple):
    """What a neighbouring name gives each candidate, and "not listed", if it has this meaning."""

    neighbour: "_Doubt"
    meaning: int
    boosts: list[float]
    elsewhere: float


@dataclass(eq=False)
class _Doubt:
    """`prior` and `belief` have a number for each candidate, and last one for "not listed"."""

    referent: Referent
    candidates: list[Candidate]
    prior: list[float] = field(default_factory=list)
    belief: list[float] = field(default_factory=list)
    supports: list[_Support] = field(default_factory=list)

    @property
    def feature(self) -> bool:
        kind = self.referent.kind
        return kind not in (None, "settlement") and any(e.kind == kind for e, _ in self.candidates)

    @property
    def settled(self) -> bool:
        """A landmark without a namesake needs no context."""
        return not self.candidates or (len(self.candidates) == 1 and self.candidates[0].is_sure)

    @property
    def entry(self) -> Entry | None:
        shares = zip(self.belief, self.candidates, strict=False)
        return next((entry for share, (entry, _) in shares if share >= _SURE), None)


def ground(
    referents: list[Referent], candidates: list[list[Candidate]], sentences: list[int]
) -> list[Grounding]:
    """`sentences` has the sentence number of each mention."""
    doubts = {each: _Doubt(each, own) for each, own in zip(referents, candidates, strict=True)}
    for referent, doubt in doubts.items():
        doubt.prior = _prior(doubt, doubts.get(referent.container) if referent.container else None)
        doubt.belief = _normalised(doubt.prior)
    telling = [r for r, d in doubts.items() if d.candidates]
    for referent, neighbours in find_neighbours(telling, sentences).items():
        if not (doubt := doubts[referent]).settled:
            for other, weight in neighbours:
                doubt.supports += _supports(doubt.candidates, doubts[other], weight)
    open_ = [doubt for doubt in doubts.values() if not doubt.settled]
    for number in range(_ROUNDS):
        if number == _ROUNDS // 2:
            _discount_strays(open_, list(doubts.values()))
        for doubt, belief in zip(open_, list(map(_updated, open_)), strict=True):
            doubt.belief = belief
    return list(map(_decided, doubts.values()))


def _prior(doubt: _Doubt, container: _Doubt | None) -> list[float]:
    outside = 0 if doubt.referent.addressed else _OUTSIDE_CONTAINER
    weights = [
        renown
        * (1 if not container else _CONTAINER_BOOST if _within(entry, container) else outside)
        for entry, renown in doubt.candidates
    ]
    # Short names and names with many bearers have the most bearers that are not listed.
    bearers, letters = max(len(weights), 1), max(len(name_key(doubt.referent.name)), 1)
    shortness = min(max(7 / letters, 0.5 if bearers < 4 else 1), 2) ** 2
    unlisted = _UNLISTED_RENOWN * shortness * bearers**0.5
    if _is_descriptive(doubt.referent.name):
        unlisted *= _DESCRIPTIVE_BEARERS
    return [*weights, unlisted / (_FEATURE_RARITY if doubt.feature else 1)]


def _is_descriptive(name: str) -> bool:
    """Every range has its Rochers Rouges."""
    words = map(name_key, name.replace("'", " ").split()[1:] or [name])
    return (small_words("descriptive") | small_words("connectors")).issuperset(words)


def _within(entry: Entry, container: _Doubt) -> bool:
    return any(
        entry.country == area.country and area.division in (None, entry.division)
        for area, _ in container.candidates
        if area.is_area or area.kind == "region"
    )


def _supports(own: list[Candidate], neighbour: _Doubt, weight: float) -> list[_Support]:
    supports = []
    for index, (meaning, renown) in enumerate(neighbour.candidates[:_MOST_MEANINGS]):
        if meaning.is_area:
            boosts = [weight * _area_boost(entry, meaning) for entry, _ in own]
            elsewhere = 0.5 * (meaning.country is not None)
        else:
            local = 1 if meaning.kind in _SPOTS else min(_LOCAL_RENOWN / renown, 1)
            boosts = [weight * _point_boost(entry, meaning, local) for entry, _ in own]
            elsewhere = max(local, 0.3)
        supports.append(_Support(neighbour, index, boosts, weight * elsewhere))
    return supports


def _area_boost(entry: Entry, area: Entry) -> float:
    """Among states, Georgia is the state; among countries, the country."""
    if entry.is_area:
        peers = entry.kind == area.kind and (
            area.kind == "country" or entry.country == area.country
        )
        return _PEER_BOOST * peers
    if not area.country or entry.country != area.country:
        return 0
    if not area.division:
        return _COUNTRY_BOOST
    return _DIVISION_BOOST if entry.division == area.division else _SAME_COUNTRY_BOOST


def _point_boost(entry: Entry, point: Entry, local: float) -> float:
    same_country = _SAME_COUNTRY_BOOST * (entry.country == point.country)
    if abs((entry.latitude or 0) - (point.latitude or 0)) > _FAR_DEGREES or entry.is_area:
        return same_country
    distance = kilometres(entry, point)
    near = _NEAR_BOOST / (1 + (distance / _NEAR_KM) ** 2) ** 1.5
    regional = _REGION_BOOST / (1 + (distance / _REGION_KM) ** 2)
    return float(same_country + local * near + local**0.5 * regional)


def _discount_strays(open_: list[_Doubt], doubts: list[_Doubt]) -> None:
    located: dict[str | None, list[tuple[_Doubt, Entry]]] = {}
    for doubt in doubts:
        if entry := doubt.entry:
            located.setdefault(entry.country, []).append((doubt, entry))
    # Two places a country stand for it, so that one is left when the other is in question.
    anchors = [anchor for places in located.values() for anchor in places[:2]]
    for doubt in open_:
        others = [entry for other, entry in anchors if other is not doubt and entry.country]
        if not any(not entry.is_area for entry in others) or len(others) < 2:
            continue
        countries = {entry.country for entry in others}
        for index, (entry, renown) in enumerate(doubt.candidates):
            if (
                renown < _GREAT_CITY
                and entry.country not in countries
                and not doubt.referent.container
            ):
                near = any(kilometres(entry, other) < _STRAY_KM for other in others)
                doubt.prior[index] *= 1 if near else _STRAY_SHARE


def _updated(doubt: _Doubt) -> list[float]:
    factors, elsewhere = [1.0] * len(doubt.candidates), 0.0
    for neighbour, meaning, boosts, weight in doubt.supports:
        belief = neighbour.belief[meaning]
        if belief > _LEAST_BELIEF:
            factors = [old + belief * boost for old, boost in zip(factors, boosts, strict=True)]
            elsewhere += belief * weight
    if doubt.feature:
        elsewhere *= _FEATURE_RARITY
    factors.append(1 + _UNLISTED_PER_NEIGHBOUR * elsewhere)
    return _normalised([old * factor for old, factor in zip(doubt.prior, factors, strict=True)])


def _normalised(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def _decided(doubt: _Doubt) -> Grounding:
    if entry := doubt.entry:
        return Grounding(entry)
    ranked = sorted(zip(doubt.belief, doubt.candidates, strict=False), key=lambda pair: -pair[0])
    rivals = [each.entry for share, each in ranked if share > _LEAST_BELIEF]
    return Grounding(None, tuple(rivals[:_MOST_RIVALS]))
