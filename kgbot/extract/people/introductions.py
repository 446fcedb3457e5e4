"""Names that introduce a person: with a given name, initials, a title or a function."""

from collections.abc import Iterator

import numpy as np

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, sure_in_both
from kgbot.extract.entities.reading import Reading
from kgbot.extract.people.namings import LONGEST_NAME, Naming, is_initial, read_naming
from kgbot.extract.people.titles import WORDS, is_title, past_title
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import name_key
from kgbot.recognize.tagger import Tagged
from kgbot.text.sentences import Gap

_CONFIDENT = 0.9
_DOUBTFUL = 0.8
_PLACELIKE = features.TERM_AFTER | features.WELL_KNOWN | features.PLACE_HEAD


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
        namings = filter(None, [*self._proposed(), *self._titled(), *self._with_given_name()])
        for naming in sorted(namings, key=lambda each: (each.first, -each.stop)):
            free = not found or found[-1].stop <= naming.first
            if free and not any(self.reading.botanical[naming.first : naming.stop]):
                found.append(naming)
        return [naming for naming in found if not self._names_something_else(naming)]

    def _label(self, at: int) -> str | None:
        return self.proposed[at].label if at in self.proposed else None

    def _proposed(self) -> Iterator[Naming]:
        reading = self.reading
        for first, stop, _, confidence in self.people:
            first, stop = self._given_names_before(first), reading.compound_end(stop - 1, 1) + 1
            while first < stop and (is_title(reading, first) or not self._may_open(first)):
                first = past_title(reading, first) if is_title(reading, first) else first + 1
            naming = read_naming(reading, first, stop, confidence)
            if naming and (naming.title or self._has_given_name(naming)):
                yield naming

    def _may_open(self, at: int) -> bool:
        word, reading = self.words[at], self.reading
        shouted = len(word) > 1 and word.isupper() and reading.common(at)
        if word.capitalize() in WORDS["not_surnames"]:
            return False
        return word[0].isalpha() and not (shouted and reading.level(at, WordClass.GIVEN) < 2)

    def _titled(self) -> Iterator[Naming | None]:
        reading = self.reading
        for at in reading.having(features.TITLE | features.FUNCTION):
            first = past_title(reading, at)
            if not is_title(reading, at) or is_title(reading, first) or self._label(at) == "place":
                continue
            word = self.words[at]
            if reading.bits.item(at) & features.TERM_BEFORE and first == at + 1:
                continue
            sure = word in WORDS["titles"] and word not in WORDS["doubtful_titles"]
            if sure or self._label(first) == "person" or self._is_surname(first):
                yield read_naming(reading, first, self._name_end(first, sure))

    def _with_given_name(self) -> Iterator[Naming | None]:
        reading, given = self.reading, sure_in_both(WordClass.GIVEN)
        relevant = given | features.INFLECTED | features.TITLE | features.FUNCTION
        for first in np.flatnonzero(reading.bits & relevant == given).tolist():
            if self._label(first) == "place" or reading.compound_end(first, -1) < first:
                continue
            stop = self._name_end(first, sure=False)
            if stop > first + 1 and (
                self._label(stop - 1) == "person" or self._is_surname(stop - 1)
            ):
                yield read_naming(reading, first, stop)

    def _names_something_else(self, naming: Naming) -> bool:
        """St. Peter Port, the Asa Gray Herbarium, Lord Howe Island."""
        reading = self.reading
        before = reading.word(naming.first - 1 - (reading.word(naming.first - 1) == "."))
        after = naming.stop + (reading.word(naming.stop) == "-")
        ends = [naming.stop - 1] * (naming.stop > naming.first + 1 and "-" in naming.surname)
        ends += [after] * (reading.joined(after) and reading.word(after).istitle())
        german = reading.language(naming.first) == "de"
        if name_key(reading.spelling(naming.first, naming.stop)) in landmarks():
            return True
        return before in WORDS["saints"] or any(
            self.words[at] in WORDS["institutions"]
            or (reading.bits.item(at) & features.TERM_AFTER and (not german or reading.glued(at)))
            for at in ends
        )

    def _is_surname(self, at: int) -> bool:
        """By the lexicon alone: it lists the word as a surname, or knows nothing like it."""
        reading, bits = self.reading, self.reading.bits.item(at)
        if bits & _PLACELIKE or not self._is_no_place(at):
            return False
        unknown = not bits & (features.LEXICON | features.COMMON_HEAD | features.PLACE_ENDING)
        return reading.level(at, WordClass.SURNAME) >= 2 or (unknown and self.words[at].istitle())

    def _is_no_place(self, at: int) -> bool:
        """Alexander von Humboldt, but Herr Huber von Zermatt."""
        if self._label(at) != "place":
            return True
        doubtful = self.proposed[at].confidence < _DOUBTFUL
        return doubtful and self.reading.level(at, WordClass.PLACE) < SURE

    def _has_given_name(self, naming: Naming) -> bool:
        """Two capitalised words are not yet a name: one of them has to be known for its part."""
        reading, first, last = self.reading, naming.first, naming.stop - 1
        if not naming.given:
            return False
        if len(naming.given[0].partition("-")[0]) == 1:
            return naming.confidence > _DOUBTFUL or not reading.common(last)
        given = reading.level(first, WordClass.GIVEN) >= 2
        return given or (naming.confidence > _CONFIDENT and not reading.common(first))

    def _name_end(self, first: int, sure: bool) -> int:
        """Past initials, particles and given names, to the word that ends the name."""
        reading, at, stop = self.reading, first, first
        while at < first + LONGEST_NAME and (at == first or reading.joined(at)):
            word, following = self.words[at], reading.word(at + 1)
            if len(word) == 1 and following == "'":
                at += 2
            elif following == "." and is_initial(word):
                at += 2 + (reading.word(at + 2) == "-")
            elif word in WORDS["particles"] and self._takes_particle(at, stop == first):
                at += 1 + (following == ".")
            elif self._continues(at, sure and stop == first):
                stop = at = reading.compound_end(at, 1) + 1
                if not self._leads_on(at - 1):
                    break
            else:
                break
        return stop

    def _takes_particle(self, at: int, opening: bool) -> bool:
        article = (
            self.words[at] in WORDS["determiners"] and self.words[at - 1] not in WORDS["particles"]
        )
        return not article and (opening or self._is_no_place(at + 1))

    def _continues(self, at: int, certain: bool) -> bool:
        word = self.words[at]
        if not word[0].isupper() or len(word) < 2 or word.capitalize() in WORDS["not_surnames"]:
            return False
        return certain or self._label(at) == "person" or not self.reading.common(at)

    def _leads_on(self, at: int) -> bool:
        reading = self.reading
        if at in self.proposed and self.proposed[at].stop > at + 1:
            return True
        spaced = reading.gaps[at + 1 : at + 2] == bytes([Gap.SPACE])
        return reading.level(at, WordClass.GIVEN) >= 2 or (spaced and reading.language(at) == "en")

    def _given_names_before(self, first: int) -> int:
        """The network can start a name late: Jean-[Antoine Carrel], J.-[A. Carrel]."""
        reading, limit = self.reading, max(first - LONGEST_NAME, 0)
        while first > limit and reading.joined(first):
            hyphen = reading.word(first - 1) == "-" and reading.glued(first)
            at = first - 1 - hyphen
            initial = reading.word(at) == "." and len(reading.word(at - 1)) == 1
            at -= initial
            if at < 0 or not self.words[at][0].isupper() or reading.botanical[at]:
                break
            given = reading.level(at, WordClass.GIVEN) == SURE and not is_title(reading, at)
            if self._label(at) == "place" or not (given or (initial and hyphen)):
                break
            first = at
        return first
