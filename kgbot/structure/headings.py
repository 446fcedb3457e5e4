"""The lines that could be headings, and the evidence on each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.inference import Arrays
from kgbot.structure.treatments import Treatments
from kgbot.structure.wording import KINDS, Count, Kind, Wording
from kgbot.text.sentences import Gap
from kgbot.text.word_types import Indices, looked_up, numbered
from kgbot.text.wordlists import word_lists

# A heading's first name stands within so many tokens of its start.
NAME_REACH = 14
NAME_OPENS_LINE = 4
_SHORT_LINE = 8
# So many tokens before and after a heading show whether its plant is the subject there.
_SUBJECT_REACH = 400
_FAR = 5000
_TYPEFACE_MARKS = frozenset("_*=~+#$")
_WORDS = word_lists("kgbot.structure", "treatments")
_CUES = ("figures", "chapters", "references")
_WORD_KINDS = {word: number for number, cue in enumerate(_CUES, 1) for word in _WORDS[cue]}
_OF_NEIGHBOURS = (
    *("to_name", "rank", "extent", "plain_words", "capitals"),
    *("kind_1", "marked", "more_space", "figures", "chapters", "formal"),
)


class Lines(NamedTuple):
    """The first token of each line, the end of its paragraph, and the next mention from there."""

    firsts: Indices
    paragraph_stops: Indices
    mentions: Indices


def possible_headings(wording: Wording, formal: Treatments) -> tuple[Lines, Arrays]:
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
    columns: Arrays = {
        "opens_paragraph": opens[chosen],
        "formal": np.isin(firsts, formal.headings),
        "within_treatment": np.isin(firsts, formal.within),
        **_spacing(wording, firsts, opens[chosen]),
        "line": lengths,
        "line_named": wording.named(firsts, firsts + lengths) / lengths,
        "extent": np.diff(firsts, append=size),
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
        **_opening_words(wording, firsts, opening),
        **_first_name(wording, lines, names),
    }
    named = names[mentions] < opening
    columns |= _same_name(wording, lines, named)
    return lines, {**columns, **_lines_alike(wording, lines, named, columns), **_around(columns)}


def _spacing(wording: Wording, firsts: Indices, opens: NDArray[np.bool_]) -> Arrays:
    """The blank lines above each line, against those that part the book's paragraphs."""
    tokens = wording.tokens
    ends = np.where(firsts, tokens.ends[firsts - 1], 0).tolist()
    gaps = list(map(tokens.text.__getitem__, map(slice, ends, tokens.starts[firsts].tolist())))
    kind, kinds = numbered(gaps)
    breaks, indent, marked = np.array(list(map(_measured, kinds))).T[:, kind]
    usual = np.median(breaks[opens])
    return {"more_space": np.where(firsts, breaks - usual, 0), "indent": indent, "marked": marked}


def _measured(gap: str) -> tuple[int, int, bool]:
    """The line breaks before a token, its indent, and whether a typeface's mark leads up to it."""
    # The space stands for the token, so that its line is there even if nothing else is on it.
    *above, line = f"{gap} ".splitlines()
    lead = line[:-1]
    return len(above), len(lead) - len(lead.lstrip()), lead[-1:] in _TYPEFACE_MARKS


def _opening_words(wording: Wording, firsts: Indices, stops: Indices) -> Arrays:
    """How soon in each line a word such as "Fig.", "Chapter" or "see" comes."""
    places = np.arange(NAME_REACH)[:, None]
    kinds = looked_up(_WORD_KINDS, wording.lower)[
        wording.tokens.types.take(firsts + places, mode="clip")
    ]
    kinds *= firsts + places < stops
    return {
        name: np.where(kinds == number, places, NAME_REACH).min(axis=0)
        for number, name in enumerate(_CUES, 1)
    }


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


def _first_name(wording: Wording, lines: Lines, names: Indices) -> Arrays:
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
        "confidence": np.array([mention.confidence for mention in wording.mentions])[at],
        "to_second": np.minimum(names[lines.mentions + 1] - stop, 100),
        "plain_to_second": wording.plain(stop, wording.firsts[second]),
        "second_rank": wording.ranks[second],
        "since_name": np.minimum(lines.firsts - earlier, 100),
        "rank_before": wording.ranks[lines.mentions - 1],
        "named_after": places.searchsorted(heads[at] + _SUBJECT_REACH) - here - 1,
        "named_earlier": here - places.searchsorted(heads[at] - _SUBJECT_REACH),
    }


def _same_name(wording: Wording, lines: Lines, named: NDArray[np.bool_]) -> Arrays:
    """How many lines up and down the same name opens one again, as a caption or a synonym does."""
    mention = np.minimum(lines.mentions, len(wording.firsts) - 1)
    first, last = wording.words[wording.firsts[mention]], wording.words[wording.stops[mention] - 1]
    numbers, columns = np.arange(len(named)), Arrays()
    for name, key in (("name", first * len(wording.lower) + last), ("first_word", first)):
        key = np.where(named, key, -1 - numbers)
        order = key.argsort(kind="stable")
        apart = np.where(np.diff(key[order]), _FAR, np.diff(order))
        above, below = np.full((2, len(named)), _FAR)
        above[order[1:]] = below[order[:-1]] = apart
        columns |= {f"{name}_above": above, f"{name}_below": below}
    return columns


def _lines_alike(
    wording: Wording, lines: Lines, named: NDArray[np.bool_], columns: Arrays
) -> Arrays:
    """A book sets its headings alike, and those of its entries mostly name what follows them."""
    short = np.digitize(lines.paragraph_stops - lines.firsts, (NAME_REACH, 3 * NAME_REACH))
    shape = short * KINDS + columns["kind_1"]
    shape = shape * KINDS + np.minimum(columns["kind_2"], Kind.NAMING)
    style = np.where(named, columns["after_name"], 0) * KINDS + columns["kind_1"].astype(np.intp)
    for mark in (columns["marked"], columns["more_space"] > 0, columns["opens_paragraph"]):
        style = style * 2 + mark
    signs = {
        "named": named,
        "subject": named & (columns["named_after"] > columns["named_earlier"]),
        "new": named & (columns["named_earlier"] == 0),
    }
    found: Arrays = {}
    for name, groups in (("shape", shape), ("style", style), ("word", wording.words[lines.firsts])):
        others = np.bincount(groups)[groups] - 1
        found[f"same_{name}"] = others / len(groups)
        for sign, shown in signs.items():
            share = (np.bincount(groups, shown)[groups] - shown + 0.5) / (others + 1)
            found[f"same_{name}_{sign}"] = share
    return found


def _around(columns: Arrays) -> Arrays:
    """What the lines above and below are like."""
    found = {}
    for name in _OF_NEIGHBOURS:
        padded = np.concatenate([[-1], columns[name], [-1]])
        found[f"{name}_of_previous"], found[f"{name}_of_next"] = padded[:-2], padded[2:]
    return found
