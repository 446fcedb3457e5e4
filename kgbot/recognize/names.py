"""From tagged runs of tokens to names with their fields."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from kgbot.backbone.lookup import Backbone
from kgbot.names.authors import authors_follow
from kgbot.names.parser import REACH, WITHIN_WORDS, ParsedName, Reading, read_name, rejoined
from kgbot.names.ranks import rank_ending
from kgbot.names.shapes import DOT, looks_latin, shape, shapes
from kgbot.recognize.features import (
    ABBREVIATED,
    BINOMIAL,
    CAPITAL,
    EPITHET,
    GENUS,
    IN_BINOMIAL,
    LATIN,
    WORD,
    lists_abbreviated,
)
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import nonzero

SPECIES, GENUS_LABEL = "lat_species", "lat_genus"

_LISTED_EPITHET = 0.98
_LISTED_SPECIES = 0.999
_OPENS_A_NAME = GENUS | ABBREVIATED
_HYBRID_SIGNS = ("×", "x", "X")
_LONGEST_HEAD = 8
_EPITHET_AFTER_GENUS = re.compile(
    rf"(?:(?P<comparison>q){DOT}?|(?P<subgenus>\([CS]\))(?=[ew])|(?P<cross>I))?[ewC]"
)
# Endings of epithets that no author's name has.
EPITHET_ENDINGS = ("ii", "ensis", "oides", "folia", "flora")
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

    def read(self, spans: Sequence[Tagged]) -> list[Name]:
        """Spans that turn out to be the authors, cultivar or lower rank of a name are dropped."""
        names: list[Name] = []
        taken = 0
        for at, span in enumerate(spans):
            if span.first < taken:
                continue
            if span.label.startswith("lat_") or (
                self._bits.item(span.first) & GENUS and self._reads_on(span)
            ):
                free = self._next_name(spans, at)
                language, end = self._surroundings(span)
                while found := list(self._scientific(span, taken, free, end, language)):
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

    def _surroundings(self, span: Tagged) -> tuple[str, int]:
        """The language of the span's sentence, and where its paragraph ends."""
        sentence = bisect_right(self._sentences, span.first) - 1
        return self._languages[sentence], self._paragraphs[
            bisect_right(self._paragraphs, span.first)
        ]

    @cached_property
    def _sentences(self) -> list[int]:
        return list(self._tokens.sentences.tolist())

    @cached_property
    def _paragraphs(self) -> list[int]:
        return [*nonzero(self._tokens.gaps == Gap.PARAGRAPH).tolist(), len(self._tokens)]

    def _reads_on(self, span: Tagged) -> bool:
        """In "Anemone (Pulsatilla) vernalis" and "Iris x robusta", the first word is a genus."""
        words = self._tokens.words(span.first, span.first + _LONGEST_HEAD)
        is_marked = len(words) > 1 and words[1] in ("(", *_HYBRID_SIGNS)
        return is_marked and bool(self._untagged_epithet(words, span.first))

    def _next_name(self, spans: Sequence[Tagged], at: int) -> int:
        """Where the next name starts. A doubtful single word may yet be this one's author."""
        for span in spans[at + 1 : at + 4]:
            if span.stop > span.first + 1:
                return span.first
            is_unlisted = span.label == GENUS_LABEL and not self._bits.item(span.first) & GENUS
            if not is_unlisted and shape(self._tokens.spelt[span.first]) not in "AS":
                return span.first
        return len(self._tokens)

    def plain(self, span: Tagged) -> Name:
        """A name that has no fields: its words, on one line."""
        first, stop, label, confidence = span
        spelt, glued = self._tokens.spelt, self._glued
        while (
            stop > first + 1
            and spelt[stop - 1] in "--,"
            and (any(glued[stop : stop + 1]) or not glued[stop - 1] or spelt[stop - 1] != "-")
        ):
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
        if tokens.spelt[first - 1] in _HYBRID_SIGNS:
            first -= self._has_hybrid_sign(first, taken)
        stop = min(first + REACH, end)
        words, glued = tokens.words(first, stop), self._glued[first:stop]
        if not WITHIN_WORDS.isdisjoint(words[:_LONGEST_HEAD]) and (
            marked := _marked_name(words, glued, self._backbone, free - first, language)
        ):
            yield self._name(first, marked, span.label, max(span.confidence, _LISTED_SPECIES))
            return
        # Old books part a compound epithet with a space: "Opuntia ficus indica".
        compound = self._is_compound(words)
        if first < span.first:
            words[0] = "×"
        proper = 3 if compound else self._proper_length(words, first, span)
        reading = read_name(
            words, glued, proper, free - first, language, self._backbone.is_scientific
        )
        if reading is None:
            return
        name = self._name(first, reading, span.label, span.confidence)
        if compound and name.stop == first + 3:
            name.epithet = "-".join(name.parsed.name.split()[1:])
            name.parsed = name.parsed._replace(name=f"{name.genus} {name.epithet}")
        if (
            name.stop > span.stop
            and name.epithet
            and (words[1].istitle() or _is_listed(self._backbone, reading.genus, name.epithet))
        ):
            name.confidence = max(name.confidence, _LISTED_SPECIES)
        yield name
        while name.epithet and (further := self._bare_epithet(name, free, end, language)):
            yield (name := further)

    def _has_hybrid_sign(self, first: int, taken: int) -> bool:
        """Between two names the sign marks a cross; before a lone one, a hybrid genus."""
        if first <= max(taken, 0) + bool(taken) or self._tokens.gaps[first] == Gap.PARAGRAPH:
            return False
        spelt = self._tokens.spelt
        if spelt[first - 1] == "X":
            # A capital is as often a numeral, so the checklists decide.
            return any(usage.name[0] == "×" for usage in self._backbone.scientific(spelt[first]))
        return first < 2 or shape(spelt[first - 2]) not in "0y"

    def _is_compound(self, words: list[str]) -> bool:
        if len(words) < 3 or shape(words[2]) not in "ewC" or shape(words[1]) not in "ewC":
            return False
        return self._backbone.is_scientific(f"{words[0]} {words[1]}{words[2]}")

    def _proper_length(self, words: list[str], first: int, span: Tagged) -> int:
        """How many of the words hold the genus and its epithets. The tagged span may be off."""
        genus, length = span.first - first, span.stop - first
        if length > genus + 1 and self._is_only_a_genus(span.first + 1):
            length = genus + 1
        if length == genus + 1:
            return length + self._untagged_epithet(words[genus:], span.first)
        if length == 2 and words[2:] and shape(words[2]) == "e":
            return length + self._backbone.is_scientific(" ".join(words[:3]))
        return length

    def _is_only_a_genus(self, at: int) -> bool:
        bits = self._bits.item(at)
        return bits & (GENUS | CAPITAL | EPITHET) == GENUS | CAPITAL and not bits & IN_BINOMIAL

    def _untagged_epithet(self, words: list[str], genus: int) -> int:
        """How many words after a tagged genus reach to the end of its epithet; 0 if it has none.

        The network misses an epithet after "cf.", "X" or a subgenus, and a capitalised one.
        """
        if len(words) < 2 or shape(words[1]) not in "qI(C":
            return 0
        line = shapes(words[:_LONGEST_HEAD], self._glued[genus : genus + _LONGEST_HEAD])
        if not (found := _EPITHET_AFTER_GENUS.match(line, 1)):
            return 0
        at = found.end() - 1
        if found["comparison"]:
            fits = line[at] != "C" or bool(self._bits.item(genus + at) & EPITHET)
        elif found["subgenus"]:
            fits = _is_listed(self._backbone, words[0], words[at]) or _is_listed(
                self._backbone, words[2], words[at]
            )
        elif found["cross"]:
            fits = words[1] == "X" and _is_listed(self._backbone, words[0], words[at])
        else:
            fits = line[at] == "C" and self._is_capitalised_epithet(words, line, genus)
        return at * fits

    def _is_capitalised_epithet(self, words: list[str], line: str, genus: int) -> bool:
        """Old books capitalise an epithet that was once a genus, or that honours a person."""
        own, bits, *after = self._bits[genus : genus + 3].tolist()
        if not own & GENUS or bits & BINOMIAL or len(words[1]) < 4 or rank_ending(words[1])[1]:
            return False
        # A wide gap parts the columns of a table.
        tokens = self._tokens
        gap = tokens.text[tokens.ends[genus] : tokens.starts[genus + 1]]
        if "".join(filter(str.isspace, gap)) != " " or words[0].lower() == words[1].lower():
            return False
        if authors_follow(line, 2):
            return bool(bits & (EPITHET | GENUS)) or looks_latin(words[1])
        # A genus before a third one is in a list, and one before an epithet opens the next name.
        third = after[0] if after else 0
        if bits & GENUS and (third & LATIN or third & (GENUS | CAPITAL) == GENUS | CAPITAL):
            return False
        return bool(bits & (EPITHET | GENUS)) or words[1].endswith(EPITHET_ENDINGS)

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
        if first > free or not _is_listed(self._backbone, before.genus or "", words[skipped]):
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


def marked_names(tokens: Tokens, bits: Bits, backbone: Backbone) -> Iterator[Tagged]:
    """Listed names with a stress mark ("Bel'lis") or a dash in a word, which the networks miss."""
    marks = [
        at
        for at in tokens.places_of(WITHIN_WORDS)
        if at + 1 < len(tokens) and tokens.gaps.item(at) == tokens.gaps.item(at + 1) == Gap.NONE
        if bits.item(at + 1) & (WORD | CAPITAL) == WORD
    ]
    # The mark is in the genus, or in the epithet after a genus in full or abbreviated.
    firsts = {first for at in marks for first in range(max(at - 3, 0), at)}
    taken = 0
    for first in sorted(first for first in firsts if bits.item(first) & CAPITAL):
        stop = first + _LONGEST_HEAD
        glued = (tokens.gaps[first:stop] == Gap.NONE).tolist()
        if first >= taken and (found := _marked_name(tokens.words(first, stop), glued, backbone)):
            taken = first + found.length
            yield Tagged(first, taken, SPECIES, _LISTED_SPECIES)


def _marked_name(
    words: list[str],
    glued: Sequence[int],
    backbone: Backbone,
    free: int = REACH,
    language: str = "en",
) -> Reading | None:
    """The listed name that the words spell once stress marks and dashes within them are undone."""
    joined, _, _ = rejoined(words[:_LONGEST_HEAD], glued)
    if joined == words[:_LONGEST_HEAD]:
        return None
    joined, tight, stops = rejoined(words, glued)
    start = 2 if joined[1:2] == ["."] else 1
    for length in (start + 3, start + 1, 1):
        if length > len(joined) or joined[:length] == words[:length]:
            continue
        epithet = "".join(joined[start:length])
        if length == start + 3 and joined[start + 1] != "-":
            continue
        if _is_listed(backbone, "".join(joined[:start]), epithet):
            reading = read_name(joined, tight, length, bisect_right(stops, free), language)
            return reading and reading._replace(
                length=stops[reading.length - 1], extent=stops[reading.extent - 1]
            )
    return None


def _is_listed(backbone: Backbone, genus: str, epithet: str) -> bool:
    """Whether the checklists have this species, in the genus or in one that is abbreviated so."""
    if genus.endswith(".") and epithet:
        return lists_abbreviated(backbone, genus[:-1], epithet)
    return backbone.is_scientific(f"{genus} {epithet}")
