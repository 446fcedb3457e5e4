"""Turns a checklist's rows into entries, and keeps its plants, algae and fungi.

Rows come in any order, so they are held, compressed, and gone through twice more: for the accepted
taxa, then for their synonyms.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import msgspec
from msgspec.structs import replace

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.importing.listing import (
    CLASSIFICATION,
    Listed,
    Listing,
    bare_name,
    language_tag,
)
from kgbot.backbone.importing.report import Report
from kgbot.backbone.importing.scope import OUTSIDE, Scope, groups_in_scope
from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError
from kgbot.names.ranks import infrageneric_marker, standard_rank
from kgbot.names.scientific import parent_name, rank_by_form, well_formed
from kgbot.text.folding import clean, name_words

Progress = Callable[[str, int, int], None]

NOT_A_PLANT = "not a plant, alga or fungus"
_MALFORMED = "not a plain scientific name"
_BATCH = 20_000
_DEEPEST = 100


class _HeldRows:
    def __init__(self) -> None:
        self._batches: list[bytes] = []

    def add(self, rows: list[Listed]) -> None:
        self._batches.append(zlib.compress(msgspec.msgpack.encode(rows), 1))

    def take(self) -> Iterator[Listed]:
        self._batches.reverse()
        while self._batches:
            yield from msgspec.msgpack.decode(
                zlib.decompress(self._batches.pop()), type=list[Listed]
            )


class Taxonomy:
    """Reads the rows when it is made, and raises then if none of them is a plant."""

    def __init__(self, listing: Listing, shipped: Backbone, progress: Progress) -> None:
        self.report = Report()
        self._listing, self._shipped, self._progress = listing, shipped, progress
        self._taxa: dict[str, Entry] = {}
        self._rows: dict[str, Listed] = {}
        self._outside: set[str] = set()
        self._synonyms = _HeldRows()
        self._total = 0
        self._choose_taxa()
        if not self._taxa:
            found = f": {'; '.join(self.report.reasons())}" if self.report.skipped else ""
            raise InputError(f"it holds no plants, algae or fungi{found}.")

    def _choose_taxa(self) -> None:
        scope, accepted = Scope(self._shipped, self._listing.kingdom), _HeldRows()
        rows = iter(self._listing.names)
        while batch := list(islice(rows, _BATCH)):
            taxa = [row for row in batch if row.status == "accepted"]
            for row in taxa:
                scope.note(row)
            accepted.add(taxa)
            self._synonyms.add([row for row in batch if row.status != "accepted"])
            self._total += len(batch)
            self._progress(f"Reading names: {self._total:,}", 0, 0)
        for row in accepted.take():
            kingdom = scope.kingdom(row)
            if kingdom and kingdom != OUTSIDE:
                self._choose(row, kingdom)
            else:
                self._outside.add(row.id)
                self.report.skip(NOT_A_PLANT if kingdom else "not known to be a plant", row.name)

    def _choose(self, row: Listed, kingdom: str) -> None:
        self._rows[row.id] = Listed("", row.refers_to, "", "", "", "", "", row.classification)
        rank = standard_rank(row.rank)
        bare = self._name(row, rank)
        if not bare:
            self.report.skip(_MALFORMED, row.name)
        elif row.id in self._taxa:
            self.report.skip("with an id that an earlier row has", row.name)
        else:
            scheme = self._listing.id_scheme
            ids = ((scheme, row.id), *row.ids) if scheme else row.ids
            rank = rank or rank_by_form(bare[0]) or self._listed_rank(bare[0])
            self._taxa[row.id] = Entry(bare[0], "accepted", rank, kingdom, bare[1] or None, ids=ids)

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

    def entries(self) -> Iterator[Entry]:
        yield from self._accepted()
        for count, row in enumerate(self._synonyms.take()):
            yield from self._synonym(row)
            if not count % _BATCH:
                self._progress("Sorting names", self.report.rows, self._total)
        for number, name, language in self._listing.vernaculars:
            yield from self._vernacular(number, name, language)
        self._progress("Writing the index", 0, 0)
        self._taxa.clear()
        self._outside.clear()

    def _accepted(self) -> Iterator[Entry]:
        firsts: dict[tuple[str, str, str, str | None], str] = {}
        for number, taxon in self._taxa.items():
            firsts.setdefault((taxon.name, taxon.rank, taxon.kingdom, taxon.authorship), number)
        authored = Counter(key[:3] for key in firsts if key[3])
        kept = {number for key, number in firsts.items() if key[3] or not authored[key[:3]]}
        for key, number in firsts.items():
            if authored[key[:3]] > 1:
                self._taxa[number] = replace(self._taxa[number], homonym=True)
        known = {taxon.name for taxon in self._taxa.values()}
        del firsts, authored
        for number, taxon in self._taxa.items():
            if number not in kept:
                self.report.skip("listed before", taxon.name)
                continue
            self.report.taken["accepted names"] += 1
            if parent := self._listed_parent(number):
                yield _pointing(taxon, parent)
            else:
                yield from self._with_ancestors(taxon, self._rows[number].classification, known)
        self._rows.clear()

    def _listed_parent(self, number: str) -> Entry | None:
        """The nearest ancestor that was kept."""
        above = number
        for _ in range(_DEEPEST):
            above = self._rows[above].refers_to
            if above == number or above not in self._rows:
                break
            if above in self._taxa:
                return self._taxa[above]
        return None

    def _with_ancestors(
        self, taxon: Entry, classification: Iterable[str], known: set[str]
    ) -> Iterator[Entry]:
        """Hang the taxon from what its name and columns say, adding the groups that none knows."""
        line = [(name, rank) for name, rank in zip(classification, CLASSIFICATION, strict=False)]
        if genus := parent_name(species := parent_name(taxon.name) or "") or species:
            line.append((genus, "genus"))
        if species != genus and (species in known or self._shipped.is_scientific(species)):
            line.append((species, "species"))
        for name, rank in reversed(line):
            if name == taxon.name or not well_formed(name) or taxon.name in groups_in_scope():
                continue
            yield replace(taxon, target=name, target_rank=rank)
            if name in known or self._shipped.is_scientific(name):
                return
            known.add(name)
            taxon = Entry(name, "accepted", rank, taxon.kingdom)
        placed = taxon.name in groups_in_scope() or self._shipped.is_scientific(taxon.name)
        yield taxon if placed else replace(taxon, target=taxon.kingdom, target_rank="kingdom")

    def _synonym(self, row: Listed) -> Iterator[Entry]:
        if row.status not in ("synonym", "misapplied"):
            self.report.skip(f"with the status '{row.status}'", row.name)
            return
        if row.refers_to in self._outside:
            self.report.skip(NOT_A_PLANT, row.name)
            return
        # A synonym "pro parte" names several taxa.
        taxa = [self._taxa[n] for n in row.refers_to.split("|") if n in self._taxa]
        rank = standard_rank(row.rank)
        if not taxa:
            self.report.skip("synonyms of a name that is not in the file, or was skipped", row.name)
        elif not (bare := self._name(row, rank)):
            self.report.skip(_MALFORMED, row.name)
        else:
            self.report.taken["synonyms" if row.status == "synonym" else "misapplied names"] += 1
            name = Entry(bare[0], "synonym" if row.status == "synonym" else "misapplied", rank)
            for taxon in taxa:
                yield _pointing(replace(name, authorship=bare[1] or None), taxon)

    def _vernacular(self, number: str, name: str, stated: str) -> Iterator[Entry]:
        if number not in self._taxa:
            self.report.skip("vernacular names of a taxon that was not taken", name)
        elif not (language := language_tag(stated)):
            self.report.skip("vernacular names without a language", name)
        elif not (names := [part for part in clean(name).split("; ") if name_words(part)]):
            self.report.skip("empty vernacular names", name)
        else:
            self.report.taken["vernacular names"] += 1
            for part in names:
                yield _pointing(Entry(part, "vernacular", language=language), self._taxa[number])


def _pointing(entry: Entry, target: Entry) -> Entry:
    return replace(
        entry,
        kingdom=entry.kingdom or target.kingdom,
        target=target.name,
        target_rank=target.rank,
        target_authorship=target.authorship if target.homonym else None,
    )
