"""A user's species list: the name in each row, and the rows to give back with their links."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.read.problems import naming
from kgbot.read.spreadsheets import Row, Table, each_sheet, heading_key, read_tables
from kgbot.records import Record
from kgbot.text.wordlists import data_table


class SpeciesList(Record, frozen=True):
    """`notes` tell the user which sheets of a workbook were left out, and why."""

    names: Sequence[str]
    header: Row
    rows: Sequence[Row]
    notes: Sequence[str] = ()


def listed(names: Sequence[str]) -> SpeciesList:
    return SpeciesList(names, ("name",), [(name,) for name in names])


def read_species_list(path: Path, column: str | None = None) -> SpeciesList:
    """Find the names by their heading, or in `column`: a heading, or a number from 1.

    A name is completed from columns of genus and author. A row without a scientific name falls back
    on its vernacular one. A workbook's sheets are joined, with a column that names the sheet.
    """
    headings = data_table("kgbot.read", "species_list")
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
    headings = data_table("kgbot.read", "species_list")
    if not table.rows:
        return SpeciesList((), table.header, ())
    width = len(table.rows[0])
    genus, author = table.column(*headings["genus"]), table.column(*headings["author"])
    if column:
        places = [_chosen(table, column, width)]
    else:
        kinds = ("scientific", "species", "name", "vernacular", "genus")
        found = (table.column(*headings[kind]) for kind in kinds)
        places = [place for place in found if place is not None]
    if not places and width > 1:
        raise InputError("no heading says which column holds the names; give it as --column.")
    epithets = table.column(*headings["species"])
    names = [_name(row, places or [0], genus, epithets, author) for row in table.rows]
    numbered = ("name",) if width == 1 else tuple(f"column {n + 1}" for n in range(width))
    return SpeciesList(names, table.header or numbered, table.rows)


def _chosen(table: Table, column: str, width: int) -> int:
    if (place := table.column(column)) is not None:
        return place
    if column.isdecimal() and 1 <= int(column) <= width:
        return int(column) - 1
    raise InputError(f"it has no column {column!r}.")


def _name(
    row: Row, places: Sequence[int], genus: int | None, epithets: int | None, author: int | None
) -> str:
    place = next((place for place in places if row[place]), None)
    if place is None:
        return ""
    name = row[place]
    if place == epithets and genus is not None and row[genus] and not name[0].isupper():
        name = f"{row[genus]} {name}"
    if place == places[0] and author is not None and not name.endswith(row[author]):
        name = f"{name} {row[author]}"
    return name
