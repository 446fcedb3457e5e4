"""What the linker reads of a text, and several texts as one.

An array operation costs the same for a few names as for a hundred. So the names of many short texts
are weighed together, though each only by what its own text shows.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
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
from kgbot.structure.wording import Placement, Wording
from kgbot.text.word_types import Indices

PAIR_KINDS = ("", "apposition", "index", "synonym", "also-called", "parenthesis")

_NO_TOKEN = np.zeros(1, np.uint8)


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


class Texts(Placement):
    """The texts one after the other, with a token of no kind after each.

    `text` has the number of each mention's text, and `sizes` the number of mentions in each text.
    `starts` are the mentions' offsets, and `sentence_stops` the ends of their sentences in tokens.
    """

    def __init__(self, texts: Sequence[Text]) -> None:
        self.all, wordings = texts, [text.wording for text in texts]
        self.mentions = list(chain.from_iterable(wording.mentions for wording in wordings))
        self.sizes = np.array([len(wording.mentions) for wording in wordings])
        self.text = np.arange(len(texts)).repeat(self.sizes)
        self._offsets = list(accumulate((len(w.tokens.text) for w in wordings), initial=0))
        token_offsets = np.cumsum([0, *(len(w.tokens) + 1 for w in wordings[:-1])])

        def in_tokens(own: Sequence[Indices]) -> Indices:
            return np.asarray(np.concatenate(own) + token_offsets.repeat(list(map(len, own))))

        self.text_firsts = token_offsets[self.text]
        self.starts = np.concatenate([w.starts for w in wordings])
        self.starts += np.array(self._offsets)[self.text]
        self.firsts = in_tokens([w.firsts for w in wordings])
        self.stops = in_tokens([w.stops for w in wordings])
        self.section_bounds = in_tokens([w.section_bounds for w in wordings])
        self.ranks = np.concatenate([w.ranks for w in wordings])
        self.kinds = np.concatenate([part for w in wordings for part in (w.kinds, _NO_TOKEN)])
        self.gaps = np.concatenate([part for w in wordings for part in (w.gaps, _NO_TOKEN)])
        sentences = in_tokens([w.tokens.sentences for w in wordings])
        self.sentence_stops = sentences[sentences.searchsorted(self.stops)]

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
