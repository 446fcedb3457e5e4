"""The GeoNames dumps that a user has added to a workspace.

Each is one file in `places/`: gzipped lines, first a JSON header with the format's version, then
the dump's own rows. The index is derived from that, so a stored dump outlives any change to it.
"""

import gzip
import hashlib
import io
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from kgbot.errors import InputError, WorkspaceError
from kgbot.extract.places.index import Entry, Index
from kgbot.extract.places.terms import kinds_of
from kgbot.records import Record

_FORMAT = 1
_SUFFIX = ".geonames.gz"
_COLUMNS = 19
_LONGEST_LINE = 100_000
# Houses, bus stops, hotels, roads and the sea floor are most of a dump, and bear others' names.
_CLASSES = frozenset("AHLPTV")
_BUILDINGS = frozenset({"HUT", "HUTS", "RHSE"})
_LEAST_TOWN, _LEAST_REGION, _LEAST_FEATURE = 60, 100, 300
_AREA_RENOWN = {"CONT": 50_000_000, "PCLI": 5_000_000, "ADM1": 100_000}


class Dump(Record, frozen=True):
    format: int
    name: str
    places: int
    countries: tuple[str, ...]
    digest: str


def add_dump(source: Path, workspace: Path) -> Dump:
    """Store a dump such as CH.zip or CH.txt. One of the same name is replaced."""
    name = re.sub(r"[^\w-]+", "-", source.name.split(".")[0]).strip("-") or "dump"
    folder = workspace / "places"
    with tempfile.TemporaryFile() as body:
        dump = _copy_rows(source, name, body)
        body.seek(0)
        folder.mkdir(exist_ok=True)
        draft = folder / f".{name}.{os.getpid()}.draft"
        try:
            with draft.open("wb") as stream:
                stream.write(gzip.compress(msgspec.json.encode(dump) + b"\n", mtime=0))
                shutil.copyfileobj(body, stream)
                stream.flush()
                os.fsync(stream.fileno())
            _index(draft, dump)
            draft.replace(_path(workspace, name))
        finally:
            draft.unlink(missing_ok=True)
    return dump


def list_dumps(workspace: Path | None) -> list[Dump]:
    paths = sorted((workspace / "places").glob(f"*{_SUFFIX}")) if workspace else []
    return [_header(path) for path in paths]


def remove_dump(name: str, workspace: Path) -> None:
    """Also removes a dump that is damaged, or of a later format."""
    stored = [path.name.removesuffix(_SUFFIX) for path in workspace.glob(f"places/*{_SUFFIX}")]
    name = name.removesuffix(".zip").removesuffix(".txt")
    if name not in stored:
        known = ", ".join(sorted(stored)) or "none"
        raise WorkspaceError(f"{workspace} has no dump named {name!r}; it has {known}.")
    _path(workspace, name).unlink()


def dump_index(dump: Dump, workspace: Path) -> Index:
    return _index(_path(workspace, dump.name), dump)


def read_dump(source: Path) -> Iterator[tuple[Entry, list[str]]]:
    """The entries of a dump as GeoNames gives it out, each with its alternate names."""
    return _entries(row for row in _source_rows(source) if _wanted(row))


def _path(workspace: Path, name: str) -> Path:
    return workspace / "places" / f"{name}{_SUFFIX}"


def _index(path: Path, dump: Dump) -> Index:
    def listing() -> Iterator[tuple[Entry, list[str]]]:
        with _stored(path) as lines:
            next(lines)
            yield from _entries(line.rstrip("\n").split("\t") for line in lines)

    return Index(dump.digest, listing)


def _header(path: Path) -> Dump:
    with _stored(path) as lines:
        header = msgspec.json.decode(lines.readline(), type=dict[str, object])
        if header.get("format") != _FORMAT:
            raise WorkspaceError(f"{path} was written by a later kgbot; upgrade, or remove it.")
        return msgspec.convert(header | {"name": path.name.removesuffix(_SUFFIX)}, Dump)


@contextmanager
def _stored(path: Path) -> Iterator[IO[str]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            yield lines
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, msgspec.MsgspecError) as error:
        raise WorkspaceError(f"{path} is damaged; add the dump again, or remove it.") from error


def _copy_rows(source: Path, name: str, target: IO[bytes]) -> Dump:
    digest, countries, count = hashlib.sha256(), set(), 0
    with gzip.GzipFile("", "wb", 3, target, mtime=0) as stream:
        for row in filter(_wanted, _source_rows(source)):
            line = ("\t".join(row) + "\n").encode()
            stream.write(line)
            digest.update(line)
            countries.add(row[8])
            count += 1
    if not count:
        raise InputError(f"{source} holds no settlements, regions, huts or natural features.")
    return Dump(_FORMAT, name, count, tuple(sorted(countries - {""})), digest.hexdigest())


def _wanted(row: list[str]) -> bool:
    return row[6] in _CLASSES or row[7] in _BUILDINGS


def _source_rows(source: Path) -> Iterator[list[str]]:
    try:
        with _source_stream(source) as stream:
            text = io.TextIOWrapper(stream, encoding="utf-8-sig")
            for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                row = [" ".join(cell.split()).strip('"') for cell in line.split("\t")]
                heading = number == 1 and row[0].lower() == "geonameid"
                if any(row) and not heading:
                    yield _checked(row, f"{source}, line {number}")
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text, as a GeoNames dump is.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{source} is a damaged or locked zip file: {error}.") from error


@contextmanager
def _source_stream(source: Path) -> Iterator[IO[bytes]]:
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        with source.open("rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(source) as archive:
        members = [
            name
            for name in archive.namelist()
            if name.lower().endswith(".txt") and not name.lower().endswith("readme.txt")
            if not name.startswith("__MACOSX")
        ]
        if len(members) != 1:
            raise InputError(f"{source} holds {len(members)} tables, and a GeoNames dump has one.")
        with archive.open(members[0]) as member:
            yield member


def _checked(row: list[str], where: str) -> list[str]:
    if len(row) < _COLUMNS or any(row[_COLUMNS:]):
        raise InputError(
            f"{where}: {len(row)} tab-separated columns, where a GeoNames dump of places,"
            f" such as CH.zip, has {_COLUMNS}."
        )
    try:
        entry = _entry(row)
    except ValueError as error:
        raise InputError(f"{where}: a number is not as GeoNames writes it ({error}).") from error
    on_earth = abs(float(row[4])) <= 90 and abs(float(row[5])) <= 180
    if not on_earth or not all(abs(n or 0) < 2**62 for n in (entry.id, *entry[7:9])):
        raise InputError(f"{where}: the id, position, population or elevation is out of range.")
    if not entry.name:
        raise InputError(f"{where}: the place has no name.")
    return [*row[:6], *map(str.upper, row[6:9]), *row[9:_COLUMNS]]


def _entries(rows: Iterable[list[str]]) -> Iterator[tuple[Entry, list[str]]]:
    for row in rows:
        if (entry := _entry(row)).kind:
            yield entry, [row[2], *row[3].split(",")]


def _entry(row: list[str]) -> Entry:
    kind, elevation = kinds_of("codes").get(row[7].lower()), int(row[15]) if row[15] else None
    renown = max(int(row[14] or 0), _LEAST_TOWN)
    if kind != "settlement":
        # Famous features have names in many languages, and high peaks are named more often.
        names = row[3].count(",") + bool(row[3])
        height = max(min(elevation or 0, 9000) / 2500, 1) ** 4 if kind == "mountain" else 1
        least = _LEAST_REGION if kind == "region" else _LEAST_FEATURE
        renown = _AREA_RENOWN.get(row[7]) or int(least * (1 + names / 2) ** 1.5 * height)
    position = float(row[4]), float(row[5]), row[8] or None, row[10] or None
    return Entry(int(row[0]), row[1], kind, *position, renown, elevation)
