"""A text as the stages for people and places see it: its words, and the plants among them."""

import hashlib
import re
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from kgbot.extract.entities.features import token_features
from kgbot.extract.entities.lexicon import model_folder
from kgbot.extract.places.defaults import default_identity
from kgbot.extract.places.terms import kinds_of
from kgbot.records import Mention, Span
from kgbot.shipped import file_fingerprint
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices

_LETTERS = re.compile(r"[^\W\d_]+")
# Room for the markup and line breaks within a printed authorship.
_AUTHOR_SLACK = 40
# What the network reads for each word of a plant's name, and of its author's.
STAND_INS = ["❀", "✎"]


class Reading:
    """Positions are token numbers. A plant's run of tokens takes in its authors.

    `masked` are the tokens with signs in place of those runs, and `bits` their features. Most
    unknown capitalised words in a book on plants are plants, and would pass for people or places.
    """

    def __init__(self, tokens: Tokens, languages: Sequence[str], plants: Sequence[Mention]) -> None:
        self.tokens, self.plants, self._languages = tokens, plants, languages
        self.words = tokens.spelt
        self.gaps = tokens.gaps.tobytes()
        self.sentences = np.repeat(np.arange(len(tokens.sentences) - 1), np.diff(tokens.sentences))
        self.plant_firsts = tokens.ends.searchsorted([plant.start for plant in plants], "right")
        self.plant_stops = tokens.starts.searchsorted(list(map(self._author_end, plants)))
        self.masked = self._masked()
        self.bits = token_features(self.masked)

    def word(self, at: int) -> str:
        """A space beyond the ends of the text."""
        return self.words[at] if 0 <= at < len(self.words) else " "

    def joined(self, at: int) -> bool:
        """Whether the token is in the same paragraph as the one before it."""
        return 0 < at < len(self.words) and self.gaps[at] != Gap.PARAGRAPH

    def sentence(self, at: int) -> int:
        return int(self.sentences.item(at))

    def language(self, at: int) -> str:
        return self._languages[self.sentences.item(at)]

    def sentence_span(self, at: int) -> Span:
        return self.tokens.sentence_span(self.sentences.item(at))

    def spelling(self, first: int, stop: int) -> str:
        """The clean spelling of a run of tokens."""
        words, gaps = self.words, self.gaps
        if stop == first + 1:
            return words[first]
        rest = (
            " " + words[at] if gaps[at] and words[at - 1] not in "-'" else words[at]
            for at in range(first + 1, stop)
        )
        return words[first] + "".join(rest)

    def among(self, words: Set[str]) -> Indices:
        """The tokens that read as any of these words."""
        forms = self.tokens.forms
        wanted = np.fromiter(map(words.__contains__, forms), np.bool_, len(forms))
        return np.flatnonzero(wanted[self.tokens.types])

    def _masked(self) -> Tokens:
        tokens, firsts = self.tokens, self.plant_firsts
        name_stops = tokens.starts.searchsorted([plant.end for plant in self.plants])
        # Monte Rosa is no rose.
        terms = kinds_of("before", "own_before")
        kept = np.array(
            [(w := self.word(at - 1)).istitle() and w.lower() in terms for at in firsts.tolist()],
            np.bool_,
        )
        kept &= self.plant_stops == firsts + 1
        types = tokens.types.copy()
        for number, stops in ((1, self.plant_stops), (0, name_stops)):
            size = len(types) + 1
            steps = np.bincount(firsts[~kept], minlength=size) - np.bincount(
                stops[~kept], minlength=size
            )
            types[steps.cumsum()[:-1] > 0] = len(tokens.forms) + number
        used = np.bincount(types) > 0
        forms = list(compress([*tokens.forms, *STAND_INS], used.tolist()))
        return replace(tokens, types=(used.cumsum() - 1)[types], forms=forms)

    def _author_end(self, plant: Mention) -> int:
        end = plant.end
        if plant.authorship:
            limit = end + len(plant.authorship) + _AUTHOR_SLACK
            for word in _LETTERS.findall(plant.authorship):
                if (found := self.tokens.text.find(word, end, limit)) >= 0:
                    end = found + len(word)
        return end


@cache
def model_fingerprint() -> str:
    files = map(file_fingerprint, sorted(model_folder().iterdir()))
    return hashlib.sha256(" ".join([default_identity(), *files]).encode()).hexdigest()[:16]
