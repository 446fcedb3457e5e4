"""The parts that a word can play in a name: the taggers' gazetteer features."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntFlag

from kgbot.backbone.checklist_entry import Entry
from kgbot.names.ranks import infrageneric_marker
from kgbot.names.vernacular import modifier_key, word_key


class Role(IntFlag):
    """Trained models depend on these values."""

    GENUS = 1
    EPITHET = 2
    FAMILY = 4
    HIGHER_RANK = 8  # above the genus, families included
    FOREIGN_GENUS = 16
    VERNACULAR = 32  # a whole name
    FIRST_WORD = 64  # of a vernacular name of several words
    INNER_WORD = 128
    LAST_WORD = 256
    COMPOUND = 512  # a German word that ends in a name or in a name's last part


# Arithmetic on plain numbers is twenty times as fast as on flags.
_GENUS, _EPITHET, _FAMILY, _HIGHER, FOREIGN, _WHOLE, _FIRST, _INNER, _LAST, _HEAD = map(int, Role)
_MODIFIER = _FIRST | _INNER
_SHORTEST_HEAD = 4


def scientific_roles(key: str, entry: Entry) -> list[tuple[str, int]]:
    genus, *epithets = key.split(" ")
    if epithets and not infrageneric_marker(entry.rank):
        return [(genus, _GENUS), *((word, _EPITHET) for word in epithets if len(word) > 1)]
    if epithets or entry.rank in ("genus", ""):
        return [(genus, _GENUS)]
    return [(genus, _HIGHER | _FAMILY * (entry.rank == "family"))]


def vernacular_roles(name: str, language: str) -> list[tuple[str, int]]:
    *modifiers, last = name.split()
    roles = [(word_key(last, language), _LAST if modifiers else _WHOLE)]
    for position, word in enumerate(modifiers):
        roles.append((modifier_key(word, language), _INNER if position else _FIRST))
    if language == "de":
        roles.append((word_key(last.rpartition("-")[2], language), _HEAD))
    return roles


class VernacularWords:
    """One language's word roles from all tables in one dictionary, which is what is fast."""

    def __init__(self, tables: Iterable[dict[str, int]], language: str) -> None:
        self._language = language
        self._roles, *smaller = sorted([{}, *tables], key=len, reverse=True)
        for table in smaller:
            for key, roles in table.items():
                self._roles[key] = self._roles.get(key, 0) | roles
        heads = defaultdict(list)
        for key, roles in self._roles.items() if language == "de" else ():
            if roles & _HEAD and len(key) >= _SHORTEST_HEAD:
                heads[key[-_SHORTEST_HEAD:]].append(key)
        self._heads = {ending: tuple(keys) for ending, keys in heads.items()}

    def roles(self, nouns: Sequence[str], modifiers: Sequence[str]) -> list[int]:
        """The roles of words, given by their word keys and their modifier keys."""
        find, heads = self._roles.get, self._heads.get
        if self._language != "de":
            return [find(noun, 0) for noun in nouns]
        return [
            find(noun, 0) & ~_MODIFIER
            | find(modifier, 0) & _MODIFIER
            | _HEAD * noun.endswith(heads(noun[-_SHORTEST_HEAD:], ()))
            for noun, modifier in zip(nouns, modifiers, strict=True)
        ]
