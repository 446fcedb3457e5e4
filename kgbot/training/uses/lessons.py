"""What the network should answer on a labelled passage, and what the labels leave open.

A passage has one label for each plant and category, so of the clauses that state such a use only
some are marked. The others are unknown, as are further mentions, purposes and parts.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.extract.uses import network
from kgbot.extract.uses.clauses import Clauses
from kgbot.inference import Scores
from kgbot.records import CATEGORIES, Mention, Span
from kgbot.text.word_types import Indices
from kgbot.training.passage_scores import overlapping
from kgbot.training.passages import Passage, Use

# How the passages were `drawn` that are one clause, and have no details of their uses.
BY_CLAUSE = "clause"
# And those that are one clause on a remedy, with all its purposes and parts but not its plant.
BY_REMEDY = "remedy"
# And those that are one clause with all its plants, and all purposes and parts of a remedy.
BY_STATEMENT = "statement"
SINGLE_CLAUSES = (BY_CLAUSE, BY_REMEDY, BY_STATEMENT)
_IMPLIED, _COMPLETE = 0.4, 2
_TOPIC_REACH = 150


class Lesson(NamedTuple):
    """A run of whole clauses, token by token. `targets` count as much as their `weights`.

    Those for a clause as a whole stand at its first token.
    """

    rows: Indices
    marks: NDArray[np.bool_]
    begins: NDArray[np.bool_]
    targets: NDArray[np.bool_]
    weights: Scores

    @property
    def states_use(self) -> bool:
        return bool(self.targets[:, network.STATED].any())

    @property
    def is_german(self) -> bool:
        return bool(self.marks[0, network.GERMAN])

    def clauses(self) -> Iterator["Lesson"]:
        for first, stop in pairwise([*np.flatnonzero(self.begins).tolist(), len(self.begins)]):
            yield self.only(slice(first, stop))

    def beside(self, other: "Lesson", comma: int, is_first: bool) -> "Lesson":
        """This clause and an `other` that states no use, joined into one by the row of a comma."""
        left, right = (self, other) if is_first else (other, self)
        joined = Lesson._make(np.concatenate((left[at], right[at])) for at in range(len(left)))
        seam, whole = len(left.rows), slice(network.OF_CLAUSE)
        joined.rows[seam - 1], joined.begins[seam] = comma, False
        joined.marks[seam, network.OPENINGS] = False
        joined.targets[0, whole], joined.weights[0, whole] = (
            self.targets[0, whole],
            self.weights[0, whole],
        )
        # Whether the other clause's plants now have the use, nobody has said.
        joined.weights[slice(seam, None) if is_first else slice(seam), network.USED] = 0
        return joined

    def only(self, tokens: slice | NDArray[np.bool_]) -> "Lesson":
        return Lesson._make(column[tokens] for column in self)


def token_range(clauses: Clauses, span: Span | tuple[int, int]) -> slice:
    start, end = (span.start, span.end) if isinstance(span, Span) else span
    tokens = clauses.tokens
    return slice(tokens.ends.searchsorted(start, "right"), tokens.starts.searchsorted(end))


def stating_clauses(clauses: Clauses, use: Use) -> set[int]:
    """Those with the quoted words or a purpose. A word or two that run over do not count."""
    found = set()
    for span in (use, *use.purposes):
        at = token_range(clauses, span)
        own, counts = np.unique(clauses.clause_of(np.r_[at]), return_counts=True)
        found.update(own[counts >= min(counts.max(initial=0), 4)].tolist())
    return found


def lessons_of(
    clauses: Clauses,
    passages: Iterable[Passage],
    rows: Indices,
    listed: NDArray[np.bool_],
    allowed: NDArray[np.bool_],
    is_complete: bool = False,
) -> Iterator[Lesson]:
    """`listed` says of each token whether it could be a purpose, part, preparation or user.

    Only `allowed` tokens are taught.
    Labels that are `is_complete` leave nothing open, and their people are the authorities.
    """
    marks, begins = network.token_marks(clauses), np.isin(np.arange(len(rows)), clauses.bounds)
    for passage in passages:
        at = token_range(clauses, passage)
        first, stop = clauses.bounds.searchsorted(at.start), clauses.clause_of(np.r_[at.stop])[0]
        if first < stop:
            sheet = _Sheet(clauses, passage, range(first, stop))
            sheet.fill(listed, is_complete)
            own = sheet.tokens
            lesson = Lesson(rows[own], marks[own], begins[own], sheet.targets, sheet.weights)
            yield lesson.only(allowed[own])


def _taxa(passage: Passage, mention: Mention) -> tuple[str, ...]:
    if passage.drawn in (BY_CLAUSE, BY_STATEMENT):
        return (mention.accepted_name,) if mention.accepted_name else ()
    name = overlapping(passage, mention)
    return name.taxon if name else ()


def _is_remedy_or_poison(uses: Iterable[Use]) -> bool:
    categories = {use.category for use in uses}
    return bool(categories) and categories <= {"medicine", "poison"}


class _Sheet:
    def __init__(self, clauses: Clauses, passage: Passage, numbers: range) -> None:
        self._clauses, self._passage, self._numbers = clauses, passage, numbers
        self.tokens = slice(clauses.bounds[numbers.start], clauses.bounds[numbers.stop])
        shape = (self.tokens.stop - self.tokens.start, network.OUTPUTS)
        self.targets, self.weights = np.zeros(shape, np.bool_), np.zeros(shape, np.float32)
        self._heads = clauses.bounds[numbers] - self.tokens.start
        wording = clauses.wording
        self._mentions = np.arange(
            *wording.firsts.searchsorted([self.tokens.start, self.tokens.stop])
        )
        self._firsts = wording.firsts[self._mentions] - self.tokens.start
        self._taxa = [_taxa(passage, wording.mentions[at]) for at in self._mentions.tolist()]

    def fill(self, listed: NDArray[np.bool_], is_complete: bool) -> None:
        uses = self._passage.uses
        self.weights[self._heads, network.STATED] = self.weights[self._firsts, network.USED] = 1
        for use in uses:
            category = CATEGORIES.index(use.category)
            self.weights[self._heads, category] *= is_complete
            unknown = self._is_its(use) | np.array([not taxa for taxa in self._taxa], np.bool_)
            self.weights[self._firsts[unknown], network.USED.start + category] = 0
        for use in sorted(uses, key=lambda use: not use.optional):
            self._state(use)
        # Roles are learnt where a use is stated, and there the listed words are left open.
        is_stating = self.targets[self._heads, network.STATED].any(axis=1)
        stating = np.repeat(is_stating, np.diff(self._heads, append=len(self.targets)))
        unlisted = ~listed[self.tokens] | is_complete
        roles = slice(network.PURPOSE, network.USERS + 1)
        self.weights[:, roles] = stating[:, None] * unlisted * (1 if is_complete else 0.5)
        self.weights[:, network.AUTHORITY] = stating
        if self._passage.drawn in (BY_CLAUSE, BY_STATEMENT):
            self.weights[:, network.PURPOSE :] = 0
        # An ailment in a clause that states no use is no purpose: it may be the plant's ill effect.
        if is_complete or self._passage.drawn == BY_STATEMENT:
            self.weights[~stating, network.PURPOSE] = 1
        for person in self._passage.people:
            self._set(person, network.AUTHORITY, float(is_complete))
        for use in uses:
            for purpose in use.purposes:
                self._set(purpose, network.PURPOSE, 1)
                self._set(purpose, network.BEGINS, 1)
                self.targets[self._own(purpose)[1:], network.BEGINS] = False
            for role, span in enumerate((use.part, use.preparation, use.users), network.PART):
                if span:
                    self._set(span, role, 1)
        if self._passage.drawn == BY_REMEDY:
            self._keep_to_remedy()
        elif self._passage.drawn == BY_STATEMENT and _is_remedy_or_poison(uses):
            self.weights[:, [network.PURPOSE, network.PART]] = _COMPLETE

    def _keep_to_remedy(self) -> None:
        taught, medicine = self.weights.copy(), CATEGORIES.index("medicine")
        self.weights[:] = 0
        self.weights[:, [medicine, network.BEGINS]] = taught[:, [medicine, network.BEGINS]]
        self.weights[:, [network.PURPOSE, network.PART]] = _COMPLETE

    def _state(self, use: Use) -> None:
        clauses, category = self._clauses, CATEGORIES.index(use.category)
        weight = _IMPLIED if use.optional else 1
        its = self._firsts[self._is_its(use)]
        sentences = clauses.sentence_of(its + self.tokens.start)
        for clause in stating_clauses(clauses, use).intersection(self._numbers):
            head = self._heads[clause - self._numbers.start]
            named = its[sentences == clauses.sentence_of(head + self.tokens.start)]
            flags = {network.DENIED: use.denied, network.HEARSAY: use.hearsay}
            for column, value in (
                flags | {category: True, network.UNNAMED: not len(named)}
            ).items():
                self.targets[head, column], self.weights[head, column] = value, weight
            # A passage's label is flagged only if all that it sums up is.
            self.weights[head, list(flags)] *= np.where(list(flags.values()), 1, 0.3)
            if not len(named):
                self._set_topic(use, head)
            used = network.USED.start + category
            self.targets[named, used], self.weights[named, used] = True, weight

    def _set_topic(self, use: Use, head: int) -> None:
        """Of the mentions shortly before a clause with "it", only its plant's are the topic."""
        near = (self._firsts < head) & (self._firsts > head - _TOPIC_REACH) & bool(use.taxon)
        self.targets[self._firsts[near & self._is_its(use)], network.TOPIC] = True
        self.weights[self._firsts[near], network.TOPIC] = 1

    def _is_its(self, use: Use) -> NDArray[np.bool_]:
        """For each mention, whether it names the use's plant or that plant's genus."""
        taxa = {*use.taxon, *(name.partition(" ")[0] for name in use.taxon)}
        return np.array([not taxa.isdisjoint(own) for own in self._taxa], np.bool_)

    def _own(self, span: Span | tuple[int, int]) -> Indices:
        at = np.r_[token_range(self._clauses, span)] - self.tokens.start
        return np.asarray(at[(at >= 0) & (at < len(self.targets))])

    def _set(self, span: Span | tuple[int, int], column: int, weight: float) -> None:
        at = self._own(span)
        self.targets[at, column], self.weights[at, column] = True, weight
