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
_SURE = 4.0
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
        columns = (found.clauses, found.categories, found.mentions, chances.astype(float).round(3))
        self._plants = list(map(_Plant, *(each[kept].tolist() for each in columns)))
        heads, stating = clauses.bounds[:-1], np.unique(found.clauses[kept])
        facts = (
            clauses.tokens.starts[heads],
            clauses.tokens.ends[clauses.bounds[1:] - 1],
            np.array(LANGUAGES, object)[clauses.languages[heads]],
            *(found.said[:, [network.DENIED, network.HEARSAY]] > 0).T,
        )
        rows = zip(*(each[stating].tolist() for each in facts), strict=True)
        self._facts = dict(zip(stating.tolist(), rows, strict=True))
        # A clause goes on from the one before it, unless it opens a sentence or has a capital.
        opens = np.isin(heads, clauses.sentences) | clauses.is_capital[heads]
        self._openings = np.flatnonzero(opens)[opens.cumsum() - 1].tolist()
        sentences = clauses.sentence_of(heads)
        wanted = np.flatnonzero(np.isin(sentences, sentences[stating]))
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

    def _of_clause(self, clause: int, plants: list[_Plant]) -> Iterator[Use]:
        first, numbers = self._bounds[clause], count(1)
        start, end, language, denied, hearsay = self._facts[clause]
        categories = sorted({plant.category for plant in plants})
        purposes = self._purposes_in(clause, categories, language)
        preparations, users, authorities = (self._up_to(clause, each) for each in self._others)
        for category, meant in purposes.items():
            own = [plant for plant in plants if plant.category == category]
            for plant, wanted in zip(own, self._shared_out(own, meant), strict=True):
                mention = self._clauses.analysis.mentions[plant.mention]
                subject = Span(mention.start, mention.end)
                terms = self._parts_of(plant, mention, language)
                parts = list(terms)
                for purpose, term in wanted or [(None, None)]:
                    at = purpose.first if purpose else max(self._firsts[plant.mention], first)
                    part = _nearest(parts, first, at)
                    preparation = _nearest(preparations, first, at)
                    people, authority = _nearest(users, first, at), _nearest(authorities, first, at)
                    yield Use(
                        start,
                        end,
                        subject,
                        CATEGORIES[category],
                        plant.chance,
                        next(numbers),
                        purpose=purpose.printed if purpose else None,
                        purpose_term=term,
                        part=part.printed if part else None,
                        part_term=terms[part] if part else None,
                        preparation=preparation.printed if preparation else None,
                        users=people.printed if people else None,
                        authority=self._people[authority.first] if authority else None,
                        denied=denied,
                        hearsay=hearsay,
                    )

    def _purposes_in(
        self, clause: int, categories: Sequence[int], language: str
    ) -> dict[int, list[_Meant]]:
        """By category. Each goes to the likeliest with a term for it, or the only one there is."""
        found: dict[int, list[_Meant]] = {category: [] for category in categories}
        phrases, words, seen = self._purposes.get(clause, ()), self._clauses.tokens.spelt, set()
        before = self._bounds[clause]
        for following, phrase in enumerate(phrases, 1):
            first, stop, printed, odds, _ = phrase
            own, nearby = words[first:stop], words[max(before, first - _NEARBY) : first]
            if language == "de":
                is_last = following == len(phrases)
                after = self._bounds[clause + 1] if is_last else phrases[following].first
                nearby += words[stop : min(after, stop + 2)]
            category, before = categories[0], stop
            if len(categories) == 1:
                term = normal_term(own, nearby, language, CATEGORIES[category])
                is_sure = bool(term) or odds > _SURE
            else:
                terms = {c: normal_term(own, nearby, language, CATEGORIES[c]) for c in categories}
                fitting = [c for c in categories if terms[c]] or categories
                category = max(fitting, key=self._answers[first:stop].max(axis=0).item)
                is_sure = bool(term := terms[category])
            if is_sure and (term or printed) not in seen:
                seen.add(term or printed)
                found[category].append((phrase, term))
        return found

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
        if len(plants) == 1:
            return [purposes]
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
        if (opening := self._openings[clause]) == clause or not phrases:
            return phrases.get(clause, [])
        return [phrase for at in range(opening, clause + 1) for phrase in phrases.get(at, ())]


def _nearest(phrases: list[Phrase], clause_start: int, at: int) -> Phrase | None:
    """The clause's last phrase before a token, or else its next, or else an earlier clause's."""
    if not phrases:
        return None
    following = bisect_left(phrases, (at,))
    before = phrases[following - 1] if following else None
    if (before and before.first >= clause_start) or following == len(phrases):
        return before
    return phrases[following] if phrases[following].first - at <= _REACH else before
