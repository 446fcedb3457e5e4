"""The places known without a dump: GeoNames' towns, Natural Earth's areas, and our landmarks."""

import hashlib
import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count, pairwise
from pathlib import Path

from kgbot.extract.places.index import LANDMARK_RENOWN, Entry, Index, Listing, are_alike, kilometres
from kgbot.extract.places.names import name_key
from kgbot.extract.places.terms import table
from kgbot.shipped import file_fingerprint, shipped

TOWNS = shipped("gazetteers") / "places" / "geonames.json.xz"
FEATURES = shipped("gazetteers") / "places" / "natural-earth.json.xz"
RECALLED = "kgbot (model-written, approximate)"

_SAME_LANDMARK_KM = {"mountain": 20, "glacier": 20, "pass": 20, "lake": 150, "river": 800}
_SAME_AREA_KM = 400
_STORED_FIELDS = Entry._fields.index("elevation")


@cache
def default_index() -> Index:
    return Index(default_identity(), default_listing)


@cache
def default_identity() -> str:
    lists = file_fingerprint(TOWNS), file_fingerprint(FEATURES), table("landmarks")
    return hashlib.sha256(repr(lists).encode()).hexdigest()


def default_listing() -> Iterator[tuple[Entry, list[str]]]:
    """Places without a GeoNames id get a negative one."""
    numbers = count(-1, -1)
    for entry, names in _with_landmarks(list(_read_list(FEATURES, "Natural Earth"))):
        yield entry if entry.id else entry._replace(id=next(numbers)), names
    yield from _read_list(TOWNS, "GeoNames")


def landmark_names() -> list[str]:
    return [name for _, names in _landmarks() for name in names]


def write_list(path: Path, listing: Listing) -> None:
    """Column by column, with each id as the step from the one before: that packs best."""
    entries, names = zip(*sorted(listing, key=lambda listed: listed[0][:2]), strict=True)
    ids, *columns = list(zip(*entries, strict=True))[:_STORED_FIELDS]
    content = [[b - a for a, b in pairwise([0, *ids])], *columns, list(map("|".join, names))]
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    path.write_bytes(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))


def _read_list(path: Path, source: str) -> Iterator[tuple[Entry, list[str]]]:
    steps, *columns = json.loads(lzma.decompress(path.read_bytes()))
    for *fields, names in zip(accumulate(steps), *columns, strict=True):
        yield Entry._make([*fields, None, source]), names.split("|")


def _with_landmarks(listed: list[tuple[Entry, list[str]]]) -> list[tuple[Entry, list[str]]]:
    """A landmark takes the place of the entries that are the same, with their position and id."""
    bearers = defaultdict(set)
    for at, (entry, names) in enumerate(listed):
        code = entry.country if entry.kind == "country" else None
        for name in (entry.name, *names, code or ""):
            bearers[name_key(name)].add(at)
    merged, taken = [], set[int]()
    for landmark, names in _landmarks():
        own = [landmark.country or ""] if landmark.kind == "country" else names
        found = set[int]().union(*(bearers[name_key(name)] for name in own if name)) - taken
        same = [at for at in sorted(found) if _is_same(landmark, listed[at][0])]
        same.sort(key=lambda at: (listed[at][0].kind != landmark.kind, -listed[at][0].renown))
        if same and landmark.latitude is None:
            # Only the best known is meant, but an island may be listed as a province too.
            best = listed[same[0]][0]._replace(country=landmark.country)
            same = [at for at in same if at == same[0] or _is_same(best, listed[at][0])]
        if same:
            entry = listed[same[0]][0]
            landmark = landmark._replace(
                id=entry.id if entry.kind == landmark.kind else 0,
                division=entry.division,
                renown=max(landmark.renown, entry.renown),
            )
            if entry.latitude is not None:
                landmark = landmark._replace(
                    latitude=entry.latitude, longitude=entry.longitude, source=entry.source
                )
        taken.update(same)
        merged.append((landmark, [*names, *(name for at in same for name in listed[at][1])]))
    return merged + [each for at, each in enumerate(listed) if at not in taken]


def _is_same(landmark: Entry, entry: Entry) -> bool:
    if "country" in (landmark.kind, entry.kind):
        return landmark.kind == entry.kind and landmark.country == entry.country
    if not are_alike(landmark.kind, entry.kind):
        return False
    if entry.country and landmark.country != entry.country:
        return False
    reach = _SAME_LANDMARK_KM.get(landmark.kind or "", _SAME_AREA_KM)
    return landmark.latitude is None or kilometres(landmark, entry) < reach


def _landmarks() -> Iterator[tuple[Entry, list[str]]]:
    for kind, countries in table("landmarks").items():
        for code, places in countries.items():
            for place in map(str.strip, places.split(";")):
                spelt, *numbers = place.rsplit(" ", 2) if place[-1].isdigit() else [place]
                latitude, longitude = map(float, numbers) if numbers else (None, None)
                names, country = spelt.split("|"), None if code == "several" else code
                entry = Entry(0, names[0], kind, latitude, longitude, country)
                yield entry._replace(renown=LANDMARK_RENOWN, source=RECALLED), names
