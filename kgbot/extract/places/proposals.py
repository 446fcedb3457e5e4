"""Vet the network's places: trim their edges, and drop those that are only common words."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.defaults import default_index
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import generic_term, name_key
from kgbot.extract.places.terms import small_words
from kgbot.recognize.tagger import Tagged

LONGEST_NAME = 12

_SEPARATORS = frozenset(',;:()/[]"“”„«»—')
_TERM = features.TERM_BEFORE | features.TERM_AFTER
_LISTED = features.TOWN | features.WELL_KNOWN | features.GENITIVE
# What the network must be sure of where no list and no preposition speaks for a word.
_UNSUPPORTED_CONFIDENCE = 0.75
_NOUN_CONFIDENCE = 0.92
_LONGEST_ACRONYM = 3


def vetted(reading: Reading, proposal: Tagged) -> Iterator[Tagged]:
    cuts = [at for at in range(proposal.first, proposal.stop) if _parts(reading, at)]
    for before, stop in pairwise([proposal.first - 1, *cuts, proposal.stop]):
        first = before + 1
        while first < stop and not _may_open(reading, first):
            first += 1
        while first < stop and not _may_close(reading, stop - 1, first):
            stop -= 1
        if first == stop or stop - first > LONGEST_NAME:
            continue
        if reading.word(first - 1).lower() in small_words("enterprises"):
            continue
        place = proposal._replace(first=first, stop=stop)
        if _is_word_name(reading, place) if stop == first + 1 else _is_phrase_name(reading, place):
            yield place


def _parts(reading: Reading, at: int) -> bool:
    """Whether the token cannot stand inside a name."""
    word = reading.words[at]
    if not word.islower() or reading.glued(at) or reading.bits.item(at) & _TERM:
        return word in _SEPARATORS
    small = ("connectors", "bearings", "qualifiers")
    return reading.word(at + 1) != "." and not any(word in small_words(name) for name in small)


def is_noun_peak(reading: Reading, at: int) -> bool:
    """Jungfrau and Mönch, of which the network alone is no judge."""
    return reading.language(at) == "de" and reading.words[at] in small_words("noun_peaks")


def is_the_noun(reading: Reading, at: int) -> bool:
    """Whether a common noun that has a well-known namesake is just the noun here."""
    before = reading.word(at - 1).lower()
    if name_key(reading.words[at]) in landmarks():
        return before in small_words("noun_markers")
    return before in small_words("articles") or before in small_words("noun_markers")


def _may_open(reading: Reading, at: int) -> bool:
    word, following = reading.words[at], reading.word(at + 1)
    if word.lower() in ("the", "der", "die", "das") or word.lower() in small_words("enterprises"):
        return word[0].isupper() and following == "Hague"
    if reading.bits.item(at) & features.PLACE_NOUN and following[0].isupper():
        return False
    if word.lower() in small_words("bearings"):
        return following != "of"
    return word[0].isupper() or bool(reading.bits.item(at) & features.TERM_BEFORE)


def _may_close(reading: Reading, at: int, first: int) -> bool:
    word, before = reading.words[at], reading.word(at - 1)
    if word == ".":
        initial = len(before) == 1 and before.isupper() and reading.word(at - 2) == "."
        return initial or before in small_words("closing_abbreviations")
    if word == "I" and reading.language(at) == "en":
        return False
    if generic_term(word) or (at > first and reading.glued(at) and word.isalpha()):
        return True
    # Capitals in a heading say nothing.
    return word[0].isupper() and not (
        word.isupper() and at > first and len(word) > 1 and reading.common(at)
    )


def _is_phrase_name(reading: Reading, place: Tagged) -> bool:
    run = range(place.first, place.stop)
    capitalised = [at for at in run if reading.words[at][0].isupper()]
    if all(len(reading.words[at]) == 1 for at in capitalised):
        return reading.words[place.first] == "U"
    if not all(map(reading.common, capitalised)):
        return True
    key = name_key(reading.spelling(place.first, place.stop))
    if key in landmarks() or default_index().renown({key}):
        return True
    # Primrose Hill and Schwarzes Meer, but not the headings "Glacier Motion" and "OLD MORAINE".
    last = reading.words[place.stop - 1]
    german = reading.language(place.first) == "de" and place.confidence > _NOUN_CONFIDENCE
    foreign = any(
        word in small_words("connectors") - {"of", "the"}
        for word in reading.words[place.first : place.stop]
    )
    return last.istitle() and (german or foreign or generic_term(last) is not None)


def _is_word_name(reading: Reading, place: Tagged) -> bool:
    at = place.first
    word, bits = reading.words[at], reading.bits.item(at)
    if not word[0].isupper() or len(word) < 2 or bits & features.TITLE:
        return False
    locative = reading.word(at - 1).lower() in small_words("locatives")
    if bits & _TERM and not (bits & features.WELL_KNOWN and reading.language(at) == "de"):
        return False
    if is_never_a_name(word) or is_noun_peak(reading, at):
        return False
    if is_no_town(reading, at):
        return False
    if word.isupper() and bits & features.WELL_KNOWN and len(word) <= _LONGEST_ACRONYM:
        return True
    if reading.language(at) == "de" and reading.level(at, WordClass.COMMON) >= 2:
        return _is_place_though_a_noun(reading, place)
    if reading.common(at):
        return bool(bits & _LISTED) and locative
    supported = locative or bits & _LISTED or reading.level(at, WordClass.PLACE) == SURE
    return bool(supported) or place.confidence >= _UNSUPPORTED_CONFIDENCE


def is_no_town(reading: Reading, at: int) -> bool:
    """Towns are neuter and nobody's: "zu meinen Füssen", "mit den müden Füssen"."""
    relevant = features.TOWN | features.WELL_KNOWN | features.PLACE_ENDING
    if reading.language(at) != "de" or reading.bits.item(at) & relevant != features.TOWN:
        return False
    before, earlier = reading.word(at - 1), reading.word(at - 2)
    inflected = before.islower() and before.endswith(("e", "en", "es"))
    adjective = inflected and before not in small_words("prepositions")
    owners = small_words("possessives")
    return before.startswith(tuple(owners)) or (
        adjective and (earlier == "den" or earlier.startswith(tuple(owners)))
    )


def _is_place_though_a_noun(reading: Reading, place: Tagged) -> bool:
    at, bits = place.first, reading.bits.item(place.first)
    if bits & features.WELL_KNOWN and not is_the_noun(reading, at):
        return True
    town = bits & features.TOWN and not bits & features.PLACE_ENDING
    if town and is_the_noun(reading, at):
        return False
    if bits & (_LISTED | features.PLACE_ENDING | features.INFLECTED):
        return place.confidence >= (
            _NOUN_CONFIDENCE if reading.common(at) else _UNSUPPORTED_CONFIDENCE
        )
    return reading.level(at, WordClass.PLACE) >= 1 and place.confidence >= _NOUN_CONFIDENCE


def is_never_a_name(word: str) -> bool:
    return word.lower() in _never_names()


@cache
def _never_names() -> frozenset[str]:
    sides = {point + side for point in small_words("compass") for side in small_words("sides")}
    nouns = {
        noun + end for noun in sides | small_words("not_places") for end in ("", "e", "s", "es")
    }
    return small_words("bearings") | small_words("compass") | small_words("saints") | nouns
