"""A user's own name lists, one file a label, with the variants that running text has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kgbot.errors import InputError
from kgbot.names.parser import parse_name
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import vernacular_key
from kgbot.read.spreadsheets import read_tables
from kgbot.training.distant.german import is_capitalised_adjective
from kgbot.training.distant.scientific import SPECIES, infraspecific_stop
from kgbot.training.distant.words import Hit, Word, phrase
from kgbot.training.labelled import read_text

_LABEL = re.compile(r"[\w.-]+")
_INVERTED = re.compile(r"([^,]+),\s*([^,]+)")
_LANGUAGE = re.compile(r"(lat|[a-z]{2})_")
_LATIN = "lat"
_TABLES = (".csv", ".xlsx", ".xls", ".ods")
_SHORTEST_HEAD = 5


def read_lists(paths: Iterable[Path]) -> Iterator[tuple[str, list[str]]]:
    """The lists in these files, and in the .txt files of these folders."""
    for path in paths:
        files = sorted(path.glob("[!.]*.txt")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} holds no name lists: these are .txt files, one a label.")
        yield from map(_read_list, files)


def _read_list(path: Path) -> tuple[str, list[str]]:
    """The label, which is the file's name, and the names: one a line, "#" opening a comment."""
    if not _LABEL.fullmatch(path.stem):
        raise InputError(f"{path}: a list's name is its label, so it cannot hold spaces or signs.")
    names = [line.partition("#")[0].strip().partition("\t")[0].strip('" ') for line in _lines(path)]
    if not any(names):
        raise InputError(f"{path} holds no names; write one name a line.")
    if path.stem.startswith(f"{_LATIN}_"):
        # Checklists give names with their authors, which are no part of a span.
        names = [parsed.name if (parsed := parse_name(name)) else name for name in names]
    return path.stem, [name for name in names if name]


def _lines(path: Path) -> list[str]:
    """In a text file a comma belongs to the name; in a table it may part columns."""
    if path.suffix.lower() not in _TABLES:
        return read_text(path).splitlines()
    rows = [row for table in read_tables(path, ["name"]) for row in table.rows]
    if any(len(row) > 1 for row in rows):
        raise InputError(f"{path} has several columns; a list has only its names, one a line.")
    return [name for (name,) in rows]


def _key(name: str, language: str) -> str:
    return scientific_key(name) if language == _LATIN else vernacular_key(name, language)


def _variants(name: str, language: str) -> Iterator[str]:
    """A genus cut short, an index's inverted entry put straight, the head of a German compound.

    Inflected, merged and hyphenated forms need no variant, since they share the name's key.
    """
    if language == _LATIN:
        genus, _, rest = name.partition(" ")
        if rest and genus.isalpha():
            yield f"{genus[0]}. {rest}"
    elif inverted := _INVERTED.fullmatch(name):
        head, modifier = inverted.groups()
        yield modifier + head if modifier.endswith("-") else f"{modifier} {head}"
        yield head
    elif language == "de" and "-" in name:
        head = name.rpartition("-")[2]
        if len(head) >= _SHORTEST_HEAD and head.istitle() and not head.startswith("Gewächs"):
            yield head


class NameLists:
    """Longest match in the lists. A listed name wins over another name's variant.

    A list's names are in the language that its label starts with, or else in the text's.
    """

    def __init__(self, lists: Iterable[tuple[str, list[str]]], language: str) -> None:
        self._language = language
        self._labels: dict[str, dict[str, str]] = {}
        self._longest = 1
        entries = [(name, label) for label, names in lists for name in names]
        for name, label in entries:
            self._add(name, label)
        for name, label in entries:
            for variant in _variants(name, self._language_of(label)):
                self._add(variant, label)

    def _language_of(self, label: str) -> str:
        prefix = _LANGUAGE.match(label)
        return prefix[1] if prefix else self._language

    def _add(self, name: str, label: str) -> None:
        # An abbreviation's stop, or a compound written apart, takes a word more in the text.
        self._longest = max(self._longest, len(re.findall(r"\w+|[^\w\s]", name)) + 1)
        language = self._language_of(label)
        self._labels.setdefault(language, {}).setdefault(_key(name, language), label)

    def match(self, words: Sequence[Word], at: int) -> Hit | None:
        hit = self._listed(words, at)
        if hit and hit.label == SPECIES and hit.stop > at + 1:
            return hit._replace(stop=infraspecific_stop(words, at, hit.stop))
        return hit or self._by_pattern(words, at)

    def _by_pattern(self, words: Sequence[Word], at: int) -> Hit | None:
        """A kind of a listed plant: "Wolliger Hahnenfuß", "Zitter-Pappel", "plume-poppy"."""
        word, plant = words[at], f"{self._language}_species"
        adjective = self._language == "de" and is_capitalised_adjective(word.text)
        if adjective and not word.initial and at + 1 < len(words):
            head = self._listed(words, at + 1) or self._compound(words, at + 1)
            if head and head.label == plant:
                return head._replace(first=at)
        head = self._compound(words, at)
        return head if head and head.label == plant else None

    def _compound(self, words: Sequence[Word], at: int) -> Hit | None:
        first, _, last = words[at].text.rpartition("-")
        label = self._label([words[at]._replace(text=last)]) if first and last else None
        return Hit(at, at + 1, label) if label else None

    def _listed(self, words: Sequence[Word], at: int) -> Hit | None:
        if not words[at].text[0].isalnum():
            return None
        for stop in range(min(len(words), at + self._longest), at, -1):
            if words[stop - 1].text[-1].isalnum() and (label := self._label(words[at:stop])):
                return Hit(at, stop, label)
        return None

    def _label(self, words: Sequence[Word]) -> str | None:
        name = phrase(words)
        for language, labels in self._labels.items():
            # A genus has a capital, and so has a German noun: "winde" and "reis" are no plants.
            possible = not name.islower() or language not in (_LATIN, "de")
            if possible and (label := labels.get(_key(name, language))):
                return label
        return None
