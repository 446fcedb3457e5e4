"""The evidence that a vernacular name is given rather than used, is foreign, and is whose."""

import re
from collections.abc import Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.extract.speakers import Speakers
from kgbot.inference import Arrays, Columns, Scores
from kgbot.records import Analysis, Match
from kgbot.structure.wording import Joined, Kind
from kgbot.text.tokens import MARKS
from kgbot.text.word_types import Codes, Indices, code_points, numbered
from kgbot.text.wordlists import word_lists

# A series of names has four possible cues, in this order: the nearest language or people before
# and after it, and the nearest region before and after it. Each lies within so many tokens.
_REACHES = (24, 8, 16, 6)
_FAR = 60
_NEAR = 100
# With so many tokens between two texts, no evidence reaches from one into the other.
PADDING = _NEAR + 1
_WITHIN_LIST = 5
_LISTED = 2
_WORD = re.compile(r"\w{3,}|['’]s")
_JOINING = (Kind.COMMA, Kind.OR, Kind.AND, Kind.QUOTE, Kind.ARTICLE)
_LETTERS_READ, _SAMPLE = 12, 100_000
_MATCHES = {match: number for number, match in enumerate(get_args(Match), 1)}
_NOUNS = word_lists("kgbot.structure", "pairs")["m"]
_IS_VOWEL = np.isin(np.arange(256), code_points("aeiou"))
_IS_MARK = np.isin(np.arange(256), code_points(MARKS + ">"))

# 1 where more can only favour a yes, and -1 a no.
TRENDS = dict.fromkeys(("tongue", "region", "tongue_anywhere", "cue_known"), 1)
TRENDS |= {
    f"{name}_between": -1 for name in ("tokens", "plain", "names", "semicolons", "sentences")
}


def vernacular_rows(wording: Joined, speakers: Speakers) -> Indices:
    """The numbers of the vernacular mentions. Latin names from before Linnaeus are not such."""
    is_latin = [mention.label.startswith(("la_", "lat_")) for mention in wording.mentions]
    next_cue = np.append(speakers.tongues, -1)[speakers.tongues.searchsorted(wording.firsts)]
    return np.flatnonzero(~np.array(is_latin) & (next_cue != wording.firsts))


def pair_starts(wording: Joined, analyses: Sequence[Analysis]) -> Indices:
    """Two rows: the offset of each pair's name, and that of its other."""
    starts = [
        (offset + pair.name.start, offset + pair.other.start)
        for analysis, offset in zip(analyses, wording.offsets.tolist(), strict=False)
        for pair in analysis.pairs
    ]
    return np.array(starts, np.intp).reshape(-1, 2).T


class Naming:
    """The vernacular mentions of linked texts, whose numbers are in `rows`, and their evidence.

    `names` numbers the rows' spellings in each text, and `series` their runs, such as "Ypo, Upas or
    Antjar". `cues[slot, series]` is the token of a possible cue, or -1.
    """

    def __init__(
        self,
        wording: Joined,
        analyses: Sequence[Analysis],
        speakers: Speakers,
        rows: Indices,
        backbone: Backbone,
    ) -> None:
        self.wording, self._analyses, self.speakers = wording, analyses, speakers
        self.mentions = mentions = [each for analysis in analyses for each in analysis.mentions]
        labels, distinct = numbered([mention.label for mention in mentions])
        self.rows, self._semicolons = rows, speakers.semicolons
        self._kinds_of_name = 1 + (wording.ranks > 0)
        self._kinds_of_name[rows] = 0
        self.firsts, self.stops = wording.firsts[rows], wording.stops[rows]
        own = [mentions[row] for row in rows.tolist()]
        self.names, spellings = numbered(
            zip(wording.text[rows].tolist(), [m.name.lower() for m in own], strict=True)
        )
        self._taxa, keys = numbered(
            ["", *[m.link.taxon.key if m.link.taxon else "" for m in mentions]]
        )
        self._taxa, self._taxon_numbers = self._taxa[1:], {k: n for n, k in enumerate(keys)}
        languages = [label.partition("_")[0] for label in distinct]
        standing = np.zeros(len(rows), np.intp)
        for number, language in enumerate(languages):
            if len(alike := np.flatnonzero(labels[rows] == number)):
                names, which = np.unique(self.names[alike], return_inverse=True)
                asked = [spellings[name][1] for name in names.tolist()]
                standing[alike] = _standing(asked, language, backbone)[which]
        self._listed = standing == _LISTED
        self._columns: Arrays = {
            "standing": standing,
            "linked": self._taxa[rows] > 0,
            "match": np.array([_MATCHES.get(m.link.match, 0) for m in own]),
            "german": np.array([label.startswith("de_") for label in distinct])[labels[rows]],
        }
        self._columns |= self._spelling() | self._phrasing() | self._neighbours() | self._book()
        self.series = self._series()
        openers = np.flatnonzero(np.diff(self.series, prepend=-1, append=-1))
        self._series_firsts, self._series_stops = (
            self.firsts[openers[:-1]],
            self.stops[openers[1:] - 1],
        )
        self.cues = self._cues()

    def cue_evidence(self) -> tuple[Indices, Indices, Columns]:
        """The slot and series of each possible cue, and what shows whether it is that series'."""
        wording, speakers = self.wording, self.speakers
        slots, series = np.nonzero(self.cues >= 0)
        at, is_after = self.cues[slots, series], slots % 2 == 1
        firsts, stops = self._series_firsts[series], self._series_stops[series]

        def between(cue: Indices, follows: NDArray[np.bool_]) -> Arrays:
            return self._counts(np.where(follows, stops, cue + 1), np.where(follows, cue, firsts))

        columns: Arrays = {f"cue_kind{n:+}": wording.kind_at(at + n) for n in (-2, -1, 1, 2)}
        columns |= {f"cue_role{n:+}": speakers.role_near(at, n) for n in (-2, -1, 0, 1)}
        columns |= {f"{name}_between": count for name, count in between(at, is_after).items()}
        rival = self.cues[slots ^ 1, series]
        for name, count in between(rival, ~is_after).items():
            columns[f"{name}_to_rival"] = np.where(rival < 0, _FAR, count)
        following = wording.firsts.searchsorted(at)
        to_next = np.append(wording.firsts, len(wording.kinds) + _FAR)[following] - at
        from_last = at - np.append(wording.stops, -_FAR)[following - 1]
        sizes = np.bincount(self.series)
        columns |= {
            "slot": slots,
            "cue_known": (slots < 2) | speakers.is_known_region(at),
            "semicolon_after_cue": self._counts(at, at + 3)["semicolons"],
            "semicolon_before_cue": self._counts(at - 2, at)["semicolons"],
            "naming_after_cue": wording.naming(at, at + 4),
            "naming_before_cue": wording.naming(at - 4, at),
            "naming_before_names": wording.naming(firsts - 4, firsts),
            "cue_to_other_name": np.minimum(np.where(is_after, to_next, from_last), _FAR),
            "before_names": wording.kind_at(firsts - 1),
            "after_names": wording.kind_at(stops),
            "listed": (np.bincount(self.series, self._listed) / sizes)[series],
            "marked": (np.bincount(self.series, self._columns["marked"]) / sizes)[series],
        }
        return slots, series, columns

    def evidence(self, chances: Scores) -> Columns:
        """What shows whether each name is foreign, or given. `chances` are those of the `cues`."""
        tongue, region = chances[:2].max(axis=0)[self.series], chances[2:].max(axis=0)[self.series]
        best = np.where(chances[0] >= chances[1], self.cues[0], self.cues[1])[self.series]
        tongues = self.speakers.tongues
        anywhere = np.zeros(len(self.names), np.float32)
        np.maximum.at(anywhere, self.names, tongue)
        return self._columns | {
            "tongue": tongue,
            "region": region,
            "tongue_role": np.where(best < 0, 0, self.speakers.roles[best]),
            "tongue_anywhere": anywhere[self.names],
            "tongues_near": tongues.searchsorted(self.firsts + _NEAR)
            - tongues.searchsorted(self.firsts - _NEAR),
        }

    def _series(self) -> Indices:
        """Names that only commas and the like part, with no cue among them, share their cues."""
        wording, tongues = self.wording, self.speakers.tongues
        stops, firsts = self.stops[:-1], self.firsts[1:]
        counts, joint = self._counts(stops, firsts), wording.kind_at(stops)
        goes_on = (counts["tokens"] <= _WITHIN_LIST) & (joint >= Kind.COMMA) & (joint <= Kind.QUOTE)
        goes_on &= sum(counts[name] for name in counts if name != "tokens") == 0
        goes_on &= tongues.searchsorted(stops) == tongues.searchsorted(firsts)
        goes_on &= np.isin(wording.kind_at(firsts - 1), _JOINING)
        return np.append(0, (~goes_on).cumsum())

    def _cues(self) -> Indices:
        wording, speakers = self.wording, self.speakers
        firsts, stops = self._series_firsts, self._series_stops
        german = np.bincount(self.series, self._columns["german"]) > 0
        cues = np.empty((len(_REACHES), len(firsts)), np.intp)
        for slot, reach in enumerate(_REACHES):
            marked = np.append(speakers.regions if slot >= 2 else speakers.tongues, -1)
            if slot % 2:
                at = marked[marked[:-1].searchsorted(stops)]
                first, stop = stops - 1, at
            else:
                at = marked[marked[:-1].searchsorted(firsts) - 1]
                first, stop = at, firsts
            near = (at >= 0) & (stop - first <= reach)
            near &= wording.paragraphs(first + 1, stop + 1) == 0
            if slot >= 2:
                # Plants grow in regions, so one counts only where the text speaks of names.
                near &= wording.naming(np.minimum(at, firsts) - _FAR // 2, stop + 8) > 0
                # Every German noun has a capital.
                nouns = np.flatnonzero(near & german)
                near[nouns] = speakers.is_known_region(at[nouns])
            cues[slot] = np.where(near, at, -1)
        return cues

    def _counts(self, firsts: Indices, stops: Indices) -> Arrays:
        wording, sentences = self.wording, self.wording.sentences
        return {
            "tokens": stops - firsts,
            "plain": wording.plain(firsts, stops),
            "naming": wording.naming(firsts, stops),
            "names": wording.firsts.searchsorted(stops) - wording.firsts.searchsorted(firsts),
            "semicolons": self._semicolons.searchsorted(stops)
            - self._semicolons.searchsorted(firsts),
            "sentences": sentences.searchsorted(stops, "right") - sentences.searchsorted(firsts),
        }

    def _spelling(self) -> Arrays:
        wording, text = self.wording, self.wording.text[self.rows]
        texts = [each.tokens for each in wording.wordings]
        offsets, limits = wording.offsets[text], wording.offsets[text + 1]
        starts = wording.padded([tokens.starts for tokens in texts])[self.firsts] + offsets
        ends = wording.padded([tokens.ends for tokens in texts])[self.stops - 1] + offsets
        codes = code_points("".join([tokens.text for tokens in texts]))

        def letters(at: Indices) -> Codes:
            own: Codes = codes[np.minimum(np.maximum(at, offsets), limits - 1)]
            return np.minimum(own, 255)

        last, before_last = letters(ends - 1) | 32, letters(ends - 2) | 32
        in_text = np.bincount(wording.words)
        counts = np.bincount(self.names)[self.names]
        return {
            "tokens": self.stops - self.firsts,
            "letters": ends - starts,
            **_strangeness(codes, wording.offsets, starts, ends),
            "kind": wording.kinds[self.firsts],
            "last_letter": last,
            "letter_before_last": before_last,
            "vowel_at_end": _IS_VOWEL[last] & (last != ord("e")),
            "marked": _IS_MARK[letters(starts - 1)] & (starts > offsets),
            "marked_after": _IS_MARK[letters(ends)],
            "repeats": counts,
            "first_word_elsewhere": in_text[wording.words[self.firsts]] - counts,
            "last_word_elsewhere": in_text[wording.words[self.stops - 1]] - counts,
        }

    def _phrasing(self) -> Arrays:
        """The words around a name, and the nearest naming word on each side."""
        wording, firsts, stops = self.wording, self.firsts, self.stops
        columns: Arrays = {f"kind-{n}": wording.kind_at(firsts - n) for n in (1, 2, 3)}
        columns |= {f"kind+{n + 1}": wording.kind_at(stops + n) for n in (0, 1, 2)}
        columns["gap"] = wording.gaps[firsts]
        columns["gap_after"] = wording.gaps[wording.clipped(stops, firsts)]
        naming = np.flatnonzero(wording.kinds == Kind.NAMING)
        is_noun = [wording.lower[t] in _NOUNS for t in wording.types[naming].tolist()]
        following = naming.searchsorted(firsts)
        naming = np.append(naming, -1)
        for side, which in (("before", following - 1), ("after", following)):
            at = naming[which]
            run = (at + 1, firsts) if side == "before" else (stops, at)
            near = (at >= 0) & (wording.paragraphs(run[0], run[1] + 1) == 0)
            near &= run[1] - run[0] < _FAR
            for name, count in self._counts(*run).items():
                if name in ("tokens", "plain") or (side == "before" and name != "naming"):
                    columns[f"{name}_naming_{side}"] = np.where(near, count, _FAR)
            columns[f"noun_{side}"] = np.where(near, np.array([*is_noun, False])[which], -1)
        return columns

    def _neighbours(self) -> Arrays:
        """The names on each side, and the list in which a name stands."""
        wording, taxa, rows = self.wording, self._taxa, self.rows
        gaps = wording.stops[:-1], wording.firsts[1:]
        tokens, plain = np.minimum(gaps[1] - gaps[0], _FAR), np.minimum(wording.plain(*gaps), _FAR)
        breaks = wording.paragraphs(gaps[0], gaps[1] + 1)
        same = np.where((taxa[1:] > 0) & (taxa[:-1] > 0), 2 * (taxa[1:] == taxa[:-1]), 1)
        # Whether the mention before a row's, and the one after it, is in its text.
        joins = np.concatenate([[False], wording.text[1:] == wording.text[:-1], [False]])
        columns: Arrays = {}
        for name, column, edge in (
            ("tokens", tokens, _FAR),
            ("plain", plain, _FAR),
            ("breaks", breaks, _FAR),
            ("same", same, -1),
        ):
            padded = np.where(joins, np.concatenate([[edge], column, [edge]]), edge)
            columns[f"{name}_to_previous"] = padded[rows]
            columns[f"{name}_to_next"] = padded[rows + 1]
        kinds = self._kinds_of_name
        columns["previous"] = np.where(joins[rows], kinds[rows - 1], -1)
        columns["next"] = np.where(joins[rows + 1], kinds.take(rows + 1, mode="clip"), -1)
        opens = np.append(True, (tokens > _WITHIN_LIST) | (plain > 1) | (breaks > 0))
        lists, openers = opens.cumsum() - 1, np.flatnonzero(opens)
        own, opener = lists[rows], openers[lists[rows]]
        sizes = np.bincount(lists)
        listed = np.bincount(own, self._listed, len(sizes))
        first = wording.firsts[opener]
        return columns | {
            "place_in_list": rows - opener,
            "list_size": sizes[own],
            "list_listed": listed[own] / np.bincount(own)[own],
            "list_same": np.bincount(lists[1:], (same == 2) & ~opens[1:], len(sizes))[own]
            / sizes[own],
            "list_differs": np.bincount(lists[1:], (same == 0) & ~opens[1:], len(sizes))[own]
            / sizes[own],
            "opener": kinds[opener],
            "opener_same": (taxa[opener] == taxa[rows]) & (taxa[rows] > 0),
            "before_list": wording.kind_at(first - 1),
            "gap_before_list": wording.gaps[first],
            "naming_before_list": wording.naming(first - 5, first),
        }

    def _book(self) -> Arrays:
        """A name's pairs, its entry, and whether it has been used before."""
        starts, offsets = self.wording.starts[self.rows], self.wording.offsets.tolist()
        entries = [
            (
                *(offset + at for at in (e.start, e.heading.end, e.end, e.name.start)),
                self._taxon_numbers.get(e.taxon.key, -1) if e.taxon else -1,
            )
            for analysis, offset in zip(self._analyses, offsets, strict=False)
            for e in analysis.entries
        ]
        table = np.array([*entries, (0, 0, 0, -1, -1)])
        start, heading_end, end, name, taxon = table[
            table[:-1, 0].searchsorted(starts, "right") - 1
        ].T
        paired, anchors = pair_starts(self.wording, self._analyses)
        order = np.argsort(self.names, kind="stable")
        again = np.flatnonzero(np.diff(self.names[order]) == 0)
        since = np.full(len(starts), 10_000)
        since[order[again + 1]] = np.minimum(np.diff(self.firsts[order])[again], 5_000)
        return {
            "paired": np.isin(starts, paired),
            "anchor": np.isin(starts, anchors),
            "in_heading": starts < heading_end,
            "leads_entry": starts == name,
            "into_entry": np.where(starts < end, np.minimum(starts - start, 2_000), 3_000),
            "entry_same": (starts < end) & (taxon == self._taxa[self.rows]),
            "since_same_name": since,
        }


def _standing(names: Sequence[str], language: str, backbone: Backbone) -> Indices:
    """`_LISTED` for a name in the language's tables; 1 if one of its words is there, or is "'s"."""
    standing = _LISTED * np.array(backbone.are_vernacular(names, language), np.intp)
    unlisted = np.flatnonzero(standing == 0).tolist()
    words = [
        (at, word) for at in unlisted for word in _WORD.findall(names[at]) if word != names[at]
    ]
    known = backbone.are_vernacular([word for _, word in words], language) if words else ()
    for (at, word), is_known in zip(words, known, strict=True):
        standing[at] |= is_known or word in ("'s", "’s")
    return standing


def _strangeness(codes: Codes, offsets: Indices, starts: Indices, ends: Indices) -> Arrays:
    """How rare a name's pairs of letters are in its text; -1 if that is too short to tell."""
    at = np.minimum(starts[:, None] + np.arange(_LETTERS_READ), ends[:, None] - 1)
    letters = np.minimum(codes[at], 255).astype(np.uint16) | 32
    strange, strangest = np.full((2, len(at)), -1.0)
    for text in np.flatnonzero(offsets[1:] - offsets[:-1] >= _SAMPLE // 10).tolist():
        own = codes[offsets[text] : offsets[text + 1]]
        rows = slice(*starts.searchsorted(offsets[text : text + 2]))
        middle = max(len(own) - _SAMPLE, 0) // 2
        sample = np.minimum(own[middle : middle + _SAMPLE], 255).astype(np.uint16) | 32
        counts = np.bincount(sample[:-1] << 8 | sample[1:], minlength=1 << 16)
        pairs = counts[letters[rows, :-1] << 8 | letters[rows, 1:]]
        within = at[rows, 1:] > at[rows, :-1]
        surprise = -np.log((pairs + 1) / len(sample), dtype=np.float32) * within
        strange[rows] = surprise.sum(axis=1) / np.maximum(within.sum(axis=1), 1)
        strangest[rows] = surprise.max(axis=1)
    return {"accents": (letters > 127).any(axis=1), "strange": strange, "strangest": strangest}
