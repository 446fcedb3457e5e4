"""Where the place names are: the network's proposals, filled in by what names are like."""

from collections import Counter
from collections.abc import Iterator

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.entities.votes import settled
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import Name, name_key, read_name
from kgbot.extract.places.patterns import Patterns
from kgbot.extract.places.proposals import (
    is_never_a_name,
    is_no_town,
    is_noun_peak,
    is_the_noun,
    vetted,
)
from kgbot.extract.places.terms import adjectives, small_words
from kgbot.recognize.tagger import Tagged

_RULE_CONFIDENCE = 0.8
_ALPINE_KINDS = ("mountain", "glacier")
_ON = (["auf", "der"], ["auf", "dem"])


def spot_places(reading: Reading, gazetteer: Gazetteer) -> list[Tagged]:
    """In order, and without overlaps."""
    return _Spotter(reading, gazetteer).places()


class _Spotter:
    def __init__(self, reading: Reading, gazetteer: Gazetteer) -> None:
        self.reading, self.words, self.gazetteer = reading, reading.words, gazetteer
        self.found: list[Tagged] = []
        self.taken = bytearray(reading.botanical)
        self.proposals = settled(reading)
        marks = {label: bytearray(len(self.words)) for label in ("person", "place")}
        for first, stop, label, _ in self.proposals:
            marks[label][first:stop] = b"\1" * (stop - first)
        self.personal, self.proposed = marks["person"], marks["place"]
        self.patterns = Patterns(reading, marks["place"], marks["person"])

    def places(self) -> list[Tagged]:
        proposed = [each for each in self.proposals if each.label == "place"]
        places = [place for each in proposed for place in vetted(self.reading, each)]
        places += [Tagged(*run, "place", _RULE_CONFIDENCE) for run in self.patterns.runs()]
        for place in sorted(places, key=lambda p: (p.first - p.stop, -p.confidence)):
            self._take(place)
        for find in (
            self._compounds,
            self._after_adjectives,
            self._repeats,
            self._well_known,
            self._noun_peaks,
        ):
            for at in list(find()):
                self._take(Tagged(at, at + 1, "place", _RULE_CONFIDENCE))
        return sorted(self.found)

    def _take(self, place: Tagged) -> None:
        first, stop = place.first, place.stop
        if any(self.taken[first:stop]):
            return
        before = first - self._prefix(first)
        if not any(self.taken[before:first]):
            first = before
        self.taken[first:stop] = b"\1" * (stop - first)
        self.found.append(place._replace(first=first))

    def _prefix(self, first: int) -> int:
        """How many tokens before a name belong to it: Kleinen Ruchen, St. Moritz, Z'Mutt."""
        reading, before = self.reading, self.reading.word(first - 1)
        if not reading.joined(first):
            return 0
        if before in adjectives() and not reading.opens_sentence(first - 1):
            return 1
        earlier = reading.word(first - 2)
        saint = before == "." and earlier.lower() in small_words("saints")
        elided = before == "'" and reading.glued(first) and reading.glued(first - 1)
        return 2 if earlier[0].isupper() and (saint or elided) else 0

    def _free(self, at: int) -> bool:
        whole = self.reading.compound_end(at, -1) == self.reading.compound_end(at, 1)
        after_enterprise = self.reading.word(at - 1).lower() in small_words("enterprises")
        return whole and not (self.taken[at] or after_enterprise)

    def _compounds(self) -> Iterator[int]:
        """Hüfihütte, but not Schutzhütte."""
        reading = self.reading
        for at in filter(self._free, reading.having(features.PLACE_ENDING)):
            if reading.common(at) or not self._definite(at - self._prefix(at)):
                continue
            name, bits = read_name(self.words[at]), reading.bits.item(at)
            unknown = not bits & (features.LEXICON | features.COMMON_MODIFIER)
            sure = unknown or reading.level(at, WordClass.PLACE) == SURE
            if name.telling and (sure or self._is_alpine(at, name)):
                yield at
            elif (name.telling or unknown) and not self.personal[at]:
                listed = self.gazetteer.find(name_key(name.base))
                if any(entry.kind == name.kind for entry, _ in listed):
                    yield at

    def _is_alpine(self, at: int, name: Name) -> bool:
        """The lexicon half takes Gornergrat for a common noun, as it does Nashorn and Westgrat."""
        if name.kind not in _ALPINE_KINDS or self.personal[at] or is_never_a_name(self.words[at]):
            return False
        if _is_peak(name.base) or self.proposed[at]:
            return True
        return self.reading.level(at, WordClass.PLACE) > 0 and self._among_mountains(at)

    def _definite(self, at: int) -> bool:
        """After an article, with at most one adjective or numeral between."""
        one, two = self.reading.word(at - 1), self.reading.word(at - 2)
        articles = small_words("articles")
        return one.lower() in articles or (one.islower() and two.lower() in articles)

    def _after_adjectives(self) -> Iterator[int]:
        """In German only names capitalise an adjective: der Kleine Ruchen."""
        reading = self.reading
        for before in reading.among(adjectives()):
            at = before + 1
            definite = reading.word(before - 1).lower() in small_words("articles")
            if not (definite and self._prefix(at) and self.words[at].istitle() and self._free(at)):
                continue
            bits = reading.bits.item(at)
            noun = (
                bits & (features.LEXICON | features.COMMON_HEAD) and not bits & features.INFLECTED
            )
            if not self.personal[at] and (not noun or reading.level(at, WordClass.PLACE) >= 2):
                yield at

    def _repeats(self) -> Iterator[int]:
        """The other mentions of a word that was mostly taken for a place."""
        reading, words, proper = self.reading, self.words, self.patterns.proper
        found = Counter(words[p.first] for p in self.found if p.stop == p.first + 1)
        others = [
            at for at in reading.among(set(found)) if self._free(at) and not self.personal[at]
        ]
        missed = Counter(words[at] for at in others)
        for at in others:
            ambiguous = reading.level(at, WordClass.COMMON) >= 2 or reading.common(at)
            ambiguous |= is_no_town(reading, at)
            in_longer_name = reading.language(at) != "de" and (proper(at - 1) or proper(at + 1))
            if found[words[at]] >= missed[words[at]] and not ambiguous and not in_longer_name:
                yield at

    def _well_known(self) -> Iterator[int]:
        """Peaks that the network missed, and towns such as Essen after a preposition."""
        reading = self.reading
        for at in filter(self._free, reading.having(features.WELL_KNOWN)):
            if _is_peak(self.words[at]):
                if not (is_noun_peak(reading, at) or self.personal[at]):
                    yield at
            elif reading.word(at - 1).lower() in small_words("locatives") | {"nach"}:
                alone = not self.personal[at] and not self.patterns.proper(at + 1)
                if alone and reading.level(at, WordClass.PLACE) >= 2:
                    yield at

    def _noun_peaks(self) -> list[int]:
        """Jungfrau is the peak among mountain words, and then wherever the network says so."""
        reading = self.reading
        free = filter(self._free, reading.among(small_words("noun_peaks")))
        possible = [at for at in free if not is_the_noun(reading, at)]
        evident = set(filter(self._among_mountains, possible))
        known = {self.words[at] for at in evident}
        return [
            at
            for at in possible
            if at in evident or (self.proposed[at] and self.words[at] in known)
        ]

    def _among_mountains(self, at: int) -> bool:
        reading, number = self.reading, self.reading.sentence[at]
        first, stop = reading.tokens.sentences[number : number + 2].tolist()
        if reading.word(at - 1).lower() == "am" or self.words[max(at - 2, 0) : at] in _ON:
            return True
        around = self.words[first:at] + self.words[at + 1 : stop]
        others = [word for word in around if word not in small_words("noun_peaks")]
        if not small_words("mountain_words").isdisjoint(map(str.lower, others)):
            return True
        return any(_is_peak(word) or read_name(word).telling for word in others if word.istitle())


def _is_peak(word: str) -> bool:
    landmark = landmarks().get(name_key(word))
    return landmark is not None and landmark.kind == "mountain"
