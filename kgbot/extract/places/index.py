"""A list of places, indexed by name.

An index is derived data. It is built once, into the user's cache, and opens at once from then on.
"""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from enum import IntEnum
from functools import cache, partial
from math import cos, hypot, radians
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from kgbot.extract.places.names import core_key, name_key, read_name
from kgbot.extract.places.terms import adjectives, kinds_of, small_words
from kgbot.sqlite import sqlite_uri

LANDMARK_RENOWN = 1_500_000
# The `core_key` with this kind finds a well-known place in an old spelling.
ANY_KIND = "place"

# Raise this when the schema or the keys change.
_SCHEME = 2
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE entry (
    id INTEGER PRIMARY KEY, name, kind, latitude, longitude, country, division, renown, elevation,
    source
);
CREATE TEMPORARY TABLE unsorted (key, id, naming);
CREATE TABLE name (key TEXT, id INTEGER, naming, PRIMARY KEY (key, id)) WITHOUT ROWID;
"""
_LOOKUP = "SELECT naming, entry.* FROM name JOIN entry USING (id) WHERE key = ?"
_TOWNS = "SELECT * FROM entry WHERE kind = 'settlement' AND renown >= ? ORDER BY renown DESC, id"
_RENOWN = """
SELECT key, max(renown) FROM name JOIN entry USING (id)
WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key
"""
_KEY_WORDS = ("saints", "connectors", "plurals", "adjectives", "leading_articles", "clubs")
_END_OF_LATIN = "\u0250"
_AREAS = frozenset({"continent", "country", "region", "island"})
_KM_A_DEGREE = 111.2
_ALIKE = ({"mountain", "range"}, {"island", "region", "country"}, {"valley", "range", "region"})


class Entry(NamedTuple):
    """A positive `id` is that of GeoNames. `division` is its code for the state or canton.

    `renown` is counted in inhabitants: a town's own, or those of a town that is as often named.
    `source` is the list that gives the position.
    """

    id: int
    name: str
    kind: str | None
    latitude: float | None
    longitude: float | None
    country: str | None
    division: str | None = None
    renown: int = 0
    elevation: int | None = None
    source: str = "GeoNames"

    @property
    def is_landmark(self) -> bool:
        """Whether it is no town, and named from anywhere."""
        return self.renown >= LANDMARK_RENOWN and self.kind != "settlement"

    @property
    def is_area(self) -> bool:
        """Whether it is a landmark that towns are said to be in."""
        return self.renown >= LANDMARK_RENOWN and self.kind in _AREAS

    def known_as(self, other: "Entry") -> "Entry":
        """A dump's entry, under the name and kind that the default lists have for the place."""
        return self._replace(
            name=other.name, kind=other.kind, renown=max(self.renown, other.renown)
        )


def kilometres(one: Entry, other: Entry) -> float:
    """Close enough over short distances, and only those matter."""
    if one.latitude is None or other.latitude is None:
        return float("inf")
    across = ((one.longitude or 0) - (other.longitude or 0) + 180) % 360 - 180
    narrowing = cos(radians((one.latitude + other.latitude) / 2))
    return _KM_A_DEGREE * hypot(one.latitude - other.latitude, across * narrowing)


def are_alike(kind: str | None, other: str | None) -> bool:
    """Whether one place could be said to be of either kind."""
    return kind == other or any({kind, other} <= alike for alike in _ALIKE)


class Naming(IntEnum):
    OWN = 0
    ALTERNATE = 1


Listing = Iterable[tuple[Entry, Iterable[str]]]


class Index:
    def __init__(self, identity: str, listing: Callable[[], Listing]) -> None:
        """`identity` must change whenever `listing`, of entries and alternate names, does."""
        path, self._lock = _index_path(identity), threading.Lock()
        try:
            if not path.exists():
                _build_file(path, listing)
        except OSError:
            # A locked-down account still gets its places, at the price of indexing them each run.
            self._database = sqlite3.connect(":memory:", check_same_thread=False)
            _fill(self._database, listing())
        else:
            address = f"{sqlite_uri(path)}?immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._database.execute("PRAGMA mmap_size = 1000000000")

    def find(self, key: str) -> list[tuple[Entry, int]]:
        """The entries with this `name_key` or `core_key`, each with its `Naming`."""
        return [(Entry(*row[1:]), row[0]) for row in self._rows(_LOOKUP, key)]

    def renown(self, keys: set[str]) -> dict[str, int]:
        """The renown of the best-known place with each of the keys that are listed."""
        return dict(self._rows(_RENOWN, json.dumps(list(keys)))) if keys else {}

    def towns(self, smallest: int) -> list[Entry]:
        """Those of at least so many people, the largest first."""
        return [Entry(*row) for row in self._rows(_TOWNS, smallest)]

    def _rows(self, query: str, argument: str | int) -> list[Any]:
        with self._lock:
            return self._database.execute(query, (argument,)).fetchall()


def _index_path(identity: str) -> Path:
    digest = hashlib.sha256(f"{_SCHEME} {identity} {_terms_digest()}".encode()).hexdigest()
    return user_cache_path("kgbot").absolute() / "places" / f"{digest[:24]}.sqlite"


@cache
def _terms_digest() -> str:
    fields = ("before", "after", "endings", "own_before", "own_after", "own_endings", "codes")
    terms = [sorted(kinds_of(field).items()) for field in fields]
    terms += [[(word, name) for word in sorted(small_words(name))] for name in _KEY_WORDS]
    return hashlib.sha256(repr(terms).encode()).hexdigest()


def _build_file(path: Path, listing: Callable[[], Listing]) -> None:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / "lock"):
        if path.exists():
            return
        draft = path.with_name("draft")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as database:
            _fill(database, listing())
        with draft.open("r+b") as stream:
            os.fsync(stream.fileno())
        draft.replace(path)


def _fill(database: sqlite3.Connection, listing: Listing) -> None:
    database.executescript(_SCHEMA)

    def names() -> Iterator[tuple[str, int, int]]:
        for entry, alternates in listing:
            database.execute("INSERT OR REPLACE INTO entry VALUES (?,?,?,?,?,?,?,?,?,?)", entry)
            for key, naming in _keys(entry, alternates).items():
                yield key, entry.id, int(naming)

    database.executemany("INSERT INTO unsorted VALUES (?,?,?)", names())
    database.execute("INSERT OR IGNORE INTO name SELECT * FROM unsorted ORDER BY key, id")
    database.execute("DROP TABLE unsorted")
    database.commit()


def _keys(entry: Entry, alternates: Iterable[str]) -> dict[str, Naming]:
    names = [name for name in alternates if is_usable(name) or entry.kind == "country"]
    keys_of = _town_keys if entry.kind == "settlement" else partial(_feature_keys, entry.kind or "")
    if entry.kind != "settlement":
        # Texts say "the Gabelhorn" for the Ober Gabelhorn, and "the Rhone" for Le Rhône.
        prefix, _, rest = entry.name.replace("'", " ").partition(" ")
        if prefix in adjectives() | small_words("adjectives") or prefix.lower() in small_words(
            "leading_articles"
        ):
            names.append(rest)
        hut, _, club = entry.name.rpartition(" ")
        if club in small_words("clubs"):
            names.append(hut)
    keys = {key: Naming.ALTERNATE for name in names for key in keys_of(name)}
    if entry.renown >= LANDMARK_RENOWN // 3:
        keys |= {core_key(ANY_KIND, name): Naming.ALTERNATE for name in (entry.name, *names)}
    return keys | dict.fromkeys(keys_of(entry.name), Naming.OWN)


def is_usable(name: str) -> bool:
    """Among the alternate names are airport codes, and transliterations in lower case."""
    return name[:1].isupper() and name[0] < _END_OF_LATIN and not name.isupper()


def _town_keys(name: str) -> list[str]:
    return [name_key(name)]


def _feature_keys(kind: str, name: str) -> list[str]:
    read = read_name(name)
    return [name_key(name), core_key(kind, (read.kind == kind and read.specific) or name)]
