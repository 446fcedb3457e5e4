"""A list of GeoNames entries, indexed by name.

An index is derived data. It is built once, into the user's cache, and opens at once from then on.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from kgbot.extract.places.names import name_key, read_name
from kgbot.extract.places.terms import kinds_of, small_words

# Raise this when the schema or the keys change.
_SCHEME = 1
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE entry (
    id INTEGER PRIMARY KEY, name, code, latitude, longitude, country, division, population,
    elevation, variants
);
CREATE TEMPORARY TABLE unsorted (key, id, naming);
CREATE TABLE name (key TEXT, id INTEGER, naming, PRIMARY KEY (key, id)) WITHOUT ROWID;
"""
_LOOKUP = "SELECT naming, entry.* FROM name JOIN entry USING (id) WHERE key = ?"
_LARGEST = """
SELECT max(iif(code = 'PPL', population, 1e9)) FROM name JOIN entry USING (id) WHERE key = ?
"""
_END_OF_LATIN = "\u0250"


class Entry(NamedTuple):
    """`division` is the state or canton. `variants` counts the names, a sign of renown."""

    id: int
    name: str
    code: str
    latitude: float | None
    longitude: float | None
    country: str | None
    division: str | None = None
    population: int = 0
    elevation: int | None = None
    variants: int = 0

    @property
    def kind(self) -> str | None:
        return kinds_of("codes").get(self.code.lower())


class Naming(IntEnum):
    OWN = 0
    ALTERNATE = 1


Listing = Iterable[tuple[Entry, Iterable[str]]]


class Index:
    def __init__(self, identity: str, listing: Callable[[], Listing]) -> None:
        """`identity` must change whenever `listing`, of entries and alternate names, does."""
        path = _index_path(identity)
        try:
            if not path.exists():
                _build_file(path, listing)
        except PermissionError:
            # A locked-down account still gets its places, at the price of indexing them each run.
            self._database = sqlite3.connect(":memory:", check_same_thread=False)
            _fill(self._database, listing())
        else:
            address = f"{path.as_uri()}?immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._database.execute("PRAGMA mmap_size = 1000000000")

    def find(self, key: str) -> list[tuple[Entry, int]]:
        """The entries with this `name_key` or `core_key`, each with its `Naming`."""
        return [(Entry(*row[1:]), row[0]) for row in self._database.execute(_LOOKUP, (key,))]

    def largest(self, key: str) -> float | None:
        """The population of the largest town of this name. An area counts as larger than any."""
        size: float | None = self._database.execute(_LARGEST, (key,)).fetchone()[0]
        return size


def _index_path(identity: str) -> Path:
    digest = hashlib.sha256(f"{_SCHEME} {identity} {_terms_digest()}".encode()).hexdigest()
    return user_cache_path("kgbot").absolute() / "places" / f"{digest[:24]}.sqlite"


@cache
def _terms_digest() -> str:
    fields = ("before", "after", "endings", "own_before", "own_after", "own_endings", "codes")
    terms = [sorted(kinds_of(field).items()) for field in fields]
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
    town = entry.kind == "settlement"
    # Among the alternate names are airport codes, and transliterations in lower case.
    usable = [
        name
        for name in alternates
        if name[:1].isupper() and name[0] < _END_OF_LATIN
        if not name.isupper() or entry.code in ("PCLI", "ADM1") and (len(name) > 2 or name == "UK")
    ]
    keys: dict[str, Naming] = {}
    for names, naming in ((usable, Naming.ALTERNATE), ([entry.name], Naming.OWN)):
        for name in names:
            keys[name_key(name)] = naming
            if town:
                continue
            if (read := read_name(name)).core and read.kind == entry.kind:
                keys[read.core] = naming
            article, _, rest = name.replace("'", " ").partition(" ")
            if rest and article.lower() in small_words("leading_articles"):
                keys[name_key(rest)] = naming
    return keys
