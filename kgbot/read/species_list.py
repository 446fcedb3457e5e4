"""A user's species list: the name in each row, and the rows to give back with their links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.names.parser import parse_name
from kgbot.names.ranks import infraspecific_marker, standard_marker, standard_rank
from kgbot.read.problems import naming
from kgbot.read.spreadsheets import Row, Table, each_sheet, heading_key, read_tables
from kgbot.records import Record
from kgbot.text.wordlists import data_table

_GENUS = re.compile(r"(?:\d+[.)] )?(?:[×xX] )?([A-Z][^\W\d_]{2,})(?!\w)").match
# In a tree inventory, a capitalised "variety" is a cultivar.
_EPITHET = re.compile(r"(?!(?:nan|none|null)$)[a-z][a-zë-]{2,}").match
_SHORTENED = re.compile(r"(\d+[.)] )?(?:([A-Z][a-z]{0,3})\. ?|[-–—\"„] )(?=[a-z×])").match


class SpeciesList(Record, frozen=True):
    """`notes` tell the user which sheets of a workbook were left out, and why."""

    names: Sequence[str]
    header: Row
    rows: Sequence[Row]
    notes: Sequence[str] = ()


def name_headings() -> dict[str, list[str]]:
    """The headings of columns of names, by kind. A row that holds one of them is the header."""
    return dict(data_table("kgbot.read", "species_list")["names"])


class NameParts:
    """The columns that complete a scientific name: its genus, its lower ranks and its author."""

    def __init__(self, table: Table) -> None:
        headings = name_headings() | data_table("kgbot.read", "species_list")["below_species"]
        self.genus, self.author, self._rank = (
            table.column(*headings[kind]) for kind in ("genus", "author", "rank")
        )
        # The lowest rank comes first, since a name has only one part below the species.
        self._lower = [
            (place, infraspecific_marker(kind))
            for kind in ("infraspecific", "form", "variety", "subspecies")
            if (place := table.column(*headings[kind])) is not None
        ]

    def completed(self, name: str, row: Row) -> str:
        """The name with the row's infraspecific name and author, unless it has them already."""
        lower = [
            (row[place], marker)
            for place, marker in self._lower
            if _EPITHET(row[place]) or standard_marker(row[place].partition(" ")[0])
        ]
        if lower and (species := parse_name(name)):
            part, marker = lower[0]
            if not marker and self._rank is not None:
                marker = infraspecific_marker(standard_rank(row[self._rank]))
            if marker and not standard_marker(part.split()[0]):
                part = f"{marker} {part}"
            words = species.name.replace("× ", "").split()
            if len(words) == 2 or (words[2:] and words[-1] not in part.split()):
                name = f"{'cf. ' * (species.qualifier == 'cf.')}{species.name} {part}"
        author = "" if self.author is None else row[self.author]
        return name if name.endswith(author) else f"{name} {author}"


def listed(names: Sequence[str]) -> SpeciesList:
    return SpeciesList(names, ("name",), [(name,) for name in names])


def read_species_list(path: Path, column: str | None = None) -> SpeciesList:
    """Find the names by their heading, or in `column`: a heading, or a number from 1.

    A name is completed from columns of genus, infraspecific name and author, and an abbreviated
    genus from the row above. A row without a scientific name falls back on its vernacular one. A
    workbook's sheets are joined, with a column that names the sheet.
    """
    headings = name_headings()
    known = [heading for group in headings.values() for heading in group]
    tables = read_tables(path, [column] if column and not column.isdecimal() else known)
    headed = any(table.header for table in tables)

    def read_sheet(table: Table) -> tuple[str | None, SpeciesList]:
        # Beside sheets with headings, one without is most often a sheet of notes.
        if headed and not table.header and not column:
            raise InputError('no heading, such as "species", says that it holds names.')
        return table.sheet, _sheet_list(table, column)

    with naming(path):
        sheets, notes = each_sheet(tables, read_sheet)
    return replace(sheets[0][1] if len(sheets) == 1 else _joined(sheets), notes=notes)


def _joined(sheets: Sequence[tuple[str | None, SpeciesList]]) -> SpeciesList:
    """One list, in which columns with the same heading stand under each other."""
    header: dict[tuple[str, int], str] = {}
    names, cells = list[str](), []
    for sheet, species in sheets:
        # A sheet may have a heading twice, so the second is told from the first by a count.
        seen, columns = Counter[str](), []
        for heading in ("sheet", *species.header):
            seen[key := heading_key(heading) or heading] += 1
            columns.append((key, seen[key]))
            header.setdefault(columns[-1], heading)
        names += species.names
        cells += [dict(zip(columns, (sheet or "", *row), strict=True)) for row in species.rows]
    rows = [tuple([row.get(column, "") for column in header]) for row in cells]
    return SpeciesList(names, tuple(header.values()), rows)


def _sheet_list(table: Table, column: str | None) -> SpeciesList:
    headings = name_headings()
    if not table.rows:
        return SpeciesList((), table.header, ())
    width = len(table.rows[0])
    if column:
        places = [_chosen(table, column, width)]
    else:
        kinds = ("scientific", "species", "name", "vernacular", "genus")
        found = (table.column(*headings[kind]) for kind in kinds)
        places = [place for place in found if place is not None]
    if not places and width > 1:
        raise InputError("no heading says which column holds the names; give it as --column.")
    epithets = table.column(*headings["species"])
    parts = NameParts(table)
    names = list(_spelt_out(_name(row, places or [0], epithets, parts) for row in table.rows))
    numbered = ("name",) if width == 1 else tuple(f"column {n + 1}" for n in range(width))
    return SpeciesList(names, table.header or numbered, table.rows)


def _chosen(table: Table, column: str, width: int) -> int:
    if (place := table.column(column)) is not None:
        return place
    if column.isdecimal() and 1 <= int(column) <= width:
        return int(column) - 1
    raise InputError(f"it has no column {column!r}.")


def _name(row: Row, places: Sequence[int], epithets: int | None, parts: NameParts) -> str:
    place = next((place for place in places if row[place]), None)
    if place is None:
        return ""
    name = row[place]
    if place == epithets and parts.genus is not None and not name[0].isupper():
        name = f"{row[parts.genus]} {name}".strip()
    return parts.completed(name, row) if place in (places[0], epithets) else name


def _spelt_out(names: Iterable[str]) -> Iterator[str]:
    """Under "Festuca rubra", both "F. ovina" and "– ovina" are "Festuca ovina"."""
    above = ""
    for name in names:
        if short := _SHORTENED(name):
            genus = _GENUS(above)
            if genus and genus[1].startswith(short[2] or ""):
                name = f"{short[1] or ''}{genus[1]} {name[short.end() :]}"
        above = name or above
        yield name
