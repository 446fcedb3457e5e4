"""The telegraphic clauses of a description: which structure each state and measure is of.

Patterns here are over the kinds of the terms, one character each; see `terms`.
"""

import re
from collections.abc import Sequence

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.predicates import Predicate, read_predicates
from kgbot.extract.traits.structures import PLANT, Context, Structure
from kgbot.extract.traits.terms import Term

Statement = tuple[Structure, Predicate]

_ORGANS = lists("organs")
# "The short lower leaves", and with commas "in narrow, erect panicles".
_SUBJECT = re.compile(r"(D?(?:[SQCJAN][SQCJAN&T]{0,12}(?<=[SQCJ]))?)(O{1,3})").match
_PLANT = re.compile(r"(D?[SJAN][SJAN&T,]{0,12}(?<=[SJ]))(O)").match
_OBJECT = re.compile(r"(A?D?(?!Q,)(?:[SQCMJAN][SQCMJAN&T,]{0,18}(?<=[SQCMJ]))?)(O{1,3})").match
# "The upper sessile", "distal cauline reduced".
_ELLIPSIS = re.compile(r"DQ(?:&?Q){0,3}|Q(?:&?Q){0,3}(?=L?[SCMANJ])").match
_HEADED_ELLIPSIS = re.compile(r"D?Q(?:&?Q){0,3}").match
# "A tall, erect annual".
_LIFETIME = re.compile(r"D[SAJ&,]*S").match
# "Branches, stalks, and calyx".
_SERIES = re.compile(r"(?:,Q?O+)+,?&Q?O").match
# A run ends before a conjunction that brings in a new subject.
_RUN = re.compile(r"(?:[SQCMJALN]|T(?![DO])|&(?!D|Q*O))+").match
_COLOURS = re.compile(r"S+(?:&S+)*(?=[,(RL]|&[JR]|$)").match
_SEGMENT_END = re.compile(r"[,()]|$").search
_BRACKETS = re.compile(r"[()]").finditer
_LONGEST_CIRCUMSTANCE = 4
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
        statements = reader.read()
        # Once another taxon is named, outside brackets, the rest may be of that one.
        self.has_left_subject = t.OTHER_TAXON in re.sub(r"\([^()]*\)", "", reader.kinds)
        # A clause without a subject is of the last one only while the sentence has had no other.
        if len(self._context.subjects) > known or not reader.subjects:
            is_only = len(self._context.subjects) == 1 and not self._has_turned
            self._carried = reader.subjects if is_only else []
            self._has_turned = not is_only
        self._context.end_clause(known)
        return statements


class _Clause:
    def __init__(self, terms: list[Term], context: Context, subjects: list[Structure]) -> None:
        self.subjects = subjects
        self._terms, self._context = terms, context
        self.kinds = "".join([term.kind for term in terms])
        self._at = 0
        self._main: list[Structure] = []
        self._found: list[Statement] = []
        # The statements that a following "at the base" would limit start here.
        self._open = 0
        # Since the subject was named: has any other structure been, and one described at length?
        self._interrupted = self._rivalled = self._listing = False
        self._just_named = False

    def read(self) -> list[Statement]:
        while self._at < len(self.kinds):
            self._segment()
            self._at += 1
        return self._found

    def _segment(self) -> None:
        """Reads up to the next comma that is not inside a noun phrase."""
        kinds = self.kinds
        self._open = len(self._found)
        self._just_named = False
        self._at += kinds[self._at] == t.CONJUNCTION
        targets = self._opening()
        while self._at < len(kinds) and (kind := kinds[self._at]) != ",":
            if kind == "(":
                self._bracket(targets)
            elif run := _RUN(kinds, self._at):
                self._predicates(targets, run.end())
            elif kind in "RFWZT":
                targets = self._phrase(kind)
            elif kind == t.CONJUNCTION:
                self._at += 1
                targets = self._opening()
            elif kind in "DO" and (found := _OBJECT(kinds, self._at)):
                self._apposition(targets, found)
                targets = []
            elif kind in "VXH":
                self._at = len(kinds)
            else:
                self._skip()
                targets = []

    def _opening(self) -> list[Structure]:
        """Reads a new subject, if one stands here, and gives what the next words are of."""
        kinds, at = self.kinds, self._at
        found = _SUBJECT(kinds, at)
        if not found and at == 0 and (found := _PLANT(kinds)):
            found = found if self._terms[found.end() - 1].character else None
        if self._listing:
            listed = _OBJECT(kinds, at) if self._rivalled else found
            if listed and re.search("[SCM]", listed[1]):
                self._rivalled = True
                return [self._noun_phrase(listed)]
        if found:
            self._subjects(found)
        elif at == 0 and (found := _LIFETIME(kinds)) and self._is_duration(found.end() - 1):
            self._at = 1
            self._become([PLANT])
        elif found := (_HEADED_ELLIPSIS if self._follows_colon() else _ELLIPSIS)(kinds, at):
            qualifiers = [x for x in self._terms[at : found.end()] if x.kind == t.QUALIFIER]
            implied = self._context.implied(qualifiers)
            self._at = found.end()
            self._become([implied] if implied else [])
        elif re.match(r"D|[QSJ]*[UP][SCMAN]", kinds[at : at + 6]) or (at == 0 and kinds[0] in "UP"):
            self._become([])
        return self.subjects

    def _is_duration(self, at: int) -> bool:
        return self._terms[at].character == "duration"

    def _follows_colon(self) -> bool:
        """In "Flowers: male in spikes; female solitary", neither word is a state of the flowers."""
        if not self._at:
            return bool(self._context.subjects) and self._terms[0].character == "sex"
        return self._terms[self._at - 1].text == ":"

    def _subjects(self, found: re.Match[str]) -> None:
        """ "Stems and petioles", "tips of the outer bracts"."""
        subjects = [self._noun_phrase(found, is_subject=True)]
        in_series = bool(_SERIES(self.kinds, self._at))
        while further := self._further_subject(in_series):
            subjects.append(self._noun_phrase(further, is_subject=True))
        whole = self.kinds.startswith(t.OF, self._at) and _OBJECT(self.kinds, self._at + 1)
        if whole and not self._is_made_of(subjects[0], whole):
            owner = self._noun_phrase(whole)
            subjects = [subject._replace(part_of=owner.name) for subject in subjects]
            while further := self._further_subject(in_series=False):
                self._at = further.end()
        self._become(list(dict.fromkeys(subjects)))

    def _further_subject(self, in_series: bool) -> re.Match[str] | None:
        joint = re.match(",?&|," if in_series else "&", self.kinds[self._at : self._at + 2])
        return joint and _SUBJECT(self.kinds, self._at + joint.end())

    def _is_made_of(self, subject: Structure, phrase: re.Match[str]) -> bool:
        definite = self._terms[phrase.start()].text == "the"
        return not definite and (t.COUNT in phrase[1] or subject.head in _ORGANS["collectives"])

    def _become(self, subjects: list[Structure]) -> None:
        self.subjects = subjects
        self._main = self._main or subjects
        self._context.subjects += subjects[-1:]
        self._just_named = True
        self._open = len(self._found)
        self._interrupted = self._rivalled = self._listing = False

    def _noun_phrase(
        self, found: re.Match[str], is_subject: bool = False, described: bool = True
    ) -> Structure:
        """Moves past the phrase, and notes what its adjectives say."""
        before = self._terms[found.start() : found.end(1)]
        organs = self._terms[found.end(1) : found.end()]
        qualifiers = [term for term in before if term.kind == t.QUALIFIER]
        if any(term.character == "presence" for term in self._terms[found.end() :][:2]):
            # "Glandular hairs absent" denies neither hairs nor that they are glandular.
            qualifiers = [term for term in before if term.kind in (t.QUALIFIER, t.STATE)]
            described = False
        owner = self.subjects[-1] if self.subjects and not is_subject else None
        structure = self._context.named(qualifiers, organs, owner)
        self._at = found.end()
        if structure.noun == PLANT.noun and not is_subject:
            return structure
        if before and described and not (structure.noun in _ORGANS["regions"] and "C" in found[1]):
            predicates, _ = read_predicates([x for x in before if x.kind != t.QUALIFIER])
            self._found += [(structure, _directed(structure, p)) for p in predicates]
        if organs[-1].character:
            self._found.append((PLANT, Predicate(organs[-1].character, organs[-1].text)))
        self._open = len(self._found)
        return structure

    def _predicates(self, targets: list[Structure], end: int) -> None:
        run, following = self._terms[self._at : end], self.kinds[end : end + 1]
        self._at = end
        if following in (t.UNKNOWN_NOUN, t.HABITAT, t.ORGAN) or (
            following == t.COMPARISON and (run[-1].character == "size" or run[-1].measures)
        ):
            # The last words go with what follows: "dry woods", "ovate and longer than wide".
            if self._terms[end].text not in ("pairs", "pair"):
                run = run[: max(self.kinds.rfind("&", end - len(run), end) - end + len(run), 0)]
            else:
                run = [_in_pairs(term) if term.kind == t.COUNT else term for term in run]
        predicates, closed = read_predicates(run)
        for number, predicate in enumerate(predicates):
            for target in self._bearers(targets, predicate):
                self._found.append((target, _directed(target, predicate)))
            if number < closed:
                self._open = len(self._found)

    def _bearers(self, targets: list[Structure], predicate: Predicate) -> list[Structure]:
        """The targets, unless the predicate could as well be of something named since."""
        if targets is not self.subjects or not targets:
            return targets
        if not predicate.unit:
            return [] if self._rivalled else targets
        if targets[0].noun in _ORGANS["regions"] and not self._just_named:
            targets = [main for main in self._main if not main.is_part]
            if not targets:
                return []
        if self._found and self._interrupted and self._found[-1][0] not in targets:
            # "With wings 1 cm long, 3 mm wide" may go on with the wings.
            if self._found[-1][1].unit and predicate.character != "height":
                return []
        if self._interrupted or targets is not self.subjects:
            character = _directed(targets[0], predicate).character
            stated = any(s == targets[0] and p.character == character for s, p in self._found)
            if stated or (targets[0] == PLANT and character != "height"):
                return []
        return targets

    def _phrase(self, kind: str) -> list[Structure]:
        """Reads a preposition and its object, and gives what the next words are of."""
        start = self._at
        self._at += 1
        if self._marking(start):
            return self.subjects
        if not (found := _OBJECT(self.kinds, self._at)):
            self._skip_object()
            return self._after_object([])
        denied = t.NEGATION in self.kinds[max(start - 2, 0) : start]
        if kind == t.LACKING or denied:
            structure = self._noun_phrase(found, described=False)
            if kind == t.LACKING and not found[1].strip(t.ARTICLE) and self.subjects:
                self._found.append((structure, self._hedged(_ABSENT, start)))
            return self._after_object([])
        is_place = kind == t.TO or self._terms[start].text in lists("grammar")["prepositions"]
        if is_place and not found[1].strip("DQ") and not self.kinds.startswith(t.OF, found.end()):
            self._limit(self._terms[start : found.end()])
        known = len(self._found)
        structure = self._noun_phrase(found)
        self._found[known:] = [(s, self._hedged(p, start)) for s, p in self._found[known:]]
        if structure.noun in _ORGANS["regions"] and kind != t.HAVING:
            return self._after_object([])
        self._interrupted = True
        if kind in (t.HAVING, t.OF):
            described = self.kinds[self._at : self._at + 1] in tuple("SAN")
            if kind == t.OF and re.match("A*[SM]", self.kinds[self._at : self._at + 4]):
                if self.subjects and self.subjects[0].head in _ORGANS["collectives"]:
                    self._become([structure])
                    return self.subjects
            self._listing = kind == t.HAVING
            self._rivalled |= described or self.subjects == [PLANT] or structure.head == "leaflet"
            return self._after_object([structure])
        measured = re.match("A*M", self.kinds[self._at : self._at + 4])
        return self._after_object(
            [structure] if measured and structure.head in _ORGANS["bearers"] else []
        )

    def _marking(self, preposition: int) -> bool:
        """Reads the colours in "tinged with red or purple"."""
        colours = _COLOURS(self.kinds, self._at)
        if not colours or len(self._found) <= self._open:
            return False
        structure, marking = self._found[-1]
        if marking.character != "marking" or self._terms[preposition].text != "with":
            return False
        words = " ".join(filter(None, [marking.modifier, marking.value, "with"]))
        found, _ = read_predicates(self._terms[self._at : colours.end()])
        self._found[-1:] = [
            (structure, colour.limited(words)._replace(negated=marking.negated))
            for colour in found
            if colour.character == "colour"
        ]
        self._open, self._at = min(self._open, len(self._found)), colours.end()
        return True

    def _after_object(self, targets: list[Structure]) -> list[Structure]:
        """ "Rounded at the base and acute" goes on with the subject."""
        if self.kinds.startswith(t.CONJUNCTION, self._at):
            if found := _SUBJECT(self.kinds, self._at + 1):
                further = self._noun_phrase(found)
                targets = [further] if targets else []
            else:
                targets = [] if targets else self.subjects
        self._open = len(self._found)
        return targets

    def _hedged(self, predicate: Predicate, preposition: int) -> Predicate:
        """ "Rarely with red hairs" does not make them red as a rule."""
        word = self._terms[preposition - 1].text if preposition else ""
        return predicate.limited(word) if word in lists("grammar")["frequencies"] else predicate

    def _limit(self, phrase: list[Term]) -> None:
        """Applies "at the apex" or "on the veins" to the states just read."""
        words = [term.text for term in phrase if term.kind != t.ARTICLE]
        at_end = len(words) == 2 and words[0] == "at" and words[1] in _ORGANS["ends"]
        for number in range(self._open, len(self._found)):
            structure, predicate = self._found[number]
            if at_end and predicate.character in ("shape", "colour"):
                self._found[number] = Structure(words[1], "", structure.name), predicate
            elif len(words) <= _LONGEST_CIRCUMSTANCE and words[0] != "except":
                self._found[number] = structure, predicate.limited(" ".join(words))

    def _apposition(self, targets: list[Structure], found: re.Match[str]) -> None:
        """ "Fruit a small berry", or the object in "clasping the stem"."""
        names_kind = self._terms[self._at].text in ("a", "an") and self.kinds[self._at - 1] == "O"
        structure = self._noun_phrase(found)
        if names_kind and targets is self.subjects and not structure.is_part:
            self._found += [(target, Predicate("type", structure.noun)) for target in targets]
        self._open = len(self._found)

    def _bracket(self, targets: list[Structure]) -> None:
        """What stands in brackets is of the subject only if nothing else has been named since."""
        start, depth = self._at + 1, 0
        self._at = len(self.kinds)
        for bracket in _BRACKETS(self.kinds, start - 1):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                self._at = bracket.end()
                break
        inside = self._terms[start : self._at - 1]
        if not re.fullmatch("[SCMALN&T,]+", self.kinds[start : self._at - 1]):
            return
        for predicate in read_predicates(inside)[0]:
            if predicate.character == "height" or (targets is self.subjects and targets):
                bearers = self._bearers(self.subjects, predicate)
                self._found += [(bearer, _directed(bearer, predicate)) for bearer in bearers]
        self._open = len(self._found)

    def _skip_object(self) -> None:
        """The object is no organ, as in "tinged with red" or "in wet years"."""
        if self.kinds.startswith(tuple("RFWT"), self._at):
            return
        self._at -= 1
        self._skip()

    def _skip(self) -> None:
        """Passes over words that say nothing certain, up to the next comma or bracket."""
        end = _SEGMENT_END(self.kinds, self._at + 1)
        stop = end.start() if end else len(self.kinds)
        skipped = self.kinds[self._at : stop]
        self._interrupted |= t.ORGAN in skipped
        self._open = len(self._found)
        self._at = len(self.kinds) if re.search("[VXH]", skipped) else stop


def _directed(structure: Structure, predicate: Predicate) -> Predicate:
    """A size without a direction is a plant's height, and the length of anything else."""
    if predicate.character:
        return predicate
    return Predicate("height" if structure.noun == PLANT.noun else "length", *predicate[1:])


def _in_pairs(count: Term) -> Term:
    measure = count.measures[0]
    return count._replace(
        measures=(measure._replace(character="pairs", value=f"{measure.value} pairs"),)
    )
