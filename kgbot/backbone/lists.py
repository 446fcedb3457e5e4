"""The backbone's word lists, which lie in data/."""

from typing import Any

from kgbot.text.wordlists import data_table


def word_lists(name: str) -> dict[str, Any]:
    return data_table(__package__, name)
