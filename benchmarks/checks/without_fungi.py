"""The shipped backbone with every fungus taken out, to see what the networks find unaided."""

from collections.abc import Iterator
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.compiling import compile_table
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import load_precedence
from kgbot.backbone.table import Table


def backbone_without_fungi(folder: Path) -> Backbone:
    """Compile the tables anew into `folder`, so that no word feature comes from a fungus either."""
    whole, precedence = open_backbone(), load_precedence(None)
    reduced = {}
    for number, table in enumerate(precedence.taxonomic):
        parts = table.trie("name parts")
        foreign = filter(whole.foreign, parts.keys() if parts else ())
        entries = (entry for entry in _entries(table) if not _is_fungus(entry, whole))
        compile_table(entries, table.header.sources, folder / f"{number}.table", foreign)
        reduced[table] = Table(folder / f"{number}.table")
    return Backbone(
        precedence._replace(
            taxonomic=[reduced[table] for table in precedence.taxonomic],
            vernacular=[reduced[table] for table in precedence.vernacular],
        )
    )


def _entries(table: Table) -> Iterator[Entry]:
    for name in ("scientific", *(f"vernacular {language}" for language in table.languages)):
        if index := table.index(name):
            for key, position in index.keys.items():
                yield from table.entries_at(index, position, key)


def _is_fungus(entry: Entry, backbone: Backbone) -> bool:
    if entry.kingdom:
        return entry.kingdom == "Fungi"
    usages = backbone.scientific(entry.target or entry.name)
    return any(usage.taxon.kingdom == "Fungi" for usage in usages)
