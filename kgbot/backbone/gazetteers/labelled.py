"""The project's own small tables, which are kept as text beside their compiled form.

Columns: `scientific`, one for each language's names, and `synonyms`; a cell joins names by ", ".
In the recalled names, those after a ";" are old, folk or regional, and `home` is for the linker.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import (
    HARVESTED,
    RECALLED,
    RECALLED_FURTHER,
    TAXONOMIES,
    USUAL_SENSES,
    Precedence,
    shipped_table,
)
from kgbot.names.scientific import rank_by_form, scientific_key
from kgbot.shipped import shipped

TEXT_FILES = {
    USUAL_SENSES: "usual-senses.tsv",
    HARVESTED: "harvested-names.tsv",
    RECALLED: "recalled-names.tsv",
}
# The large indexes that tagging reads least.
PACKED = {
    RECALLED: ("referring", "scientific", "vernacular fr", "vernacular it", "vernacular la"),
}


def text_path(source: str) -> Path:
    return shipped("gazetteers") / TEXT_FILES[source]


def read_entries(source: str, problems: list[str]) -> Iterator[Entry]:
    """The rows that can be used; what is wrong with the others is added to `problems`."""
    tables = [shipped_table(name) for name in TAXONOMIES]
    backbone = Backbone(Precedence(tables, tables, installed=0, own=[]))
    rows = read_rows(source)
    synonyms = {scientific_key(n) for row in rows for n in _names(row.get("synonyms"))}
    for row in rows:
        target, _ = row.pop("scientific"), row.pop("home", None)
        taxa = {u.taxon for u in backbone.scientific(target) if u.status != "misapplied"}
        if len(taxa) != 1:
            problems.append(f"{target} is not the name of one taxon")
            continue
        taxon = taxa.pop()
        for name in _names(row.pop("synonyms", None)):
            if scientific_key(taxon.name) in synonyms or _is_in_use(backbone, name):
                problems.append(f"{name} cannot be made a synonym of {taxon.name}")
            else:
                rank = rank_by_form(name) or taxon.rank
                yield Entry(name, "synonym", rank, target=taxon.name, target_rank=taxon.rank)
        for language, cell in row.items():
            standard, _, further = (cell or "").partition(";")
            for names, key in ((standard, source), (further.strip(), RECALLED_FURTHER)):
                for name in _names(names):
                    yield Entry(name, "vernacular", language=language, target=target, source=key)


def read_rows(source: str) -> list[dict[str, str]]:
    with text_path(source).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _names(cell: str | None) -> list[str]:
    return cell.split(", ") if cell else []


def _is_in_use(backbone: Backbone, name: str) -> bool:
    """A listed synonym overrules the sources, unless people record plants under that name."""
    return any(
        u.status == "accepted" and backbone.prior(u.taxon) for u in backbone.scientific(name)
    )
