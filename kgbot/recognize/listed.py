"""Names that the tables or a flora's conventions settle without the network."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.roles import Role
from kgbot.names.parser import read_name
from kgbot.names.shapes import shape
from kgbot.recognize.features import (
    ABBREVIATED,
    BINOMIAL,
    CAPITAL,
    EPITHET,
    EVERYDAY,
    GENUS,
    HYPHEN,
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
from kgbot.recognize.names import SPECIES
from kgbot.recognize.spans import covered, filled, overlaid
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices
from kgbot.text.wordlists import word_lists

# These stand for the network's own confidence, which is flattened when it is calibrated.
_BINOMIAL_CONFIDENCE = 0.9999
_TABLE_CONFIDENCE = 0.97
_SHORT_CONFIDENCE = 0.7
_ABBREVIATED_CONFIDENCE = 0.995
_GERMAN_MODIFIER = re.compile(r"[A-ZÄÖÜ][a-zäöüß]{2,}(?:e[rs]?|s)")
_GERMAN_ADJECTIVE = re.compile(r"(?i)(?:(?:isch|lich|ig|end|[^aeiou]t|ar|los|sam|n)e[mnrs]?|er|s)$")
_FIRST_WORD = int(Role.FIRST_WORD)
_GLOSS = 12
_AUTHORS_LENGTH = 30
_SHORTEST_NAME = 3
_SHORTEST_UNMISTAKABLE = 9


def with_binomials(spans: Sequence[Tagged], bits: Bits) -> Sequence[Tagged]:
    """A listed species is one in any language and any case, whatever the network made of it."""
    if not (bits & (BINOMIAL | ABBREVIATED)).any():
        return spans
    tagged = {span.first: span for span in spans}
    inside = covered(spans, len(bits))
    found = []
    for first, stop in runs(bits, BINOMIAL, IN_BINOMIAL):
        rival = tagged.get(first)
        if rival and rival.label.startswith("lat_") and rival.stop >= stop:
            confidence = max(rival.confidence, _BINOMIAL_CONFIDENCE * (rival.stop == stop))
            found.append(Tagged(first, rival.stop, rival.label, confidence))
        # In "the lawn of blue iris major" or "common iris", lower case leaves it to the network.
        elif bits.item(first) & CAPITAL or (
            bits[stop - 1] & LATIN and (rival or not inside[first])
        ):
            found.append(Tagged(first, stop, SPECIES, _BINOMIAL_CONFIDENCE))
    listed = (bits[:-2] & (ABBREVIATED | INITIAL) == ABBREVIATED | INITIAL) & (
        bits[2:] & CAPITAL == 0
    )
    short = [
        Tagged(at, at + 3, SPECIES, _SHORT_CONFIDENCE)
        for at in np.flatnonzero(listed).tolist()
        if at not in tagged
    ]
    return filled(overlaid(spans, found), short)


def compared(tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """The listed genus of "Carex cf. flava". The grammar reads on from there."""
    genera = np.flatnonzero(
        (bits[:-3] & (GENUS | CAPITAL) == GENUS | CAPITAL) & (bits[2:-1] & STOP > 0)
    )
    for at, marker in zip(genera.tolist(), tokens.types[genera + 1].tolist(), strict=True):
        if shape(tokens.forms[marker]) == "q" and bits[at + 3] & (LATIN | EPITHET):
            yield Tagged(at, at + 1, SPECIES, _TABLE_CONFIDENCE)


def newly_described(tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """The binomial before "sp. nov." and the like, whose genus may be as new as it is."""
    if "nov" not in tokens.forms:
        return
    for act in np.flatnonzero(tokens.types == tokens.forms.index("nov")).tolist():
        before = bits[max(act - _AUTHORS_LENGTH, 0) : act]
        for at in np.flatnonzero((before[:-1] & CAPITAL > 0) & (before[1:] & LATIN > 0))[
            -1:
        ].tolist():
            first = act - len(before) + at
            words, glued = (
                tokens.words(first, act + 2),
                (tokens.gaps[first : act + 2] == 0).tolist(),
            )
            reading = read_name(words, glued, 2, len(words), "en")
            if reading and reading.parsed.act:
                yield Tagged(first, first + 2, SPECIES, _TABLE_CONFIDENCE)


def table_names(
    tokens: Tokens,
    bits: Bits,
    language: str,
    backbone: Backbone,
    sources: frozenset[str] | None = None,
    ordinary: Callable[[str], bool] | None = None,
) -> Iterator[Tagged]:
    """The vernacular names that `bits` mark as listed: all, or those that `sources` have."""
    other_senses = word_lists("kgbot.recognize", "scope").get(language, frozenset())

    @cache
    def label(name: str) -> str | None:
        if name in other_senses or len(name) < _SHORTEST_NAME or (ordinary and ordinary(name)):
            return None
        usages = [
            u for u in backbone.vernacular(name, language) if not sources or u.source in sources
        ]
        kind = "fam" if usages and usages[0].taxon.rank == "family" else "species"
        return f"{language}_{kind}" if usages else None

    alone = (bits & (VERNACULAR | PHRASE | IN_PHRASE) == VERNACULAR) & unhyphenated(bits)
    if sources is None:
        # Within a sentence, a capital marks a person or place: Véronique, Spagna.
        proper = bits & CAPITAL > 0
        proper[tokens.sentences[:-1]] = False
        alone &= ~proper
    single = [(at, at + 1) for at in np.flatnonzero(alone).tolist()]
    for first, stop in runs(bits, PHRASE, IN_PHRASE) + single:
        span = tokens.span(first, stop)
        if found := label(tokens.text[span.start : span.end].lower()):
            yield Tagged(first, stop, found, _TABLE_CONFIDENCE)


def unmistakable(
    tokens: Tokens, bits: Bits, german: Indices, ordinary: Callable[[str], bool]
) -> Iterator[Tagged]:
    """Long everyday German names with no other sense, which the network misses now and then."""
    listed = german[bits[german] & (EVERYDAY | CAPITAL) == EVERYDAY | CAPITAL]
    long = [at for at in listed.tolist() if len(tokens.spelt[at]) >= _SHORTEST_UNMISTAKABLE]
    for at in compress(long, unhyphenated(bits)[long]) if long else ():
        if not ordinary(tokens.spelt[at]):
            yield Tagged(at, at + 1, "de_species", _SHORT_CONFIDENCE)


def without_leading_nouns(spans: Iterable[Tagged], tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """In "nach altem Brauch Stechpalmen", the capital does not make a noun the name's adjective."""
    for span in spans:
        first = span.first
        if span.label == "de_species" and span.stop == first + 2 and not bits[first] & PHRASE:
            modifier, head = tokens.words(first, first + 2)
            adjective = bits[first] & _FIRST_WORD or _GERMAN_ADJECTIVE.search(modifier)
            if head[0].isupper() and not adjective:
                if bits[first] & VERNACULAR:
                    yield span._replace(stop=first + 1)
                span = span._replace(first=first + 1)
                if not bits[first + 1] & VERNACULAR:
                    continue
        yield span


def abbreviated_german(
    spans: Sequence[Tagged], tokens: Tokens, bits: Bits, german: Indices
) -> Iterator[Tagged]:
    """Floras shorten the genus in German names too: "Zitter-P., P. tremula", "Gemeine K."."""
    if not (firsts := [span.first for span in spans if span.label == SPECIES]):
        return
    species = np.array([*firsts, len(bits) + 2 * _GLOSS])
    capital = bits & CAPITAL > 0
    short = german[:-1][capital[german[:-1]] & (bits[german[1:]] & STOP > 0)]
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
        if first and _GERMAN_MODIFIER.fullmatch(tokens.words(first - 1, first)[0]):
            first -= 1
        if first < at and (len(initial) == 1 or not re.search("[aeiouäöü]", initial)):
            yield Tagged(first, at + 2, "de_species", _ABBREVIATED_CONFIDENCE)
