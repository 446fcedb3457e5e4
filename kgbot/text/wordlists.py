"""Word lists kept as data files."""

import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


@cache
def data_table(package: str, name: str) -> dict[str, Any]:
    """The content of `data/<name>.toml` of a package.

    Long strings there are literal ones, in single quotes, which tomllib reads ten times as fast.
    """
    path = Path(*import_module(package).__path__, "data", f"{name}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def word_lists(package: str, name: str) -> dict[str, frozenset[str]]:
    """A data table in which each value is a string of words, split at spaces."""
    return {key: frozenset(words.split()) for key, words in data_table(package, name).items()}
