"""Sentences as clauses of terms, and whether they are written as a description is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.terms import Vocabulary, split_terms

# The tokenizer's sentences will not do: here "L. Stem" and "diam. Leaves" are always two.
_SENTENCE_END = re.compile(r"[.!?][_*)\]]{0,3}(?:\s*(?:--|—)\s*|\s+(?=[_*(\[]{0,3}[A-ZÆ\ufffc]))")
_CLAUSE = re.compile(r"[^;\s_*](?:[^;(]|\([^()]{0,200}\)|\()*")
_TRAILING = " \t\r\n._*"
_LONGEST_CLAUSE = 2000

# Patterns over the kinds of a sentence's terms.
_OPENING = re.compile(r"D?[SQCJAN&T,]{0,12}O|[AN]*[SM]").match
_HABITAT = re.compile(r"[^O;]*H").match
_PROSE = re.compile(r"[^;(Y]*V").match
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
        if not _OPENING(kinds) or _HABITAT(kinds) or self.is_prose:
            return False
        return len(kinds) > 1 and self._known_share() > 0.5

    @property
    def fits_in(self) -> bool:
        """It may stand inside a description, though it could not open one."""
        kinds = self.kinds
        if self.is_prose or _HABITAT(kinds) or kinds.startswith(t.OTHER_TAXON):
            return False
        lone_state = kinds == t.STATE
        return (
            lone_state
            or kinds.startswith(t.ORGAN)
            and "P" not in kinds[:2]
            or (self._known_share() >= 0.5 and bool(re.search("[SM]", kinds)))
        )

    def _known_share(self) -> float:
        return 1 - len(_UNKNOWN(self.kinds)) / len(self.kinds) if self.kinds else 0.0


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
