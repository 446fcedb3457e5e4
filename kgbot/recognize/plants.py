"""Find the plant names in a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain, compress, islice, pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgbot.backbone.checklist_entry import UNDETERMINED
from kgbot.backbone.lookup import Backbone
from kgbot.errors import InputError
from kgbot.inference import Columns, Forest, load_forest
from kgbot.recognize.consistency import (
    abbreviated_species,
    defined_abbreviations,
    other_occurrences,
)
from kgbot.recognize.ditto import with_dittoed
from kgbot.recognize.evidence import name_evidence
from kgbot.recognize.features import (
    BITS_KNOWN,
    LANGUAGES,
    MultilingualFeatures,
    positions_by_language,
    table_languages,
)
from kgbot.recognize.listed import (
    by_their_endings,
    compared,
    newly_described,
    own_names,
    with_binomials,
    with_species_unnamed,
)
from kgbot.recognize.model import SUFFIX, Model, load_model
from kgbot.recognize.names import SPECIES, Name, NameReader, marked_names
from kgbot.recognize.scope import Scope
from kgbot.recognize.spans import filled, overlaid, touching
from kgbot.recognize.tagger import Bits, Tagged, Tagger
from kgbot.records import Mention, Span
from kgbot.shipped import file_fingerprint, shipped
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices

NETWORK = shipped("models") / f"plants{SUFFIX}"
FOREST = shipped("models") / "names.onnx"
# The shipped network's labels for vernacular names start so. The sentence gives the language.
ANY_LANGUAGE = f"{UNDETERMINED}_"

# The network proposes words that are this likely to be a name, and the forest reports a name that
# is this likely to be right.
_PROPOSED, _REPORTED = 0.04, 0.45
# The forest is too sure in a book that is not about plants, which has so many tokens to a name.
_SPARSE, _FEW_NAMES, _REPORTED_IF_SPARSE = 2000, 5, 0.66
# From this confidence on, a span counts as evidence for the others.
_LIKELY = 0.3
_FIRST = attrgetter("first")


class Proposal(NamedTuple):
    """The spans that the networks find and those that they think possible, and the features."""

    spans: Sequence[Tagged]
    bits: Bits

    def of_each(self, texts: Sequence[Tokens]) -> Iterator["Proposal"]:
        """The share of each of the texts in a batch."""
        if len(texts) == 1:
            yield self
            return
        for first, stop in pairwise(accumulate(map(len, texts), initial=0)):
            start, end = (bisect_left(self.spans, at, key=_FIRST) for at in (first, stop))
            spans = [Tagged(a - first, b - first, c, d) for a, b, c, d in self.spans[start:end]]
            yield Proposal(spans, self.bits[first:stop])


class Candidates(NamedTuple):
    """A text's possible names in order, and which of them the network or a table found.

    `certain` has the first tokens of those that need no check.
    """

    names: Sequence[Name]
    likely: Sequence[bool]
    certain: frozenset[int]


_NO_CANDIDATES = Candidates((), (), frozenset())


@cache
def _shipped_tagger() -> Tagger:
    return Tagger(load_model(NETWORK))


class PlantRecognizer:
    """A network proposes names, the grammar reads them, and a forest weighs each in its document.

    Vernacular names are found in German, English, French and Italian. In other languages only
    scientific names are reported, and those of the user's own tables.

    A user's `model` takes the place of both network and forest, except that a plant model of one
    language leaves the other three to them. One without the label lat_species is run as it is.
    `network` and `forest` stand in for the shipped ones while those are trained.
    """

    def __init__(
        self,
        backbone: Backbone,
        model: Path | Model | None = None,
        network: Model | None = None,
        forest: Forest | None = None,
    ) -> None:
        self._backbone = backbone
        self._model = load_model(model) if isinstance(model, Path) else model
        if self._model and self._model.card.features not in (None, *BITS_KNOWN):
            raise InputError("The model was trained with other features than the plant tagger's.")
        self._own = Tagger(self._model) if self._model else None
        self._network = Tagger(network) if network else None
        self._forest = forest
        self._features = MultilingualFeatures(backbone)

    @cached_property
    def fingerprint(self) -> str:
        own = [self._model.fingerprint] if self._model else []
        return "-".join([*own, file_fingerprint(NETWORK), file_fingerprint(FOREST)])

    def find(self, tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
        """The mentions in order, unlinked. `languages` has a code for each sentence."""
        return self.settle(tokens, languages, self.propose(tokens, [languages]))

    def propose(self, tokens: Tokens, languages: Sequence[Sequence[str]]) -> Proposal:
        """Run the networks over one text or many. Each text has its list of languages."""
        spoken = list(chain.from_iterable(map(table_languages, languages)))
        spans: list[Tagged] = []
        bits = np.zeros(len(tokens), np.uint32)
        for language, at in positions_by_language(tokens, spoken).items():
            part = tokens.select(at)
            if own := self._own_tagger(language):
                bits[at] = features = self._features.of_language(own.card.language or language)(
                    part
                )
                known = np.uint32(BITS_KNOWN.get(own.card.features or "", 0))
                spans += own.tag(part, features & known, at)
            else:
                bits[at] = features = self._features.of_language(language)(part)
                found = self._tagger.tag(part, features, at, _PROPOSED)
                spans += [
                    Tagged(first, stop, label.replace(ANY_LANGUAGE, f"{language}_"), confidence)
                    for first, stop, label, confidence in found
                ]
        return Proposal(sorted(spans, key=_FIRST), bits)

    def settle(
        self, tokens: Tokens, languages: Sequence[str], proposal: Proposal, least: float = _REPORTED
    ) -> list[Mention]:
        """The mentions of one text that are at `least` so likely, from what `propose` found."""
        return self.settle_all(tokens, [tokens], [languages], proposal, least)[0]

    def settle_all(
        self,
        tokens: Tokens,
        texts: Sequence[Tokens],
        languages: Sequence[Sequence[str]],
        proposal: Proposal,
        least: float = _REPORTED,
    ) -> list[list[Mention]]:
        """As `settle`, for each of the `texts` that make up the `tokens`."""
        if self._own and SPECIES not in self._own.card.labels:
            return list(map(self._as_tagged, texts, languages, proposal.of_each(texts)))
        candidates, evidence = self.weighed(tokens, texts, languages, proposal)
        forest, rows = self._forest or load_forest(FOREST), sum(len(c.names) for c in candidates)
        chances = iter(forest.probabilities(evidence, rows).tolist() if rows else ())
        found = []
        each = zip(candidates, texts, languages, accumulate(map(len, texts)), strict=True)
        for (possible, _, certain), text, spoken, stop in each:
            names = likely_names(
                possible, list(islice(chances, len(possible))), certain, len(text), least
            )
            names = sorted([*names, *defined_abbreviations(names, text)], key=_FIRST)
            bits = proposal.bits[stop - len(text) : stop]
            whole = with_dittoed(names, text, bits, self._backbone)
            found.append(mentions_of(whole, text, spoken) if names else [])
        return found

    def _as_tagged(
        self, tokens: Tokens, languages: Sequence[str], proposal: Proposal
    ) -> list[Mention]:
        reader = NameReader(tokens, proposal.bits, languages, self._backbone)
        return mentions_of(list(map(reader.plain, proposal.spans)), tokens, languages)

    def weighed(
        self,
        tokens: Tokens,
        texts: Sequence[Tokens],
        languages: Sequence[Sequence[str]],
        proposal: Proposal,
    ) -> tuple[list[Candidates], Columns]:
        """All that may be a name in each text, and a row of evidence on each of those."""
        candidates = list(map(self._candidates, texts, languages, proposal.of_each(texts)))
        if not (likely := [each for found in candidates for each in found.likely]):
            return candidates, {}
        return candidates, name_evidence(
            [found.names for found in candidates],
            np.array(likely),
            tokens,
            np.cumsum([0, *map(len, texts)]),
            proposal.bits,
            list(chain.from_iterable(languages)),
            self._tagger.knows,
        )

    def _candidates(
        self, tokens: Tokens, languages: Sequence[str], proposal: Proposal
    ) -> Candidates:
        if not len(tokens):
            return _NO_CANDIDATES
        bits = proposal.bits
        likely, possible, certain = self._spans(tokens, languages, proposal)
        if not (likely or possible):
            return _NO_CANDIDATES
        reader = NameReader(tokens, bits, languages, self._backbone)
        names = reader.read(likely)
        extents = [Tagged(name.first, name.extent, "", 0) for name in names]
        possible = [span for span in possible if not touching(extents, span)]
        further = reader.read(possible) if possible else []
        further = [n for n in further if not touching(extents, Tagged(n.first, n.stop, "", 0))]
        firsts, found = set(map(_FIRST, names)), sorted(names + further, key=_FIRST)
        if any(name.genus for name in found):
            found = list(filter(Scope(names, tokens, bits, self._backbone).admits, found))
        return Candidates(found, [name.first in firsts for name in found], certain)

    def _spans(
        self, tokens: Tokens, languages: Sequence[str], proposal: Proposal
    ) -> tuple[Sequence[Tagged], Sequence[Tagged], frozenset[int]]:
        """The likely spans, the possible ones, and where those start that need no check."""
        spans, bits = proposal
        known = _in_known_languages(spans, tokens, languages)
        owned: list[Tagged] = []
        if self._own:
            spoken = table_languages(languages)
            sentences = tokens.sentence_of(np.array([span.first for span in spans], np.intp))
            owned = list(compress(spans, (self._own_tagger(spoken[at]) for at in sentences)))
        spans = filled(owned, known) if owned else known
        unnamed = list(with_species_unnamed(spans, tokens, bits, self._backbone))
        spans = overlaid(spans, unnamed)
        certain = {span.first for span in chain(owned, unnamed)}
        likely: Sequence[Tagged] = [
            s for s in spans if s.confidence >= _LIKELY or s.first in certain
        ]
        likely = overlaid(with_binomials(likely, bits), marked_names(tokens, bits, self._backbone))
        likely = filled(likely, [*newly_described(tokens, bits), *compared(tokens, bits)])
        likely = filled(likely, list(by_their_endings(tokens, bits)))
        likely = filled(likely, abbreviated_species(likely, tokens, bits))
        if listed := list(self._own_names(tokens, languages)):
            # The longer of two rivals wins, and the network wins a tie.
            likely = filled((), sorted([*likely, *listed], key=lambda span: span.first - span.stop))
            certain.update(span.first for span in listed)
        possible = [span for span in spans if span.confidence < _LIKELY]
        possible = list(filled(possible, other_occurrences(likely, tokens, bits)))
        return likely, possible, frozenset(certain)

    @property
    def _tagger(self) -> Tagger:
        return self._network or _shipped_tagger()

    def _own_tagger(self, language: str) -> Tagger | None:
        """The user's model, if it is the one for this language."""
        if not self._own:
            return None
        card = self._own.card
        elsewhere = card.language in LANGUAGES and card.language != language
        return None if elsewhere and SPECIES in card.labels else self._own

    def _own_names(self, tokens: Tokens, languages: Sequence[str]) -> Iterator[Tagged]:
        """The names of the user's own tables, in any sentence."""
        backbone = self._backbone
        for language in sorted(backbone.own_languages):
            # A table that states no language is looked up as German and as English.
            spoken = [
                ("de" if code == "de" else "en") if language == UNDETERMINED else language
                for code in languages
            ]
            for code, at in positions_by_language(tokens, spoken).items():
                part = tokens.select(at)
                bits = self._features.of_language(code)(part)
                yield from _placed(own_names(part, bits, code, backbone, self._tagger.knows), at)


def likely_names(
    possible: Sequence[Name],
    chances: Sequence[float],
    certain: frozenset[int],
    tokens: int,
    least: float,
) -> list[Name]:
    """The names that are likely enough in a text of so many `tokens`, each with its chance."""
    if tokens > _SPARSE * (sum(chance >= least for chance in chances) + _FEW_NAMES):
        least = max(least, _REPORTED_IF_SPARSE)
    names = []
    for name, chance in zip(possible, chances, strict=True):
        if name.first not in certain:
            name.confidence = chance
        if name.first in certain or chance >= least:
            names.append(name)
    return names


def _in_known_languages(
    spans: Sequence[Tagged], tokens: Tokens, languages: Sequence[str]
) -> Sequence[Tagged]:
    """Without the vernacular names of languages that the network has not learnt.

    Latin passages count as their text's language, if it has another.
    """
    known = set(LANGUAGES).intersection(languages)
    if len(known) == len(set(languages)):
        return spans
    sentences = tokens.sentence_of(np.array([span.first for span in spans], np.intp)).tolist()
    return [
        span
        for span, language in zip(spans, map(languages.__getitem__, sentences), strict=True)
        if span.label.startswith("lat_")
        or language in known
        or (language == "la" and (known or span.label.startswith("la_")))
    ]


def _placed(spans: Iterable[Tagged], at: Indices) -> Iterator[Tagged]:
    """From the tokens of some sentences to those of the whole text."""
    for first, stop, label, confidence in spans:
        yield Tagged(at.item(first), at.item(stop - 1) + 1, label, confidence)


def mentions_of(names: Sequence[Name], tokens: Tokens, languages: Sequence[str]) -> list[Mention]:
    sentences, start_of, end_of = tokens.sentences.tolist(), tokens.starts.item, tokens.ends.item
    mentions = []
    for name in names:
        start, end, parsed = start_of(name.first), end_of(name.stop - 1), name.parsed
        sentence = bisect_right(sentences, name.first) - 1
        stop = sentences[bisect_left(sentences, name.stop, sentence)]
        mention = Mention(
            start,
            end,
            tokens.text[start:end],
            parsed.name,
            name.label,
            round(name.confidence * 100) / 100,
            languages[sentence],
            Span(start_of(sentences[sentence]), end_of(stop - 1)),
            parsed.authorship,
            parsed.cultivar,
            parsed.qualifier,
            parsed.act,
        )
        mentions.append(mention)
    return mentions
