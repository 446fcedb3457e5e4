"""Tag a name the same way throughout a document, and follow the abbreviations that it defines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kgbot.recognize.features import CAPITAL, HYPHEN, INITIAL, STOP, WORD, unhyphenated
from kgbot.recognize.listed import overlaid
from kgbot.recognize.names import SPECIES, Name
from kgbot.recognize.scientific import ParsedName
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens

Mask = NDArray[np.bool_]

_SURE = 0.8
# What is inferred from a name's other occurrences is less sure than they are.
_DISCOUNT = 0.85
_MOSTLY = 0.7
_RARELY = 0.15


def consistent(
    spans: Sequence[Tagged], tokens: Tokens, bits: Bits, ordinary: Callable[[str], bool]
) -> list[Tagged]:
    """Spread sure names to their untagged occurrences, and drop doubtful strays.

    An `ordinary` word may have another sense, so it spreads only where it is nearly always tagged.
    """
    types = tokens.types
    alike: defaultdict[tuple[int, ...], list[Tagged]] = defaultdict(list)
    free = np.ones(len(types), np.bool_)
    for span in spans:
        alike[tuple(types[span.first : span.stop].tolist())].append(span)
        free[span.first : span.stop] = False
    hyphen = bits & HYPHEN > 0
    whole = unhyphenated(bits)
    untagged = np.bincount(types[free & whole], minlength=len(tokens.forms)).tolist()
    kept: list[Tagged] = []
    spreading: dict[tuple[int, ...], tuple[str, float]] = {}
    for key, tagged in alike.items():
        others = untagged[key[0]]
        share = len(tagged) / (len(tagged) + others) if len(key) == 1 else 1
        kept += tagged if share > _RARELY else [s for s in tagged if s.confidence >= _SURE]
        if not others or (best := max(tagged, key=lambda span: span.confidence)).confidence < _SURE:
            continue
        if share >= _MOSTLY or not ordinary(tokens.forms[key[0]]):
            spreading[key] = best.label, _DISCOUNT * fmean(span.confidence for span in tagged)
    spread = list(_occurrences(spreading, tokens, free & ~np.roll(hyphen, 1), hyphen))
    stops = {span.stop: span for span in kept}
    # An adjective that is part of the name elsewhere joins the shorter name that it precedes.
    longer = [
        span
        for span in spread
        if (inner := stops.get(span.stop)) and free[span.first : inner.first].all()
    ]
    return overlaid([*kept, *spread, *abbreviated_species(kept, tokens, bits)], longer, len(types))


def _occurrences(
    names: dict[tuple[int, ...], tuple[str, float]],
    tokens: Tokens,
    may_start: Mask,
    hyphen: Mask,
) -> Iterator[Tagged]:
    if not names:
        return
    types, size = tokens.types, len(tokens.forms)
    lengths = sorted({len(key) for key in names}, reverse=True)
    single = np.zeros(size, np.bool_)
    single[[key[0] for key in names if len(key) == 1]] = True
    opening = single.copy()
    opening[[key[0] for key in names]] = True
    firsts = np.flatnonzero(opening[types] & may_start)
    second = np.zeros(size, np.bool_)
    second[[key[1] for key in names if len(key) > 1]] = True
    paired = second[types[(firsts + 1) % len(types)]]
    for first in firsts[single[types[firsts]] | paired].tolist():
        ahead = tuple(types[first : first + lengths[0]].tolist())
        for length in lengths:
            stop = first + length
            if length <= len(ahead) and ahead[:length] in names and not hyphen[stop % len(types)]:
                yield Tagged(first, stop, *names[ahead[:length]])
                break


def abbreviated_species(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """Each "G. intraradices" of a document that has "Glomus intraradices", listed or not."""
    likely = np.flatnonzero(
        (bits[:-2] & INITIAL > 0) & (bits[1:-1] & STOP > 0) & (bits[2:] & (WORD | CAPITAL) == WORD)
    )
    covered = {span.first for span in spans}
    initials = [at for at in likely.tolist() if at not in covered]
    spelt = {
        (words[0][0], words[1]): span.confidence
        for span in (spans if initials else ())
        if span.label == SPECIES and len(words := tokens.words(span.first, span.stop)) > 1
    }
    for at in initials:
        initial, _, epithet = tokens.words(at, at + 3)
        if confidence := spelt.get((initial, epithet)):
            yield Tagged(at, at + 3, SPECIES, confidence)


def defined_abbreviations(names: Sequence[Name], tokens: Tokens) -> Iterator[Name]:
    """Each "WS" from "Withania somnifera (WS)" on, as that name."""
    defined: dict[int, list[Name]] = defaultdict(list)
    for name in names:
        after = tokens.words(name.extent, name.extent + 3)
        if after[::2] == ["(", ")"] and _abbreviates(after[1], name.parsed.name):
            defined[tokens.types.item(name.extent + 1)].append(name)
    if not defined:
        return
    taken = {at for name in names for at in range(name.first, name.extent)}
    for at in np.flatnonzero(np.isin(tokens.types, list(defined), kind="table")).tolist():
        definitions = defined[tokens.types.item(at)]
        latest = bisect_left(definitions, at, key=lambda name: name.first) - 1
        if latest >= 0 and at not in taken:
            name = definitions[latest]
            yield replace(
                name, first=at, stop=at + 1, extent=at + 1, parsed=ParsedName(name.parsed.name)
            )


def _abbreviates(short: str, name: str) -> bool:
    """Capitals that the name holds in this order, beginning with its first."""
    letters = iter(name.upper())
    plausible = 1 < len(short) < 6 and short.isupper() and short[0] == name[0].upper()
    return plausible and all(letter in letters for letter in short)
