"""Sentences as clauses of terms, and whether they are written as a description is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.terms import Vocabulary, split_terms

# The tokenizer's sentences will not do: here "L. Stem" and "diam. Leaves" are always two.
_SENTENCE_END = re.compile(r"[.!?][_*)\]]{0,3}(?:\s*(?:--|—)\s*|\s+(?=[_*(\[]{0,3}[A-ZÆ\ufffc]))")
_CLAUSE = re.compile(r"[^;\s_*](?>(?:[^;(]+|\([^()]{0,200}\)|\()*)")
_TRAILING = " \t\r\n._*"
_LONGEST_CLAUSE = 2000

# Patterns over the kinds of a sentence's terms.
_OPENING = re.compile(r"D?[SQCJAN&T,]{0,12}O|D?[AN]*[SM]").match
_PLACE = re.compile(r"[^O;]*[HP]|OF[^O;,]*[HP]").match
_PROSE = re.compile(r"[^;(Y,]*(?:,[^;(Y,]*)?V").match
_LATER_ORGAN = re.compile(r"[^HX]*?(?:;|,&)D?Q*O+A*[SMC]").match
_ORGAN_FIRST = re.compile(r"[SQJ]*+O++(?!P)").match
_UNKNOWN = re.compile(r"[UJPXH]").findall


class Clause(NamedTuple):
    start: int
    end: int
    phrases: list[str]


class Sentence(NamedTuple):
    """`kinds` has a character for each term, and a semicolon between clauses."""

    start: int
    end: int
    clauses: list[Clause]
    kinds: str

    @property
    def is_prose(self) -> bool:
        return bool(_PROSE(self.kinds))

    @property
    def describes(self) -> bool:
        """It opens with an organ or a state, and is neither prose nor a habitat."""
        kinds = self.kinds
        if not _OPENING(kinds) or _PLACE(kinds) or self.is_prose:
            return False
        return len(kinds) > 1 and self._known_share() > 0.5

    @property
    def turns_to_organs(self) -> bool:
        """As "Like the last; leaves linear" does."""
        return bool(_LATER_ORGAN(self.kinds)) and not self.is_prose

    @property
    def fits_in(self) -> bool:
        """It may stand inside a description, though it could not open one."""
        kinds = self.kinds
        if self.is_prose or _PLACE(kinds) or kinds.startswith(t.OTHER_TAXON):
            return False
        if _ORGAN_FIRST(kinds):
            return True
        return self._known_share() >= 0.5 and bool(re.search("[SM]", kinds))

    def _known_share(self) -> float:
        words = len(self.kinds) - self.kinds.count(",")
        return 1 - len(_UNKNOWN(self.kinds)) / words if words else 0.0


def split_sentences(text: str, start: int, end: int, vocabulary: Vocabulary) -> Iterator[Sentence]:
    while start < end:
        boundary = _SENTENCE_END.search(text, start, end)
        stop, following = (boundary.start() + 1, boundary.end()) if boundary else (end, end)
        clauses = [
            Clause(found.start(), found.start() + len(clause), split_terms(clause))
            for found in _CLAUSE.finditer(text, start, stop)
            if 0 < len(clause := found[0].rstrip(_TRAILING)) <= _LONGEST_CLAUSE
        ]
        kinds = ";".join("".join([vocabulary[p].kind for p in c.phrases]) for c in clauses)
        if kinds:
            yield Sentence(start, following, clauses, kinds)
        start = following
