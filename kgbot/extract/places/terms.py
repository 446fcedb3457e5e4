"""The word lists about places, from the files in `data/`."""

from functools import cache
from typing import Any

from kgbot.text.wordlists import data_table, word_lists


def table(name: str) -> dict[str, Any]:
    return data_table(__package__, name)


@cache
def kinds_of(*fields: str) -> dict[str, str]:
    """The kind that each word in these fields of `terms.toml` stands for, by its lower case."""
    return {
        word.lower(): kind
        for kind, lists in table("terms").items()
        for field in fields
        for word in lists.get(field, "").split()
    }


def small_words(name: str) -> frozenset[str]:
    return word_lists(__package__, "words")[name]


@cache
def adjectives() -> frozenset[str]:
    """The inflected German adjectives that begin names."""
    endings = small_words("adjective_endings")
    return frozenset(stem + ending for stem in small_words("adjectives") for ending in endings)


@cache
def abbreviations() -> dict[str, str]:
    """What each stands for, by its spelling without spaces: "N.Y." for New York."""
    return {
        short.replace(" ", ""): name
        for name, forms in table("abbreviations").items()
        for short in forms.split("|")
    }
