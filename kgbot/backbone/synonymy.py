"""Settles, over several checklists, which taxon a name stands for.

Tables are in order of precedence, and a table's place in that order is its level. An accepted name
gives way to the first table above it that has the name: as accepted, or as a synonym of one taxon.
So one plant is one taxon, and what lower tables know of it carries over.

A synonym must point at a name that its own table accepts, or that no table makes a synonym:
otherwise two tables could point at each other.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from kgbot.backbone.checklist_entry import Entry, taxon_key
from kgbot.backbone.table import Table
from kgbot.names.authors import same_author
from kgbot.names.scientific import epithet_stem, scientific_key
from kgbot.records import Taxon

Hit = tuple[int, Entry]

_REMEMBERED = 30_000


class Synonymy:
    """The first `installed` tables were not reconciled with the others when they were compiled."""

    def __init__(self, tables: Sequence[Table], installed: int) -> None:
        self.tables = tables
        self._installed = installed
        self.indexes = [
            (level, table, index)
            for level, table in enumerate(tables)
            if (index := table.index("scientific"))
        ]
        self.hits = lru_cache(_REMEMBERED)(self._read_hits)
        self._parent_key = lru_cache(_REMEMBERED)(self._parent_key_uncached)
        self._target_taxon = lru_cache(_REMEMBERED)(self._target_taxon_uncached)
        self.taxon = lru_cache(_REMEMBERED)(self._taxon_uncached)

    def _read_hits(self, key: str) -> Sequence[Hit]:
        hits = []
        for level, table, index in self.indexes:
            if (position := index.keys.get(key)) is not None:
                for entry in table.entries_at(index, position, key):
                    hits.append((level, entry))
        return hits

    def meaning(self, hit: Hit, hits: Sequence[Hit] = ()) -> Hit | None:
        """The entry that defines the taxon meant. `hits` are those of a scientific hit's key."""
        level, entry = hit
        if entry.status == "accepted":
            if not hits or hits[0][0] >= level:
                return hit
            return self._overruling(entry, [other for other in hits if other[0] < level]) or hit
        if entry.status == "identifier":
            return self._overruling(entry, hits)
        return self._find(level, _target(entry))

    def target(self, hit: Hit) -> Taxon | None:
        """The taxon that a synonym, or a misapplied or vernacular name, stands for."""
        level, entry = hit
        name = entry.target or entry.name
        return self._target_taxon(
            level, name, entry.target_rank, entry.kingdom, entry.target_authorship
        )

    def _target_taxon_uncached(
        self, level: int, name: str, rank: str, kingdom: str, authorship: str | None
    ) -> Taxon | None:
        meant = self._find(level, Entry(name, "accepted", rank, kingdom, authorship))
        if not meant and authorship:
            # A user's table may cite a synonym from another author than the checklists do.
            meant = self._find(level, Entry(name, "accepted", rank, kingdom))
        return self.taxon(meant) if meant else None

    def _find(self, level: int, wanted: Entry) -> Hit | None:
        hits = self.hits(scientific_key(wanted.name))
        if _is_undisputed(wanted, hits) and hits[0][0] <= level:
            return hits[0]
        own = [hit for hit in hits if hit[0] == level and hit[1].status == "accepted"]
        if own := _best_fits(wanted, own):
            return self.meaning(own[0], hits)
        return self._overruling(wanted, hits)

    def _overruling(self, wanted: Entry, hits: Sequence[Hit]) -> Hit | None:
        if _is_undisputed(wanted, hits):
            return hits[0]
        for level in dict.fromkeys(level for level, _ in hits):
            listed = [h for h in hits if h[0] == level and h[1].status in ("accepted", "synonym")]
            fits = _best_fits(wanted, listed)
            for hit in fits:
                if hit[1].status == "accepted":
                    return self.meaning(hit, hits)
            found = (self.meaning(hit) for hit in fits if not authors_differ(wanted, hit[1]))
            meant = list(dict.fromkeys(filter(None, found)))
            if len(meant) > 1:
                # Of homonyms, the one that was in use is the one whose epithet has lived on.
                meant = [m for m in meant if epithet_stem(m[1].name) == epithet_stem(wanted.name)]
            if len(meant) == 1:
                return meant[0]
        return None

    def _taxon_uncached(self, hit: Hit) -> Taxon:
        return self.describe(hit, self.hits(scientific_key(hit[1].name)))

    def describe(self, hit: Hit, hits: Sequence[Hit]) -> Taxon:
        """The taxon that `hit` defines, with the gaps filled from other tables."""
        level, entry = hit
        authorship, ids = entry.authorship, entry.ids
        parent = self._parent(level, entry)
        if len(hits) > 1 or level < self._installed:
            for other_level, other in self.equivalents(hit, hits):
                if other.ids:
                    known = dict(ids)
                    ids += tuple([pair for pair in other.ids if pair[0] not in known])
                if other.status == "accepted" and other.name == entry.name:
                    authorship = authorship or other.authorship
                    parent = parent or self._parent(other_level, other)
        key = taxon_key(entry)
        parent = None if parent == key else parent
        return Taxon(
            key, entry.name, entry.rank, entry.kingdom, authorship, parent, ids, entry.source
        )

    def _parent(self, level: int, entry: Entry) -> str | None:
        if entry.target is None:
            return None
        return self._parent_key(
            level, entry.target, entry.target_rank, entry.kingdom, entry.target_authorship
        )

    def _parent_key_uncached(
        self, level: int, name: str, rank: str, kingdom: str, authorship: str | None
    ) -> str | None:
        wanted = Entry(name, "accepted", rank, kingdom, authorship)
        parent = self._find(level, wanted)
        return taxon_key(parent[1]) if parent else None

    def equivalents(self, hit: Hit, hits: Sequence[Hit]) -> list[Hit]:
        """Other tables' entries for this very taxon: under its name, else under a synonym."""
        same_name = self._same_taxon(hit, hits)
        if hit[0] >= self._installed or "accepted" in [entry.status for _, entry in same_name]:
            return same_name
        key, renamed = scientific_key(hit[1].name), self.merged(hit)
        if len(renamed) > 1:
            # Of several taxa that were merged, only the one with the epithet is this taxon.
            renamed = {k: v for k, v in renamed.items() if epithet_stem(k) == epithet_stem(key)}
        return same_name + next(iter(renamed.values()), [])

    def merged(self, hit: Hit) -> dict[str, list[Hit]]:
        """By key, the taxa of other tables that an installed checklist makes synonyms of this."""
        if hit[0] >= self._installed:
            return {}
        synonyms = dict.fromkeys(self.tables[hit[0]].synonym_keys(scientific_key(hit[1].name)))
        # Most of a large checklist's synonyms are in no other table, and need not be read.
        others = [index.keys for level, _, index in self.indexes if level != hit[0]]
        shared = [k for k in synonyms for keys in others if k in keys]
        return {k: found for k in shared if (found := self._same_taxon(hit, self.hits(k)))}

    def _same_taxon(self, hit: Hit, hits: Sequence[Hit]) -> list[Hit]:
        return [
            other
            for other in hits
            if other[0] != hit[0]
            and other[1].status in ("accepted", "identifier")
            and self.meaning(other, hits) == hit
        ]

    def referring(self, hit: Hit, but: Collection[str]) -> Iterator[Hit]:
        """All synonyms and vernacular names of the taxon, through any chain of synonyms.

        The vernacular names of the sources in `but` are left out.
        """
        keys = [scientific_key(hit[1].name)]
        seen: set[Hit] = set()
        for key in keys:
            for level, table in enumerate(self.tables):
                for entry in table.referring(key):
                    if entry.status == "accepted" or (entry.language and entry.source in but):
                        continue
                    if (other := (level, entry)) in seen or self.meaning(other) != hit:
                        continue
                    seen.add(other)
                    yield other
                    if entry.status == "synonym" and scientific_key(entry.name) not in keys:
                        keys.append(scientific_key(entry.name))


def _is_undisputed(wanted: Entry, hits: Sequence[Hit]) -> bool:
    """The common case: the first table that has the name has it once, and accepts it."""
    return (
        bool(hits)
        and hits[0][1].status == "accepted"
        and (len(hits) == 1 or hits[1][0] != hits[0][0])
        and (" " in wanted.name or wanted.rank in (hits[0][1].rank, ""))
    )


def _target(entry: Entry) -> Entry:
    name = entry.target or entry.name
    return Entry(name, "accepted", entry.target_rank, entry.kingdom, entry.target_authorship)


def authors_differ(one: Entry, other: Entry) -> bool:
    return bool(
        one.authorship and other.authorship and not same_author(one.authorship, other.authorship)
    )


def _best_fits(wanted: Entry, hits: list[Hit]) -> list[Hit]:
    """Homonyms narrowed down by author, kingdom and rank, as far as each leaves any."""
    if " " not in wanted.name and wanted.rank:
        hits = [hit for hit in hits if hit[1].rank in (wanted.rank, "")]
    if len(hits) < 2:
        return hits
    if wanted.authorship:
        hits = [hit for hit in hits if hit[1].authorship == wanted.authorship] or hits
        hits = [hit for hit in hits if not authors_differ(wanted, hit[1])] or hits
    hits = [hit for hit in hits if hit[1].kingdom == wanted.kingdom] or hits
    return [hit for hit in hits if hit[1].name == wanted.name] or hits
