"""Keeps out of the tables what dictionaries list beside a plant, but is not its name."""

import re
from functools import cache

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.names.scientific import scientific_key
from kgbot.text.folding import clean
from kgbot.text.wordlists import data_table

_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[-'’ʻ. ]){2,}")
_MOST_WORDS = 6


@cache
def _no_name(language: str) -> re.Pattern[str]:
    return re.compile(data_table("kgbot.backbone", "gazetteers")["no_names"][language])


def add_vernacular(tree: Tree, taxon: Entry, name: str, language: str, source: str) -> None:
    name = clean(re.sub(r"\([^)]*\)", "", name))
    key = scientific_key(name)
    listed = key in tree.accepted or key in tree.synonyms
    # A genus can be an everyday word too, as dahlia is.
    latin = listed and (" " in key or key.endswith(("ae", "ales")))
    if (
        _NAME.fullmatch(name)
        and not latin
        and not name.endswith(("-", "."))
        and len(name.split()) <= _MOST_WORDS
        and not _no_name(language).search(name.lower())
    ):
        tree.others.append(pointing_at(taxon, name, source, language=language))
