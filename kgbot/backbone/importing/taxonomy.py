"""Turns a checklist's rows into entries, and keeps its plants, algae and fungi.

Rows come in any order, so they are held on disk, and gone through twice more: for the accepted
taxa, then for their synonyms.
"""

import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

import msgspec
from msgspec.structs import replace

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.importing.listing import (
    CLASSIFICATION,
    Listed,
    Listing,
    bare_name,
    is_illegitimate,
    language_tag,
)
from kgbot.backbone.importing.report import MALFORMED, Report
from kgbot.backbone.importing.scope import OUTSIDE, Scope, groups_in_scope
from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError
from kgbot.names.ranks import infrageneric_marker, standard_rank
from kgbot.names.scientific import parent_name, rank_by_form, well_formed
from kgbot.records import Record
from kgbot.sqlite import scratch_database
from kgbot.text.folding import clean, name_words

Progress = Callable[[str, int, int], None]

NOT_A_PLANT = "not a plant, alga or fungus"
_OF_MALFORMED = "synonyms of a name that is not a plain one"
_BATCH = 20_000
_DEEPEST = 100
_REMEMBERED = 30_000


class _HeldRows:
    def __init__(self, database: sqlite3.Connection, table: str) -> None:
        self._database, self._table = database, table
        database.execute(f"CREATE TABLE {table} (batch)")

    def add(self, rows: list[Listed]) -> None:
        batch = zlib.compress(msgspec.msgpack.encode(rows), 1)
        self._database.execute(f"INSERT INTO {self._table} VALUES (?)", (batch,))

    def __iter__(self) -> Iterator[Listed]:
        for (batch,) in self._database.execute(f"SELECT batch FROM {self._table}"):
            yield from msgspec.msgpack.decode(zlib.decompress(batch), type=list[Listed])


class _Chosen(Record, frozen=True, array_like=True):
    """An accepted row that is in scope. It has no `taxon` if its name is malformed."""

    parent: str
    classification: tuple[str, ...]
    taxon: Entry | None


_decode_chosen = msgspec.msgpack.Decoder(_Chosen).decode


def checklist_entries(
    listing: Listing, shipped: Backbone, report: Report, progress: Progress
) -> Iterator[Entry]:
    """The entries of a checklist. Before the first, all rows are read and found to hold plants."""
    with scratch_database() as database:
        yield from _Taxonomy(listing, shipped, report, progress, database).entries()


class _Taxonomy:
    def __init__(
        self,
        listing: Listing,
        shipped: Backbone,
        report: Report,
        progress: Progress,
        database: sqlite3.Connection,
    ) -> None:
        self.report = report
        self._listing, self._shipped, self._progress = listing, shipped, progress
        self._database = database
        self._scope = Scope(shipped, listing.kingdom, database)
        self._synonyms = _HeldRows(database, "synonyms")
        self._chosen = lru_cache(_REMEMBERED)(self._read_chosen)
        # For each name that is accepted more than once, how many authors it has.
        self._namesakes: dict[tuple[str, str, str], int] = {}
        self._added: set[str] = set()
        self._total = 0
        database.execute(
            "CREATE TABLE chosen (id TEXT UNIQUE, name, rank, kingdom, authorship, whole)"
        )

    def entries(self) -> Iterator[Entry]:
        self._choose_taxa()
        yield from self._accepted()
        if not self.report.taken:
            found = f": {'; '.join(self.report.reasons())}" if self.report.skipped else ""
            raise InputError(f"it holds no plants, algae or fungi{found}.")
        for count, row in enumerate(self._synonyms):
            yield from self._synonym(row)
            if not count % _BATCH:
                self._progress("Sorting names", self.report.rows, self._total)
        self.report.refuse_if_mostly(MALFORMED, _OF_MALFORMED)
        for number, name, language in self._listing.vernaculars:
            yield from self._vernacular(number, name, language)
        self._progress("Writing the index", 0, 0)

    def _choose_taxa(self) -> None:
        accepted = _HeldRows(self._database, "accepted")
        rows = iter(self._listing.names)
        while batch := list(islice(rows, _BATCH)):
            taxa = [row for row in batch if row.status == "accepted"]
            self._scope.note(taxa)
            accepted.add(taxa)
            self._synonyms.add([row for row in batch if row.status != "accepted"])
            self._total += len(batch)
            self._progress(f"Reading names: {self._total:,}", 0, 0)
        self._scope.finish_noting()
        for row in accepted:
            kingdom = self._scope.kingdom(row)
            if kingdom and kingdom != OUTSIDE:
                self._choose(row, kingdom)
            else:
                self.report.skip(NOT_A_PLANT if kingdom else "not known to be a plant", row.name)
        self._database.execute("CREATE INDEX chosen_names ON chosen (name)")
        namesakes = self._database.execute(
            "SELECT name, rank, kingdom, count(DISTINCT authorship) FROM chosen WHERE name NOT NULL"
            " GROUP BY name, rank, kingdom HAVING count(*) > 1"
        )
        self._namesakes = {row[:3]: row[3] for row in namesakes}

    def _choose(self, row: Listed, kingdom: str) -> None:
        rank, taxon = standard_rank(row.rank), None
        name, authorship = self._name(row, rank) or (None, None)
        if name:
            scheme = self._listing.id_scheme
            ids = ((scheme, row.id), *row.ids) if scheme else row.ids
            rank = rank or rank_by_form(name) or self._listed_rank(name)
            taxon = Entry(name, "accepted", rank, kingdom, authorship or None, ids=ids)
        whole = msgspec.msgpack.encode(_Chosen(row.refers_to, row.classification, taxon))
        inserted = self._database.execute(
            "INSERT OR IGNORE INTO chosen VALUES (?, ?, ?, ?, ?, ?)",
            (row.id, name, rank, kingdom, authorship or None, whole),
        )
        if not taxon:
            self.report.skip(MALFORMED, row.name)
        elif not inserted.rowcount:
            self.report.skip("with an id that an earlier row has", row.name)

    def _read_chosen(self, number: str) -> _Chosen | None:
        row = self._database.execute("SELECT whole FROM chosen WHERE id = ?", (number,)).fetchone()
        return self._marked(_decode_chosen(row[0])) if row else None

    def _marked(self, chosen: _Chosen) -> _Chosen:
        taxon = chosen.taxon
        if taxon and self._namesakes.get((taxon.name, taxon.rank, taxon.kingdom), 0) > 1:
            return replace(chosen, taxon=replace(taxon, homonym=True))
        return chosen

    def _taxon(self, number: str) -> Entry | None:
        chosen = self._chosen(number)
        return chosen.taxon if chosen else None

    def _is_known(self, name: str) -> bool:
        return (
            name in self._added
            or self._shipped.is_scientific(name)
            or any(self._database.execute("SELECT 1 FROM chosen WHERE name = ?", (name,)))
        )

    def _name(self, row: Listed, rank: str) -> tuple[str, str] | None:
        if marker := infrageneric_marker(rank):
            words = re.findall(r"\b[A-Z][a-z-]+", row.name.removesuffix(row.authorship))
            return (f"{words[0]} {marker} {words[-1]}", row.authorship) if len(words) > 1 else None
        bare = bare_name(row.name, row.authorship, rank)
        # "Carex sp. 7" is not the genus.
        return None if bare and rank == "species" and not rank_by_form(bare[0]) else bare

    def _listed_rank(self, name: str) -> str:
        usages = self._shipped.scientific(name)
        return usages[0].taxon.rank if usages else "unranked"

    def _accepted(self) -> Iterator[Entry]:
        listed = set()
        for number, whole in self._database.execute("SELECT id, whole FROM chosen"):
            chosen = self._marked(_decode_chosen(whole))
            if not (taxon := chosen.taxon):
                continue
            if (key := (taxon.name, taxon.rank, taxon.kingdom)) in self._namesakes:
                # A namesake without authors is the same as one that has them.
                if (key, taxon.authorship) in listed or (
                    self._namesakes[key] and not taxon.authorship
                ):
                    self.report.skip("listed before", taxon.name)
                    continue
                listed.add((key, taxon.authorship))
            self.report.taken["accepted names"] += 1
            if parent := self._listed_parent(number, chosen.parent):
                yield _pointing(taxon, parent)
            else:
                yield from self._with_ancestors(taxon, chosen.classification)

    def _listed_parent(self, number: str, above: str) -> Entry | None:
        """The nearest ancestor that was kept."""
        for _ in range(_DEEPEST):
            if above == number or not (chosen := self._chosen(above)):
                break
            if chosen.taxon:
                return chosen.taxon
            above = chosen.parent
        return None

    def _with_ancestors(self, taxon: Entry, classification: Iterable[str]) -> Iterator[Entry]:
        """Hang the taxon from what its name and columns say, adding the groups that none knows."""
        line = [(name, rank) for name, rank in zip(classification, CLASSIFICATION, strict=False)]
        if genus := parent_name(species := parent_name(taxon.name) or "") or species:
            line.append((genus, "genus"))
        if species != genus and self._is_known(species):
            line.append((species, "species"))
        for name, rank in reversed(line):
            if name == taxon.name or not well_formed(name) or taxon.name in groups_in_scope():
                continue
            yield replace(taxon, target=name, target_rank=rank)
            if self._is_known(name):
                return
            self._added.add(name)
            taxon = Entry(name, "accepted", rank, taxon.kingdom)
        placed = taxon.name in groups_in_scope() or self._shipped.is_scientific(taxon.name)
        yield taxon if placed else replace(taxon, target=taxon.kingdom, target_rank="kingdom")

    def _synonym(self, row: Listed) -> Iterator[Entry]:
        if row.status not in ("synonym", "misapplied"):
            self.report.skip(f"with the status '{row.status}'", row.name)
            return
        # A synonym "pro parte" names several taxa.
        taxa = list(filter(None, map(self._taxon, row.refers_to.split("|"))))
        rank = standard_rank(row.rank)
        if not taxa:
            self.report.skip(self._why_lacking(row.refers_to), row.name)
        elif not (bare := self._name(row, rank)):
            self.report.skip(MALFORMED, row.name)
        else:
            self.report.taken["synonyms" if row.status == "synonym" else "misapplied names"] += 1
            name = Entry(
                bare[0],
                "synonym" if row.status == "synonym" else "misapplied",
                rank,
                authorship=bare[1] or None,
                homonym=row.illegitimate or is_illegitimate(bare[1]),
            )
            for taxon in taxa:
                yield _pointing(name, taxon)

    def _why_lacking(self, number: str) -> str:
        if self._chosen(number):
            return _OF_MALFORMED
        if self._scope.noted(number):
            return NOT_A_PLANT
        return "synonyms of a name that is not in the file, or was skipped"

    def _vernacular(self, number: str, name: str, stated: str) -> Iterator[Entry]:
        if not (taxon := self._taxon(number)):
            self.report.skip("vernacular names of a taxon that was not taken", name)
        elif not (language := language_tag(stated)):
            self.report.skip("vernacular names without a language", name)
        elif not (names := [part for part in clean(name).split("; ") if name_words(part)]):
            self.report.skip("empty vernacular names", name)
        else:
            self.report.taken["vernacular names"] += 1
            for part in names:
                yield _pointing(Entry(part, "vernacular", language=language), taxon)


def _pointing(entry: Entry, target: Entry) -> Entry:
    return replace(
        entry,
        kingdom=entry.kingdom or target.kingdom,
        target=target.name,
        target_rank=target.rank,
        target_authorship=target.authorship if target.homonym else None,
    )
