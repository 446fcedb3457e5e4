"""The listed places that a name may mean, and how well known each is."""

from typing import NamedTuple

from kgbot.extract.entities.lexicon import LANGUAGES, WordClass, shipped_lexicon
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.index import Entry, Naming, are_alike, kilometres
from kgbot.extract.places.names import core_key, name_key
from kgbot.extract.places.referents import Referent
from kgbot.extract.places.terms import adjectives

_ALTERNATE_SHARE = 0.4
_OTHER_KIND_SHARE = 0.3
_BARE_RIVER_SHARE, _ARTICLE_SHARE = 0.005, 0.2
_UNFAMILIAR_RENOWN = 3000
_SEAT, _TOWN, _CITY = 2000, 20_000, 100_000
_MOST_CANDIDATES = 12
_SAME_PLACE_KM = {"glacier": 12, "river": 150, "valley": 15, "range": 15, "lake": 15}
_SAME_POINT_KM, _SEAT_KM = 2.5, 100


class Candidate(NamedTuple):
    entry: Entry
    renown: float

    @property
    def is_sure(self) -> bool:
        return self.entry.is_landmark and self.renown == self.entry.renown


def find_candidates(referent: Referent, gazetteer: Gazetteer) -> list[Candidate]:
    """The best known first."""
    candidates = [
        Candidate(entry, _renown(referent, entry, naming))
        for entry, naming in _without_former_names(_bearers(referent, gazetteer))
    ]
    if len(candidates) < 2:
        return candidates
    candidates.sort(key=lambda candidate: (-candidate.renown, candidate.entry.id))
    likely = _without_minor(referent, candidates[: 2 * _MOST_CANDIDATES])
    return _distinct(likely)[:_MOST_CANDIDATES]


def _bearers(referent: Referent, gazetteer: Gazetteer) -> list[tuple[Entry, int]]:
    """By the whole name, and by the specific part among the places of its kind."""
    found = gazetteer.find(*dict.fromkeys(name_key(name.base) for name in referent.names))
    found = [each for each in found if _may_be(referent, each[0])]
    if referent.kind:
        parts = [name.specific or name.base for name in referent.names]
        keys = [core_key(referent.kind, part) for part in parts]
        keys += [name_key(part) for part in parts if referent.stated]
        found += [each for each in gazetteer.find(*keys) if each[0].kind == referent.kind]
    return list({entry.id: (entry, naming) for entry, naming in reversed(found)}.values())


def _without_former_names(found: list[tuple[Entry, int]]) -> list[tuple[Entry, int]]:
    """Newton, Massachusetts was once called Cambridge; the Cambridge next to it is meant."""
    own = {e.country for e, naming in found if naming == Naming.OWN and e.renown > _TOWN}
    return [
        (e, naming)
        for e, naming in found
        if naming == Naming.OWN
        or e.country not in own
        or e.kind != "settlement"
        or e.renown > 5 * _CITY
    ]


def _may_be(referent: Referent, entry: Entry) -> bool:
    if are_alike(entry.kind, referent.kind):
        return True
    if entry.kind == "hut":
        return False  # A hut bears the name of its alp or peak, and that is what a bare name means.
    if referent.stated:
        # Rio de Janeiro is no river, but the Rio Negro is not the town of Rionegro.
        large = (entry.renown >= _CITY and " " in entry.name) or entry.is_landmark
        return large and all(name.stated for name in referent.names)
    return entry.kind != "settlement" or not referent.takes_article or entry.renown >= 5 * _CITY


def _renown(referent: Referent, entry: Entry, naming: int) -> float:
    renown = float(max(entry.renown, 60))
    # Ohio and Ontario are the state and the province, unless they often take an article.
    is_bare = referent.with_article < _ARTICLE_SHARE * len(referent.mentions)
    if entry.kind in ("river", "lake") and referent.kind != entry.kind and is_bare:
        return renown * _BARE_RIVER_SHARE
    if entry.is_landmark:
        return renown
    if naming == Naming.ALTERNATE:
        renown *= _ALTERNATE_SHARE
    if (
        entry.kind == "settlement"
        and renown > _UNFAMILIAR_RENOWN
        and not _familiar(referent, naming)
    ):
        renown = _UNFAMILIAR_RENOWN
    return renown * (_OTHER_KIND_SHARE if referent.kind not in (None, entry.kind) else 1)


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
    towns = [
        entry for entry, _ in candidates if entry.kind == "settlement" and entry.renown >= _SEAT
    ]

    def named_after_town(entry: Entry) -> bool:
        if entry.kind != "region" or entry.is_landmark or referent.kind == "region":
            return False
        return any(t.country == entry.country and kilometres(entry, t) < _SEAT_KM for t in towns)

    candidates = [each for each in candidates if not named_after_town(each.entry)]
    if referent.container or not any(each.entry.is_area for each in candidates):
        return candidates
    country = any(each.entry.kind == "country" for each in candidates)
    return [c for c in candidates if c.entry.is_area or (c.renown > 2 * _CITY and not country)]


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Lists often have one feature twice. A dump's entry lends a landmark its id and position."""
    kept: list[Candidate] = []
    for candidate in candidates:
        at = next((at for at, (e, _) in enumerate(kept) if _same_place(candidate.entry, e)), None)
        if at is None:
            kept.append(candidate)
        elif kept[at].entry.id < 0 < candidate.entry.id:
            kept[at] = kept[at]._replace(entry=candidate.entry.known_as(kept[at].entry))
    return kept


def _same_place(one: Entry, other: Entry) -> bool:
    if not are_alike(one.kind, other.kind):
        return False
    if kilometres(one, other) >= _SAME_PLACE_KM.get(one.kind or "", _SAME_POINT_KM):
        return False
    # The Oberer and the Unterer Theodulgletscher are two.
    return len({entry.name.split()[0] for entry in (one, other)} & adjectives()) < 2
