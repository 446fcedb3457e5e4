"""From a clause's plants and categories to its uses: one for each plant and purpose."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kgbot.extract.uses import network
from kgbot.extract.uses.candidates import Candidates, clause_answers
from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.concepts import normal_term
from kgbot.extract.uses.spelling import LANGUAGES
from kgbot.inference import Scores
from kgbot.records import CATEGORIES, Span, Use
from kgbot.structure.wording import Kind
from kgbot.text.folding import clean
from kgbot.text.tokens import MARKS

# The log odds from which a token has each role.
_ROLES = {
    network.PURPOSE: -0.7,
    network.PART: -0.4,
    network.PREPARATION: -0.4,
    network.USERS: 0.0,
}
# A purpose with no normal term must be surer.
_SURE_PURPOSE = 0.5
_NEARBY = 4
_UNMARKED = str.maketrans("", "", MARKS)


class _Plant(NamedTuple):
    """A mention whose plant has a use of this category in this clause."""

    clause: int
    category: int
    mention: int
    chance: float


class UseReports:
    """Reads the details of uses off the network's answers. A phrase is a range of tokens."""

    def __init__(self, clauses: Clauses, answers: Scores) -> None:
        self._clauses, self._answers = clauses, answers
        self._bounds, self._firsts = clauses.bounds.tolist(), clauses.wording.firsts.tolist()
        self._sentences = clauses.sentences[clauses.sentence_of(clauses.bounds[:-1])].tolist()
        self._said = clause_answers(clauses, answers) > 0
        roles = answers[:, list(_ROLES)] - np.array(list(_ROLES.values()), np.float32)
        likeliest = np.where(roles.max(axis=1) > 0, roles.argmax(axis=1), -1)
        self._phrases = {
            role: self._runs(likeliest == at, role == network.PURPOSE)
            for at, role in enumerate(_ROLES)
        }
        people = clauses.analysis.people
        firsts = clauses.tokens.ends.searchsorted([person.start for person in people], "right")
        self._authorities = {
            first: Span(person.start, person.end)
            for first, person in zip(firsts.tolist(), people, strict=True)
            if answers[first, network.AUTHORITY] > 0
        }
        self._phrases[network.AUTHORITY] = [range(at, at + 1) for at in self._authorities]

    def of(self, candidates: Candidates, chances: Scores, likely: float) -> Iterator[Use]:
        kept = chances >= likely
        columns = (each[kept].tolist() for each in (*candidates[:3], chances))
        for clause, plants in groupby(map(_Plant, *columns), attrgetter("clause")):
            yield from self._of_clause(clause, sorted(plants, key=attrgetter("mention")))

    def _of_clause(self, clause: int, plants: Sequence[_Plant]) -> Iterator[Use]:
        first, stop = self._bounds[clause : clause + 2]
        tokens, numbers = self._clauses.tokens, count(1)
        span, language = tokens.span(first, stop), LANGUAGES[self._clauses.languages[first]]
        categories = sorted({plant.category for plant in plants})
        purposes = list(self._purposes(first, stop, categories, language))
        for category in categories:
            own = [plant for plant in plants if plant.category == category]
            phrases = [(phrase, term) for phrase, term, kind in purposes if kind == category]
            for plant, wanted in zip(own, self._shared_out(own, phrases), strict=True):
                mention = self._clauses.analysis.mentions[plant.mention]
                for phrase, term in wanted or [(None, None)]:
                    at = phrase.start if phrase else max(self._firsts[plant.mention], first)
                    part, preparation, users, authority = (
                        self._nearest(role, clause, at)
                        for role in range(network.PART, network.AUTHORITY + 1)
                    )
                    words = tokens.words(part.start, part.stop) if part else ()
                    yield Use(
                        *(span.start, span.end, Span(mention.start, mention.end)),
                        *(CATEGORIES[category], round(plant.chance, 3), next(numbers)),
                        purpose=self._printed(phrase),
                        purpose_term=term,
                        part=self._printed(part),
                        part_term=normal_term(words, (), language, None),
                        preparation=self._printed(preparation),
                        users=self._printed(users),
                        authority=self._authorities[authority.start] if authority else None,
                        denied=self._said.item(clause, network.DENIED),
                        hearsay=self._said.item(clause, network.HEARSAY),
                    )

    def _purposes(
        self, first: int, stop: int, categories: Sequence[int], language: str
    ) -> Iterator[tuple[range, str | None, int]]:
        """Each with its term and category: one that has a term for it, or else the likeliest."""
        tokens, phrases = self._clauses.tokens, self._within(network.PURPOSE, first, stop)
        edges = [first, *(at for phrase in phrases for at in (phrase.start, phrase.stop)), stop]
        seen = set()
        for number, phrase in enumerate(phrases):
            words = tokens.words(phrase.start, phrase.stop)
            nearby = tokens.words(max(edges[2 * number], phrase.start - _NEARBY), phrase.start)
            if language == "de":
                nearby += tokens.words(phrase.stop, min(edges[2 * number + 3], phrase.stop + 2))
            answers = self._answers[phrase.start : phrase.stop].max(axis=0).tolist()
            terms = {c: normal_term(words, nearby, language, CATEGORIES[c]) for c in categories}
            category = max(categories, key=lambda c: (bool(terms[c]), answers[c]))
            is_sure = terms[category] or answers[network.PURPOSE] > _SURE_PURPOSE
            if is_sure and (meaning := terms[category] or tuple(words)) not in seen:
                seen.add(meaning)
                yield phrase, terms[category], category

    def _shared_out(
        self, plants: Sequence[_Plant], purposes: Sequence[tuple[range, str | None]]
    ) -> list[Sequence[tuple[range | None, str | None]]]:
        """Each plant's purposes. "Sage for A, rue and mint for B" gives A to sage alone."""
        starts = [phrase.start for phrase, _ in purposes]
        cuts = [bisect_left(starts, self._firsts[plant.mention]) for plant in plants]
        edges = sorted({0, *cuts, len(purposes)})
        if len(set(cuts)) == 1:
            return [purposes] * len(plants)
        # Either the plants come before their purposes, or after them.
        step = 1 if cuts[0] == 0 else -1
        ends = (edges[min(edges.index(cut) + step, len(edges) - 1)] for cut in cuts)
        return [purposes[min(pair) : max(pair)] for pair in zip(cuts, ends, strict=True)]

    def _nearest(self, role: int, clause: int, at: int) -> range | None:
        """The clause's last phrase before a token, or else its next, or else an earlier one."""
        first, stop = self._bounds[clause : clause + 2]
        found = self._within(role, first, at)[-1:] or self._within(role, at, stop)[:1]
        return next(iter(found or self._within(role, self._sentences[clause], first)[-1:]), None)

    def _within(self, role: int, first: int, stop: int) -> list[range]:
        phrases, key = self._phrases[role], attrgetter("start")
        return phrases[bisect_left(phrases, first, key=key) : bisect_left(phrases, stop, key=key)]

    def _runs(self, marked: np.ndarray, may_adjoin: bool) -> list[range]:
        """The runs of marked tokens in clauses, less punctuation and articles at their ends."""
        kinds = self._clauses.wording.kinds
        begins = np.zeros(len(marked), np.bool_)
        begins[self._clauses.bounds[:-1]] = True
        begins |= ~np.append(False, marked[:-1])
        if may_adjoin:
            begins |= (self._answers[:, network.BEGINS] > 0) | (kinds == Kind.COMMA)
        words = np.flatnonzero(marked & ((kinds >= Kind.CAPITALS) & (kinds != Kind.ARTICLE)))
        runs = begins.cumsum()[words]
        firsts, lasts = (words[np.diff(runs, **{end: -1}) != 0] for end in ("prepend", "append"))
        return list(map(range, firsts.tolist(), (lasts + 1).tolist()))

    def _printed(self, phrase: range | None) -> str | None:
        if not phrase:
            return None
        tokens = self._clauses.tokens
        words = tokens.text[tokens.starts[phrase.start] : tokens.ends[phrase.stop - 1]]
        return clean(words).translate(_UNMARKED)
