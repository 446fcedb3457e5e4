"""The names of a list in which a dash or "ditto" stands for a word of the line above."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

import numpy as np

from kgbot.backbone.lookup import Backbone
from kgbot.names.parser import ParsedName
from kgbot.recognize.features import CAPITAL, EPITHET, LATIN
from kgbot.recognize.names import SPECIES, Name
from kgbot.recognize.tagger import Bits
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens

DITTO = (" ditto", " Ditto", " dito", " idem")

_FIRST = attrgetter("first")
_LISTED, _UNLISTED = 0.98, 0.8
# A shorter dash is a ditto mark only where it opens its line, perhaps after a number.
_LONG_DASH, _LEADING_TOKENS = 3, 2


def with_dittoed(
    names: Sequence[Name], tokens: Tokens, bits: Bits, backbone: Backbone
) -> Sequence[Name]:
    """The `names` in order, and each "— flava" under "Carex nigra", which is Carex flava.

    "Dwarf ditto" under "Common Elder" becomes "Dwarf Elder".
    """
    if any(name.parsed.name.endswith(DITTO) for name in names):
        _repeat_nouns(names, tokens)
    if not any(name.epithet for name in names):
        return names
    dashes = tokens.places_of({form for form in tokens.forms if not form.strip("-–—")})
    marks = [at for at in dashes if at + 1 < len(tokens) and tokens.gaps.item(at + 1) == Gap.SPACE]
    if not marks:
        return names
    starts = np.append(0, np.flatnonzero(tokens.gaps >= Gap.LINE))
    found, genera = {name.first: name for name in names}, dict[int, str | None]()
    for mark, line in zip(marks, (starts.searchsorted(marks, "right") - 1).tolist(), strict=True):
        if not line or not _is_ditto(tokens.words(starts.item(line), mark + 1)):
            continue
        first, stop = (bisect_left(names, starts[at], key=_FIRST) for at in (line - 1, line))
        own = [name.genus for name in names[first:stop] if name.epithet]
        genus = genera[line] = own[0] if own else genera.get(line - 1)
        at = mark + 1
        nearest = names[max(bisect_left(names, at + 1, key=_FIRST) - 1, 0)]
        is_taken = nearest.first <= at < nearest.stop and (nearest.first, nearest.stop) != (
            at,
            at + 1,
        )
        if genus and bits.item(at) & EPITHET and not is_taken:
            epithet = tokens.spelt[at].lower()
            is_listed = backbone.is_scientific(name := f"{genus} {epithet}")
            if is_listed or bits.item(at) & (LATIN | CAPITAL) == LATIN:
                confidence = _LISTED if is_listed else _UNLISTED
                parsed = ParsedName(name)
                found[at] = Name(at, at + 1, SPECIES, confidence, parsed, at + 1, genus, epithet)
    return sorted(found.values(), key=_FIRST)


def _repeat_nouns(names: Sequence[Name], tokens: Tokens) -> None:
    vernacular = [name for name in names if not name.label.startswith("lat_")]
    for above, name in pairwise(vernacular):
        if not name.parsed.name.endswith(DITTO):
            continue
        if np.count_nonzero(tokens.gaps[above.stop : name.first + 1] >= Gap.LINE) == 1:
            own, noun = name.parsed.name.rpartition(" ")[0], above.parsed.name.rpartition(" ")[2]
            name.parsed = name.parsed._replace(name=f"{own} {noun}")


def _is_ditto(line: Sequence[str]) -> bool:
    """Whether the dash that ends this start of a line repeats what stands above it."""
    *before, dash = line
    is_leading = len(before) <= _LEADING_TOKENS and not any(map(str.isalpha, before))
    return is_leading or len(dash) >= _LONG_DASH
