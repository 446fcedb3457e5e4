"""Ranks: their standard names, the markers that stand in a name, and the endings that show them."""

import re
from functools import cache, lru_cache

from kgbot.text.wordlists import data_table

_TABLE = data_table("kgbot.names", "ranks")
_RANK_OF_SPELLING: dict[str, str] = {
    spelling: rank
    for group in ("infraspecific", "infrageneric", "other")
    for rank, spellings in _TABLE[group].items()
    for spelling in spellings.split()
}


def _all_spellings(group: str) -> frozenset[str]:
    return frozenset(" ".join([*_TABLE[group], *_TABLE[group].values()]).split())


INFRASPECIFIC_MARKERS = _all_spellings("infraspecific")
INFRAGENERIC_MARKERS = _all_spellings("infrageneric")
EVERYDAY_MARKERS = frozenset(_TABLE["everyday_markers"].split())
FORMER_MARKERS = frozenset(_TABLE["former_markers"].split())


@lru_cache(maxsize=1 << 12)
def standard_rank(spelling: str) -> str:
    """The rank's English name: "subspecies" for "ssp." or "SUBSPECIES"."""
    rank = "_".join(re.findall(r"[^\W\d_]+", spelling.lower()))
    return _RANK_OF_SPELLING.get(rank, rank)


@cache
def _markers(group: str) -> dict[str, str]:
    return {rank: spellings.split()[0] + "." for rank, spellings in _TABLE[group].items()}


def infraspecific_marker(rank: str) -> str | None:
    """The marker of a standard rank below the species, such as "subsp."; else None."""
    return _markers("infraspecific").get(rank)


def infrageneric_marker(rank: str) -> str | None:
    """The marker of a standard rank between genus and species, such as "sect."; else None."""
    return _markers("infrageneric").get(rank)


def standard_marker(spelling: str) -> str | None:
    """ "f." for "forma", and "subg." for "Subgen."; None for a word that is no marker."""
    rank = standard_rank(spelling)
    return infraspecific_marker(rank) or infrageneric_marker(rank)


@lru_cache(maxsize=1 << 14)
def rank_ending(word: str, rare: bool = False) -> tuple[str, str | None]:
    """The ending that shows a name's rank above the genus, and the taggers' label for that rank.

    >>> rank_ending("Rosaceae"), rank_ending("Rosa")
    (('aceae', 'lat_fam'), ('', None))
    """
    tables = [_TABLE["endings"], _TABLE["rare_endings"]] if rare else [_TABLE["endings"]]
    fitting = [
        (ending, label)
        for table in tables
        for label, endings in table.items()
        for ending in endings.split()
        if word.lower().endswith(ending)
    ]
    return max(fitting, key=lambda pair: len(pair[0]), default=("", None))


def is_family(word: str) -> bool:
    """Whether the word ends as the name of a family, a subfamily or a tribe does."""
    return rank_ending(word)[1] in ("lat_fam", "lat_subfam")
