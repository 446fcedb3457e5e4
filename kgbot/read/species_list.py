"""A user's species list: the name in each row, and the rows to give back with their links."""

from collections.abc import Sequence
from pathlib import Path

from kgbot.errors import InputError
from kgbot.read.problems import naming
from kgbot.read.tables import Row, Table, read_table
from kgbot.records import Record
from kgbot.text.wordlists import data_table


class SpeciesList(Record, frozen=True):
    names: Sequence[str]
    header: Row
    rows: Sequence[Row]


def listed(names: Sequence[str]) -> SpeciesList:
    return SpeciesList(names, ("name",), [(name,) for name in names])


def read_species_list(path: Path, column: str | None = None) -> SpeciesList:
    """Find the names by their heading, or in `column`: a heading, or a number from 1.

    A name is completed from columns of genus and author. A row without a scientific name falls back
    on its vernacular one.
    """
    headings = data_table("kgbot.read", "species_list")
    known = [heading for group in headings.values() for heading in group]
    table = read_table(path, [column] if column and not column.isdecimal() else known)
    if not table.rows:
        return SpeciesList((), table.header, ())
    width = len(table.rows[0])
    genus, author = table.column(*headings["genus"]), table.column(*headings["author"])
    with naming(path):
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
