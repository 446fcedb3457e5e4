"""CharaParser's answer key, its split, and the normalisation under which traits are compared.

Both were fixed before any clause was read. A clause is a set of (structure, value) pairs:

- The structure is its last word ("leaf blade" is "blade"); the whole organism is "plant".
- Words are in lower case, with hyphens and underscores as spaces and without a final "s".
- A range of states ("ovate to oblong") is a pair for each end.
- A number or a range of numbers is one pair, with lengths in millimetres. Unusual extremes, the
  2 in "(2-)3-5", are left out.
- Modifiers, negation, constraints and relations between structures are not compared.
"""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.data import data_folder
from kgbot.records import Trait

_SEED = "traits-1"
_MILLIMETRES = {"µm": 0.001, "um": 0.001, "mm": 1, "cm": 10, "dm": 100, "m": 1000}
_NUMBER = re.compile(r"\s*(\d+(?:\.\d+)?)(?:\s*/\s*([1-9]\d*))?\s*\+?\s*([a-zµ]{1,2})?\s*")

Pair = tuple[str, str]


class Clause(NamedTuple):
    """`characters` gives the key's name for the character of each pair."""

    name: str
    text: str
    characters: dict[Pair, str]


def clauses(held_out: bool) -> list[Clause]:
    folder = data_folder() / "labelled" / "charaparser-fna" / "gold"
    paths = sorted(
        folder.glob("*.xml"), key=lambda p: hashlib.sha256(f"{_SEED} {p.name}".encode()).digest()
    )
    third = len(paths) // 3
    return [_clause(path) for path in (paths[:third] if held_out else paths[third:])]


def trait_pair(trait: Trait) -> Pair:
    ends = [end for end in (trait.minimum, trait.maximum) if end is not None]
    return _structure(trait.structure), _numbers(ends) if ends else _words(trait.value)


def _clause(path: Path) -> Clause:
    root = ElementTree.parse(path).getroot()
    characters = {
        (_structure(structure.get("name", "")), value): character.get("name", "")
        for structure in root.iter("structure")
        for character in structure.iter("character")
        for value in _values(character)
    }
    return Clause(path.name, " ".join(text.text or "" for text in root.iter("text")), characters)


def _values(character: ElementTree.Element) -> Iterator[str]:
    if re.match("aty?pical", character.get("name", "")):
        return
    ends = [
        (value, character.get(unit) or character.get("to_unit") or character.get("unit"))
        for name, unit in (("value", "unit"), ("from", "from_unit"), ("to", "to_unit"))
        if (value := character.get(name))
    ]
    numbers = [number for value, unit in ends if (number := _number(value, unit)) is not None]
    if numbers and len(numbers) == len(ends):
        yield _numbers(numbers)
    else:
        yield from (_words(value) for value, _ in ends)


def _number(value: str, unit: str | None) -> float | None:
    if not (found := _NUMBER.fullmatch(value)):
        return None
    return float(found[1]) / float(found[2] or 1) * _MILLIMETRES.get(found[3] or unit or "", 1)


def _numbers(ends: list[float]) -> str:
    return "-".join(f"{end:g}" for end in sorted({round(end, 3) for end in ends}))


def _structure(name: str) -> str:
    last = _words(name).rpartition(" ")[2]
    return "plant" if last == "organism" else last


def _words(value: str) -> str:
    return " ".join(word.removesuffix("s") for word in re.split(r"[\s_–-]+", value.lower().strip()))
