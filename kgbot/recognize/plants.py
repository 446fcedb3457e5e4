"""Find the plant names in a text."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError
from kgbot.recognize.consistency import consistent, defined_abbreviations
from kgbot.recognize.features import FEATURES_NAME, PlantFeatures
from kgbot.recognize.listed import abbreviated_german, overlaid, table_names, with_binomials
from kgbot.recognize.model import SUFFIX, Model, file_fingerprint, load_model
from kgbot.recognize.names import SPECIES, Name, NameReader
from kgbot.recognize.scope import Scope
from kgbot.recognize.tagger import Bits, Tagged, Tagger
from kgbot.records import Mention, Span
from kgbot.shipped import shipped
from kgbot.text.tokens import Tokens

MODEL_LANGUAGES = ("de", "en")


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
            raise InputError(
                "The model was trained with other features than the plant tagger's."
            )
        self._own = Tagger(self._model) if self._model else None
        self._features = cache(partial(PlantFeatures, backbone))

    @cached_property
    def fingerprint(self) -> str:
        own = [self._model.fingerprint] if self._model else []
        return "-".join(own + [file_fingerprint(shipped_model(code)) for code in MODEL_LANGUAGES])

    def find(self, tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
        """The mentions in order, unlinked. `languages` has a code for each sentence."""
        if not len(tokens):
            return []
        codes = np.array(languages)
        sentences = {code: codes == code for code in sorted(set(languages))}
        spans, bits = self._tag(tokens, sentences)
        reader = NameReader(tokens, bits, languages, self._backbone)
        if self._own and SPECIES not in self._own.card.labels:
            return _mentions(list(map(reader.plain, spans)), tokens, languages)
        spans = with_binomials(spans, tokens, bits)
        spans = consistent(spans, tokens, bits, self._tagger(languages[0]).knows)
        if "de" in sentences:
            german = bits * _of_tokens(sentences["de"], tokens)
            spans = overlaid(spans, list(abbreviated_german(spans, tokens, german)), len(tokens))
        spans = self._with_tables(spans, tokens, sentences)
        names = reader.read(spans)
        names = list(filter(Scope(names, tokens, bits, self._backbone).admits, names))
        names += list(defined_abbreviations(names, tokens))
        return _mentions(sorted(names, key=attrgetter("first")), tokens, languages)

    def _tagger(self, language: str) -> Tagger:
        if self._own:
            card = self._own.card
            elsewhere = language in MODEL_LANGUAGES and card.language not in (None, language)
            if not (elsewhere and SPECIES in card.labels):
                return self._own
        return _shipped_tagger("de" if language == "de" else "en")

    def _tag(
        self, tokens: Tokens, sentences: dict[str, NDArray[np.bool_]]
    ) -> tuple[list[Tagged], Bits]:
        spans: list[Tagged] = []
        bits = np.zeros(len(tokens), np.uint32)
        for language, chosen in sentences.items():
            tagger = self._tagger(language)
            spoken = tagger.card.language or language
            own = self._features(spoken)(tokens, _of_tokens(chosen, tokens))
            found = tagger.tag(tokens, own if tagger.card.features else None, chosen)
            if spoken != language and tagger is not self._own:
                found = [span for span in found if span.label.startswith("lat_")]
            spans += found
            bits |= own
        return sorted(spans), bits

    def _with_tables(
        self, spans: list[Tagged], tokens: Tokens, sentences: dict[str, NDArray[np.bool_]]
    ) -> list[Tagged]:
        """Add the user's own names anywhere, and all listed ones in languages without a network."""
        listed = list(self._table_names(tokens, sentences))
        if not listed:
            return spans
        # The longer of two rivals wins, and the network wins a tie.
        by_length = sorted([*spans, *listed], key=lambda span: span.first - span.stop)
        return overlaid([], by_length, len(tokens))

    def _table_names(
        self, tokens: Tokens, sentences: dict[str, NDArray[np.bool_]]
    ) -> Iterator[Tagged]:
        backbone = self._backbone
        for language in sorted(backbone.own_languages):
            bits = self._features(language)(tokens)
            yield from table_names(
                tokens, bits, language, backbone, lambda usage: usage.source in backbone.own_sources
            )
        for language, chosen in sentences.items():
            if language not in MODEL_LANGUAGES and language in backbone.languages:
                bits = self._features(language)(tokens, _of_tokens(chosen, tokens))
                yield from table_names(tokens, bits, language, backbone, lambda usage: True)


def _of_tokens(of_sentences: NDArray[np.bool_], tokens: Tokens) -> NDArray[np.bool_]:
    return np.repeat(of_sentences, np.diff(tokens.sentences))


def _mentions(names: Sequence[Name], tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
    firsts = np.array([name.first for name in names], np.intp)
    lasts = np.array([name.stop - 1 for name in names], np.intp)
    sentences = tokens.sentence_of(firsts)
    columns = (
        tokens.starts[firsts],
        tokens.ends[lasts],
        sentences,
        tokens.starts[tokens.sentences[sentences]],
        tokens.ends[tokens.sentences[tokens.sentence_of(lasts) + 1] - 1],
    )
    return [
        Mention(
            start,
            end,
            tokens.text[start:end],
            name.parsed.name,
            name.label,
            round(name.confidence, 2),
            languages[sentence],
            Span(sentence_start, sentence_end),
            *name.parsed[1:],
        )
        for name, start, end, sentence, sentence_start, sentence_end in zip(
            names, *(column.tolist() for column in columns), strict=True
        )
    ]
