"""Where a proposed name begins and ends.

The network is surer that a person is named than of which words belong to the name. What may stand
around a surname is a closed set: titles stay out, and particles, numbers and epithets go in.
"""

import re
from collections.abc import Iterable

from kgbot.extract.entities.features import TERM_BEFORE, TITLE
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.entities.reading import Reading
from kgbot.recognize.tagger import Tagged
from kgbot.text.wordlists import word_lists

_WORDS = word_lists("kgbot.extract.people", "words")
_DASHES = ("--", "—")
_IS_REGNAL = re.compile("(?=[IVX])X?(IX|IV|V?I{0,3})").fullmatch
_LIKELY, _POSSIBLE_PART = 0.5, 0.15


def whole_names(reading: Reading, names: Iterable[Tagged]) -> list[Tagged]:
    """The names, which must be in text order, with their bounds mended. Parts of one are joined."""
    whole: list[Tagged] = []
    for proposed in names:
        name = proposed._replace(label=_label(reading, proposed))
        first, stop = _after_dash(reading, name), name.stop
        if name.label == "person":
            first = _person_first(reading, first, name)
            stop = _person_stop(reading, first, stop)
        if not reading.words[first][0].isalpha():
            first = name.first
        if whole and first <= (last := whole[-1]).stop:
            if last.label == "person" and _goes_on(reading, last, name, first):
                begin = first if reading.bits[last.first] & TITLE else last.first
                confidence = max(last.confidence, name.confidence)
                whole[-1] = Tagged(begin, max(stop, last.stop), "person", confidence)
                continue
            first = max(first, last.stop)
        if first < stop and not (name.label == "person" and _names_feast(reading, first, stop)):
            whole.append(Tagged(first, stop, name.label, name.confidence))
    return whole


def telling_word(reading: Reading, name: Tagged) -> int:
    """The name's last word, but for a full stop, a ruler's number or an epithet."""
    words, last = reading.words, name.stop - 1
    last -= last > name.first and words[last] == "."
    if last > name.first and _IS_REGNAL(words[last]):
        return last - 1
    return last - 2 * (last > name.first + 1 and _is_epithet(reading, last - 1))


def _label(reading: Reading, name: Tagged) -> str:
    """An epithet shows a person, and a generic term a place, unless it is a given name too."""
    if _is_epithet(reading, name.stop):
        return "person"
    first, second = reading.words[name.first], reading.word(name.first + 1)
    if name.stop > name.first + 1 and reading.bits[name.first] & TERM_BEFORE and second.istitle():
        is_given = shipped_lexicon().level(first, WordClass.GIVEN, reading.language(name.first))
        return name.label if is_given else "place"
    return name.label


def _after_dash(reading: Reading, name: Tagged) -> int:
    dashes = (at for at in range(name.first, name.stop - 1) if reading.words[at][:2] in _DASHES)
    return max(dashes, default=name.first - 1) + 1


def _person_first(reading: Reading, first: int, name: Tagged) -> int:
    """Past the titles, or back over "de" and "Joh." where the name has none."""
    words, start = reading.words, first
    while first + 1 < name.stop and (
        reading.bits[first] & TITLE or _is_saint(reading, first, name)
    ):
        first += 1 + (words[first + 1] == "." and first + 2 < name.stop)
    if first > start:
        return first
    # In French and Italian, these are prepositions and articles.
    if reading.language(first) in ("en", "de"):
        first -= 2 * (reading.word(first - 1) == "'" and reading.word(first - 2) in ("d", "l"))
        while reading.word(first - 1) in _WORDS["foreign_particles"] and reading.joined(first):
            first -= 1
    while reading.word(first - 1) == "." and reading.word(first - 2) in _WORDS["shortened"]:
        first -= 2
    return first


def _is_saint(reading: Reading, at: int, name: Tagged) -> bool:
    """St. Anne is one, and St. Hilaire a surname. A doubtful St. Gallen may still be a place."""
    if reading.words[at] not in _WORDS["saints"] or name.confidence < _LIKELY:
        return False
    following = reading.word(at + 1 + (reading.words[at + 1] == "."))
    return shipped_lexicon().level(following, WordClass.GIVEN, reading.language(at)) > 1


def _person_stop(reading: Reading, first: int, stop: int) -> int:
    """On over a ruler's number or an epithet. A number that another follows cites a book."""
    word = reading.word
    if _is_epithet(reading, stop):
        return stop + 2
    if _IS_REGNAL(word(stop)) and reading.joined(stop) and reading.words[stop - 1].isalpha():
        dotted = word(stop + 1) == "."
        cites = word(stop + 2).isdigit() or word(stop + 1).isdigit()
        stop += (dotted or word(stop) != "I") and not cites
    return stop + (stop > first + 1 and word(stop) == "." and bool(_IS_REGNAL(word(stop - 1))))


def _is_epithet(reading: Reading, at: int) -> bool:
    return reading.word(at) in _WORDS["articles"] and reading.word(at + 1) in _WORDS["epithets"]


def _names_feast(reading: Reading, first: int, stop: int) -> bool:
    """The saint of "St. Luke's Day" or "St. Anne's Hill" is part of another name."""
    word = reading.word
    is_saint = not _WORDS["saints"].isdisjoint(map(word, (first - 2, first - 1, first)))
    return is_saint and word(stop) == "'s" and word(stop + 1).istitle()


def _goes_on(reading: Reading, name: Tagged, following: Tagged, first: int) -> bool:
    """Whether the following name, which now begins at `first`, is more of this one."""
    if first < name.stop or (name.stop == name.first + 1 and reading.bits[name.first] & TITLE):
        return True
    last = reading.words[name.stop - 1]
    if not reading.joined(first) or last == ".":
        return False
    if following.label == "person":
        return min(name.confidence, following.confidence) >= _POSSIBLE_PART
    # Many surnames are also towns.
    is_given = shipped_lexicon().level(last, WordClass.GIVEN, reading.language(first)) == SURE
    return is_given and name.confidence >= _POSSIBLE_PART
