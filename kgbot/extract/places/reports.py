"""Plants that a text reports from a place, as opposed to naming both in one sentence."""

from collections.abc import Iterator

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.statements import Placed, by_sentence, listed
from kgbot.records import Relation

_FARTHEST, _PAUSE_COST = 16, 5
_CUE_REACH = 4
_LONGEST_INTRODUCTION = 7
_LONGEST_JOINT = 6


class Clause:
    """The stretch around a token in which a plant and a place or height can belong together."""

    def __init__(
        self, reading: Reading, at: int, plants: dict[int, list[Placed]], limit: int = 0
    ) -> None:
        self._reading, self._plants = reading, plants
        self._sentence = sentence = reading.sentence[at]
        start, end = reading.tokens.sentences[sentence : sentence + 2].tolist()
        start = max(start, limit)
        breaks, words = listed("reports", "breaks"), reading.words
        self.first = next((i + 1 for i in range(at, start - 1, -1) if words[i] in breaks), start)
        self.stop = next((i for i in range(at, end) if words[i] in breaks), end)
        self.words = {word.lower() for word in words[self.first : self.stop]}
        unmet = (pair.split(":") for pair in listed("reports", "particles"))
        self._cues = listed("reports", "cues") - {
            verb for verb, rest in unmet if rest not in self.words
        }

    @property
    def denied(self) -> bool:
        words = " ".join(self._reading.words[self.first : self.stop]).lower()
        for phrase in listed("reports", "affirmations"):
            words = words.replace(phrase.replace("_", " "), "")
        return not listed("reports", "denials").isdisjoint(words.split())

    def has_cue(self, first: int, stop: int) -> bool:
        words = self._reading.words[max(first, self.first) : min(stop, self.stop)]
        return not self._cues.isdisjoint(map(str.lower, words))

    def plants_for(self, first: int, stop: int, needs_cue: bool = True) -> list[Placed]:
        """The plant, or list of plants, of which the phrase at these tokens is said."""
        groups = self._subjects()
        if not groups:
            return self._antecedent() if self.has_cue(self.first, stop + _CUE_REACH) else []
        before = next((g for g in reversed(groups) if self._close(g[-1].stop, first)), [])
        after = next((g for g in groups if self._close(stop, g[0].first)), [])
        if before and (
            self._telegraphic(before[-1].stop, first) or self.has_cue(before[-1].stop, first)
        ):
            return before
        if after and self.has_cue(stop, after[0].first):
            return after
        if before and (
            not needs_cue or self.has_cue(before[0].first - _CUE_REACH, stop + _CUE_REACH)
        ):
            return before
        cued = after and self.has_cue(first - _CUE_REACH, after[-1].stop + _CUE_REACH)
        return after if cued and not before else []

    def _telegraphic(self, stop: int, first: int) -> bool:
        """As on a label: "Salvia pratensis bei Jena", "Salvia pratensis, Wiesen bei Jena"."""
        between = [word.lower() for word in self._reading.words[stop:first]]
        return not between or (
            between[0] in ",:" and listed("reports", "fillers").issuperset(between[1:])
        )

    def _close(self, stop: int, first: int) -> bool:
        """Each comma or bracket between two things makes it likelier that the subject changed."""
        if not 0 <= first - stop <= _FARTHEST:
            return False
        pauses = sum(word in ",(:" for word in self._reading.words[stop:first])
        return first - stop + _PAUSE_COST * pauses <= _FARTHEST

    def _subjects(self) -> list[list[Placed]]:
        inside = [
            p for p in self._plants.get(self._sentence, ()) if self.first <= p.first < self.stop
        ]
        groups = _lists(self._reading, inside, listed("reports", "joiners"))
        return [group for group in groups if not self._is_aside(group)]

    def _is_aside(self, group: list[Placed]) -> bool:
        reading, at = self._reading, group[0].first - 1
        at -= reading.word(at).lower() in ("the", "der", "den", "dem", "die")
        return reading.word(at).lower() in listed("reports", "asides")

    def _antecedent(self) -> list[Placed]:
        """ "It grows near Zermatt" is said of the one plant that opens the sentence before."""
        reading, earlier = self._reading, self._plants.get(self._sentence - 1, [])
        opener = reading.words[self.first].lower()
        if opener not in listed("reports", "pronouns") or not reading.opens_sentence(self.first):
            return []
        opening = reading.tokens.sentences.item(self._sentence - 1) + 2
        alone = len(_lists(reading, earlier, listed("reports", "joiners"))) == 1
        return (
            earlier if alone and earlier[0].first <= opening and reading.joined(self.first) else []
        )


def find_reports(
    reading: Reading, plants: list[Placed], places: list[Placed]
) -> Iterator[Relation]:
    grouped = by_sentence(reading, plants)
    joiners = (
        listed("reports", "joiners") | listed("reports", "locative") | listed("reports", "fillers")
    )
    for sentence, named in by_sentence(reading, places).items():
        if sentence not in grouped and sentence - 1 not in grouped:
            continue
        for chain in _lists(reading, named, joiners):
            clause = Clause(reading, chain[0].first, grouped)
            start = _introduction(reading, chain[0].first, clause)
            if start is None or clause.denied:
                continue
            spans = tuple(place.span for place in chain)
            origin = reading.words[start].lower() in listed("reports", "origins")
            for plant in clause.plants_for(start, chain[-1].stop, needs_cue=not origin):
                yield Relation(plant.span, "reported_from", spans, reading.sentence_span(start))


def _introduction(reading: Reading, first: int, clause: Clause) -> int | None:
    """Where the preposition stands that makes the place a locality."""
    for at in range(first - 1, max(first - _LONGEST_INTRODUCTION, clause.first) - 1, -1):
        word = reading.words[at].lower()
        if word in listed("reports", "locative"):
            return at
        if word in listed("reports", "origins"):
            near = {each.lower() for each in reading.words[max(at - 3, 0) : at]}
            if not listed("reports", "origin_cues").isdisjoint(near):
                return at
        if word not in listed("reports", "fillers"):
            break
    return None


def _lists(reading: Reading, mentions: list[Placed], joiners: frozenset[str]) -> list[list[Placed]]:
    groups: list[list[Placed]] = []
    for mention in mentions:
        joint = reading.words[groups[-1][-1].stop : mention.first] if groups else None
        if joint is not None and len(joint) <= _LONGEST_JOINT and joiners.issuperset(joint):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups
