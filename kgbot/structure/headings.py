"""The lines that could be headings, and the evidence on each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kgbot.inference import Columns
from kgbot.structure.wording import Count, Kind, Wording
from kgbot.text.sentences import Gap
from kgbot.text.word_types import Indices

# A heading's first name stands within so many tokens of its start.
NAME_REACH = 14
NAME_OPENS_LINE = 4
_SHORT_LINE = 8
# So many tokens before and after a heading show whether its plant is the subject there.
_SUBJECT_REACH = 400
_FAR = 5000


class Lines(NamedTuple):
    """The first token of each line, the end of its paragraph, and the next mention from there."""

    firsts: Indices
    paragraph_stops: Indices
    mentions: Indices


def possible_headings(wording: Wording) -> tuple[Lines, Columns]:
    """Each paragraph, and each line that opens with a name after a short or finished one.

    The text must have a mention.
    """
    tokens, size = wording.tokens, len(wording.tokens)
    starts = np.append(0, np.flatnonzero(tokens.gaps[1:] >= Gap.LINE) + 1)
    lengths = np.diff(starts, append=size)
    opens = (tokens.gaps[starts] == Gap.PARAGRAPH) | (starts == 0)
    names = np.append(wording.firsts, [size + _FAR] * 2)
    following = names.searchsorted(starts)
    finished = np.isin(wording.kind_at(starts - 1), (Kind.STOP, Kind.CLOSING, Kind.NUMBER))
    finished |= np.roll(lengths, 1) < _SHORT_LINE
    chosen = opens | (finished & (names[following] - starts < NAME_OPENS_LINE))
    paragraphs = np.append(starts[opens], [size] * 2)
    firsts, mentions, lengths = starts[chosen], following[chosen], lengths[chosen]
    own = paragraphs.searchsorted(firsts, "right")
    lines = Lines(firsts, paragraphs[own], mentions)
    before, after = paragraphs[np.maximum(own - 2, 0)], paragraphs[own + 1]
    opening = np.minimum(firsts + NAME_REACH, lines.paragraph_stops)
    capitals = Count(wording.kinds == Kind.CAPITALS)
    columns: dict[str, ArrayLike] = {
        "opens_paragraph": opens[chosen],
        "space_before": np.where(firsts, tokens.starts[firsts] - tokens.ends[firsts - 1], 2),
        "marked": [
            tokens.text[at - 1 : at] in "_*=~+#$" and at > 0
            for at in tokens.starts[firsts].tolist()
        ],
        "line": lengths,
        "line_named": wording.named(firsts, firsts + lengths) / lengths,
        "paragraph": lines.paragraph_stops - firsts,
        "ends_with": wording.kind_at(lines.paragraph_stops - 1),
        "paragraph_before": firsts - before,
        "named_before": wording.named(before, firsts) / np.maximum(firsts - before, 1),
        "plain_before": wording.plain(before, firsts),
        "paragraph_after": after - lines.paragraph_stops,
        "plain_words": wording.plain(firsts, opening),
        "plain_ahead": wording.plain(firsts, firsts + 100) / np.minimum(size - firsts, 100),
        "capitals": capitals(firsts, opening) / (opening - firsts),
        **{f"kind_{n}": wording.kind_at(firsts + n - 1) for n in range(4)},
        "next_opens_with": wording.kind_at(lines.paragraph_stops),
        "counts_on": _counts_on(wording, firsts),
        **_first_name(wording, lines, names),
    }
    return lines, {**columns, **_lines_alike(wording, lines, names[mentions] < opening)}


def _counts_on(wording: Wording, firsts: Indices) -> Indices:
    """For how many of its two neighbours among the numbered lines a line's number fits."""
    tokens, fitting = wording.tokens, np.zeros(len(firsts), np.intp)
    lines = np.flatnonzero(wording.kinds[firsts] == Kind.NUMBER)
    forms = [tokens.forms[at] for at in tokens.types[firsts[lines]].tolist()]
    numbers = np.array([int(form[:6]) if form.isdecimal() else -1 for form in forms], np.intp)
    steps = np.diff(numbers) == 1
    fitting[lines[1:]] += steps
    fitting[lines[:-1]] += steps
    return fitting


def _first_name(wording: Wording, lines: Lines, names: Indices) -> Columns:
    last = len(wording.firsts) - 1
    at, second = np.minimum(lines.mentions, last), np.minimum(lines.mentions + 1, last)
    first, stop = names[lines.mentions], wording.stops[at]
    earlier = np.append(-_FAR, wording.stops)[lines.mentions]
    # Where each name's last word stands, ordered by word and then by place.
    stride = len(wording.tokens) + 2 * _SUBJECT_REACH
    heads = wording.words[wording.stops - 1] * stride + wording.firsts
    places = np.sort(heads)
    here = places.searchsorted(heads[at])
    return {
        "to_name": np.minimum(first - lines.firsts, 100),
        "name_within": first < lines.paragraph_stops,
        "rank": wording.ranks[at],
        "name_kind": wording.kind_at(first),
        "name_length": stop - wording.firsts[at],
        "before_name": wording.kind_at(first - 1),
        "after_name": wording.kind_at(stop),
        "second_after_name": wording.kind_at(stop + 1),
        "gap_after_name": wording.tokens.gaps.take(stop, mode="clip"),
        "author": np.array([bool(mention.authorship) for mention in wording.mentions])[at],
        "to_second": np.minimum(names[lines.mentions + 1] - stop, 100),
        "plain_to_second": wording.plain(stop, wording.firsts[second]),
        "second_rank": wording.ranks[second],
        "since_name": np.minimum(lines.firsts - earlier, 100),
        "rank_before": wording.ranks[lines.mentions - 1],
        "named_after": places.searchsorted(heads[at] + _SUBJECT_REACH) - here - 1,
        "named_earlier": here - places.searchsorted(heads[at] - _SUBJECT_REACH),
    }


def _lines_alike(wording: Wording, lines: Lines, named: "np.ndarray") -> Columns:
    """A book sets its headings alike, and those of its entries mostly have a name."""
    short = np.digitize(lines.paragraph_stops - lines.firsts, (NAME_REACH, 3 * NAME_REACH))
    shape = short * len(Kind) + wording.kind_at(lines.firsts)
    shape = shape * len(Kind) + np.minimum(wording.kind_at(lines.firsts + 1), Kind.NAMING)
    columns: dict[str, ArrayLike] = {}
    for name, groups in (("shape", shape), ("word", wording.words[lines.firsts])):
        others = np.bincount(groups)[groups] - 1
        columns[f"same_{name}"] = others / len(groups)
        columns[f"same_{name}_named"] = (np.bincount(groups, named)[groups] - named + 0.5) / (
            others + 1
        )
    return columns
