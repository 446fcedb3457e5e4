"""A person's name in a text, taken apart into given names and surname."""

from typing import NamedTuple

from kgbot.extract.entities.reading import Reading
from kgbot.extract.people.titles import WORDS, titles_before

RULE_CONFIDENCE = 0.85
LONGEST_NAME = 12


class Naming(NamedTuple):
    """The run of tokens leaves out the title. Initials are given names of one letter."""

    first: int
    stop: int
    given: tuple[str, ...]
    surname: str
    title: str | None = None
    confidence: float = RULE_CONFIDENCE


def read_naming(
    reading: Reading, first: int, stop: int, confidence: float = RULE_CONFIDENCE
) -> Naming | None:
    """Reads "J.-A. Carrel", "Alexander von Humboldt", and "Hölscher, R." of a bibliography."""
    while first < stop and not _ends_name(reading, stop - 1):
        stop -= 1
    if not 0 < stop - first <= LONGEST_NAME:
        return None
    name, comma, rest = reading.spelling(first, stop).partition(",")
    given, surname = (_parts(rest), _parts(name)) if comma else _divided(_parts(name))
    if comma and not (given and all(map(is_initial, given))):
        return read_naming(reading, first, reading.words.index(",", first), confidence)
    if not surname or len(surname[-1]) < 2 or not all(part[0].isupper() for part in given):
        return None
    title = titles_before(reading, first)
    return Naming(first, stop, tuple(given), " ".join(surname), title, confidence)


def _ends_name(reading: Reading, at: int) -> bool:
    word = reading.words[at]
    return word[0].isupper() or (word == "." and len(reading.word(at - 1)) == 1)


def _parts(name: str) -> list[str]:
    parts = name.replace(".-", "-").replace(".", " ").split()
    return [part.title() if part.isupper() else part for part in parts]


def _divided(parts: list[str]) -> tuple[list[str], list[str]]:
    particles = (at for at, part in enumerate(parts) if _is_particle(part))
    cut = next(particles, len(parts) - 1)
    return parts[:cut], parts[cut:]


def _is_particle(part: str) -> bool:
    return part in WORDS["particles"] or (len(part) > 1 and part.lower() in WORDS["particles"])


def is_initial(part: str) -> bool:
    return (part[0].isupper() and len(part.partition("-")[0]) == 1) or part in WORDS["shortened"]
