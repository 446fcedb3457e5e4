"""A person's name in a text, taken apart into title, given names and surname."""

from typing import NamedTuple

from kgbot.extract.entities.features import FUNCTION, TITLE
from kgbot.extract.entities.reading import Reading
from kgbot.text.wordlists import word_lists

WORDS = word_lists(__package__, "words")

_LONGEST_TITLE = 8


class Naming(NamedTuple):
    """Initials are given names of one letter."""

    sentence: int
    given: tuple[str, ...]
    surname: str
    title: str | None

    @property
    def key(self) -> str:
        return self.surname.rpartition(" ")[2].rstrip(".").casefold()

    def has_title(self, kind: str) -> bool:
        return not WORDS[kind].isdisjoint((self.title or "").replace(".", " ").split())


def read_naming(reading: Reading, first: int, stop: int) -> Naming:
    """Reads "J.-A. Carrel", "Alexander von Humboldt", and "Hölscher, R." of a bibliography."""
    spelling = reading.spelling(first, stop)
    name, comma, rest = spelling.partition(",")
    given, surname = (_parts(rest), _parts(name)) if comma else _divided(_parts(name))
    if not (surname and all(part[0].isupper() for part in given) and len(surname[-1]) > 1):
        # An epithet or a number is no surname: Karl der Große, Henry the Eighth.
        given, surname = [], [spelling]
    elif not given and name.endswith("."):
        surname[-1] += "."
    return Naming(reading.sentence(first), tuple(given), " ".join(surname), _title(reading, first))


def is_initial(part: str) -> bool:
    return (part[0].isupper() and len(part.partition("-")[0]) == 1) or part in WORDS["shortened"]


def _parts(name: str) -> list[str]:
    parts = name.replace(".-", "-").replace(".", " ").split()
    return [part.title() if part.isupper() else part for part in parts if part[0].isalpha()]


def _divided(parts: list[str]) -> tuple[list[str], list[str]]:
    particles = (at for at, part in enumerate(parts) if _is_particle(part))
    cut = next(particles, len(parts) - 1)
    return parts[:cut], parts[cut:]


def _is_particle(part: str) -> bool:
    return part in WORDS["particles"] or (len(part) > 1 and part.lower() in WORDS["particles"])


def _title(reading: Reading, first: int) -> str | None:
    """The titles and functions before a name: "Herr Prof. Dr. med.", "guide"."""
    start = first
    for at in range(first - 1, max(first - _LONGEST_TITLE, -1), -1):
        word = reading.words[at]
        if not reading.joined(at + 1):
            break
        if reading.bits.item(at) & (TITLE | FUNCTION):
            start = at
        elif word not in WORDS["degrees"] and not (word == "." and _is_short(reading.word(at - 1))):
            break
    return reading.spelling(start, first) if start < first else None


def _is_short(word: str) -> bool:
    return word in WORDS["abbreviated"] or word in WORDS["degrees"]
