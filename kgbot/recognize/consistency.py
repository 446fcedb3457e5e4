"""Tag a name the same way throughout a document, and follow the abbreviations that it defines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import fsum
from operator import attrgetter

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kgbot.names.parser import ParsedName
from kgbot.recognize.features import CAPITAL, HYPHEN, INITIAL, STOP, WORD, previous, unhyphenated
from kgbot.recognize.names import SPECIES, Name
from kgbot.recognize.spans import covered, filled, overlaid
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens

Mask = NDArray[np.bool_]
Words = tuple[str, ...]

_CONFIDENCE = attrgetter("confidence")
_SURE = 0.8
# What is inferred from a name's other occurrences is less sure than they are.
_DISCOUNT = 0.85
_MOSTLY = 0.7
_RARELY = 0.15


def consistent(
    spans: Sequence[Tagged], tokens: Tokens, bits: Bits, ordinary: Callable[[str], bool]
) -> Sequence[Tagged]:
    """Spread sure names to their untagged occurrences, and drop doubtful strays.

    An `ordinary` word may have another sense, so it spreads only where it is nearly always tagged.
    """
    if not spans:
        return spans
    spelt = tokens.spelt
    alike: defaultdict[Words, list[Tagged]] = defaultdict(list)
    for span in spans:
        alike[tuple(spelt[span.first : span.stop])].append(span)
    free = ~covered(spans, len(tokens))
    untagged = np.bincount(tokens.types[free & unhyphenated(bits)], minlength=len(tokens.forms))
    strays: set[Tagged] = set()
    spreading: dict[Words, Tagged] = {}
    for words, tagged in alike.items():
        if not (others := untagged.item(tokens.types.item(tagged[0].first))):
            continue
        share = len(tagged) / (len(tagged) + others) if len(words) == 1 else 1
        if share <= _RARELY:
            strays.update(span for span in tagged if span.confidence < _SURE)
        best = max(tagged, key=_CONFIDENCE)
        if best.confidence >= _SURE and (share >= _MOSTLY or not ordinary(words[0])):
            mean = fsum(map(_CONFIDENCE, tagged)) / len(tagged)
            spreading[words] = best._replace(confidence=_DISCOUNT * mean)
    kept = [span for span in spans if span not in strays] if strays else spans
    spread = list(_occurrences(spreading, tokens, free, bits)) if spreading else []
    stops = {span.stop: span for span in kept} if spread else {}
    # An adjective that is part of the name elsewhere joins the shorter name that it precedes.
    longer = [
        span
        for span in spread
        if (inner := stops.get(span.stop)) and free[span.first : inner.first].all()
    ]
    return filled(overlaid(kept, longer), [*spread, *abbreviated_species(kept, tokens, bits)])


def _occurrences(
    examples: dict[Words, Tagged], tokens: Tokens, free: Mask, bits: Bits
) -> Iterator[Tagged]:
    """The longest of these names at each free token that no hyphen joins to another word."""
    types, hyphen = tokens.types, np.append(bits & HYPHEN > 0, False)
    single, opening, second = np.zeros((3, len(tokens.forms)), np.bool_)
    for first, stop, _, _ in examples.values():
        opening[types[first]] = True
        if stop == first + 1:
            single[types[first]] = True
        else:
            second[types[first + 1]] = True
    firsts = np.flatnonzero(opening[types] & free & ~previous(hyphen[:-1]))
    possible = single[types[firsts]] | second[types.take(firsts + 1, mode="clip")]
    lengths = sorted(set(map(len, examples)), reverse=True)
    for first in firsts[possible].tolist():
        ahead = tuple(tokens.words(first, first + lengths[0]))
        for length in lengths:
            example = examples.get(ahead[:length])
            if example and length <= len(ahead) and not hyphen[first + length]:
                yield Tagged(first, first + length, example.label, example.confidence)
                break


def abbreviated_species(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """Each "G. intraradices" of a document that has "Glomus intraradices", listed or not."""
    likely = np.flatnonzero(
        (bits[:-2] & INITIAL > 0) & (bits[1:-1] & STOP > 0) & (bits[2:] & (WORD | CAPITAL) == WORD)
    )
    tagged = {span.first for span in spans} if len(likely) else ()
    initials = [at for at in likely.tolist() if at not in tagged]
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
        if (
            len(after) == 3
            and after[0] == "("
            and after[2] == ")"
            and _abbreviates(after[1], name.parsed.name)
        ):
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
