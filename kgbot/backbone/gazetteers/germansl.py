"""GermanSL: authors, Central European synonyms and taxa, and German names."""

import csv
import re
from collections import defaultdict
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.grafting import Concept, graft
from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.backbone.gazetteers.vernaculars import add_vernacular
from kgbot.names.scientific import (
    epithet_stem,
    parent_name,
    rank_by_form,
    scientific_key,
    standard_name,
    well_formed,
)
from kgbot.names.vernacular import vernacular_key

Row = dict[str, str]

_HIGHER_RANKS = {"GAT": "genus", "FAM": "family", "ORD": "order"}
_SENSE = re.compile(r" (agg\.|s\. ?l\.|s\. ?str\.|nom\. \w+\.)")
_GERMAN_SENSE = re.compile(r" ?(\(.*?\)|i\. ?[ew]\. ?S\.?|s\. ?(l|str)\.)|^Artengruppe ")
_MISAPPLIED = re.compile(r"\bauct\b|\bsensu\b")
_REMARK = re.compile(r"\s*,?\s*\(?nom\. .*|^-$")


def read_rows(package: Path) -> list[Row]:
    path = package / "package/src/local/germansl/source/germansl.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    for row in rows:
        row["name"] = standard_name(_SENSE.sub("", row["TaxonName"]))
    return rows


def _is_usable(row: Row) -> bool:
    return well_formed(row["name"]) and not _MISAPPLIED.search(row["NameAuthor"])


def _names_by_concept(rows: list[Row]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for row in filter(_is_usable, rows):
        names[row["TaxonConceptID"]].append(row["name"])
    return names


def names_by_key(rows: list[Row]) -> dict[str, list[str]]:
    """For each name's key, all names of its taxon."""
    groups = _names_by_concept(rows).values()
    return {scientific_key(name): names for names in groups for name in names}


def _authorship(row: Row) -> str | None:
    return _REMARK.sub("", row["NameAuthor"]).strip() or None


def note_authors(tree: Tree, rows: list[Row]) -> None:
    for row in filter(_is_usable, rows):
        if authorship := _authorship(row):
            tree.authors[scientific_key(row["name"])].append(authorship)


def read_taxa(tree: Tree, rows: list[Row], foreign: set[str]) -> None:
    concepts = _concepts(rows, foreign)
    graft(tree, [concept for concept in concepts.values() if concept.rank], "germansl")
    german = []
    for row in rows:
        concept = concepts.get(row["TaxonConceptID"])
        if concept and concept.key:
            _add_name(tree, row, tree.accepted[concept.key], concept.credit("germansl"))
            german.append((tree.accepted[concept.key], _uninverted(row["VernacularName"])))
    _add_german_names(tree, german)


def _concepts(rows: list[Row], foreign: set[str]) -> dict[str, Concept]:
    accepted = {row["TaxonUsageID"]: row for row in rows if row["SYNONYM"] == "0"}
    other_names = _names_by_concept(rows)
    concepts = {}
    for number, row in accepted.items():
        name = row["name"]
        rank = rank_by_form(name) or _HIGHER_RANKS.get(row["TaxonRank"], "")
        # Its algae include cyanobacteria.
        bacterial = row["GRUPPE"] == "A" and name.split()[0] in foreign
        addable = well_formed(name) and name == standard_name(row["TaxonName"]) and not bacterial
        addable = addable and row["TaxonRank"] != "AGG"
        concepts[number] = Concept(name, rank, other_names=other_names[number], addable=addable)
    for number, row in accepted.items():
        if row["IsChildTaxonOfID"] != number:
            concepts[number].parent = concepts.get(row["IsChildTaxonOfID"])
    return concepts


def _add_name(tree: Tree, row: Row, taxon: Entry, credit: str) -> None:
    name, key = row["name"], scientific_key(row["name"])
    authorship = _authorship(row)
    misapplied = _MISAPPLIED.search(row["NameAuthor"])
    if not well_formed(name):
        return
    if key == scientific_key(taxon.name):
        # The authors of another rank are not this taxon's.
        if authorship and not misapplied and rank_by_form(name) == rank_by_form(taxon.name):
            tree.cite(key, authorship, "germansl")
    elif key not in tree.accepted:
        usage = {"authorship": authorship, "misapplied": misapplied and misapplied[0]}
        tree.add_synonym(pointing_at(taxon, name, credit, **usage))
    elif authorship and not misapplied and _is_recombination(key, taxon):
        tree.cite(key, authorship, "germansl")


def _is_recombination(key: str, taxon: Entry) -> bool:
    return epithet_stem(key) == epithet_stem(scientific_key(taxon.name))


def _uninverted(name: str) -> str:
    """ "Eiche (Unterart), Stiel-" is "Stiel-Eiche"."""
    noun, _, front = _GERMAN_SENSE.sub("", name).partition(",")
    front = front.strip()
    return f"{front}{'' if front.endswith('-') else ' '}{noun.strip()}".strip()


def _add_german_names(tree: Tree, names: list[tuple[Entry, str]]) -> None:
    """A subspecies that repeats its species' epithet or German name leaves the name to it."""
    named = {(taxon.name, vernacular_key(name, "de")) for taxon, name in names}
    for taxon, name in names:
        words, species = scientific_key(taxon.name).split(), parent_name(taxon.name) or ""
        repeats = (species, vernacular_key(name, "de")) in named
        if len(words) == 3 and (words[1] == words[2] or repeats):
            taxon = tree.find(species) or taxon
        add_vernacular(tree, taxon, name, "de", "germansl")
