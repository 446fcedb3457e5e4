"""A run of states, measures and adverbs, read as what it says of whichever structure it is of."""

from collections.abc import Sequence
from typing import NamedTuple

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.terms import Term

_FREQUENCIES, _SHADES = lists("grammar")["frequencies"], lists("grammar")["shades"]
_ABSENT = ("none", "wanting", "lacking")
_OPEN_ENDS = ("or more", "or less", "or so")
_LONGEST_MODIFIER = 6


class Predicate(NamedTuple):
    """`character` is None for a size whose direction the text leaves unsaid."""

    character: str | None
    value: str
    modifier: str | None = None
    negated: bool = False
    minimum: float | None = None
    maximum: float | None = None
    unit: str | None = None

    def limited(self, circumstance: str) -> "Predicate":
        words = f"{circumstance} {self.modifier or ''}".split()
        return self._replace(modifier=" ".join(words[:_LONGEST_MODIFIER]))


def read_predicates(run: Sequence[Term]) -> tuple[list[Predicate], int]:
    """The predicates, and how many of the first are closed to a circumstance that follows."""
    found: list[Predicate] = []
    adverbs: list[str] = []
    frequency, negated, closed = "", False, 0
    for at, term in enumerate(run):
        kind, text = term.kind, term.text
        if text in _OPEN_ENDS and found and at and run[at - 1].measures:
            found[-1] = found[-1]._replace(value=f"{found[-1].value} {text}")
        elif kind == t.CIRCUMSTANCE and closed < len(found) and not adverbs:
            found[closed:] = [predicate.limited(text) for predicate in found[closed:]]
            closed = len(found)
        elif text in _FREQUENCIES:
            frequency, adverbs = " ".join([*adverbs[-1:], text]), []
        elif kind in (t.ADVERB, t.CIRCUMSTANCE) or (kind == t.STATE and _is_shade(run, at)):
            adverbs += [text] if text != "borne" else []
        elif kind in (t.CONJUNCTION, t.TO):
            adverbs += [text] if adverbs else []
            negated = (
                negated and text == "or" and not (run[at + 1 :] and run[at + 1].kind == t.ADVERB)
            )
            frequency = "" if text in ("and", "but") else frequency
        elif kind == t.NEGATION:
            negated = True
        else:
            modifier = " ".join([frequency, *adverbs[-_LONGEST_MODIFIER:]]).strip() or None
            # "Light" alone may be a weight, as of wood.
            if kind in (t.STATE, t.QUALIFIER) and text != "light":
                value = "absent" if text in _ABSENT else text
                is_marking = (
                    at > 0 and run[at - 1].character == "marking" and term.character == "colour"
                )
                character = "marking" if is_marking else term.character
                found.append(Predicate(character, value, modifier, negated))
            found += [
                Predicate(m.character, m.value, modifier, negated, m.minimum, m.maximum, m.unit)
                for m in term.measures
            ]
            adverbs = []
            if kind == ",":
                frequency, negated = "", False
    return found, closed


def _is_shade(run: Sequence[Term], at: int) -> bool:
    """The first words of "reddish brown" and "light or dark green" only modify the last."""
    term, following = run[at], run[at + 1 : at + 4]
    if not following or (term.character not in ("colour", "marking") and term.text not in _SHADES):
        return False
    if following[0].character == "colour":
        return True
    return (
        term.text in _SHADES
        and len(following) == 3
        and following[0].kind in (t.CONJUNCTION, t.TO)
        and following[1].character == following[2].character == "colour"
    )
