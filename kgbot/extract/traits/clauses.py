"""The telegraphic clauses of a description: which structure each state and measure is of.

Patterns here are over the kinds of the terms, one character each; see `terms`.
"""

import re
from collections.abc import Sequence

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.findings import Statement, character_of
from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.predicates import Predicate, read_predicates
from kgbot.extract.traits.structures import PLANT, Context, Structure
from kgbot.extract.traits.subjects import OBJECT, SubjectReader
from kgbot.extract.traits.terms import Term

_ORGANS, _GRAMMAR = lists("organs"), lists("grammar")
_PREPOSITIONS = (t.PREPOSITION, t.OF, t.HAVING, t.LACKING, t.TO)
# A run of states ends before a conjunction that brings in a new subject.
_RUN = re.compile(r"(?:[SQCMJALN]|T(?![DO])|&(?!D|Q*O)|(?<=M)R(?=M))+").match
_COLOURS = re.compile(r"S+(?:&S+)*(?=[,(RL]|&[JR]|$)").match
_MEASURED, _DESCRIBED = re.compile("A*M").match, re.compile("A*[SM]").match
_ONLY_STATES = re.compile("[SCMALN&T,]+").fullmatch
_TO_COMMA = re.compile(r".[^,()]*").match
# After a verb, another taxon or a habitat, the clause is no longer a description.
_DIGRESSION = re.compile("[VXH]").search
_BRACKETS = re.compile(r"[()]").finditer
_ABSENT = Predicate("presence", "absent")


class SentenceReader:
    """Reads the clauses of one sentence in turn. Only a description's first may lack a subject."""

    def __init__(self, opens_description: bool) -> None:
        self._context = Context()
        self.has_left_subject = self._has_turned = False
        self._carried = [PLANT] if opens_description else []

    def read(self, clause: Sequence[Term]) -> list[Statement]:
        known = len(self._context.subjects)
        reader = _Clause([x for x in clause if x.kind != t.IGNORED], self._context, self._carried)
        reader.read()
        # Once another taxon is named, outside brackets, the rest may be of that one.
        self.has_left_subject = t.OTHER_TAXON in re.sub(r"\([^()]*\)", "", reader.kinds)
        # A clause without a subject is of the last one only while the sentence has had no other.
        if len(self._context.subjects) > known or not reader.subjects:
            is_only = len(self._context.subjects) == 1 and not self._has_turned
            self._carried = reader.subjects if is_only else []
            self._has_turned = not is_only
        self._context.end_clause(known)
        return reader.findings.statements


class _Clause(SubjectReader):
    """`targets` are the structures that the next words are of: the subjects, an object or none."""

    def read(self) -> None:
        while self._at < len(self.kinds):
            self._segment()
            self._at += 1

    def _segment(self) -> None:
        """Reads up to the next comma that is not inside a noun phrase."""
        kinds = self.kinds
        self.findings.close()
        self._just_named = False
        self._at += kinds[self._at] == t.CONJUNCTION
        targets = self._opening()
        while self._at < len(kinds) and (kind := kinds[self._at]) != ",":
            if kind == "(":
                self._bracket(targets)
            elif run := _RUN(kinds, self._at):
                self._predicates(targets, run.end())
            elif kind in _PREPOSITIONS:
                targets = self._preposition(self._terms[self._at])
            elif kind == t.CONJUNCTION:
                self._at += 1
                targets = self._opening()
            elif kind in (t.ARTICLE, t.ORGAN) and (found := OBJECT(kinds, self._at)):
                self._apposition(targets, found)
                targets = []
            else:
                self._skip(self._at)
                targets = []

    def _predicates(self, targets: list[Structure], end: int) -> None:
        start, following = self._at, self.kinds[end : end + 1]
        run, self._at = self._terms[start:end], end
        if following in (t.UNKNOWN_NOUN, t.HABITAT, t.ORGAN) or (
            following == t.COMPARISON and (run[-1].character == "size" or run[-1].measures)
        ):
            if self._terms[end].text in ("pairs", "pair"):
                run = [_in_pairs(term) if term.kind == t.COUNT else term for term in run]
            else:
                # The last words go with what follows: "dry woods", "ovate and longer than wide".
                run = self._terms[start : max(self.kinds.rfind(t.CONJUNCTION, start, end), start)]
        predicates, closed = read_predicates(run)
        for number, predicate in enumerate(predicates):
            self.findings.add(self._bearers(targets, predicate), predicate)
            if number < closed:
                self.findings.close()

    def _bearers(self, targets: list[Structure], predicate: Predicate) -> list[Structure]:
        """The targets, unless the predicate could as well be of something named since."""
        if targets is not self.subjects or not targets:
            return targets
        if not predicate.unit:
            return [] if self._rivalled else targets
        if targets[0].is_region and not self._just_named:
            targets = [main for main in self._main if not main.is_part]
        if not targets or (targets is self.subjects and not self._interrupted):
            return targets
        character = character_of(targets[0], predicate)
        if self.findings.has(targets[0], character):
            return []
        # "With wings 1 cm long, 3 mm wide" may go on with the wings.
        goes_on = self._interrupted and self.findings.ends_with_size_of_other(targets)
        return [] if character != "height" and (goes_on or targets[0] == PLANT) else targets

    def _preposition(self, word: Term) -> list[Structure]:
        """Reads a preposition and its object, and gives the new targets."""
        start = self._at
        self._at += 1
        if word.text == "with" and self._colours_of_marking():
            return self.subjects
        if not (found := OBJECT(self.kinds, self._at)):
            if not self.kinds.startswith(_PREPOSITIONS, self._at):
                self._skip(start)
            return self._after_object([])
        is_place = word.kind == t.TO or word.text in _GRAMMAR["prepositions"]
        is_denied = word.kind == t.LACKING or t.NEGATION in self.kinds[max(start - 2, 0) : start]
        is_plain = not found[1].strip("DQ") and not self.kinds.startswith(t.OF, found.end())
        if is_place and is_plain and not is_denied:
            phrase = self._terms[start : found.end()]
            self.findings.limit([term.text for term in phrase if term.kind != t.ARTICLE])
        known = len(self.findings.statements)
        structure = self._noun_phrase(found, described=not is_denied)
        if word.kind == t.LACKING and not found[1].strip(t.ARTICLE) and self.subjects:
            self.findings.add([structure], _ABSENT)
        if start and (before := self._terms[start - 1].text) in _GRAMMAR["frequencies"]:
            self.findings.hedge(known, before)
        if is_denied or (structure.is_region and word.kind != t.HAVING):
            return self._after_object([])
        return self._after_organ(word.kind, structure)

    def _after_organ(self, preposition: str, organ: Structure) -> list[Structure]:
        kinds, at = self.kinds, self._at
        self._interrupted = True
        if preposition not in (t.HAVING, t.OF):
            is_measured = _MEASURED(kinds, at) and organ.head in _ORGANS["bearers"]
            return self._after_object([organ] if is_measured else [])
        is_collective = self.subjects and self.subjects[0].head in _ORGANS["collectives"]
        if preposition == t.OF and is_collective and _DESCRIBED(kinds, at):
            self._become([organ])
            return self.subjects
        self._listing = preposition == t.HAVING
        has_states = kinds.startswith((t.STATE, t.ADVERB, t.NEGATION), at)
        self._rivalled |= has_states or self.subjects == [PLANT] or organ.head == "leaflet"
        return self._after_object([organ])

    def _after_object(self, targets: list[Structure]) -> list[Structure]:
        """A conjunction brings in a further object, or goes on with the subject."""
        if found := self._further_phrase():
            further = self._noun_phrase(found)
            targets = [further] if targets else []
        elif self.kinds.startswith(t.CONJUNCTION, self._at):
            targets = [] if targets else self.subjects
        self.findings.close()
        return targets

    def _colours_of_marking(self) -> bool:
        """Reads the colours in "tinged with red or purple"."""
        colours = self.findings.ends_with_marking() and _COLOURS(self.kinds, self._at)
        if colours:
            self.findings.colour_marking(read_predicates(self._terms[self._at : colours.end()])[0])
            self._at = colours.end()
        return bool(colours)

    def _apposition(self, targets: list[Structure], found: re.Match[str]) -> None:
        """The noun in "fruit a small berry", or in "clasping the stem"."""
        after_organ = self.kinds[self._at - 1] == t.ORGAN
        names_type = after_organ and self._terms[self._at].text in ("a", "an")
        structure = self._noun_phrase(found)
        if names_type and targets is self.subjects and not structure.is_part:
            self.findings.add(targets, Predicate("type", structure.noun))
        self.findings.close()

    def _bracket(self, targets: list[Structure]) -> None:
        """What stands in brackets is of the subject only if nothing else has been named since."""
        start, depth = self._at + 1, 0
        self._at = len(self.kinds)
        for bracket in _BRACKETS(self.kinds, start - 1):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                self._at = bracket.end()
                break
        if _ONLY_STATES(self.kinds, start, self._at - 1):
            for predicate in read_predicates(self._terms[start : self._at - 1])[0]:
                if predicate.character == "height" or targets is self.subjects:
                    self.findings.add(self._bearers(self.subjects, predicate), predicate)
            self.findings.close()

    def _skip(self, start: int) -> None:
        """Passes over words that say nothing certain, up to the next comma or bracket."""
        skipped = _TO_COMMA(self.kinds, start)
        assert skipped
        self._interrupted |= t.ORGAN in skipped[0]
        self._at = len(self.kinds) if _DIGRESSION(skipped[0]) else skipped.end()
        self.findings.close()


def _in_pairs(count: Term) -> Term:
    measure = count.measures[0]
    pairs = measure._replace(character="pairs", value=f"{measure.value} pairs")
    return count._replace(measures=(pairs,))
