"""A text as the stages for people and places see it: its words, and the network's proposals."""

import hashlib
import re
from collections.abc import Iterator, Sequence, Set
from functools import cache

import numpy as np

from kgbot.extract.entities.features import INFLECTED, LEXICON, WELL_KNOWN, token_features
from kgbot.extract.entities.lexicon import SURE, WordClass, level_in, model_folder
from kgbot.extract.places.defaults import default_identity
from kgbot.recognize.model import SUFFIX, load_model
from kgbot.recognize.tagger import Tagged, Tagger
from kgbot.records import Mention, Span
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens

MODEL_FILE = f"entities{SUFFIX}"

_LETTERS = re.compile(r"[^\W\d_]+")
# Room for the markup and line breaks within a printed authorship.
_AUTHOR_SLACK = 40
_MOST_HYPHENS = 5
_SURE_OF_NAME = 0.9


class Reading:
    """Positions are token numbers. `botanical` marks the plant names and their authors."""

    def __init__(self, tokens: Tokens, languages: Sequence[str], plants: Sequence[Mention]) -> None:
        self.tokens, self.plants, self._languages = tokens, plants, languages
        self.words = tokens.words(0, len(tokens))
        self.gaps = tokens.gaps.tobytes()
        self.bits = token_features(tokens)
        self.sentence: list[int] = tokens.sentence_of(np.arange(len(tokens))).tolist()
        self.botanical = bytearray(len(tokens))
        self.plant_bounds = self._bounds([(plant.start, plant.end) for plant in plants])
        self.proposals = [
            piece for tagged in _tagger().tag(tokens, self.bits) for piece in self._pieces(tagged)
        ]
        self._mark_plants()
        self._forms = {form: number for number, form in enumerate(tokens.forms)}

    def word(self, at: int) -> str:
        """A space beyond the ends of the text."""
        return self.words[at] if 0 <= at < len(self.words) else " "

    def joined(self, at: int) -> bool:
        """Whether the token is in the same paragraph as the one before it."""
        return 0 < at < len(self.words) and self.gaps[at] != Gap.PARAGRAPH

    def glued(self, at: int) -> bool:
        return 0 < at < len(self.words) and self.gaps[at] == Gap.NONE

    def compound_end(self, at: int, step: int) -> int:
        """The far word of a hyphenated name such as Saas-Fee, going by `step`."""
        for _ in range(_MOST_HYPHENS):
            hyphen = at + step
            if self.word(hyphen) != "-" or not self.word(hyphen + step)[0].isupper():
                break
            if not (self.glued(hyphen) and self.glued(hyphen + 1)):
                break
            at = hyphen + step
        return at

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or self.sentence[at] != self.sentence[at - 1]

    def language(self, at: int) -> str:
        return self._languages[self.sentence[at]]

    def sentence_span(self, at: int) -> Span:
        return self.tokens.sentence_span(self.sentence[at])

    def level(self, at: int, word_class: WordClass) -> int:
        return level_in(self.bits.item(at), word_class, self.language(at))

    def common(self, at: int) -> bool:
        """Whether the lexicon, or this text, knows the word as a common one."""
        bits = self.bits.item(at)
        language = self.language(at)
        if bits & LEXICON and not bits & INFLECTED:
            if level_in(bits, WordClass.COMMON, language) == SURE:
                return True
            if language == "de" or bits & WELL_KNOWN:
                return False
        return self.words[at].lower() in self._forms

    def spelling(self, first: int, stop: int) -> str:
        """The clean spelling of a run of tokens."""
        words, gaps = self.words, self.gaps
        rest = (
            " " + words[at] if gaps[at] and words[at - 1] not in "-'" else words[at]
            for at in range(first + 1, stop)
        )
        return words[first] + "".join(rest)

    def having(self, features: int) -> list[int]:
        """The tokens with any of these features."""
        return np.flatnonzero(self.bits & features).tolist()

    def among(self, words: Set[str]) -> list[int]:
        """The tokens that read as any of these words."""
        wanted = np.zeros(len(self._forms), bool)
        wanted[[self._forms[word] for word in words if word in self._forms]] = True
        return np.flatnonzero(wanted[self.tokens.types]).tolist()

    def _mark_plants(self) -> None:
        """A one-word plant name gives way in Monte Rosa, and to a sure name if it is unlinked."""
        sure = {
            at: stop - first
            for first, stop, _, confidence in self.proposals
            if confidence >= _SURE_OF_NAME
            for at in range(first, stop)
        }
        authored = self._bounds([(plant.start, self._author_end(plant)) for plant in self.plants])
        for plant, (first, stop) in zip(self.plants, authored, strict=True):
            contested = stop == first + 1 and sure.get(first, 0) > (plant.link.taxon is not None)
            if not contested:
                self.botanical[first:stop] = b"\1" * (stop - first)

    def _bounds(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        starts, ends = np.array(spans, np.intp).reshape(-1, 2).T
        firsts = np.searchsorted(self.tokens.ends, starts, side="right")
        stops = np.searchsorted(self.tokens.starts, ends)
        return list(zip(firsts.tolist(), stops.tolist(), strict=True))

    def _author_end(self, plant: Mention) -> int:
        end = plant.end
        if plant.authorship:
            limit = end + len(plant.authorship) + _AUTHOR_SLACK
            for word in _LETTERS.findall(plant.authorship):
                if (found := self.tokens.text.find(word, end, limit)) >= 0:
                    end = found + len(word)
        return end

    def _pieces(self, tagged: Tagged) -> Iterator[Tagged]:
        """The network sees no line breaks, and a name does not run on into the next paragraph."""
        first = tagged.first
        for at in range(first + 1, tagged.stop + 1):
            if at == tagged.stop or not self.joined(at):
                yield tagged._replace(first=first, stop=at)
                first = at


_latest: list[Reading] = []


def read(tokens: Tokens, languages: Sequence[str], plants: Sequence[Mention]) -> Reading:
    """The network runs once on a text, though both stages ask."""
    for reading in tuple(_latest):
        if reading.tokens is tokens and reading.plants is plants:
            return reading
    reading = Reading(tokens, languages, plants)
    _latest[:] = [reading]
    return reading


@cache
def model_fingerprint() -> str:
    digest = hashlib.sha256(default_identity().encode())
    for path in sorted(model_folder().iterdir()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _tagger() -> Tagger:
    return Tagger(load_model(model_folder() / MODEL_FILE))
