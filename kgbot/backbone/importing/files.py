"""The tables of a checklist, in a folder or a zip file, read as streams."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.decoding import decode
from kgbot.read.spreadsheets import find_delimiter, heading_key

Cells = Sequence[str]

_TABLE_SUFFIXES = (".tsv", ".tab", ".txt", ".csv")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
# A smaller table may have been through a spreadsheet, so its encoding is looked at.
SMALL_TABLE_BYTES = 16 * limits.MEGABYTE
_QUOTED = re.compile(r'"(?>(?:[^"]|"")*)"')


class DamagedArchiveError(InputError):
    """A zip file that is cut short, or whose checksums fail."""


class Sheet(NamedTuple):
    """A table's rows, and the place of each heading. `defaults` fill empty and absent cells."""

    columns: dict[str, int]
    rows: Iterable[Cells]
    defaults: dict[str, str] | None = None

    def has(self, *headings: str) -> bool:
        return set(map(term, headings)) <= set(map(term, self.columns))

    def select(self, *headings: str) -> Iterator[Cells]:
        """The cells under two or more headings, each of which may be alternatives joined by "|"."""
        places = {term(heading): place for heading, place in self.columns.items()}
        chosen = [
            next((places[t] for t in map(term, heading.split("|")) if t in places), -1)
            for heading in headings
        ]
        last = max(chosen)
        defaults = {term(name): value for name, value in (self.defaults or {}).items()}
        fill = [defaults.get(term(heading.split("|")[0]), "") for heading in headings]
        pick, filling = itemgetter(*chosen), any(fill)
        for row in self.rows:
            # Absent columns are read from an empty cell at the end.
            cells = pick([*row, ""] if len(row) > last else [*row, *[""] * (last + 1)])
            yield [cell or own for cell, own in zip(cells, fill, strict=True)] if filling else cells


def headed(header: Cells, rows: Iterable[Cells]) -> Sheet:
    return Sheet({heading: place for place, heading in enumerate(header)}, rows)


def term(heading: str) -> str:
    """ "col:parentID" and "http://rs.tdwg.org/dwc/terms/parentID" are both "parentid"."""
    return heading_key(re.split("[:/#]", heading)[-1])


class Bundle:
    """The files of a folder or zip, by their names. A single file is a bundle of one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._zipped = path.suffix.lower() not in _WORKBOOK_SUFFIXES and _starts_like_zip(path)
        if self._zipped:
            with _unzipping(), zipfile.ZipFile(path) as archive:
                self._sizes = {member.filename: member.file_size for member in archive.infolist()}
            limits.Expansion(path.stat().st_size).spend(max(self._sizes.values(), default=0))
        elif path.is_dir():
            files = [file for file in (*path.glob("*"), *path.glob("*/*")) if file.is_file()]
            self._sizes = {file.relative_to(path).as_posix(): file.stat().st_size for file in files}
        else:
            self._sizes = {path.name: path.stat().st_size}
        self.single = not self._zipped and not path.is_dir()
        visible = (name for name in self._sizes if not re.search(r"(^|/)(\.|__MACOSX)", name))
        self.names = sorted(visible, key=lambda name: (name.count("/"), name))

    def find(self, stem: str, *suffixes: str) -> str | None:
        """File names ignore case, hyphens and underscores; by default, a table is meant."""
        for name in self.names:
            file = PurePosixPath(name)
            if heading_key(file.stem) == stem and file.suffix.lower() in (
                suffixes or _TABLE_SUFFIXES
            ):
                return name
        return None

    def tables(self) -> list[str]:
        return [name for name in self.names if name.lower().endswith(_TABLE_SUFFIXES)]

    def size(self, name: str) -> int:
        return self._sizes[name]

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self._sizes:
            raise InputError(f"it lacks its file {name}.")
        if self._zipped:
            with _unzipping(), zipfile.ZipFile(self.path) as archive, archive.open(name) as member:
                yield member
        else:
            with (self.path if self.single else self.path / name).open("rb") as file:
                yield file

    def read(self, name: str) -> bytes:
        with self._open(name) as file:
            limits.check_size(self._sizes[name], limits.MARKUP_BYTES)
            return file.read()

    def lines(self, name: str, encoding: str | None = None) -> Iterator[str]:
        with self._open(name) as file:
            if encoding is None and self._sizes[name] <= SMALL_TABLE_BYTES:
                yield from io.StringIO(decode(file.read()), newline=None)
            else:
                # Large exports do hold stray bytes; a name with one is skipped, and reported.
                yield from io.TextIOWrapper(file, encoding or "utf-8-sig", errors="replace")

    def sheet(self, name: str) -> Sheet:
        """Its first line tells the delimiter, and whether tabs or bars come with quotes."""
        lines = self.lines(name)
        first = next(lines, "")
        delimiter = find_delimiter(first)
        quote = '"' if delimiter in ",;" or first.startswith('"') else ""
        rows = split(chain([first], lines), delimiter, quote)
        return headed(next(rows, ()), rows if quote else map(_unquoted, rows))


def _unquoted(row: Cells) -> Cells:
    """World Flora Online quotes some cells between its tabs, though not those of its header."""
    if '"' not in "".join(row):
        return row
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in row]


def split(lines: Iterable[str], delimiter: str, quote: str) -> Iterator[Cells]:
    if not quote:
        yield from (line.rstrip("\n").split(delimiter) for line in lines if not line.isspace())
        return
    try:
        yield from filter(any, csv.reader(lines, delimiter=delimiter, quotechar=quote))
    except csv.Error as error:
        raise InputError(f"a table in it cannot be read: {error}.") from error


def _starts_like_zip(path: Path) -> bool:
    if path.is_dir():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise DamagedArchiveError(f"the zip file is damaged or incomplete ({error}).") from error
