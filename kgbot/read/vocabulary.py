"""The readers' word lists, from data/vocabulary.toml."""

from functools import cache

from kgbot.text.wordlists import data_table


@cache
def words(section: str) -> dict[str, tuple[str, ...]]:
    lists = data_table("kgbot.read", "vocabulary")[section]
    return {name: tuple(values) for name, values in lists.items()}
