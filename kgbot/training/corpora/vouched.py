"""Labels for spans that a source says are plant names, without saying of what kind."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter

from kgbot.text.tokens import Tokens, tokenize
from kgbot.training.corpora.sources import Sources
from kgbot.training.distant.scientific import (
    GENUS,
    SPECIES,
    could_be_epithet,
    infraspecific_stop,
    looks_latin,
    uninomial_label,
)
from kgbot.training.distant.words import Word, paragraphs, text_at
from kgbot.training.sentences import Mark


class Passage:
    """A text whose words can be looked up by offset."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: Tokens = tokenize(text)

    @cached_property
    def words(self) -> list[Word]:
        return [word for words in paragraphs(self.tokens) for word in words]

    def within(self, start: int, end: int) -> range:
        """The words that lie wholly between these offsets."""
        first = bisect_left(self.words, start, key=attrgetter("start"))
        return range(first, bisect_right(self.words, end, key=attrgetter("end")))

    def scientific_name(self, start: int, end: int) -> Mark | None:
        """The name with which a span opens, if it has the shape of a scientific one.

        Its authors are left out. Infraspecific parts are taken in, even beyond the span.
        """
        inside, words = self.within(start, end), self.words
        if not inside:
            return None
        at = inside[0] + (words[inside[0]].text == "×")
        head = text_at(words, at)
        if not (head[:1].isupper() and head.isalpha() and at in inside):
            return None
        epithet = at + 1 + (len(head) <= 3 and text_at(words, at + 1) == ".")
        hybrid = text_at(words, epithet) in ("×", "x")
        epithet += hybrid
        word = text_at(words, epithet)
        if (epithet in inside or hybrid) and word.islower() and could_be_epithet(word):
            stop = epithet + 1
            third = text_at(words, stop)
            stop += stop in inside and third.islower() and looks_latin(third)
            return Mark(
                words[inside[0]].start, words[infraspecific_stop(words, at, stop) - 1].end, SPECIES
            )
        if len(head) < 3 or (epithet in inside and looks_latin(word)):
            return None
        return Mark(words[inside[0]].start, words[at].end, uninomial_label(head))


def plant_name(sources: Sources, passage: Passage, start: int, end: int, language: str) -> Mark:
    """A span that is a plant's name, scientific or vernacular; unknown where that is unclear."""
    name = passage.text[start:end]
    mark = passage.scientific_name(start, end)
    vernacular = bool(sources.backbone.vernacular(name, language))
    if mark and not vernacular:
        head = passage.text[mark.start : mark.end].split()[0]
        listed = bool(sources.backbone.scientific(head))
        latin = mark.label == SPECIES and looks_latin(
            passage.text[mark.start : mark.end].split()[-1]
        )
        if listed or latin or "." in head or mark.label not in (SPECIES, GENUS):
            return mark
    if vernacular and not (mark and sources.backbone.scientific(name)):
        return Mark(start, end, f"{language}_species")
    return Mark(start, end, None)
