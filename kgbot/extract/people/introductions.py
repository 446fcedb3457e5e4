"""Names that introduce a person: with a given name, initials, a title or a function."""

from collections.abc import Iterator
from typing import NamedTuple

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.recognize.tagger import Tagged
from kgbot.text.wordlists import word_lists

RULE_CONFIDENCE = 0.85

_WORDS = word_lists(__package__, "words")
_LONGEST_NAME = 12
_LONGEST_TITLE = 8


class Naming(NamedTuple):
    """A person's name in the text, without the title. Initials are given names of one letter."""

    first: int
    stop: int
    given: tuple[str, ...]
    surname: str
    title: str | None
    confidence: float


def find_introductions(reading: Reading, proposals: list[Tagged]) -> list[Naming]:
    """In order, and without overlaps."""
    return _Introductions(reading, proposals).find()


class _Introductions:
    def __init__(self, reading: Reading, proposals: list[Tagged]) -> None:
        self.reading, self.words = reading, reading.words
        self.people = [each for each in proposals if each.label == "person"]
        self.proposed = {at: each for each in proposals for at in range(each.first, each.stop)}

    def find(self) -> list[Naming]:
        found: list[Naming] = []
        namings = [*self._after_titles(), *self._proposed()]
        for naming in sorted(namings, key=lambda each: (each.first, -each.stop, not each.title)):
            free = not found or found[-1].stop <= naming.first
            if free and not any(self.reading.botanical[naming.first : naming.stop]):
                found.append(naming)
        return found

    def _label(self, at: int) -> str | None:
        return self.proposed[at].label if at in self.proposed else None

    def _after_titles(self) -> Iterator[Naming]:
        reading = self.reading
        for at in reading.having(features.TITLE | features.FUNCTION):
            word, first = self.words[at], self._past_title(at)
            if not reading.joined(first) or self._is_title(first) or self._label(at) == "place":
                continue
            if reading.opens_sentence(first) and len(word) > 4 or word == "Col" and first == at + 1:
                continue
            sure = word in _WORDS["titles"] and word not in _WORDS["doubtful_titles"]
            if not (sure or self._label(first) == "person" or self._plainly_surname(first)):
                continue
            stop = self._name_end(first, sure)
            if naming := self._parsed(first, stop, self._title(first)):
                yield naming

    def _plainly_surname(self, at: int) -> bool:
        reading = self.reading
        unknown = not reading.bits.item(at) & (features.LEXICON | features.COMMON_HEAD)
        return self._label(at) is None and (
            reading.level(at, WordClass.SURNAME) == SURE
            or (unknown and reading.words[at].istitle())
        )

    def _is_title(self, at: int) -> bool:
        """Herr König has the one title."""
        if not self.reading.bits.item(at) & (features.TITLE | features.FUNCTION):
            return False
        following = self._past_title(at)
        return self.reading.word(following)[0].isupper() and not self.reading.opens_sentence(
            following
        )

    def _past_title(self, at: int) -> int:
        reading = self.reading
        at += 1 + (reading.word(at + 1) == ".")
        for _ in range(3):
            if reading.word(at) in _WORDS["degrees"]:
                at += 1 + (reading.word(at + 1) == ".")
        return at

    def _title(self, first: int) -> str | None:
        """All the titles before a name: "Herr Prof. Dr."."""
        start = first
        for at in range(first - 1, max(first - _LONGEST_TITLE, -1), -1):
            titled = self.reading.bits.item(at) & (features.TITLE | features.FUNCTION)
            if titled and self._past_title(at) == start and self.reading.joined(at + 1):
                start = at
        return self.reading.spelling(start, first) if start < first else None

    def _name_end(self, first: int, sure: bool) -> int:
        """Initials, particles and given names, up to the word that ends the name."""
        reading, at, stop = self.reading, first, first
        while at < first + _LONGEST_NAME and reading.joined(at):
            word = self.words[at]
            if len(word) == 1 and word.isupper() and reading.word(at + 1) == ".":
                at += 2 + (reading.word(at + 2) == "-")
            elif word in _WORDS["particles"] and (stop == first or self._label(at + 1) != "place"):
                at += 1 + (reading.word(at + 1) in ".'")
            elif word in ("O", "D", "d") and reading.word(at + 1) == "'":
                at += 2
            elif self._continues(at, stop == first, sure):
                stop = at = at + 1
                if reading.word(at) == "-" and reading.glued(at) and reading.glued(at + 1):
                    at += 1
                elif not self._leads_on(at - 1):
                    break
            else:
                break
        return stop

    def _continues(self, at: int, opening: bool, sure: bool) -> bool:
        word = self.words[at]
        if not word[0].isupper() or len(word) < 2 or word.capitalize() in _WORDS["not_surnames"]:
            return False
        if self._label(at) == "person" or self.words[at - 1] == "-":
            return True
        return not self.reading.common(at) or (opening and sure)

    def _leads_on(self, at: int) -> bool:
        together = at in self.proposed and self.proposed[at].stop > at + 1
        return (
            together
            or self.reading.level(at, WordClass.GIVEN) >= 2
            or (self.reading.language(at) == "en" and self.reading.gaps[at + 1 : at + 2] == b"\1")
        )

    def _proposed(self) -> Iterator[Naming]:
        reading = self.reading
        for first, stop, _, confidence in self.people:
            while first < stop - 1 and (
                self._is_title(first) or not self.words[first][0].isalpha()
            ):
                first = self._past_title(first) if self._is_title(first) else first + 1
            if (
                first >= stop
                or reading.word(first - 1 - (reading.word(first - 1) == ".")) in _WORDS["saints"]
            ):
                continue
            if reading.word(stop).capitalize() in _WORDS["institutions"] and reading.joined(stop):
                continue
            naming = self._parsed(first, stop, self._title(first), confidence)
            if naming and (naming.title or self._given_name(naming)):
                yield naming

    def _given_name(self, naming: Naming) -> bool:
        """Two capitalised words are not yet a name: one of them has to be known for its part."""
        if not naming.given:
            return False
        reading, first = self.reading, naming.first
        if len(naming.given[0]) == 1:
            return naming.surname.istitle() or not reading.common(naming.stop - 1)
        return reading.level(first, WordClass.GIVEN) >= 2 or (
            naming.confidence > 0.9 and not reading.common(first)
        )

    def _parsed(
        self, first: int, stop: int, title: str | None, confidence: float = RULE_CONFIDENCE
    ) -> Naming | None:
        words = self.words
        while first < stop and not (
            words[stop - 1][0].isupper() or words[stop - 1] == "." and len(words[stop - 2]) == 1
        ):
            stop -= 1
        if not 0 < stop - first <= _LONGEST_NAME:
            return None
        name, comma, initials = self.reading.spelling(first, stop).partition(",")
        parts = name.replace(".-", "-").replace(".", " ").split()
        if comma:
            given, surname = initials.replace(".-", "-").replace(".", " ").split(), parts
            if any(
                len(each.split("-")[0]) > 1 and each not in _WORDS["particles"] for each in given
            ):
                return self._parsed(first, words.index(",", first), title, confidence)
        else:
            particles = [
                at
                for at, part in enumerate(parts)
                if part.lower() in _WORDS["particles"] and part != "V"
            ]
            cut = particles[0] if particles else len(parts) - 1
            given, surname = parts[:cut], parts[cut:]
        if (
            not surname
            or len(surname[-1]) < 2
            or not all(part[0].isupper() for part in given if part not in _WORDS["particles"])
        ):
            return None
        return Naming(
            first,
            stop,
            tuple(map(_cased, given)),
            " ".join(map(_cased, surname)),
            title,
            confidence,
        )


def _cased(word: str) -> str:
    return word.title() if word.isupper() else word
