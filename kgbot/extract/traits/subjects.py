"""The noun phrases of a clause, and which of them is its subject.

Patterns here are over the kinds of the terms, one character each; see `terms`.
"""

import re

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.findings import Findings
from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.predicates import Predicate, read_predicates
from kgbot.extract.traits.structures import PLANT, Context, Structure
from kgbot.extract.traits.terms import Term

_ORGANS = lists("organs")

# Each has two groups: the words before the organs, and the organs.
# "The short lower leaves".
NOUN_PHRASE = re.compile(r"(D?(?:[SQCJAN][SQCJAN&T]{0,12}(?<=[SQCJ]))?)(O{1,3})").match
# After a preposition, commas may part the adjectives: "in narrow, erect panicles".
OBJECT = re.compile(r"(A?D?(?!Q,)(?:[SQCMJAN][SQCMJAN&T,]{0,18}(?<=[SQCMJ]))?)(O{1,3})").match
# "Low, thorny shrubs".
_LIFE_FORM = re.compile(r"(D?[SJAN][SJAN&T,]{0,12}(?<=[SJ]))(O)").match

# "A tall, erect annual".
_LIFETIME = re.compile(r"D[SAJ&,]*S").match
# "The upper sessile", "distal cauline reduced".
_ELLIPSIS = re.compile(r"DQ(?:&?Q){0,3}|Q(?:&?Q){0,3}(?=L?[SCMANJ])").match
_QUALIFIERS = re.compile(r"D?Q(?:&?Q){0,3}").match
_UNKNOWN_SUBJECT = re.compile(r"^[UP]|D|[QSJ]{0,4}[UP][SCMAN]").match
# "Branches, stalks, and calyx", from the first comma on.
_SERIES = re.compile(r"(?:,Q?O+)+,?&Q?O").match
_JOINT, _JOINT_IN_SERIES = re.compile("&").match, re.compile(",?&|,").match


class SubjectReader:
    """A position in a clause. `subjects` is empty while the subject is not known."""

    def __init__(self, terms: list[Term], context: Context, subjects: list[Structure]) -> None:
        self.subjects = subjects
        self.kinds = "".join([term.kind for term in terms])
        self.findings = Findings()
        self._terms, self._context = terms, context
        self._at = 0
        self._main: list[Structure] = []
        # Since the subject was named: has no comma come yet; has another structure been named;
        # one that the next states could as well be of; one after "with", so a list may follow?
        self._just_named = self._interrupted = self._rivalled = self._listing = False

    def _opening(self) -> list[Structure]:
        """Reads a new subject, if one stands here, and gives what the next words are of."""
        kinds, at = self.kinds, self._at
        if self._listing:
            listed = (OBJECT if self._rivalled else NOUN_PHRASE)(kinds, at)
            if listed and re.search("[SCM]", listed[1]):
                self._rivalled = True
                return [self._noun_phrase(listed)]
        if found := NOUN_PHRASE(kinds, at) or self._whole_plant(_LIFE_FORM(kinds), "life form"):
            self._read_subjects(found)
        elif self._whole_plant(_LIFETIME(kinds), "duration"):
            self._at += 1
            self._become([PLANT])
        elif found := (_QUALIFIERS if self._follows_colon() else _ELLIPSIS)(kinds, at):
            qualifiers = [x for x in self._terms[at : found.end()] if x.kind == t.QUALIFIER]
            implied = self._context.implied(qualifiers)
            self._at = found.end()
            self._become([implied] if implied else [])
        elif _UNKNOWN_SUBJECT(kinds, at):
            self._become([])
        return self.subjects

    def _whole_plant(self, found: re.Match[str] | None, character: str) -> re.Match[str] | None:
        if (
            found
            and not self._at
            and self._terms[found.end() - 1].character in (character, "duration")
        ):
            return found
        return None

    def _follows_colon(self) -> bool:
        """In "Flowers: male in spikes; female solitary", neither word is a state of the flowers."""
        if not self._at:
            return bool(self._context.subjects) and self._terms[0].character == "sex"
        return self._terms[self._at - 1].text == ":"

    def _read_subjects(self, found: re.Match[str]) -> None:
        """There may be several, and they may be parts: "tips of the outer bracts"."""
        subjects = [self._noun_phrase(found, is_subject=True)]
        in_series = bool(_SERIES(self.kinds, self._at))
        while further := self._further_phrase(in_series):
            subjects.append(self._noun_phrase(further, is_subject=True))
        whole = self.kinds.startswith(t.OF, self._at) and OBJECT(self.kinds, self._at + 1)
        if whole and not self._is_made_of(subjects[0], whole):
            owner = self._noun_phrase(whole)
            subjects = [subject._replace(part_of=owner.name) for subject in subjects]
            while further := self._further_phrase():
                self._at = further.end()
        self._become(list(dict.fromkeys(subjects)))

    def _further_phrase(self, in_series: bool = False) -> re.Match[str] | None:
        joint = (_JOINT_IN_SERIES if in_series else _JOINT)(self.kinds, self._at)
        return joint and NOUN_PHRASE(self.kinds, joint.end())

    def _is_made_of(self, subject: Structure, phrase: re.Match[str]) -> bool:
        definite = self._terms[phrase.start()].text == "the"
        return not definite and (t.COUNT in phrase[1] or subject.head in _ORGANS["collectives"])

    def _become(self, subjects: list[Structure]) -> None:
        self.subjects = subjects
        self._main = self._main or subjects
        self._context.subjects += subjects[-1:]
        self._just_named = True
        self._interrupted = self._rivalled = self._listing = False
        self.findings.close()

    def _noun_phrase(
        self, found: re.Match[str], is_subject: bool = False, described: bool = True
    ) -> Structure:
        """Moves past the phrase, and notes what its adjectives say."""
        self._at = found.end()
        before = self._terms[found.start() : found.end(1)]
        organs = self._terms[found.end(1) : self._at]
        naming = t.QUALIFIER
        if any(term.character == "presence" for term in self._terms[self._at : self._at + 2]):
            # "Glandular hairs absent" denies neither hairs nor that they are glandular.
            naming, described = t.QUALIFIER + t.STATE, False
        owner = self.subjects[-1] if self.subjects and not is_subject else None
        structure = self._context.named([x for x in before if x.kind in naming], organs, owner)
        if structure.noun == PLANT.noun and not is_subject:
            return structure
        # "On one side" counts no sides.
        if before and described and not (structure.is_region and t.COUNT in found[1]):
            for predicate in read_predicates([x for x in before if x.kind not in naming])[0]:
                self.findings.add([structure], predicate)
        if organs[-1].character:
            self.findings.add([PLANT], Predicate(organs[-1].character, organs[-1].text))
        self.findings.close()
        return structure
