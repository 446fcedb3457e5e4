"""The authors whom books on plants cite, such as Dioscorides, who are one person in all books."""

from functools import cache
from typing import NamedTuple

from kgbot.text.wordlists import data_table


class Authority(NamedTuple):
    """`name` is the usual one in English. A surname that is not `unmistakable` has namesakes."""

    name: str
    forms: tuple[str, ...]
    unmistakable: bool


def authority_key(name: str) -> str:
    """The same for Linnæus and LINNAEUS, but not for Gerard and Gérard."""
    return name.casefold().replace("æ", "ae").replace("œ", "oe").rstrip(".")


@cache
def authorities() -> dict[str, Authority]:
    """By the `authority_key` of each form, and of each full name's last word."""
    found: dict[str, Authority] = {}
    for group, people in data_table(__package__, "authorities").items():
        for person in people.split(";"):
            name, *others = person.strip().split("|")
            surname = [] if " the " in name or " of " in name else [name.rpartition(" ")[2]]
            authority = Authority(name, (name, *others), group == "unmistakable")
            found |= dict.fromkeys(map(authority_key, (name, *surname, *others)), authority)
    return found
