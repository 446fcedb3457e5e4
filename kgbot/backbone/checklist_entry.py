"""The rows of a checklist, as importers produce them and tables hold them."""

import re
from typing import Literal

from kgbot.records import Record

# An "identifier" entry only lends its ids to the taxon of that name.
EntryStatus = Literal["accepted", "synonym", "misapplied", "vernacular", "identifier"]


# The language of a vernacular name whose table does not tell. It is looked up in all of these.
UNDETERMINED = "und"
UNDETERMINED_MAY_BE = ("de", "en")


class Entry(Record, frozen=True):
    """One name in one checklist.

    `target` is the parent of an accepted name, and else the taxon that the name stands for.
    It is a name, not a row or an id, so that a checklist outlives changes to all the others.
    `homonym` marks an accepted name whose key needs the author, and a synonym that is
    illegitimate, as a later homonym is. `source` may be left empty for the checklist's first.
    """

    name: str
    status: EntryStatus
    rank: str = ""
    kingdom: str = ""
    authorship: str | None = None
    language: str | None = None
    target: str | None = None
    target_rank: str = ""
    target_authorship: str | None = None
    ids: tuple[tuple[str, str], ...] = ()
    observations: int = 0
    homonym: bool = False
    source: str = ""


def taxon_key(entry: Entry) -> str:
    key = f"{entry.kingdom}/{entry.rank}/{entry.name.replace(' ', '_')}"
    if entry.homonym and entry.authorship:
        return key + "/" + "_".join(re.findall(r"\w+", entry.authorship))
    return key


def name_in_key(key: str) -> str:
    parts = key.split("/")
    return parts[2].replace("_", " ") if len(parts) > 2 else ""
