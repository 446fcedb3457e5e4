"""The readers' word lists, from vocabulary.toml."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def words(section: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(values) for name, values in _sections()[section].items()}


@cache
def _sections() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
