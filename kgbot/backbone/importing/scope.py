"""Tells which of a checklist's taxa are plants, algae or fungi."""

import sys
from functools import cache, lru_cache

from kgbot.backbone.importing.listing import Listed
from kgbot.backbone.lookup import Backbone
from kgbot.names.ranks import standard_rank
from kgbot.text.wordlists import data_table

OUTSIDE = "outside"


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

    def __init__(self, backbone: Backbone, kingdom: str | None) -> None:
        self._backbone = backbone
        self._default = kingdom
        self._parents: dict[str, str] = {}
        self._settled: dict[str, str | None] = {}
        self._higher_names: dict[str, str] = {}
        self._foreign_codes = frozenset(data_table("kgbot.backbone", "importing")["foreign_codes"])
        self._kingdom_of_name = lru_cache(100_000)(self._look_up)

    def note(self, row: Listed) -> None:
        rank = standard_rank(row.rank)
        name = row.name.partition(" ")[0]
        if rank != "genus" and name in groups_in_scope():
            self._settled[row.id] = groups_in_scope()[name]
        elif rank == "kingdom":
            self._settled[row.id] = OUTSIDE
        else:
            self._parents[row.id] = sys.intern(row.refers_to)
            if rank != "species":
                self._higher_names[row.id] = name

    def kingdom(self, row: Listed) -> str | None:
        stated = next(filter(None, map(groups_in_scope().get, row.classification)), None)
        if stated or (stated := self._settled.get(row.id)):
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
        line: dict[str, None] = {}
        while number in self._parents and number not in self._settled and number not in line:
            line[number] = None
            number = self._parents[number]
        kingdom = self._settled.get(number)
        for below in reversed(line):
            kingdom = kingdom or self._kingdom_of_name(self._higher_names.get(below, ""))
            self._settled[below] = kingdom
        return kingdom

    def _look_up(self, name: str) -> str | None:
        if not name or (" " not in name and self._backbone.foreign(name)):
            return None
        usages = self._backbone.scientific(name)
        return usages[0].taxon.kingdom if usages else None
