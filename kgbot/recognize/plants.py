"""Find the plant names in a text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgbot.backbone.checklist_entry import UNDETERMINED
from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError
from kgbot.recognize.confidence import calibrated
from kgbot.recognize.consistency import consistent, defined_abbreviations
from kgbot.recognize.enumerations import enumerated
from kgbot.recognize.features import FEATURES_NAME, PlantFeatures
from kgbot.recognize.listed import (
    abbreviated_german,
    compared,
    newly_described,
    table_names,
    unmistakable,
    with_binomials,
    without_leading_nouns,
)
from kgbot.recognize.model import SUFFIX, Model, file_fingerprint, load_model
from kgbot.recognize.names import SPECIES, Name, NameReader, marked_names
from kgbot.recognize.scope import Scope
from kgbot.recognize.senses import has_another_sense
from kgbot.recognize.spans import filled, overlaid
from kgbot.recognize.tagger import Bits, Tagged, Tagger
from kgbot.records import Mention, Span
from kgbot.shipped import shipped
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices

MODEL_LANGUAGES = ("de", "en")
# The tokens of each language's sentences.
Positions = dict[str, Indices]

_FIRST = attrgetter("first")


class Proposal(NamedTuple):
    """The networks' spans, and the features of each token."""

    spans: Sequence[Tagged]
    bits: Bits

    def within(self, first: int, stop: int) -> "Proposal":
        """That of one text in a batch."""
        if stop - first == len(self.bits):
            return self
        start, end = (bisect_left(self.spans, at, key=_FIRST) for at in (first, stop))
        spans = [Tagged(a - first, b - first, c, d) for a, b, c, d in self.spans[start:end]]
        return Proposal(spans, self.bits[first:stop])


def shipped_model(language: str) -> Path:
    return shipped("models") / f"{language}{SUFFIX}"


@cache
def _shipped_tagger(language: str) -> Tagger:
    return Tagger(load_model(shipped_model(language)))


class PlantRecognizer:
    """The networks propose names; the tables, the grammar and the rest of the document settle them.

    German sentences go to the German network and all others to the English one, which in a third
    language reports only scientific names; vernacular ones then come from the tables. A user's
    `model` takes the networks' place, except that a plant model of one language leaves German and
    English to their own. A model without the label lat_species is run as it is, with no rules.
    """

    def __init__(self, backbone: Backbone, model: Path | Model | None = None) -> None:
        self._backbone = backbone
        self._model = load_model(model) if isinstance(model, Path) else model
        if self._model and self._model.card.features not in (None, FEATURES_NAME):
            raise InputError("The model was trained with other features than the plant tagger's.")
        self._own = Tagger(self._model) if self._model else None
        self._features = cache(partial(PlantFeatures, backbone))

    @cached_property
    def fingerprint(self) -> str:
        own = [self._model.fingerprint] if self._model else []
        return "-".join(own + [file_fingerprint(shipped_model(code)) for code in MODEL_LANGUAGES])

    def find(self, tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
        """The mentions in order, unlinked. `languages` has a code for each sentence."""
        return self.settle(tokens, languages, self.propose(tokens, languages))

    def propose(self, tokens: Tokens, languages: Sequence[str]) -> Proposal:
        """This looks no further than a paragraph, so the tokens may be those of many texts."""
        spans: list[Tagged] = []
        bits = np.zeros(len(tokens), np.uint32)
        for language, at in _positions(tokens, languages).items():
            part, tagger = tokens.select(at), self._tagger(language)
            spoken = tagger.card.language or language
            bits[at] = own = self._features(spoken)(part)
            found = tagger.tag(part, own if tagger.card.features else None, at)
            if spoken != language and tagger is not self._own:
                found = [span for span in found if span.label.startswith("lat_")]
            spans += found
        return Proposal(sorted(spans, key=_FIRST), bits)

    def settle(self, tokens: Tokens, languages: Sequence[str], proposal: Proposal) -> list[Mention]:
        """The mentions of one text."""
        if not len(tokens):
            return []
        spans, bits = proposal
        read = partial(NameReader, tokens, bits, languages, self._backbone)
        if self._own and SPECIES not in self._own.card.labels:
            return _mentions(list(map(read().plain, spans)), tokens, languages)
        positions = _positions(tokens, languages)
        main = max(positions, key=lambda code: len(positions[code]))
        spans = self._completed(spans, tokens, bits, positions.get("de"), main)
        if listed := list(self._listed(tokens, positions, bits)):
            # The longer of two rivals wins, and the network wins a tie.
            spans = filled((), sorted([*spans, *listed], key=lambda span: span.first - span.stop))
        if not spans:
            return []
        names = [name for name in read().read(spans) if not has_another_sense(name, tokens)]
        if any(name.genus for name in names):
            names = list(filter(Scope(names, tokens, bits, self._backbone, main).admits, names))
        names = list(calibrated(names, tokens, bits, languages, listed))
        names += list(defined_abbreviations(names, tokens))
        return _mentions(sorted(names, key=_FIRST), tokens, languages)

    def _completed(
        self, spans: Sequence[Tagged], tokens: Tokens, bits: Bits, german: Indices | None, main: str
    ) -> Sequence[Tagged]:
        spans = with_binomials(spans, bits)
        spans = overlaid(spans, marked_names(tokens, bits, self._backbone))
        if german is not None:
            plain = unmistakable(tokens, bits, german, self._tagger("de").knows)
            spans = filled(list(without_leading_nouns(spans, tokens, bits)), plain)
        spans = filled(spans, [*newly_described(tokens, bits), *compared(tokens, bits)])
        ordinary = self._tagger(main).knows
        spans = filled(spans, enumerated(spans, tokens, bits, ordinary))
        spans = consistent(spans, tokens, bits, ordinary)
        if german is not None:
            spans = overlaid(spans, abbreviated_german(spans, tokens, bits, german))
        return spans

    def _tagger(self, language: str) -> Tagger:
        if self._own:
            card = self._own.card
            elsewhere = language in MODEL_LANGUAGES and card.language not in (None, language)
            if not (elsewhere and SPECIES in card.labels):
                return self._own
        return _shipped_tagger("de" if language == "de" else "en")

    def _listed(self, tokens: Tokens, positions: Positions, bits: Bits) -> Iterator[Tagged]:
        """The user's own names anywhere, and all listed ones in languages without a network."""
        backbone = self._backbone
        for language, at in positions.items():
            only_tables = language not in MODEL_LANGUAGES and language in backbone.languages
            if not (only_tables or backbone.own_languages):
                continue
            part = tokens.select(at)
            if only_tables:
                listed = table_names(part, self._features(language)(part), language, backbone)
                yield from _placed(listed, at)
            spoken = language if language in MODEL_LANGUAGES else "en"
            # The names of a table that states no language count for both networks' languages.
            for code in sorted(
                {spoken if c == UNDETERMINED else c for c in backbone.own_languages}
            ):
                own = bits[at] if code == spoken else self._features(code)(part)
                # A common word may have another sense here, so the network decides on it.
                ordinary = self._tagger(language).knows
                listed = table_names(part, own, code, backbone, backbone.own_sources, ordinary)
                yield from _placed(listed, at)


def _positions(tokens: Tokens, languages: Sequence[str]) -> Positions:
    if len(codes := sorted(set(languages))) == 1:
        return {codes[0]: np.arange(len(tokens))}
    of_sentence, lengths = np.array(languages), np.diff(tokens.sentences)
    return {code: np.flatnonzero((of_sentence == code).repeat(lengths)) for code in codes}


def _placed(spans: Iterable[Tagged], at: Indices) -> Iterator[Tagged]:
    """From the tokens of some sentences to those of the whole text."""
    for first, stop, label, confidence in spans:
        yield Tagged(at.item(first), at.item(stop - 1) + 1, label, confidence)


def _mentions(names: Sequence[Name], tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
    firsts = np.array([name.first for name in names], np.intp)
    lasts = np.array([name.stop - 1 for name in names], np.intp)
    sentences = tokens.sentence_of(firsts)
    columns = (
        tokens.starts[firsts],
        tokens.ends[lasts],
        np.array([name.confidence for name in names]).round(2),
        sentences,
        tokens.starts[tokens.sentences[sentences]],
        tokens.ends[tokens.sentences[tokens.sentence_of(lasts) + 1] - 1],
    )
    text = tokens.text
    return [
        Mention(
            start,
            end,
            text[start:end],
            (parsed := name.parsed).name,
            name.label,
            confidence,
            languages[sentence],
            Span(sentence_start, sentence_end),
            parsed.authorship,
            parsed.cultivar,
            parsed.qualifier,
            parsed.act,
        )
        for name, start, end, confidence, sentence, sentence_start, sentence_end in zip(
            names, *(column.tolist() for column in columns), strict=True
        )
    ]
