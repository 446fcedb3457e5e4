"""The entries of a herbal, flora, field guide or dictionary: a heading, and the text below it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgbot.inference import Forest, load_forest
from kgbot.names.vernacular import vernacular_key
from kgbot.records import Span
from kgbot.shipped import shipped
from kgbot.structure.headings import NAME_REACH, possible_headings
from kgbot.structure.treatments import find_treatments
from kgbot.structure.wording import Kind, Wording
from kgbot.text.sentences import Gap

ENTRY_FOREST = shipped("models") / "entry-headings.onnx"
OTHER_FOREST = shipped("models") / "other-headings.onnx"

_LIKELY = 0.45
# In a paper, the grammar of nomenclature settles a heading. A book sets synonyms and captions in
# the same form, so from so many possible headings on, that is only evidence for the forest.
_BOOK_LINES = 400
_SHORT_PARAGRAPH = 30
# A heading's names follow one another with at most so many tokens between, authors included.
_BETWEEN_NAMES = 12
_MOST_NAMES = 12
# No entry goes on for so many tokens without a word of its heading.
_UNNAMED_FOR = 2000
# A section is about the plant of the entry above if so many of its names are that one's.
_FEWEST_OF_SUBJECT, _SHARE_OF_SUBJECT = 2, 0.25
# As transcribers mark it.
_CAPTION = re.compile(r"\[Illustration\b[^][]{0,2000}+\]")


class Outline(NamedTuple):
    """An entry whose plant is not yet known. `names` are the numbers of its heading's mentions.

    `span` ends at the next heading that is not about its plant, so outlines do not nest.
    """

    span: Span
    heading: Span
    names: range


def find_entries(
    wording: Wording, captions: Sequence[Span] = (), forests: Sequence[Forest] | None = None
) -> list[Outline]:
    """The entries in text order. An entry is found only if a name in its heading was.

    No heading stands in the `captions`. `forests` replace the two shipped ones in training.
    """
    tokens = wording.tokens
    if not wording.mentions:
        return []
    formal = find_treatments(wording)
    if not formal.headings and tokens.gaps.max() < Gap.LINE:
        return []
    lines, evidence = possible_headings(wording, formal)
    opens, closes = (
        forest.probabilities(evidence, len(lines.firsts))
        for forest in forests or map(load_forest, (ENTRY_FOREST, OTHER_FOREST))
    )
    is_formal = evidence["formal"] & (len(lines.firsts) < _BOOK_LINES)
    is_open = ~is_formal & ~evidence["within_treatment"]
    opens, closes = opens * is_open + is_formal, closes * is_open
    marks = [at for caption in captions for at in (caption.start, caption.end)]
    in_text = np.searchsorted(marks, tokens.starts[lines.firsts], "right") % 2 == 0
    headings = np.flatnonzero((opens + closes >= _LIKELY) & wording.in_body(lines.firsts) & in_text)
    firsts = lines.firsts[headings]
    bounds = np.sort(np.concatenate([firsts, wording.section_bounds, [len(tokens)]]))
    stops = bounds[bounds.searchsorted(firsts, "right")]
    names = _HeadingNames(wording)
    found: list[tuple[int, int, int, range]] = []
    for line, first, stop in zip(headings.tolist(), firsts.tolist(), stops.tolist(), strict=True):
        own = names.between(lines.mentions.item(line), first, stop)
        if opens[line] < closes[line] or not own:
            if found and found[-1][2] == first and names.goes_on(found[-1][3], first, stop):
                found[-1] = (*found[-1][:2], stop, found[-1][3])
            continue
        end = min(lines.paragraph_stops.item(line), stop)
        if end - first > _SHORT_PARAGRAPH:
            end = wording.stops.item(
                max(own.start, names.last_before(own, first + _SHORT_PARAGRAPH))
            )
        is_paragraph = tokens.gaps[first] == Gap.PARAGRAPH
        if (
            found
            and found[-1][2] == first
            and names.continue_heading(found[-1][3], own, is_paragraph)
        ):
            first, _, _, above = found.pop()
            own = range(above.start, own.stop)
        found.append((first, end, stop, own))
    return [
        Outline(
            tokens.span(first, _last_of_subject(wording, own, stop)), tokens.span(first, end), own
        )
        for first, end, stop, own in found
    ]


def find_captions(text: str) -> list[Span]:
    """The captions of pictures, which may have several lines. `text` has its marks still."""
    return [Span(*caption.span()) for caption in _CAPTION.finditer(text)]


def leading_name(outline: Outline, wording: Wording) -> int:
    """The mention that gives an entry's plant: its first scientific name, or else its first name.

    A family that follows the first name is the plant's family. A species in brackets after a genus
    is what that word means here.
    """
    first = outline.names.start
    ranks = wording.ranks[outline.names.start : outline.names.stop].tolist()
    if ranks[:2] == [2, 1] and wording.kinds[wording.stops[first]] == Kind.OPENING:
        return first + 1
    for wanted in (1, 2, 3) if wording.mentions[first].label.endswith("_fam") else (1, 2):
        if wanted in ranks and (not ranks[0] or ranks[0] == wanted):
            return first + int(ranks.index(wanted))
    return first


def _last_of_subject(wording: Wording, names: range, stop: int) -> int:
    """Where an entry ends. If the next heading was missed, the book stops naming its plant."""
    start = wording.stops.item(names[-1])
    if stop - start <= _UNNAMED_FOR:
        return stop
    heads = wording.words[[*wording.firsts[names], *(wording.stops[names] - 1)]]
    named = np.append(0, np.flatnonzero(np.isin(wording.words[start:stop], heads))) + start
    silent = np.flatnonzero(np.diff(named, append=stop) > _UNNAMED_FOR)
    if not len(silent):
        return stop
    last = named.item(silent[0]) + _UNNAMED_FOR // 2
    breaks = np.flatnonzero(wording.tokens.gaps[last:stop] == Gap.PARAGRAPH)
    return last + int(breaks[0]) if len(breaks) else stop


class _HeadingNames:
    def __init__(self, wording: Wording) -> None:
        gaps = wording.stops[:-1], wording.firsts[1:]
        close = (gaps[1] - gaps[0] <= _BETWEEN_NAMES) & (wording.plain(*gaps) < 2)
        # Whether each mention goes on from the one before it, with no sentence between them.
        self._adjoins = [False, *close.tolist(), False]
        self._firsts = [*wording.firsts.tolist(), len(wording.tokens) + NAME_REACH]
        self._ranks, self._mentions = wording.ranks.tolist(), wording.mentions

    def between(self, name: int, first: int, stop: int) -> range:
        """The run of mentions from `name` on, if that one is near the heading's `first` token."""
        if self._firsts[name] >= min(first + NAME_REACH, stop):
            return range(0)
        end = name + 1
        while self._adjoins[end] and self._firsts[end] < stop and end < name + _MOST_NAMES:
            end += 1
        return range(name, end)

    def last_before(self, names: range, token: int) -> int:
        return bisect_left(self._firsts, token, names.start, names.stop) - 1

    def goes_on(self, names: range, first: int, stop: int) -> bool:
        """Whether the text under a lesser heading, from `first` on, is still about these names."""
        own = {self._noun(at) for at in names}
        within = range(*(bisect_left(self._firsts, token) for token in (first, stop)))
        count = sum(self._noun(at) in own for at in within)
        return count >= max(_FEWEST_OF_SUBJECT, _SHARE_OF_SUBJECT * len(within))

    def _noun(self, at: int) -> str:
        mention = self._mentions[at]
        return vernacular_key(mention.name.rpartition(" ")[2], mention.label.partition("_")[0])

    def continue_heading(self, above: range, below: range, is_paragraph: bool) -> bool:
        """Whether a line belongs to the heading just above it, which nothing else follows.

        It does if it gives the scientific name of a vernacular heading, or the other way round.
        Within a paragraph, a line that has both kinds is an item of a list.
        """
        if above.stop != below.start or not self._adjoins[below.start]:
            return False
        upper, lower = (set(map(bool, self._ranks[at.start : at.stop])) for at in (above, below))
        return max(upper) != max(lower) and (is_paragraph or len(upper) == len(lower) == 1)
