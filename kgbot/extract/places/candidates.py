"""The GeoNames entries that a name may mean, and how well known each is."""

from math import cos, hypot, radians
from typing import NamedTuple

from kgbot.extract.entities.lexicon import LANGUAGES, WordClass, shipped_lexicon
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.index import Entry, Naming
from kgbot.extract.places.names import core_key, name_key
from kgbot.extract.places.referents import Referent
from kgbot.extract.places.terms import adjectives, table

# Renown is counted in inhabitants: a town's own, or those of a town that is as often named.
_AREA_RENOWN = {"CONT": 50e6, "PCLI": 5e6, "ADM1": 1.5e6}
_AREA_CODES = frozenset({*_AREA_RENOWN, *table("terms")["country"]["codes"].split()})
_LEAST_RENOWN = {"settlement": 60, "region": 100}
_FEATURE_RENOWN = 300
_ALTERNATE_SHARE = 0.4
_OTHER_KIND_SHARE = 0.3
_UNFAMILIAR_RENOWN = 3000
_TOWN, _CITY = 20_000, 100_000
_MOST_CANDIDATES = 12
_SAME_PLACE_KM = {"glacier": 12, "river": 150, "valley": 15, "range": 15}
_SAME_POINT_KM = 2.5
_KM_A_DEGREE = 111.2
_ALIKE = ({"mountain", "range"}, {"island", "region", "country"}, {"valley", "region"})


class Candidate(NamedTuple):
    entry: Entry
    renown: float


def find_candidates(referent: Referent, gazetteer: Gazetteer) -> list[Candidate]:
    """The best known first."""
    candidates = [
        Candidate(entry, _renown(referent, entry, naming))
        for entry, naming in _without_former_names(_bearers(referent, gazetteer))
        if _fits_landmark(referent, entry)
    ]
    candidates.sort(key=lambda candidate: (-candidate.renown, candidate.entry.id))
    likely = _without_minor(referent, candidates[: 3 * _MOST_CANDIDATES])
    return _distinct(likely)[:_MOST_CANDIDATES]


def _bearers(referent: Referent, gazetteer: Gazetteer) -> list[tuple[Entry, int]]:
    """By the whole name; failing that, by the specific part among the places of its kind."""
    variants = referent.landmark.names if referent.landmark else ()
    whole = [*(name.base for name in referent.names), *variants]
    found = gazetteer.find(*dict.fromkeys(map(name_key, whole)))
    found = [each for each in found if _may_be(referent, each[0])]
    if referent.kind and (variants or not any(e.kind == referent.kind for e, _ in found)):
        parts = [*(name.specific or name.base for name in referent.names), *variants]
        keys = [core_key(referent.kind, part) for part in parts]
        keys += [name_key(part) for part in parts if referent.stated]
        found += [each for each in gazetteer.find(*keys) if each[0].kind == referent.kind]
    return list({entry.id: (entry, naming) for entry, naming in reversed(found)}.values())


def _fits_landmark(referent: Referent, entry: Entry) -> bool:
    """Lake Superior is not some Swiss Lago Superiore: a well-known place has many names."""
    if not (landmark := referent.landmark):
        return True
    return entry.country == landmark.country if landmark.country else entry.variants > 2


def _without_former_names(found: list[tuple[Entry, int]]) -> list[tuple[Entry, int]]:
    """Newton, Massachusetts was once called Cambridge; the Cambridge next to it is meant."""
    own = {e.country for e, naming in found if naming == Naming.OWN and e.population > _TOWN}
    return [
        (entry, naming)
        for entry, naming in found
        if naming == Naming.OWN or entry.country not in own or not 0 < entry.population < 5 * _CITY
    ]


def kilometres(one: Entry, other: Entry) -> float:
    """Close enough over short distances, and only those matter. Areas may have no position."""
    if one.latitude is None or other.latitude is None:
        return float("inf")
    across = ((one.longitude or 0) - (other.longitude or 0) + 180) % 360 - 180
    narrowing = cos(radians((one.latitude + other.latitude) / 2))
    return _KM_A_DEGREE * hypot(one.latitude - other.latitude, across * narrowing)


def is_area(entry: Entry) -> bool:
    return entry.code in _AREA_CODES


def _may_be(referent: Referent, entry: Entry) -> bool:
    kind = entry.kind
    if kind == referent.kind or any({kind, referent.kind} <= alike for alike in _ALIKE):
        return True
    if kind == "hut":
        return False  # A hut bears the name of its alp or peak, and that is what a bare name means.
    if referent.stated:
        # Rio de Janeiro is no river, but the Rio Negro is not the town of Rionegro.
        only_by_name = not referent.landmark and all(n.stated for n in referent.names)
        large = (entry.population >= _CITY and " " in entry.name) or is_area(entry)
        return only_by_name and large
    return kind != "settlement" or not referent.takes_article or entry.population >= 5 * _CITY


def _renown(referent: Referent, entry: Entry, naming: int) -> float:
    kind = entry.kind or ""
    if is_area(entry):
        return _AREA_RENOWN.get(entry.code, _AREA_RENOWN["PCLI"])
    if kind == "settlement":
        renown = float(max(entry.population, _LEAST_RENOWN[kind]))
    else:
        # Famous features have names in many languages, and high peaks are named more often.
        height = max((entry.elevation or 0) / 2500, 1) ** 4 if kind == "mountain" else 1
        renown = _LEAST_RENOWN.get(kind, _FEATURE_RENOWN) * (1 + entry.variants / 2) ** 1.5 * height
    if naming == Naming.ALTERNATE:
        renown *= _ALTERNATE_SHARE
    if kind == "settlement" and renown > _UNFAMILIAR_RENOWN and not _familiar(referent, naming):
        renown = _UNFAMILIAR_RENOWN
    return renown * (_OTHER_KIND_SHARE if referent.kind not in (None, kind) else 1)


def _familiar(referent: Referent, naming: int) -> bool:
    """A city has names in all languages, such as Bécs for Vienna; few are known as places here."""
    languages = LANGUAGES if naming == Naming.OWN else (referent.language,)
    return any(
        not name.base.isalpha() or shipped_lexicon().level(name.base, WordClass.PLACE, code) >= 2
        for name in referent.names
        for code in languages
    )


def _without_minor(referent: Referent, candidates: list[Candidate]) -> list[Candidate]:
    """Bern is the town before it is the canton; Cuba is the country before any village."""
    towns = [each.entry for each in candidates if each.entry.kind == "settlement"]

    def named_after_town(entry: Entry) -> bool:
        seats = (
            town for town in towns if town.population >= 2000 and town.country == entry.country
        )
        return entry.kind == "region" and any(kilometres(entry, seat) < 60 for seat in seats)

    candidates = [each for each in candidates if not named_after_town(each.entry)]
    if referent.container or not any(is_area(each.entry) for each in candidates):
        return candidates
    country = any(each.entry.kind == "country" for each in candidates)
    return [c for c in candidates if is_area(c.entry) or (c.renown > 2 * _CITY and not country)]


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """GeoNames often has one feature twice, from two sources."""
    kept: list[Candidate] = []
    for candidate in candidates:
        if not any(_same_place(candidate.entry, other) for other, _ in kept):
            kept.append(candidate)
    return kept


def _same_place(one: Entry, other: Entry) -> bool:
    distance = kilometres(one, other)
    if distance > max(_SAME_PLACE_KM.values()) or one.kind != other.kind:
        return False
    # The Oberer and the Unterer Theodulgletscher are two.
    parts = {entry.name.split()[0] for entry in (one, other)} & adjectives()
    return len(parts) < 2 and distance < _SAME_PLACE_KM.get(one.kind or "", _SAME_POINT_KM)
