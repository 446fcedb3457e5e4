"""Names that show themselves by a generic term, whatever the network makes of them."""

from collections.abc import Iterator
from functools import cache

from kgbot.extract.entities import features
from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.defaults import default_index
from kgbot.extract.places.names import generic_term, name_key
from kgbot.extract.places.proposals import LONGEST_NAME
from kgbot.extract.places.terms import abbreviations, kinds_of, small_words

_MOST_CONNECTORS = 3

Run = tuple[int, int]


class Patterns:
    """`proposed` and `personal` mark the tokens that the network takes for places and people."""

    def __init__(self, reading: Reading, proposed: bytearray, personal: bytearray) -> None:
        self._reading, self._proposed, self._personal = reading, proposed, personal

    def runs(self) -> Iterator[Run]:
        reading = self._reading
        yield from filter(None, map(self._term_before, reading.having(features.TERM_BEFORE)))
        yield from filter(None, map(self._term_after, reading.having(features.TERM_AFTER)))
        saints = {word.capitalize() for word in small_words("saints")}
        yield from filter(None, map(self._saint, reading.among(saints)))
        yield from filter(None, map(self._state, reading.among({a[0] for a in _abbreviations()})))

    def proper(self, at: int) -> bool:
        """Whether the token can be the specific part of a name."""
        reading = self._reading
        if not reading.word(at)[0].isupper() or len(reading.words[at]) < 2:
            return False
        return bool(self._proposed[at]) or not (reading.common(at) or reading.opens_sentence(at))

    def _term_before(self, first: int) -> Run | None:
        """Col du Lion, Piz Bernina, glacier de Gorner."""
        reading, term = self._reading, self._reading.words[first]
        if kinds_of("before", "own_before")[term.lower()] in ("region", "settlement"):
            return None
        start = at = first + 1 + (term == "Mt" and reading.word(first + 1) == ".")
        while at < start + _MOST_CONNECTORS and _connects(reading.word(at)):
            at += 1
        link = [word.lower() for word in reading.words[start:at]]
        if term.islower() and not (link and term in small_words("romance_terms")):
            return None
        if "the" in link or (not link and self._personal[first]):
            return None
        # After a French or Italian term, even a common word is the name: Col du Lion.
        foreign = "of" not in link if link else generic_term(term) is None
        if reading.word(at).lower() in small_words("saints"):
            at += 1 + (reading.word(at + 1) in ".-")
        named = reading.word(at)[0].isupper() if foreign else self.proper(at)
        if (
            named
            and len(reading.words[at]) > 2
            and all(map(reading.joined, range(first + 1, at + 1)))
        ):
            return first, reading.compound_end(at, 1) + 1
        return None

    def _term_after(self, last: int) -> Run | None:
        """Görner glacier, Steinhuder Meer, Monte-Rosa-Hütte."""
        reading, term = self._reading, self._reading.words[last]
        hyphen = reading.word(last - 1) == "-" and reading.glued(last)
        at = last - 1 - hyphen
        if term.islower() and term not in small_words("english_terms"):
            return None
        if reading.opens_sentence(last) or not self.proper(at):
            return None
        if reading.language(last) == "de" and not (hyphen or reading.words[at].endswith("er")):
            return None
        first = reading.compound_end(at, -1)
        while (
            first > max(last - LONGEST_NAME, 0)
            and self._proposed[first - 1]
            and self.proper(first - 1)
        ):
            first -= 1
        article = reading.word(first - 1).lower() in small_words("articles")
        return (first, last + 1) if article or (self._proposed[at] and term.istitle()) else None

    def _saint(self, first: int) -> Run | None:
        """St. Moritz, whose second word looks like a person's."""
        reading = self._reading
        at = first + 1 + (reading.word(first + 1) in (".", "-"))
        if not reading.word(at).istitle() or not reading.joined(at) or reading.word(at + 1) == "'s":
            return None
        stop = reading.compound_end(at, 1) + 1
        located = reading.word(first - 1).lower() in small_words("locatives")
        listed = default_index().renown({name_key(reading.spelling(first, stop))})
        return (first, stop) if listed and (located or reading.language(first) == "de") else None

    def _state(self, first: int) -> Run | None:
        """American floras write "from Maine to N. Y. and Minn."."""
        reading = self._reading
        if reading.language(first) == "de" or reading.word(first - 1) not in small_words(
            "range_words"
        ):
            return None
        for stop in (first + 4, first + 2):
            if tuple(reading.words[first:stop]) in _abbreviations():
                initials = len(reading.words[first]) == 1 and len(reading.word(stop - 2)) == 1
                surname = reading.word(stop).istitle() and reading.joined(stop)
                return None if initials and surname else (first, stop)
        return None


def _connects(word: str) -> bool:
    return word == "'" or word.lower() in small_words("connectors")


@cache
def _abbreviations() -> frozenset[tuple[str, ...]]:
    names = abbreviations()
    return frozenset(tuple(name.replace(".", " .").split()) for name in names)
