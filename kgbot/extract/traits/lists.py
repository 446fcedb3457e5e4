"""The glossary's word lists, which lie in data/."""

import re
from collections.abc import Iterable
from functools import cache

from kgbot.text.wordlists import word_lists


@cache
def lists(name: str) -> dict[str, frozenset[str]]:
    """An underscore in a file stands for the space in a phrase."""
    return {
        key: frozenset(word.replace("_", " ") for word in words)
        for key, words in word_lists(__package__, name).items()
    }


def table(name: str, key: str) -> dict[str, str]:
    """A list whose entries are written word:meaning."""
    return dict(entry.rsplit(":", 1) for entry in lists(name)[key])


def any_of(phrases: Iterable[str]) -> str:
    """A pattern that prefers the longest phrase, and lets it run over a line break."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(r"[\s_]+".join(map(re.escape, p.split())) for p in ordered) + ")"
