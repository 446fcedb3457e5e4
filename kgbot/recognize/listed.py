"""Names that the tables or a flora's conventions settle without the network."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from kgbot.backbone.lookup import Backbone
from kgbot.recognize.features import (
    BINOMIAL,
    CAPITAL,
    HYPHEN,
    IN_BINOMIAL,
    IN_PHRASE,
    INITIAL,
    LATIN,
    PHRASE,
    STOP,
    VERNACULAR,
    runs,
)
from kgbot.recognize.names import SPECIES
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.records import Usage
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

_BINOMIAL_CONFIDENCE = 0.99
_TABLE_CONFIDENCE = 0.85
_ABBREVIATED_CONFIDENCE = 0.97
_GERMAN_MODIFIER = re.compile(r"[A-ZÄÖÜ][a-zäöüß]{2,}(?:e[rs]?|s)")
_GLOSS = 12


def overlaid(under: Iterable[Tagged], over: Sequence[Tagged], length: int) -> list[Tagged]:
    """The spans of `over`, and those of `under` that touch none of them, in order."""
    taken = bytearray(length)
    kept = []
    for span in (*over, *under):
        if 1 not in taken[span.first : span.stop]:
            taken[span.first : span.stop] = b"\1" * (span.stop - span.first)
            kept.append(span)
    return sorted(kept)


def with_binomials(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> list[Tagged]:
    """A listed species is one in any language and any case, whatever the network made of it."""
    tagged = {span.first: span for span in spans}
    inside = {at for span in spans for at in range(span.first + 1, span.stop)}
    found = []
    for first, stop in runs(bits, BINOMIAL, IN_BINOMIAL):
        rival = tagged.get(first)
        if rival and rival.label.startswith("lat_") and rival.stop >= stop:
            confidence = _BINOMIAL_CONFIDENCE if rival.stop == stop else 0
            found.append(rival._replace(confidence=max(rival.confidence, confidence)))
        # In "the lawn of blue iris major" or "common iris", lower case leaves it to the network.
        elif bits[first] & CAPITAL or (bits[stop - 1] & LATIN and first not in inside):
            found.append(Tagged(first, stop, SPECIES, _BINOMIAL_CONFIDENCE))
    return overlaid(spans, found, len(tokens))


def table_names(
    tokens: Tokens,
    bits: Bits,
    language: str,
    backbone: Backbone,
    wanted: Callable[[Usage], bool],
) -> Iterator[Tagged]:
    """The vernacular names that `bits` mark as listed, where some usage of theirs is wanted."""
    other_senses = word_lists("kgbot.recognize", "scope").get(language, frozenset())
    hyphenated = bits & HYPHEN > 0
    alone = (bits & (VERNACULAR | PHRASE | IN_PHRASE) == VERNACULAR) & ~np.roll(hyphenated, 1)
    single = [(at, at + 1) for at in np.flatnonzero(alone & ~np.roll(hyphenated, -1)).tolist()]
    labels: dict[str, str | None] = dict.fromkeys(other_senses)
    for first, stop in runs(bits, PHRASE, IN_PHRASE) + single:
        span = tokens.span(first, stop)
        name = tokens.text[span.start : span.end].lower()
        if name not in labels:
            usages = [usage for usage in backbone.vernacular(name, language) if wanted(usage)]
            kind = "fam" if usages and usages[0].taxon.rank == "family" else "species"
            labels[name] = f"{language}_{kind}" if usages else None
        if label := labels[name]:
            yield Tagged(first, stop, label, _TABLE_CONFIDENCE)


def abbreviated_german(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """Floras shorten the genus in German names too: "Zitter-P., P. tremula", "Gemeine K."."""
    species = np.array(
        [span.first for span in spans if span.label == SPECIES] + [len(bits) + _GLOSS]
    )
    capital = bits & CAPITAL > 0
    short = np.flatnonzero(capital[:-1] & (bits[1:] & STOP > 0))
    short = short[(short > 0) & (capital[short - 1] | (bits[short - 1] & HYPHEN > 0))]
    distance = species[np.searchsorted(species, short)] - short
    for at in short[(distance > 1) & (distance <= _GLOSS)].tolist():
        initial, _, after = tokens.words(at, at + 3)
        if not (bits[at] & INITIAL or initial in ("Schw", "Schl")) or (
            after not in ",(" and at + 2 not in species
        ):
            continue
        first = at
        while first > 1 and bits[first - 1] & HYPHEN and capital[first - 2]:
            first -= 2
        if first and _GERMAN_MODIFIER.fullmatch(*tokens.words(first - 1, first)):
            first -= 1
        if first < at and (len(initial) == 1 or not re.search("[aeiouäöü]", initial)):
            yield Tagged(first, at + 2, "de_species", _ABBREVIATED_CONFIDENCE)
