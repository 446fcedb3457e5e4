"""Finding documents, people, places, purposes and unlinked names by the words of their names."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgbot.passages.words import WORD, words_of
from kgbot.text.folding import clean, without_accents

T = TypeVar("T")

_SHORTEST_SLIP, _TWO_SLIPS = 4, 9


class Finder(Generic[T]):
    """Each thing comes with its names, and the things that matter most come first."""

    def __init__(self, things: Iterable[tuple[T, Iterable[str]]]) -> None:
        self._things: list[T] = []
        self._lines: list[str] = []
        for thing, names in things:
            spellings = dict.fromkeys(form for name in names for form in _spellings(name))
            self._things.append(thing)
            self._lines.append(f"| {' | '.join(spellings)} |")

    def find(self, typed: str) -> list[T]:
        """Those with a word that begins with each typed one: whole names first, then words."""
        ranks: dict[int, int] = {}
        for form in filter(None, _spellings(typed)):
            starts = [f" {word}" for word in form.split()]
            longest, whole = max(starts, key=len), f"| {form} |"
            for at in [at for at, line in enumerate(self._lines) if longest in line]:
                line = self._lines[at]
                if all(start in line for start in starts):
                    ranks[at] = 0 if whole in line else 1 if f" {form} " in line else 2
        return [self._things[at] for at in sorted(ranks, key=lambda at: (ranks[at], at))]

    def similar(self, typed: str) -> list[T]:
        """Those whose first name is what was typed, but for a slip or two."""
        names = [line[2 : line.index(" |", 1)] for line in self._lines]
        return [self._things[at] for at in misspelt(" ".join(words_of(typed)), names)]


def misspelt(typed: str, names: list[str]) -> list[int]:
    """The positions of the names that are nearest to a typed one, if they are near enough."""
    if len(typed) < _SHORTEST_SLIP:
        return []
    most = 1 if len(typed) < _TWO_SLIPS else 2
    near = process.extract(typed, names, scorer=OSA.distance, score_cutoff=most, limit=50)
    return [at for _, distance, at in near if distance == near[0][1]]


def sort_key(name: str) -> str:
    return " ".join(WORD.findall(without_accents(clean(name).casefold())))


def by_surname(name: str) -> str:
    given, _, last = name.partition(",")[0].rpartition(" ")
    return sort_key(f"{last} {given}")


def initial(key: str) -> str:
    """Of a `sort_key`. All that begins with no Latin letter comes under one sign."""
    return key[0].upper() if "a" <= key[:1] <= "z" else "…"


def _spellings(name: str) -> list[str]:
    """With umlauts spelt out, and without their dots."""
    if name.isascii():
        return [" ".join(WORD.findall(name.lower()))]
    return list(dict.fromkeys([" ".join(words_of(name)), sort_key(name)]))
