"""The project's own small tables, which are kept as text beside their compiled form.

Columns: `scientific`, one for each language's names, and `synonyms`; a cell joins names by ", ".
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from kgbot.backbone.entries import Entry
from kgbot.shipped import shipped

TEXT_FILES = {"usual-senses": "usual-senses.tsv", "harvested": "harvested-names.tsv"}


def text_path(source: str) -> Path:
    return shipped("gazetteers") / TEXT_FILES[source]


def read_entries(source: str) -> Iterator[Entry]:
    if not text_path(source).is_file():
        return
    with text_path(source).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            target = row.pop("scientific")
            for column, cell in row.items():
                for name in filter(None, (cell or "").split(", ")):
                    yield _entry(name, column, target)


def _entry(name: str, column: str, target: str) -> Entry:
    if column != "synonyms":
        return Entry(name, "vernacular", language=column, target=target)
    higher = "family" if name.endswith("ae") else "genus"
    return Entry(name, "synonym", rank="" if " " in name else higher, target=target)
