"""Which tables make up a backbone, and which of them wins."""

from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from kgbot.backbone.installed import installed_checklists
from kgbot.backbone.table import Table, is_current
from kgbot.errors import KgbotError
from kgbot.shipped import shipped

# Synonyms that kgbot inferred where two sources accept one plant under different names.
INFERRED = "inferred"
TAXONOMIES = ("inaturalist-ncbi", "germansl", "genomeinfodb", "ghini", INFERRED)
# The sources that the later stages treat apart. The project's own are model-written.
USUAL_SENSES, HARVESTED = "usual-senses", "harvested"
RECALLED, RECALLED_FURTHER = "recalled", "recalled-further"
# iNaturalist's names other than the preferred one, which anyone may add.
UNVETTED = "naturtag-further"

DICTIONARIES = ("ding", "wordnet", "wolf", "multiwordnet", "littre")
SHIPPED = (USUAL_SENSES, *TAXONOMIES, *DICTIONARIES, HARVESTED, RECALLED)
# The folder that holds, for each of those, the answers that were worked out from it.
EVERYDAY = "everyday"


class Precedence(NamedTuple):
    """The same tables in two orders: for what is accepted, and for vernacular names.

    The first `installed` of `taxonomic` are the workspace's checklists; `own` are its name tables.
    """

    taxonomic: list[Table]
    vernacular: list[Table]
    installed: int
    own: list[Table]


def shipped_table_path(name: str) -> Path:
    return shipped("gazetteers") / f"{name}.table"


def shipped_table(name: str) -> Table:
    path = shipped_table_path(name)
    if not is_current(path):
        raise KgbotError(f"The shipped table {path} is missing or damaged; install kgbot again.")
    return Table(path)


def load_precedence(
    workspace: Path | None, name_tables: bool = True, without: Container[str] = ()
) -> Precedence:
    """A user's name table speaks first on vernacular names, and last on what is accepted.

    One for chosen documents speaks before the others. `without` has keys of tables to leave out.
    """
    added = installed_checklists(workspace) if workspace else []
    added = [each for each in added if each.manifest.source.key not in without]
    added.sort(key=lambda each: not each.manifest.documents)
    checklists = [checklist.table() for checklist in added if checklist.manifest.taxonomy]
    own = [c.table() for c in added if name_tables and not c.manifest.taxonomy]
    usual, spine, germansl, *others = map(shipped_table, SHIPPED)
    return Precedence(
        taxonomic=[*checklists, usual, spine, germansl, *others, *own],
        vernacular=[*own, usual, *checklists, germansl, spine, *others],
        installed=len(checklists),
        own=own,
    )
