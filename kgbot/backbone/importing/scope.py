"""Tells which of a checklist's taxa are plants, algae or fungi."""

import sqlite3
from collections.abc import Iterable
from functools import cache, lru_cache

from kgbot.backbone.importing.listing import Listed
from kgbot.backbone.lookup import Backbone
from kgbot.names.ranks import standard_rank
from kgbot.text.wordlists import data_table

OUTSIDE = "outside"
_REMEMBERED = 200_000


@cache
def groups_in_scope() -> dict[str, str]:
    """The names of the groups that hold plants, algae and fungi, each with its kingdom."""
    return {
        name: kingdom
        for groups in data_table("kgbot.backbone", "scope").values()
        for kingdom, names in groups.items()
        for name in names
    }


class Scope:
    """Is shown every accepted row, and then gives each its kingdom, OUTSIDE, or None if unknown.

    What the checklist states comes first. Where it names no kingdom, the shipped backbone is asked
    for the highest name in the lineage that it knows.
    """

    def __init__(
        self, backbone: Backbone, kingdom: str | None, database: sqlite3.Connection
    ) -> None:
        self._backbone = backbone
        self._default = kingdom
        self._database = database
        self._settled: dict[str, str | None] = {}
        self._foreign_codes = frozenset(data_table("kgbot.backbone", "importing")["foreign_codes"])
        self._kingdom_of_name = lru_cache(100_000)(self._look_up)
        database.execute("CREATE TABLE lineage (id, parent, higher_name, kingdom)")

    def note(self, rows: Iterable[Listed]) -> None:
        self._database.executemany(
            "INSERT INTO lineage VALUES (?, ?, ?, ?)",
            [(row.id, row.refers_to, *_name_and_kingdom(row)) for row in rows],
        )

    def finish_noting(self) -> None:
        self._database.execute("CREATE INDEX lineage_ids ON lineage (id)")

    def noted(self, number: str) -> tuple[str, str, str | None] | None:
        """The parent, higher name and evident kingdom of the accepted row with this id."""
        query = "SELECT parent, higher_name, kingdom FROM lineage WHERE id = ?"
        rows: list[tuple[str, str, str | None]] = self._database.execute(
            query, (number,)
        ).fetchall()
        return rows[-1] if rows else None

    def kingdom(self, row: Listed) -> str | None:
        stated = next(filter(None, map(groups_in_scope().get, row.classification)), None)
        if stated or (stated := _name_and_kingdom(row)[1]):
            return stated
        inherited = self._inherited(row.refers_to)
        if row.classification[:1] > ("",) and inherited != row.classification[0]:
            return self._algal_kingdom(row)
        if inherited:
            return inherited
        if row.code.lower() in self._foreign_codes:
            return OUTSIDE
        names = (*row.classification, " ".join(row.name.split()[:2]), row.name.partition(" ")[0])
        return self._default or next(filter(None, map(self._kingdom_of_name, names)), None)

    def _algal_kingdom(self, row: Listed) -> str:
        """The row names only a mixed kingdom such as Chromista, but its genus may tell."""
        kingdom = row.classification[0]
        return kingdom if self._kingdom_of_name(row.name.partition(" ")[0]) == kingdom else OUTSIDE

    def _inherited(self, number: str) -> str | None:
        if len(self._settled) > _REMEMBERED:
            self._settled.clear()
        line: dict[str, str] = {}
        while number not in self._settled and number not in line and (noted := self.noted(number)):
            parent, name, evident = noted
            if evident:
                self._settled[number] = evident
            else:
                line[number], number = name, parent
        kingdom = self._settled.get(number)
        for below, name in reversed(line.items()):
            self._settled[below] = kingdom = kingdom or self._kingdom_of_name(name)
        return kingdom

    def _look_up(self, name: str) -> str | None:
        if not name or (" " not in name and self._backbone.foreign(name)):
            return None
        usages = self._backbone.scientific(name)
        return usages[0].taxon.kingdom if usages else None


def _name_and_kingdom(row: Listed) -> tuple[str, str | None]:
    """The first word of a name that is no species', and the kingdom that it shows by itself."""
    rank, name = standard_rank(row.rank), row.name.partition(" ")[0]
    if rank != "genus" and name in groups_in_scope():
        return name, groups_in_scope()[name]
    return "" if rank == "species" else name, OUTSIDE if rank == "kingdom" else None
