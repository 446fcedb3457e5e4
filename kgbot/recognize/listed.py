"""Names that the tables or a flora's conventions settle without the network."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from kgbot.backbone.lookup import Backbone
from kgbot.names.parser import read_name
from kgbot.names.ranks import rank_ending
from kgbot.names.shapes import COMPARISONS, UNNAMED_SPECIES
from kgbot.recognize.features import (
    ABBREVIATED,
    BINOMIAL,
    CAPITAL,
    EPITHET,
    GENUS,
    HIGHER_RANK,
    IN_BINOMIAL,
    IN_PHRASE,
    INITIAL,
    LATIN,
    PHRASE,
    STOP,
    VERNACULAR,
    runs,
    unhyphenated,
)
from kgbot.recognize.names import EPITHET_ENDINGS, GENUS_LABEL, SPECIES
from kgbot.recognize.spans import filled, overlaid, touching
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import nonzero

# These stand for the network's own confidence, from which the final one is worked out.
_BINOMIAL_CONFIDENCE = 0.9999
_TABLE_CONFIDENCE = 0.97
_SHORT_CONFIDENCE = 0.7
_AUTHORS_LENGTH = 30
_SHORTEST_NAME = 3
_LARGE_GENUS = 50
_FAMILY = "lat_fam"


def with_binomials(spans: Sequence[Tagged], bits: Bits) -> Sequence[Tagged]:
    """A listed species is one in any language and any case, whatever the network made of it."""
    if not np.count_nonzero(bits & (BINOMIAL | ABBREVIATED)):
        return spans
    tagged = {span.first: span for span in spans}
    found = []
    for first, stop in runs(bits, BINOMIAL, IN_BINOMIAL):
        rival = tagged.get(first)
        if rival and rival.label.startswith("lat_") and rival.stop >= stop:
            confidence = max(rival.confidence, _BINOMIAL_CONFIDENCE * (rival.stop == stop))
            found.append(Tagged(first, rival.stop, rival.label, confidence))
        # In "the lawn of blue iris major" or "common iris", lower case leaves it to the network.
        elif bits.item(first) & CAPITAL or (
            bits[stop - 1] & LATIN
            and (rival or not touching(spans, Tagged(first, first + 1, "", 0)))
        ):
            found.append(Tagged(first, stop, SPECIES, _BINOMIAL_CONFIDENCE))
    listed = (bits[:-2] & (ABBREVIATED | INITIAL) == ABBREVIATED | INITIAL) & (
        bits[2:] & CAPITAL == 0
    )
    short = [
        Tagged(at, at + 3, SPECIES, _SHORT_CONFIDENCE)
        for at in nonzero(listed).tolist()
        if at not in tagged
    ]
    return filled(overlaid(spans, found), short)


def compared(tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """The listed genus of "Carex cf. flava". The grammar reads on from there."""
    for marker in tokens.places_of(COMPARISONS):
        if 0 < marker < len(bits) - 2:
            genus, _, stop, epithet = bits[marker - 1 : marker + 3].tolist()
            is_genus = genus & (GENUS | CAPITAL) == GENUS | CAPITAL
            if is_genus and stop & STOP and epithet & (LATIN | EPITHET):
                yield Tagged(marker - 1, marker, SPECIES, _TABLE_CONFIDENCE)


def by_their_endings(tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """A listed family, and a listed genus before an epithet such as "Hookerii".

    In prose, the network may take their capitals for those of a person or a place.
    """
    for at in nonzero((bits & (HIGHER_RANK | GENUS) > 0) & (bits & CAPITAL > 0)).tolist():
        word, *following = tokens.words(at, at + 2)
        if bits.item(at) & HIGHER_RANK and word.lower().endswith("ae"):
            if rank_ending(word)[1] == _FAMILY:
                yield Tagged(at, at + 1, _FAMILY, _TABLE_CONFIDENCE)
        elif (
            bits.item(at) & GENUS
            and following
            and following[0].endswith(EPITHET_ENDINGS)
            and following[0].istitle()
        ):
            yield Tagged(at, at + 2, SPECIES, _TABLE_CONFIDENCE)


def with_species_unnamed(
    spans: Sequence[Tagged], tokens: Tokens, bits: Bits, backbone: Backbone
) -> Iterator[Tagged]:
    """A proposed word that the tables list is a name before "sp.", "spp." or "species".

    So is any large genus. A small one may be a region, as in "the California species".
    """
    if not (before := [at - 1 for at in tokens.places_of(UNNAMED_SPECIES) if at]):
        return
    proposed = {span.first: span.label for span in spans if span.stop == span.first + 1}
    for at in before:
        if bits.item(at) & (GENUS | CAPITAL) == GENUS | CAPITAL:
            genus = Tagged(at, at + 1, GENUS_LABEL, _TABLE_CONFIDENCE)
            is_large = len(backbone.epithets(tokens.spelt[at])) >= _LARGE_GENUS
            if at in proposed or (is_large and not touching(spans, genus)):
                yield genus
        elif at in proposed and bits.item(at) & VERNACULAR:
            yield Tagged(at, at + 1, proposed[at], _TABLE_CONFIDENCE)


def newly_described(tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """The binomial before "sp. nov." and the like, whose genus may be as new as it is."""
    for act in tokens.places_of({"nov"}):
        before = bits[max(act - _AUTHORS_LENGTH, 0) : act]
        for at in nonzero((before[:-1] & CAPITAL > 0) & (before[1:] & LATIN > 0))[-1:].tolist():
            first = act - len(before) + at
            words, glued = (
                tokens.words(first, act + 2),
                (tokens.gaps[first : act + 2] == 0).tolist(),
            )
            reading = read_name(words, glued, 2, len(words), "en")
            if reading and reading.parsed.act:
                yield Tagged(first, first + 2, SPECIES, _TABLE_CONFIDENCE)


def own_names(
    tokens: Tokens, bits: Bits, language: str, backbone: Backbone, ordinary: Callable[[str], bool]
) -> Iterator[Tagged]:
    """The names that the user's own tables list. An `ordinary` word is left to the network."""

    @cache
    def label(name: str) -> str | None:
        if len(name) < _SHORTEST_NAME or ordinary(name):
            return None
        usages = [
            u for u in backbone.vernacular(name, language) if u.source in backbone.own_sources
        ]
        kind = "fam" if usages and usages[0].taxon.rank == "family" else "species"
        return f"{language}_{kind}" if usages else None

    alone = (bits & (VERNACULAR | PHRASE | IN_PHRASE) == VERNACULAR) & unhyphenated(bits)
    single = [(at, at + 1) for at in nonzero(alone).tolist()]
    for first, stop in runs(bits, PHRASE, IN_PHRASE) + single:
        span = tokens.span(first, stop)
        if found := label(tokens.text[span.start : span.end].lower()):
            yield Tagged(first, stop, found, _TABLE_CONFIDENCE)
