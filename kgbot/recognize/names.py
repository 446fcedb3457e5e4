"""From tagged runs of tokens to names with their fields."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from kgbot.backbone.lookup import Backbone
from kgbot.names.parser import REACH, ParsedName, Reading, read_name
from kgbot.names.ranks import rank_ending
from kgbot.names.shapes import shape
from kgbot.recognize.features import (
    ABBREVIATED,
    CAPITAL,
    EPITHET,
    GENUS,
    IN_BINOMIAL,
    lists_abbreviated,
)
from kgbot.recognize.spans import firsts_of
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens

SPECIES, GENUS_LABEL = "lat_species", "lat_genus"

_LISTED_EPITHET = 0.98
_LISTED_SPECIES = 0.999
_OPENS_A_NAME = GENUS | ABBREVIATED
_without_fields = lru_cache(maxsize=1 << 14)(ParsedName)


class Name(Struct, gc=False):
    """A name at tokens `first` to `stop`; its authors and the like run on to `extent`.

    `genus` is the first word of a scientific name, which may be abbreviated.
    """

    first: int
    stop: int
    label: str
    confidence: float
    parsed: ParsedName
    extent: int
    genus: str | None = None
    epithet: str | None = None


class NameReader:
    def __init__(
        self, tokens: Tokens, bits: Bits, languages: Sequence[str], backbone: Backbone
    ) -> None:
        self._tokens = tokens
        self._bits = bits
        self._languages = languages
        self._backbone = backbone
        self._glued = (tokens.gaps == Gap.NONE).tobytes()
        self._paragraphs = np.append(np.flatnonzero(tokens.gaps == Gap.PARAGRAPH), len(tokens))

    def read(self, spans: Sequence[Tagged]) -> list[Name]:
        """Spans that turn out to be the authors, cultivar or lower rank of a name are dropped."""
        firsts = firsts_of(spans)
        ends = self._paragraphs[self._paragraphs.searchsorted(firsts, "right")].tolist()
        sentences = self._tokens.sentence_of(firsts).tolist()
        names: list[Name] = []
        taken = 0
        for at, span in enumerate(spans):
            if span.first < taken:
                continue
            if span.label.startswith("lat_"):
                free = self._next_name(spans, at)
                language = self._languages[sentences[at]]
                while found := list(self._scientific(span, taken, free, ends[at], language)):
                    names += found
                    # The network may run two names together where nothing parts them.
                    taken = found[-1].extent
                    if taken >= span.stop or not self._bits.item(taken) & _OPENS_A_NAME:
                        break
                    span = span._replace(first=taken)
            else:
                names.append(self.plain(span))
            taken = names[-1].extent if names else 0
        return names

    def _next_name(self, spans: Sequence[Tagged], at: int) -> int:
        """Where the next name starts. A doubtful single word may yet be this one's author."""
        for span in spans[at + 1 : at + 4]:
            if span.stop > span.first + 1 or shape(*self._tokens.words(*span[:2])) not in "AS":
                return span.first
        return len(self._tokens)

    def plain(self, span: Tagged) -> Name:
        """A name that has no fields: its words, on one line."""
        first, stop, label, confidence = span
        spelt, glued = self._tokens.spelt, self._glued
        while stop > first + 1 and spelt[stop - 1] == "-" and any(glued[stop : stop + 1]):
            stop -= 1
        name = spelt[first]
        for at in range(first + 1, stop):
            word = spelt[at]
            joined = glued[at] or (spelt[at - 1] == "-" and glued[at - 1] and word[0].isupper())
            name += word if joined else " " + word
        return Name(first, stop, label, confidence, _without_fields(name), stop)

    def _scientific(
        self, span: Tagged, taken: int, free: int, end: int, language: str
    ) -> Iterator[Name]:
        first, tokens = span.first, self._tokens
        # Between two names the sign marks a cross; before a lone one, a hybrid genus.
        if first > max(taken, 0) + bool(taken) and tokens.words(first - 1, first) in (["×"], ["x"]):
            first -= first < 2 or shape(*tokens.words(first - 2, first - 1)) not in "0y"
        stop = min(first + REACH, end)
        words = tokens.words(first, stop)
        vouched = self._vouched(words, span.stop - first)
        if span.stop > span.first + 1 and self._is_only_a_genus(span.first + 1):
            vouched = span.first + 1 - first
        # Old books part a compound epithet with a space: "Opuntia ficus indica".
        compound = self._is_compound(words)
        vouched = 3 if compound else vouched
        reading = read_name(words, self._glued[first:stop], vouched, free - first, language)
        if reading is None:
            return
        name = self._name(first, reading, span.label, span.confidence)
        if compound and name.stop == first + 3:
            name.epithet = "-".join(name.parsed.name.split()[1:])
            name.parsed = name.parsed._replace(name=f"{name.genus} {name.epithet}")
        if name.stop > span.stop and name.epithet and self._lists(reading.genus, name.epithet):
            name.confidence = max(name.confidence, _LISTED_SPECIES)
        yield name
        while name.epithet and (further := self._bare_epithet(name, free, end, language)):
            yield (name := further)

    def _is_only_a_genus(self, at: int) -> bool:
        bits = self._bits.item(at)
        return bits & (GENUS | CAPITAL | EPITHET) == GENUS | CAPITAL and not bits & IN_BINOMIAL

    def _is_compound(self, words: list[str]) -> bool:
        if len(words) < 3 or shape(words[2]) not in "ewC" or shape(words[1]) not in "ewC":
            return False
        return self._backbone.is_scientific(f"{words[0]} {words[1]}{words[2]}")

    def _vouched(self, words: list[str], length: int) -> int:
        """Take in an epithet that follows "cf.", or that the tables list after this one."""
        rest = words[length : length + 3]
        if length == 1 and rest and shape(rest[0]) == "q":
            epithet = length + 1 + (rest[1:2] == ["."])
            return epithet + 1 if words[epithet:] and shape(words[epithet]) in "ew" else length
        if length == 2 and rest and shape(rest[0]) == "e":
            return length + self._backbone.is_scientific(" ".join(words[:3]))
        return length

    def _bare_epithet(self, before: Name, free: int, end: int, language: str) -> Name | None:
        """The next of "Salix alba × fragilis" or "Carex flava, flacca and panicea"."""
        stop = min(before.extent + REACH, end)
        words = self._tokens.words(before.extent, min(before.extent + 3, stop))
        if not words or shape(words[0]) not in ",+x":
            return None
        marks = "".join(map(shape, words))
        skipped = len(marks) - len(marks.lstrip(",+x"))
        first = before.extent + skipped
        if marks[skipped : skipped + 1] != "e" or not self._bits[first] & EPITHET:
            return None
        if first > free or not self._lists(before.genus or "", words[skipped]):
            return None
        words = [before.genus or "", *self._tokens.words(first, stop)]
        if words[2:] and shape(words[2]) in "ew" and self._tokens.gaps[first + 1] != Gap.LINE:
            return None
        free = free if free > first else stop
        reading = read_name(words, self._glued[first - 1 : stop], 2, free - first + 1, language)
        if reading is None:
            return None
        name = self._name(first - 1, reading, SPECIES, min(before.confidence, _LISTED_EPITHET))
        name.first = first
        return name

    def _lists(self, genus: str, epithet: str) -> bool:
        if genus.endswith("."):
            return lists_abbreviated(self._backbone, genus[:-1], epithet)
        return self._backbone.is_scientific(f"{genus} {epithet}")

    @staticmethod
    def _name(first: int, reading: Reading, label: str, confidence: float) -> Name:
        if reading.epithet:
            label = SPECIES
        else:
            label = rank_ending(reading.genus)[1] or (GENUS_LABEL if label == SPECIES else label)
        parsed, genus, epithet, length, extent = reading
        return Name(
            first, first + length, label, confidence, parsed, first + extent, genus, epithet
        )
