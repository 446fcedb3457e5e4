"""Synonyms of genera, with their authors, from the tables that come with Ghini."""

import csv
from collections import defaultdict
from pathlib import Path

from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.names.scientific import epithet_stem, scientific_key


def read_synonyms(tree: Tree, package: Path, foreign: set[str]) -> None:
    """A word is left out if it may mean something else.

    It may be an animal's genus, an epithet, or a genus whose listed species went elsewhere.
    """
    genera = {row["id"]: row for row in _rows(package, "genus.txt")}
    homes: dict[str, set[str]] = defaultdict(set)
    for key, synonyms in tree.synonyms.items():
        found = (scientific_key(synonym.target or "").partition(" ")[0] for synonym in synonyms)
        homes[key.partition(" ")[0]].update(found)
    in_use = {key.partition(" ")[0] for key in tree.accepted}
    for row in _rows(package, "genus_synonym.txt"):
        old, new = genera[row["synonym_id"]], genera[row["genus_id"]]
        name, taxon = old["epithet"], tree.find(new["epithet"])
        if not taxon or (taxon.rank, taxon.kingdom) != ("genus", "Plantae"):
            continue
        key, home = scientific_key(name), {scientific_key(taxon.name)}
        free = key not in in_use and name not in foreign and homes[key] <= home
        if free and name.isalpha() and name.isascii() and epithet_stem(key) not in tree.by_epithet:
            tree.add_synonym(pointing_at(taxon, name, "ghini", authorship=old["author"] or None))


def _rows(package: Path, name: str) -> list[dict[str, str]]:
    with next(package.rglob(name)).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
