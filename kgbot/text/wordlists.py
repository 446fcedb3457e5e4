"""Word lists kept as data files."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def word_lists(package: str, name: str) -> dict[str, frozenset[str]]:
    """Read `data/<name>.toml` of a package. Each value is a string of words, split at spaces."""
    source = (files(package) / "data" / f"{name}.toml").read_text(encoding="utf-8")
    return {key: frozenset(words.split()) for key, words in tomllib.loads(source).items()}
