"""Fill the sentence templates.

Beside the slots of slots.toml there are: sp, ab, g and f for a species, an abbreviated species, a
genus and a family; gp for a genus that is also a person or place; an for an animal; au for an
author; v for an everyday vernacular name and u for any; T and Ts for one in title case and its
plural; and VV for one in capitals.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from string import capwords

from kgbot.text.tokens import tokenize
from kgbot.text.wordlists import data_table
from kgbot.training.augmentation import NamePool
from kgbot.training.sentences import Mark, Sentence, mark_tags

_PIECE = re.compile(r"\{(\w+)\}|\[([^\]]+)\]")
_SCIENTIFIC = {"sp": "lat_species", "ab": "lat_species", "g": "lat_genus", "f": "lat_fam"}
_CASES: dict[str, Callable[[str], str]] = {"T": capwords, "Ts": capwords, "VV": str.upper}


@cache
def slots(language: str, kind: str) -> dict[str, list[str]]:
    return {
        slot: [filler.replace("_", " ") for filler in fillers.split()]
        for slot, fillers in data_table(__package__, "slots")[language][kind].items()
    }


class Templates:
    def __init__(
        self, language: str, pool: NamePool, everyday: Sequence[str], animals: Sequence[str]
    ) -> None:
        lines = (files(__package__) / f"{language}.txt").read_text(encoding="utf-8").splitlines()
        self._lines = [line for line in lines if line and not line.startswith("#")]
        self._label = f"{language}_species"
        self._pool = pool
        self._names = slots(language, "names") | dict.fromkeys(("v", "t", "ts", "vv"), everyday)
        shared = slots("any", "others")
        self._others = slots(language, "others") | shared | {"an": animals, "au": shared["author"]}

    def sentences(self, rounds: int, random: Random) -> list[Sentence]:
        return [self._fill(line, random) for line in self._lines * rounds]

    def _fill(self, line: str, random: Random) -> Sentence:
        text, marks, done = "", [], 0
        for piece in _PIECE.finditer(line):
            text += line[done : piece.start()]
            filler, label = (piece[2], self._label) if piece[2] else self._filler(piece[1], random)
            if label:
                marks.append(Mark(len(text), len(text) + len(filler), label))
            text, done = text + filler, piece.end()
        tokens = tokenize(text + line[done:])
        tags = mark_tags(tokens.starts.tolist(), tokens.ends.tolist(), marks)
        return Sentence(tuple(tokens.words(0, len(tokens))), tuple(tags))

    def _filler(self, slot: str, random: Random) -> tuple[str, str | None]:
        key, label = slot.lower(), None
        if slot == "gp":
            return random.choice(slots("any", "others")["namesake"]), "lat_genus"
        if label := _SCIENTIFIC.get(slot):
            genus, space, rest = self._pool.draw(label, random).partition(" ")
            return (f"{genus[0]}." if slot == "ab" else genus) + space + rest, label
        if key in self._others:
            filler = random.choice(self._others[key])
        elif key == "u":
            filler, label = self._pool.draw(self._label, random), self._label
        else:
            filler, label = random.choice(self._names[key]), self._label
        if slot == "Ts":
            filler = re.sub("(?<=[^aeo])y$", "ie", filler) + "s" * (filler[-1] not in "sh")
        if slot in _CASES:
            return _CASES[slot](filler), label
        return filler[0].upper() + filler[1:] if slot[0].isupper() else filler, label
