"""Which structure a noun phrase means, given what the sentence has named so far."""

from collections.abc import Sequence
from typing import NamedTuple

from kgbot.extract.traits.lists import lists, table
from kgbot.extract.traits.terms import Term

_ORGANS = lists("organs")
_PARTS = _ORGANS["parts"] | _ORGANS["regions"]
_NOUNS = _PARTS | _ORGANS["organs"]
_SLIGHT = _ORGANS["regions"] | _ORGANS["coverings"]
_IMPLIED = table("grammar", "implied")
_SIDES = lists("grammar")["sides"]


class Structure(NamedTuple):
    """In "the tips of the outer bracts", `noun` is "tip" and `part_of` is "outer bract"."""

    noun: str
    qualifiers: str = ""
    part_of: str | None = None

    @property
    def name(self) -> str:
        return f"{self.qualifiers} {self.noun}" if self.qualifiers else self.noun

    @property
    def head(self) -> str:
        return self.noun.rpartition(" ")[2]

    @property
    def is_region(self) -> bool:
        return self.noun in _ORGANS["regions"]

    @property
    def is_part(self) -> bool:
        return self.head in _PARTS


PLANT = Structure("plant")


class Context:
    """The subjects of one sentence, in order."""

    def __init__(self) -> None:
        self.subjects: list[Structure] = []

    def end_clause(self, known: int) -> None:
        """Of a clause's subjects, a later clause's parts can belong only to the first."""
        firsts = self.subjects[known : known + 1]
        if known and firsts and firsts[0].head in _ORGANS["accessories"]:
            firsts = []
        self.subjects[known:] = firsts

    def named(
        self, qualifiers: Sequence[Term], organs: Sequence[Term], owner: Structure | None = None
    ) -> Structure:
        """A part belongs to the organ before it in the phrase, else to `owner` or the last one."""
        if organs[-1].character:
            return PLANT
        which = " ".join([term.text for term in qualifiers])
        *others, head = " ".join([term.text for term in organs]).split()
        if head not in _PARTS:
            return Structure(" ".join([*others, head]), which)
        if others and others[-1] not in _NOUNS:
            whole, head = self._whole(), " ".join([*others, head])
        elif others:
            whole, which = Structure(" ".join(others), which), ""
        else:
            whole = owner if owner and not owner.is_region else self._whole(head)
        if head == "blade" and (leaf := self._leaf(whole)):
            return Structure("leaf blade", which or leaf.qualifiers)
        return Structure(head, which, None if whole == PLANT else whole.name)

    def implied(self, qualifiers: Sequence[Term]) -> Structure | None:
        """What "the upper" or "the fertile" stands for: the last thing divided in that way."""
        which = " ".join([term.text for term in qualifiers])
        kind = lists("qualifiers").get(qualifiers[0].character, frozenset())
        if which in _SIDES:
            sides = [s for s in self.subjects if s.qualifiers in _SIDES]
            return sides[-1]._replace(qualifiers=which) if sides else self._surface(which)
        earlier = [s for s in self.subjects if s.qualifiers.partition(" ")[0] in kind]
        earlier = earlier or [s for s in self.subjects if not s.is_region]
        if earlier and earlier[-1] != PLANT:
            return earlier[-1]._replace(qualifiers=which)
        noun = _IMPLIED.get(qualifiers[-1].text)
        return Structure(noun, which) if noun else None

    def _surface(self, side: str) -> Structure:
        whole = self._whole("surface")
        return Structure("surface", side, None if whole == PLANT else whole.name)

    def _whole(self, part: str = "") -> Structure:
        """The last organ named. A region may be of a part too, as the apex of a lobe is."""
        for subject in reversed(self.subjects):
            if not subject.is_part or (part in _ORGANS["regions"] and subject.head not in _SLIGHT):
                return subject
            if subject.part_of and subject.part_of.rpartition(" ")[2] not in _PARTS:
                return Structure(subject.part_of)
        return PLANT

    def _leaf(self, whole: Structure) -> Structure | None:
        if whole.head == "leaf" or whole.noun == "leaf blade":
            return whole
        if whole.head not in _ORGANS["leaf_parts"]:
            return None
        return next((s for s in reversed(self.subjects) if s.head == "leaf"), Structure("leaf"))
