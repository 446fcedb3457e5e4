"""Where the place names are: the network's proposals, mended and filled in by what names are like."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.entities.votes import settled
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import generic_term, name_key, read_name
from kgbot.extract.places.terms import kinds_of, small_words, table
from kgbot.recognize.tagger import Tagged

_RULE_CONFIDENCE = 0.8
_LONGEST_NAME = 12
_LONGEST_HYPHENATED = 5
_SEPARATORS = frozenset(",;:()/[]")

Run = tuple[int, int]


def spot_places(reading: Reading, gazetteer: Gazetteer) -> list[Tagged]:
    """In order, and without overlaps."""
    return _Spotter(reading, gazetteer).places()


class _Spotter:
    def __init__(self, reading: Reading, gazetteer: Gazetteer) -> None:
        self.reading, self.words, self.gazetteer = reading, reading.words, gazetteer
        self.found: list[Tagged] = []
        self.taken = bytearray(reading.botanical)
        self.personal = bytearray(len(self.words))
        self.proposed = bytearray(len(self.words))

    def places(self) -> list[Tagged]:
        proposed: list[Tagged] = []
        for proposal in settled(self.reading):
            first, stop = proposal.first, proposal.stop
            if proposal.label == "person":
                self.personal[first:stop] = b"\1" * (stop - first)
            else:
                self.proposed[first:stop] = b"\1" * (stop - first)
                proposed += self._trimmed(proposal)
        ruled = [*self._terms_before(), *self._terms_after(), *self._abbreviated_states()]
        by_rule = [Tagged(*run, "place", _RULE_CONFIDENCE) for run in ruled]
        for place in sorted(proposed + by_rule, key=lambda p: (p.first - p.stop, -p.confidence)):
            self._take(place)
        for find in (self._compounds, self._repeats, self._homonyms):
            for at in list(find()):
                self._take(Tagged(at, at + 1, "place", _RULE_CONFIDENCE))
        return sorted(self.found)

    def _take(self, place: Tagged) -> None:
        first, stop = place.first, place.stop
        if any(self.taken[first:stop]):
            return
        if self._adjective(first - 1) and not self.taken[first - 1] and self.reading.joined(first):
            first -= 1
        self.taken[first:stop] = b"\1" * (stop - first)
        self.found.append(place._replace(first=first))

    def _adjective(self, at: int) -> bool:
        reading = self.reading
        return reading.word(at) in _adjectives() and not reading.opens_sentence(at)

    def _trimmed(self, proposal: Tagged) -> Iterator[Tagged]:
        """The names in a proposal, without the punctuation and small words at their edges."""
        words = self.words
        cuts = [at for at in range(proposal.first, proposal.stop) if words[at] in _SEPARATORS]
        for before, stop in pairwise([proposal.first - 1, *cuts, proposal.stop]):
            first = before + 1
            while first < stop and not self._may_open(first):
                first += 1
            while first < stop and not self._may_close(stop - 1):
                stop -= 1
            if 0 < stop - first <= _LONGEST_NAME and self._is_name(first, stop):
                yield proposal._replace(first=first, stop=stop)

    def _may_open(self, at: int) -> bool:
        word = self.words[at]
        if word[0].isupper():
            return (
                word.lower() not in ("the", "der", "die", "das")
                or self.reading.word(at + 1) == "Hague"
            )
        return word in small_words("bearings") or word in kinds_of("before", "own_before")

    def _may_close(self, at: int) -> bool:
        word = self.words[at]
        if word == ".":
            before = self.words[at - 1]
            return before.istitle() and (len(before) == 1 or before in ("Mts", "Is", "Co", "Prov"))
        return (
            word[0].isupper()
            or generic_term(word) is not None
            or self.reading.glued(at)
            and word.isalpha()
        )

    def _is_name(self, first: int, stop: int) -> bool:
        if stop > first + 1:
            return any(word[0].isupper() and len(word) > 1 for word in self.words[first:stop]) or (
                self.words[first] == "U"
            )
        word = self.words[first]
        if self.reading.common(first) and self.reading.language(first) == "de":
            return bool(self.reading.bits.item(first) & features.WELL_KNOWN) and not self._noun(
                first
            )
        generic = generic_term(word) or word.lower() in kinds_of("before", "own_before")
        return word[0].isupper() and len(word) > 1 and not generic

    def _noun(self, at: int) -> bool:
        """Whether a common noun with a well-known namesake is just the noun here."""
        before = self.reading.word(at - 1).lower()
        if name_key(self.words[at]) in landmarks():
            return before.startswith(("ein", "kein", "heilig"))
        return before in small_words("articles")

    def _proper(self, at: int) -> bool:
        reading = self.reading
        if not reading.word(at)[0].isupper() or len(self.words[at]) < 2:
            return False
        return bool(self.proposed[at]) or not (reading.common(at) or reading.opens_sentence(at))

    def _hyphenated(self, at: int, step: int) -> int:
        """The far end of a name such as Saas-Fee."""
        reading = self.reading
        for _ in range(_LONGEST_HYPHENATED):
            hyphen, other = at + step, at + 2 * step
            if reading.word(hyphen) != "-" or not reading.word(other)[0].isupper():
                break
            if not (reading.glued(hyphen) and reading.glued(hyphen + 1)):
                break
            at = other
        return at

    def _terms_before(self) -> Iterator[Run]:
        """Col du Lion, Piz Bernina, glacier de Gorner."""
        reading, connectors = self.reading, small_words("connectors")
        for first in reading.having(features.TERM_BEFORE):
            term, at = self.words[first], first + 1
            kind = kinds_of("before", "own_before")[term.lower()]
            if kind in ("region", "settlement") or (
                self.personal[first] and term in ("Ben", "Col")
            ):
                continue
            at += term == "Mt" and reading.word(at) == "."
            start = at
            while at < start + 3 and (
                reading.word(at).lower() in connectors or reading.word(at) == "'"
            ):
                at += 1
            linked = at > start and self.words[at - 1].lower() != "the"
            if at > start and not linked or term.islower() and not linked:
                continue
            if term.islower() and term not in small_words("romance_terms"):
                continue
            english = self.words[start] == "of" if linked else generic_term(term) is not None
            named = self._proper(at) if english or term.isupper() else reading.word(at).istitle()
            if (
                named
                and len(self.words[at]) > 2
                and all(map(reading.joined, range(first + 1, at + 1)))
            ):
                yield first, self._hyphenated(at, 1) + 1

    def _terms_after(self) -> Iterator[Run]:
        """Görner glacier, Steinhuder Meer, Monte-Rosa-Hütte."""
        reading = self.reading
        for last in reading.having(features.TERM_AFTER):
            term, hyphen = self.words[last], reading.word(last - 1) == "-" and reading.glued(last)
            at = last - 1 - hyphen
            if term.islower() and term not in small_words("english_terms"):
                continue
            if not reading.joined(last) or not self._proper(at) or reading.opens_sentence(last):
                continue
            german = reading.language(last) == "de"
            if (
                german
                and not (hyphen or self.words[at].endswith("er"))
                or term == "See"
                and not german
            ):
                continue
            first = self._hyphenated(at, -1)
            while first > last - _LONGEST_NAME and self.proposed[first] and self._within(first - 1):
                first -= 1
            article = reading.word(first - 1).lower() in small_words("articles")
            if article or (self.proposed[at] and not term.islower()):
                yield first, last + 1

    def _within(self, at: int) -> bool:
        return at >= 0 and bool(self.proposed[at]) and self.words[at] not in _SEPARATORS

    def _abbreviated_states(self) -> Iterator[Run]:
        """American floras write "from Maine to N. Y. and Minn."."""
        reading, states = self.reading, _state_abbreviations()
        for first in reading.among({words[0] for words in states}):
            if reading.language(first) != "en":
                continue
            if reading.word(first - 1) not in (",", "to", "and", "in", "of", "from", "--", "—"):
                continue
            for stop in (first + 4, first + 2):
                if tuple(self.words[first:stop]) in states:
                    # Initials are followed by a surname.
                    if len(self.words[first]) > 1 or not (
                        reading.word(stop).istitle() and reading.joined(stop)
                    ):
                        yield first, stop
                    break

    def _free(self, at: int) -> bool:
        reading = self.reading
        in_compound = any(
            reading.word(side) == "-" and reading.glued(side) and reading.glued(side + 1)
            for side in (at - 1, at + 1)
        )
        return not (self.taken[at] or self.personal[at] or in_compound)

    def _compounds(self) -> Iterator[int]:
        """Hüfihütte, but not Schutzhütte."""
        reading = self.reading
        for at in filter(self._free, reading.having(features.PLACE_ENDING)):
            before = reading.word(at - 1 - self._adjective(at - 1)).lower()
            if before not in small_words("articles") or reading.common(at):
                continue
            name, bits = read_name(self.words[at]), reading.bits.item(at)
            unknown = not bits & (features.LEXICON | features.COMMON_MODIFIER)
            telling = name.base.lower().endswith(tuple(small_words("telling_endings")))
            if telling and (unknown or reading.level(at, WordClass.PLACE) == SURE):
                yield at
            elif telling or unknown:
                listed = self.gazetteer.find(name_key(name.base))
                if any(entry.kind == name.kind for entry, _ in listed):
                    yield at

    def _repeats(self) -> Iterator[int]:
        """The other mentions of a word that was mostly taken for a place."""
        words = self.words
        found = Counter(words[p.first] for p in self.found if p.stop == p.first + 1)
        others = [at for at in self.reading.among(set(found)) if self._free(at)]
        missed = Counter(words[at] for at in others)
        for at in others:
            alone = not (self._proper(at - 1) or self._proper(at + 1))
            if found[words[at]] >= missed[words[at]] and alone and self._unambiguous(at):
                yield at

    def _unambiguous(self, at: int) -> bool:
        return self.reading.level(at, WordClass.COMMON) < 2 and self._proper(at)

    def _homonyms(self) -> Iterator[int]:
        """Jungfrau, Mönch and Essen, where their sentence makes places of them."""
        reading = self.reading
        with_places = {reading.sentence[place.first] for place in self.found}
        for at in filter(self._free, reading.having(features.WELL_KNOWN)):
            landmark, before = landmarks().get(name_key(self.words[at])), reading.word(at - 1)
            if landmark and landmark.kind == "mountain" and not self._noun(at):
                number = reading.sentence[at]
                sentence = self.words[slice(*reading.tokens.sentences[number : number + 2])]
                if not small_words("mountain_words").isdisjoint(map(str.lower, sentence)) or (
                    number in with_places and reading.language(at) != "de"
                ):
                    yield at
            elif before.lower() in ("in", "nach", "bei") and reading.language(at) == "de":
                if reading.level(at, WordClass.PLACE) >= 2 and not self._proper(at + 1):
                    yield at


@cache
def _adjectives() -> frozenset[str]:
    endings = small_words("adjective_endings")
    return frozenset(stem + ending for stem in small_words("adjectives") for ending in endings)


@cache
def _state_abbreviations() -> frozenset[tuple[str, ...]]:
    names = (name for cell in table("countries")["states"].values() for name in cell.split("|"))
    return frozenset(tuple(name.replace(".", " .").split()) for name in names if "." in name)
