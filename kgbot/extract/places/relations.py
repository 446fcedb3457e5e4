"""Stated spatial relations between places: "Zermatt, at the foot of the Matterhorn"."""

import re
from collections.abc import Iterator
from functools import cache

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.statements import Placed, phrase
from kgbot.extract.places.terms import table
from kgbot.records import Relation

_LONGEST_LINK = 18
# Nothing lies in a peak or on a town: such a phrase belongs to the verb.
_UNFIT = {
    "in": {"mountain", "pass", "hut", "glacier", "settlement"},
    "on": {"settlement", "country", "continent", "hut", "region"},
}
_POINTS = {"settlement", "mountain", "hut", "pass", "lake", "glacier"}
_LARGE = {"country", "continent", "sea"}


def find_relations(reading: Reading, places: list[Placed]) -> Iterator[Relation]:
    for index, subject in enumerate(places[:-1]):
        objects = places[index + 1 : index + 3]
        match = _link().fullmatch(_between(reading, subject, objects[0]))
        kind = match and match.lastgroup
        if not kind or objects[0].kind in _UNFIT.get(kind, ()):
            continue
        if kind in _UNFIT and subject.kind not in _POINTS and reading.words[subject.stop] == ",":
            continue  # "im Himalaya, in Ostaustralien" is a list
        if kind in ("on", "near") and subject.kind in ("range", "region", "continent", "country"):
            continue
        if subject.kind in _LARGE and objects[0].kind not in _LARGE:
            continue
        if kind != "between":
            del objects[1:]
        elif len(objects) < 2 or not _conjunction().fullmatch(_between(reading, *objects)):
            continue
        spans = tuple(each.span for each in objects)
        yield Relation(subject.span, kind, spans, reading.sentence_span(subject.first))


def _between(reading: Reading, one: Placed, other: Placed) -> str:
    """The words between two places of one sentence, less a height in brackets."""
    same = reading.sentence(one.first) == reading.sentence(other.first)
    if not same or other.first - one.stop > _LONGEST_LINK:
        return ""
    return re.sub(r"^\( \d[^()]*\) ", "", phrase(reading, one.stop, other.first))


@cache
def _link() -> re.Pattern[str]:
    parts = table("statements")["relations"]
    kinds = "|".join(f"(?P<{kind}>{words})" for kind, words in parts["prepositions"].items())
    return re.compile(f"{parts['link']}(?:{kinds}){parts['article']}")


@cache
def _conjunction() -> re.Pattern[str]:
    parts = table("statements")["relations"]
    return re.compile(parts["conjunction"] + parts["article"])
