"""A text's tokens by their kind, with its names placed among them."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgbot.records import Mention, Section
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, lower_case, numbered
from kgbot.text.wordlists import word_lists


class Kind:
    """Trained forests depend on these values. Kinds that behave alike are neighbours."""

    NOTHING = 0  # beyond the text
    END_OF_CAPTION = 1  # "]"
    STOP = 2
    COLON = 3
    DASH = 4
    CLOSING = 5
    OPENING = 6
    COMMA = 7
    OR = 8
    AND = 9
    QUOTE = 10
    SIGN = 11
    NUMBER = 12
    INITIAL = 13
    CAPITALS = 14
    CAPITALISED = 15
    NAMING = 16  # "called", "Namen"
    ARTICLE = 17
    FILLER = 18  # may stand within a naming phrase: "commonly", "auch"
    WORD = 19


KINDS = Kind.WORD + 1


_WORDS = word_lists("kgbot.structure", "pairs")
_LISTED = {
    word: kind
    for kind, words in (
        (Kind.FILLER, _WORDS["f"] | _WORDS["a"]),
        (Kind.ARTICLE, _WORDS["t"]),
        (Kind.NAMING, _WORDS["k"] | _WORDS["m"] | _WORDS["="]),
        (Kind.OR, _WORDS["o"]),
        (Kind.AND, _WORDS["&"] | {"&"}),
        (Kind.STOP, ".!?"),
        (Kind.COLON, ":="),
        (Kind.DASH, ("-", "--", "–", "—")),
        (Kind.CLOSING, ")"),
        (Kind.END_OF_CAPTION, "]"),
        (Kind.OPENING, "(["),
        (Kind.COMMA, ",;/"),
        (Kind.QUOTE, "\"'“”‘„«»"),
    )
    for word in words
}
_IS_ROMAN = re.compile("[IVXLC]{2,8}").fullmatch
_LABEL_RANKS = {"lat_species": 1, "lat_genus": 2}


class Placement:
    """Tokens by their `kinds` and `gaps`. Mention `i` takes those from `firsts[i]` to `stops[i]`.

    `ranks` is 0 for a vernacular name, and 1, 2 or 3 for the scientific name of a species, a genus
    or a higher group. Each two `section_bounds` enclose what is not the body, such as an index.
    """

    kinds: NDArray[np.uint8]
    gaps: NDArray[np.uint8]
    mentions: Sequence[Mention]
    firsts: Indices
    stops: Indices
    ranks: Indices
    section_bounds: Indices

    def in_body(self, at: Indices) -> NDArray[np.bool_]:
        return np.asarray(self.section_bounds.searchsorted(at, "right") % 2 == 0)

    def kind_at(self, at: Indices) -> NDArray[np.uint8]:
        return np.asarray(self.kinds.take(at, mode="clip") * ((at >= 0) & (at < len(self.kinds))))

    @cached_property
    def named(self) -> "Count":
        """Counts the tokens within names."""
        return Count(self._in_name)

    @cached_property
    def plain(self) -> "Count":
        """Counts the words in lower case that are neither in a name nor lead up to one."""
        return Count((self.kinds == Kind.WORD) & ~self._in_name)

    @cached_property
    def naming(self) -> "Count":
        return Count(self.kinds == Kind.NAMING)

    @cached_property
    def paragraphs(self) -> "Count":
        """Counts the tokens that begin a paragraph."""
        return Count(self.gaps == Gap.PARAGRAPH)

    @cached_property
    def _in_name(self) -> NDArray[np.bool_]:
        steps = np.zeros(len(self.kinds) + 1, np.int8)
        steps[self.firsts] = 1
        steps[self.stops] -= 1
        return steps[:-1].cumsum(dtype=np.int8) > 0


class Wording(Placement):
    """One text and its mentions, whose offsets are `starts`.

    `lower` has the tokens' forms in lower case.
    """

    def __init__(
        self, tokens: Tokens, mentions: Sequence[Mention], sections: Sequence[Section] = ()
    ) -> None:
        self.tokens, self.mentions, self.gaps = tokens, mentions, tokens.gaps
        self.starts = np.array([mention.start for mention in mentions], np.intp)
        self.firsts = tokens.ends.searchsorted(self.starts, "right")
        ends = [mention.end for mention in mentions] + [
            at for s in sections for at in (s.start, s.end)
        ]
        bounds = tokens.starts.searchsorted(ends)
        self.stops, self.section_bounds = bounds[: len(mentions)], bounds[len(mentions) :]
        self.ranks = np.array(
            [_LABEL_RANKS.get(m.label, 3 * m.label.startswith("lat_")) for m in mentions], np.intp
        )
        self.lower = lower_case(tokens.forms)
        self.kinds = np.frombuffer(bytes(map(_kind, tokens.forms)), np.uint8).take(tokens.types)

    @cached_property
    def words(self) -> Indices:
        """Numbers the tokens' words, whatever their case."""
        return numbered(self.lower)[0][self.tokens.types]


class Joined(Placement):
    """Texts one after the other, with `padding` tokens of no kind after each.

    An array operation costs the same for a few names as for a hundred, so short texts are worked on
    together. `offsets` and `token_offsets` say where each text begins, and where the last one ends.
    `text` has the number of each mention's text, and `sizes` the number of mentions in each text.
    """

    def __init__(self, wordings: Sequence[Wording], padding: int) -> None:
        self.wordings, self._padding = wordings, padding
        self.mentions = list(chain.from_iterable(wording.mentions for wording in wordings))
        self.sizes = np.array([len(wording.mentions) for wording in wordings])
        self.text = np.arange(len(wordings)).repeat(self.sizes)
        self.offsets = np.array([0, *accumulate(len(w.tokens.text) for w in wordings)])
        self.token_offsets = np.array([0, *accumulate(len(w.kinds) + padding for w in wordings)])
        self.starts = _shifted([w.starts for w in wordings], self.offsets)
        self.firsts = _shifted([w.firsts for w in wordings], self.token_offsets)
        self.stops = _shifted([w.stops for w in wordings], self.token_offsets)
        self.section_bounds = _shifted([w.section_bounds for w in wordings], self.token_offsets)
        self.sentences = _shifted([w.tokens.sentences for w in wordings], self.token_offsets)
        self.ranks = np.concatenate([w.ranks for w in wordings])
        self.kinds = self.padded([w.kinds for w in wordings])
        self.gaps = self.padded([w.gaps for w in wordings])

    def padded(self, columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """A value for each token of each text as one array, with 0 for the padding."""
        padding = np.zeros(self._padding, columns[0].dtype)
        return np.concatenate([part for column in columns for part in (column, padding)])

    def clipped(self, at: Indices, anchors: Indices) -> Indices:
        """For each of `at`, the nearest token in the text of its anchor."""
        following = self.token_offsets.searchsorted(anchors, "right")
        last = self.token_offsets[following] - self._padding - 1
        return np.asarray(np.minimum(np.maximum(at, self.token_offsets[following - 1]), last))

    @cached_property
    def forms(self) -> list[str]:
        """An empty one for the padding, and then those of each text."""
        return ["", *chain.from_iterable(wording.tokens.forms for wording in self.wordings)]

    @cached_property
    def lower(self) -> list[str]:
        return ["", *chain.from_iterable(wording.lower for wording in self.wordings)]

    @cached_property
    def types(self) -> Indices:
        """Where each token is in `forms` and `lower`."""
        return self._numbered([wording.tokens.types for wording in self.wordings])

    @cached_property
    def words(self) -> Indices:
        """Numbers the tokens' words, whatever their case. No two texts share a number."""
        return self._numbered([wording.words for wording in self.wordings])

    def _numbered(self, columns: Sequence[Indices]) -> Indices:
        firsts = accumulate((len(wording.lower) for wording in self.wordings), initial=1)
        return self.padded([own + first for own, first in zip(columns, firsts, strict=False)])


def _shifted(columns: Sequence[Indices], offsets: Indices) -> Indices:
    if len(columns) == 1:
        return columns[0]
    return np.asarray(np.concatenate(columns) + offsets[:-1].repeat(list(map(len, columns))))


class Count:
    """How many of the marked tokens lie in each of many runs. A run may reach beyond the text."""

    def __init__(self, marked: NDArray[np.bool_]) -> None:
        self._before = np.zeros(len(marked) + 1, np.int32)
        marked.cumsum(out=self._before[1:])

    def __call__(self, firsts: Indices, stops: Indices) -> NDArray[np.int32]:
        return self._before.take(stops, mode="clip") - self._before.take(firsts, mode="clip")


@lru_cache(maxsize=1 << 16)
def _kind(form: str) -> int:
    initial = form[0]
    if len(form) == 1 and initial.isupper():
        return Kind.INITIAL
    if listed := _LISTED.get(form.lower()):
        return listed
    if form.isupper():
        return Kind.NUMBER if _IS_ROMAN(form) else Kind.CAPITALS
    if initial.isupper():
        return Kind.CAPITALISED
    return Kind.NUMBER if initial.isdigit() else Kind.WORD if initial.isalpha() else Kind.SIGN
