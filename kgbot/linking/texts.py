"""What the linker reads of a text, and several texts as one."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.inference import Forest
from kgbot.linking.setting import Setting, find_setting
from kgbot.names.shapes import UNNAMED_SPECIES
from kgbot.parts import Part
from kgbot.records import NamePair
from kgbot.structure.entries import Outline, find_captions, find_entries, leading_name
from kgbot.structure.pairs import find_pairs
from kgbot.structure.wording import Joined, Wording
from kgbot.text.word_types import Indices

PAIR_KINDS = ("", "apposition", "index", "synonym", "also-called", "parenthesis")


class Text(NamedTuple):
    """A text that has mentions, with its pairs of names, its entries, and its place and time."""

    wording: Wording
    pairs: Sequence[NamePair]
    outlines: Sequence[Outline]
    setting: Setting


def read_text(
    wording: Wording,
    part: Part | None = None,
    headings: Sequence[Forest] | None = None,
) -> Text:
    """`part` is the text as it was read. `headings` replace the shipped forests in training."""
    part = part or Part(0, wording.tokens.text)
    return Text(
        wording,
        find_pairs(wording.tokens.text, wording.mentions),
        find_entries(wording, find_captions(part.text), headings),
        find_setting(wording.tokens, part.region, part.date),
    )


class Texts(Joined):
    """The names of many texts are weighed together, though each only by what its own text shows.

    `text_firsts` has the first token of each mention's text, and `sentence_stops` the end of its
    sentence.
    """

    def __init__(self, texts: Sequence[Text]) -> None:
        super().__init__([text.wording for text in texts], padding=1)
        self.all, self._offsets = texts, self.offsets.tolist()
        self.text_firsts = self.token_offsets[self.text]
        self.sentence_stops = self.sentences[self.sentences.searchsorted(self.stops)]

    def pairs(self) -> Indices:
        """Three rows: the mentions of each pair's name and of its other, and its kind's number."""
        ends = [
            (offset + pair.name.start, offset + pair.other.start, PAIR_KINDS.index(pair.kind))
            for text, offset in zip(self.all, self._offsets, strict=False)
            for pair in text.pairs
        ]
        table = np.array(ends, np.intp).reshape(-1, 3).T
        table[:2] = self.starts.searchsorted(table[:2])
        return table

    def entries(self) -> Indices:
        """Five rows: start, end, the run of the heading's mentions, and the leading one of those.

        The first column is an entry that holds nothing.
        """
        firsts = accumulate(self.sizes.tolist(), initial=0)
        table = [
            (
                offset + outline.span.start,
                offset + outline.span.end,
                first + outline.names.start,
                first + outline.names.stop,
                first + leading_name(outline, text.wording),
            )
            for text, offset, first in zip(self.all, self._offsets, firsts, strict=False)
            for outline in text.outlines
        ]
        return np.array([(-1, -1, 0, 0, -1), *table]).T

    def of_any_species(self) -> NDArray[np.bool_]:
        """The mentions that "sp.", "spp." or "species" follows."""
        return np.array(
            [
                "".join(text.wording.tokens.words(stop, stop + 1)) in UNNAMED_SPECIES
                for text in self.all
                for stop in text.wording.stops.tolist()
            ]
        )
