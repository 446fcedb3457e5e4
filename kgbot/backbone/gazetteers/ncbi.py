"""NCBI's ids, the taxa that the spine lacks, and GenomeInfoDbData's synonyms of them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import marisa_trie
import zstandard
from msgspec.structs import replace

from kgbot.backbone.gazetteers.grafting import Concept, graft
from kgbot.backbone.gazetteers.ncbi_authors import cited_names
from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.backbone.gazetteers.vernaculars import add_vernacular
from kgbot.backbone.importing.scope import groups_in_scope
from kgbot.names.ranks import standard_rank
from kgbot.names.scientific import (
    epithet_stem,
    rank_by_form,
    scientific_key,
    standard_name,
    well_formed,
)
from kgbot.names.vernacular import vernacular_key
from kgbot.text.wordlists import data_table

# The package's numbers for the ranks that are taken.
_RANKS = {
    2: "clade",
    3: "class",
    5: "family",
    6: "forma",
    9: "genus",
    13: "kingdom",
    15: "order",
    18: "phylum",
    23: "species",
    27: "subclass",
    29: "subfamily",
    32: "suborder",
    33: "subphylum",
    35: "subspecies",
    36: "subtribe",
    43: "tribe",
    44: "varietas",
}


class _Database:
    def __init__(self, package: Path) -> None:
        self._folder = package / "ncbi_taxon_db"
        self.taxa = self._records("taxa", "IBBB")
        self.wikidata = self._records("wikidata", "I")
        self.name, self.children = self._strings("scientific_name"), self._strings("child_nodes")
        self.common_name = self._strings("common_name")
        self.article = self._strings("en_wiki_title")

    def _records(self, name: str, layout: str) -> marisa_trie.RecordTrie:
        return marisa_trie.RecordTrie(layout).mmap(str(self._folder / f"{name}.marisa"))

    def _strings(self, name: str) -> Callable[[str], str]:
        text = zstandard.decompress((self._folder / f"{name}.zstd").read_bytes())
        starts = self._records(name, "I")

        def string(number: str) -> str:
            found = starts.get(number)
            return text[found[0][0] : text.index(b"\n", found[0][0])].decode() if found else ""

        return string


def _tidy(name: str) -> str:
    return standard_name(name.replace("[", "").replace("]", ""))


def _walk(database: _Database, foreign: set[str]) -> Iterator[tuple[str, Concept]]:
    """The concepts in scope, parents first. Other genera are added to `foreign`."""
    pending: list[tuple[str, str | None, Concept | None]] = [("1", None, None)]
    while pending:
        number, kingdom, parent = pending.pop()
        name = _tidy(database.name(number))
        rank = standard_rank(_RANKS.get(database.taxa[number][0][1], ""))
        kingdom = kingdom or groups_in_scope().get(name)
        if not kingdom and rank == "genus":
            foreign.add(name.removeprefix("Candidatus "))
            continue
        if rank == "kingdom" and name != kingdom:
            rank = "subkingdom"
        if kingdom and rank and _is_usable(name, rank):
            parent = Concept(name, rank, parent, kingdom)
            yield number, parent
        children = database.children(number).split(",")
        pending += [(child, kingdom, parent) for child in children if child not in ("", number)]


def _is_usable(name: str, rank: str) -> bool:
    if (
        not well_formed(name)
        or name in data_table("kgbot.backbone", "gazetteers")["other_concepts"]
    ):
        return False
    below_genus = rank in ("species", "subspecies", "variety", "form")
    return rank_by_form(name) == (rank if below_genus else "")


def read_synonyms(package: Path) -> dict[str, list[str]]:
    """Names by NCBI id. Reading R's format takes over a minute, so the result is kept."""
    kept = package / "names.json"
    if not kept.is_file():
        import rdata

        table = rdata.read_rda(next(package.rglob("specData.rda")))["specData"].dropna()
        names = defaultdict(list)
        for number, genus, rest in table.itertuples(index=False):
            names[str(number)].append(f"{genus} {rest}")
        kept.write_text(json.dumps(names), encoding="utf-8")
    names_by_id: dict[str, list[str]] = json.loads(kept.read_bytes())
    return names_by_id


def read_taxa(
    tree: Tree,
    package: Path,
    synonyms: dict[str, list[str]],
    hints: dict[str, list[str]],
    citations: dict[str, list[str]],
) -> tuple[dict[str, Concept], set[str]]:
    """Returns the concepts by id, and the genera out of scope.

    `hints` are further names, by key, to match a taxon by. `citations` are by id.
    """
    database, foreign = _Database(package), set[str]()
    concepts = dict(_walk(database, foreign))
    for number in concepts:
        for name, authorship in cited_names(citations.get(number, ())):
            tree.authors[scientific_key(name)].append(authorship)
    english = defaultdict(list)
    for entry in tree.others:
        if entry.language == "en" and entry.target:
            english[vernacular_key(entry.name, "en")].append(entry.target)
    for number, concept in concepts.items():
        concept.other_names = [n for n in map(_tidy, synonyms.get(number, ())) if well_formed(n)]
        hinted = hints.get(scientific_key(concept.name), [])
        namesakes = english.get(vernacular_key(database.common_name(number), "en"), [])
        related = [name for name in namesakes if _share_epithet(name, concept.name)]
        concept.hints = [database.article(number), *hinted, *related]
        genus = concept.name.removeprefix("× ").split()[0]
        concept.addable = " " not in concept.name or not genus.endswith(("ae", "ales", "ota"))
    graft(tree, list(concepts.values()), "ncbi")
    # Where several of NCBI's taxa are one of ours, the ids are those of the namesake.
    for number, concept in sorted(concepts.items(), key=lambda item: _is_renamed(item[1])):
        if concept.key:
            _describe(tree, database, number, concept, concept.key)
            taxon, credit = tree.accepted[concept.key], concept.credit("genomeinfodb")
            for name in concept.other_names:
                tree.add_synonym(pointing_at(taxon, name, credit))
    return concepts, {name for name in foreign if name.isalpha() and name.istitle()}


def _share_epithet(one: str, other: str) -> bool:
    """Two names with one English name are taken for one plant if the epithet is the same too."""
    return " " in one and epithet_stem(one) == epithet_stem(other)


def _is_renamed(concept: Concept) -> bool:
    return concept.key != scientific_key(concept.name)


def _describe(tree: Tree, database: _Database, number: str, concept: Concept, key: str) -> None:
    taxon = tree.accepted[key]
    # A genus or family that was sunk into another is only a part of it.
    if not taxon.ids and (" " in key or not _is_renamed(concept)):
        wikidata = [("wikidata", f"Q{item}") for (item,) in database.wikidata.get(number, ())]
        tree.accepted[key] = replace(taxon, ids=(("ncbi", number), *wikidata[:1]))
    if _is_renamed(concept):
        tree.add_synonym(pointing_at(taxon, concept.name, concept.credit("ncbi")))
    add_vernacular(tree, taxon, database.common_name(number), "en", "ncbi")
