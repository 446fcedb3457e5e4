"""From a clause's plants and categories to its uses: one for each plant and purpose."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kgbot.extract.uses import network
from kgbot.extract.uses.candidates import Candidates
from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.concepts import normal_term
from kgbot.extract.uses.phrases import Phrase, find_phrases
from kgbot.extract.uses.spelling import LANGUAGES
from kgbot.inference import Scores
from kgbot.records import CATEGORIES, Mention, Span, Use

# The log odds that a purpose or part needs if it has no normal term.
_SURE = 2.0
# In tokens: the words before a purpose that may belong to its term, and how far after it a part,
# a preparation or the users may stand.
_NEARBY, _REACH = 4, 15
_OF_FUNGI = "fruiting body"


class _Plant(NamedTuple):
    """A mention whose plant has a use of this category in this clause."""

    clause: int
    category: int
    mention: int
    chance: float


# A phrase with its normal term, if it has one.
_Meant = tuple[Phrase, str | None]


class UseReports:
    """The uses of the candidates whose `chances` are `likely` or more."""

    def __init__(
        self, clauses: Clauses, answers: Scores, found: Candidates, chances: Scores, likely: float
    ) -> None:
        self._clauses, self._answers, kept = clauses, answers, chances >= likely
        self._bounds, self._firsts = clauses.bounds.tolist(), clauses.wording.firsts.tolist()
        columns = (found.clauses, found.categories, found.mentions, chances)
        self._plants = list(map(_Plant, *(each[kept].tolist() for each in columns)))
        self._flags = found.said[:, [network.DENIED, network.HEARSAY]] > 0
        # A clause goes on from the one before it, unless it opens a sentence or has a capital.
        heads = clauses.bounds[:-1]
        opens = np.isin(heads, clauses.sentences) | clauses.is_capital[heads]
        self._openings = np.flatnonzero(opens)[opens.cumsum() - 1].tolist()
        sentences = clauses.sentence_of(heads)
        wanted = np.flatnonzero(np.isin(sentences, sentences[found.clauses[kept]]))
        self._purposes, self._parts, *self._others = find_phrases(clauses, answers, wanted)
        people = clauses.analysis.people
        firsts = clauses.tokens.ends.searchsorted([person.start for person in people], "right")
        self._people: dict[int, Span] = {}
        self._others.append(authorities := dict[int, list[Phrase]]())
        for first, person in zip(firsts.tolist(), people, strict=True):
            if (odds := answers.item(first, network.AUTHORITY)) > 0:
                self._people[first] = Span(person.start, person.end)
                clause = bisect_left(self._bounds, first + 1) - 1
                authorities.setdefault(clause, []).append(Phrase(first, first + 1, "", odds))

    def __iter__(self) -> Iterator[Use]:
        for clause, plants in groupby(self._plants, attrgetter("clause")):
            yield from self._of_clause(clause, sorted(plants, key=attrgetter("mention")))

    def _of_clause(self, clause: int, plants: Sequence[_Plant]) -> Iterator[Use]:
        first, stop = self._bounds[clause : clause + 2]
        span, numbers = self._clauses.tokens.span(first, stop), count(1)
        language = LANGUAGES[self._clauses.languages[first]]
        categories = sorted({plant.category for plant in plants})
        purposes = list(self._purposes_in(clause, categories, language))
        others = [self._up_to(clause, phrases) for phrases in self._others]
        denied, hearsay = self._flags[clause].tolist()
        for category in categories:
            own = [plant for plant in plants if plant.category == category]
            meant = [purpose for purpose, kind in purposes if kind == category]
            for plant, wanted in zip(own, self._shared_out(own, meant), strict=True):
                mention = self._clauses.analysis.mentions[plant.mention]
                subject = Span(mention.start, mention.end)
                parts = self._parts_of(plant, mention, language)
                for purpose, term in wanted or [(None, None)]:
                    at = purpose.first if purpose else max(self._firsts[plant.mention], first)
                    part = _nearest(list(parts), first, at)
                    preparation, users, authority = (_nearest(each, first, at) for each in others)
                    yield Use(
                        *(span.start, span.end, subject, CATEGORIES[category]),
                        *(round(plant.chance, 3), next(numbers)),
                        purpose=purpose.printed if purpose else None,
                        purpose_term=term,
                        part=part.printed if part else None,
                        part_term=parts[part] if part else None,
                        preparation=preparation.printed if preparation else None,
                        users=users.printed if users else None,
                        authority=self._people[authority.first] if authority else None,
                        denied=denied,
                        hearsay=hearsay,
                    )

    def _purposes_in(
        self, clause: int, categories: Sequence[int], language: str
    ) -> Iterator[tuple[_Meant, int]]:
        """Each with its category: the likeliest with a term for it, or the only one there is."""
        phrases, words = self._purposes.get(clause, []), self._clauses.tokens.words
        stops = [self._bounds[clause], *(phrase.stop for phrase in phrases)]
        firsts = [*(phrase.first for phrase in phrases), self._bounds[clause + 1]][1:]
        seen = set()
        for phrase, before, after in zip(phrases, stops, firsts, strict=False):
            nearby = words(max(before, phrase.first - _NEARBY), phrase.first)
            if language == "de":
                nearby += words(phrase.stop, min(after, phrase.stop + 2))
            own = words(phrase.first, phrase.stop)
            terms = {c: normal_term(own, nearby, language, CATEGORIES[c]) for c in categories}
            category, *rivals = [c for c in categories if terms[c]] or categories
            if rivals:
                odds = self._answers[phrase.first : phrase.stop].max(axis=0)
                category = max(category, *rivals, key=odds.item)
            term = terms[category]
            is_sure = term or (phrase.odds > _SURE and not rivals)
            if is_sure and (term or phrase.printed) not in seen:
                seen.add(term or phrase.printed)
                yield (phrase, term), category

    def _parts_of(self, plant: _Plant, mention: Mention, language: str) -> dict[Phrase, str | None]:
        """With their terms. A part that stands at another plant's name is left to that plant."""
        if not (phrases := self._up_to(plant.clause, self._parts)):
            return {}
        number, taxon = self._clauses.plants.item(plant.mention), mention.link.taxon
        found = {}
        for before, phrase in zip([None, *phrases], phrases, strict=False):
            if before and before in found and phrase.first - before.stop <= _NEARBY // 2:
                continue  # "The bark of the root" is a bark.
            words = self._clauses.tokens.words(phrase.first, phrase.stop)
            term = normal_term(words, (), language, None)
            if term == _OF_FUNGI and taxon and taxon.kingdom != "Fungi":
                term = None
            if phrase.plant in (number, -1) and (term or phrase.odds > _SURE):
                found[phrase] = term
        return found

    def _shared_out(
        self, plants: Sequence[_Plant], purposes: Sequence[_Meant]
    ) -> list[Sequence[tuple[Phrase | None, str | None]]]:
        """Each plant's purposes. "Sage for A, rue and mint for B" gives A to sage alone."""
        starts = [phrase.first for phrase, _ in purposes]
        cuts = [bisect_left(starts, self._firsts[plant.mention]) for plant in plants]
        if len(set(cuts)) == 1:
            return [purposes] * len(plants)
        edges = sorted({0, *cuts, len(purposes)})
        # Either the plants come before their purposes, or after them.
        step = 1 if cuts[0] == 0 else -1
        ends = (edges[min(edges.index(cut) + step, len(edges) - 1)] for cut in cuts)
        return [purposes[min(pair) : max(pair)] for pair in zip(cuts, ends, strict=True)]

    def _up_to(self, clause: int, phrases: dict[int, list[Phrase]]) -> list[Phrase]:
        """Those of a clause, after those of the clauses that it goes on from."""
        return [p for at in range(self._openings[clause], clause + 1) for p in phrases.get(at, ())]


def _nearest(phrases: list[Phrase], clause_start: int, at: int) -> Phrase | None:
    """The clause's last phrase before a token, or else its next, or else an earlier clause's."""
    if not phrases:
        return None
    following = bisect_left(phrases, (at,))
    before = phrases[following - 1] if following else None
    if (before and before.first >= clause_start) or following == len(phrases):
        return before
    return phrases[following] if phrases[following].first - at <= _REACH else before
