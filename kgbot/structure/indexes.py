"""Indexes and tables of contents, and how they differ from the lists that belong to a work.

Keys, catalogues and tables have lines that end in numbers too. But an index is in alphabetical
order while its numbers jump about, and the numbers of a table of contents rise.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from kgbot.records import Section, SectionKind
from kgbot.structure.lines import NUMBERING, Lines, Numbers, plain, words

FEWEST_UNHEADED = 24

# Lengths in characters.
_LEAD_IN = 1500  # From a heading to its first entry, for a subtitle and notes on the type used.
_SMALLEST_PAGE = 300
_SHORT_LINE = 45
# A line with a page number makes up for so much text without one. A table of contents may sum up
# each chapter, while an index has few words between its numbers.
_INDEX_WORTH, _CONTENTS_WORTH = 70, 1000
_PATIENCE = 800
# So many entries show a list's order.
_SAMPLE = 200
# The most lines that a table of contents without pages gives to one chapter.
_CHAPTER_LINES = 30

_NUMBER = re.compile(r"\d{1,9}")


class Indexes:
    """Finds both kinds among a text's lines. An entry is a line that ends in a page number."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._entries = np.flatnonzero(lines.paged)
        # Short lines are mostly cross-references and the first lines of long entries.
        weights = np.where(lines.lengths < _SHORT_LINE, lines.lengths // 3, lines.lengths)
        weights[self._entries] = 0
        self._text_before = np.cumsum(weights)[self._entries]

    def headed(self, first: int, appendix: int, stop: int, says_index: bool) -> Section | None:
        """The list under the heading in line `first`. "Indice" and "Table" may head either kind.

        An index ends before the line `appendix`, and a table of contents before `stop`.
        """
        lines, entries = self._lines, self._following(first, appendix, _INDEX_WORTH)
        if len(entries) > 1:
            texts = lines.texts(entries[:_SAMPLE])
            alphabetical, rising = _ordered(_first_words(texts)), _ordered(_last_numbers(texts))
            # One by subjects, or with many subentries, is long and shows little order.
            is_long = len(texts) >= 40 and sum(map(len, texts)) < _SHORT_LINE * len(texts)
            if says_index:
                is_index = alphabetical >= max(0.65, rising) or (is_long and rising < 0.75)
            else:
                is_index = len(texts) >= 10 and alphabetical >= 0.75 > rising
            if is_index and (len(texts) >= 10 or not self._has_prose(first, entries[-1])):
                return lines.section(first, entries[-1], "index")
        entries = self._before_the_text(self._following(first, stop, _CONTENTS_WORTH))
        if (
            len(entries) > 2
            and _ordered(_last_numbers(lines.texts(entries[:_SAMPLE]))) >= 0.75
            and (len(entries) >= 10 or not self._has_prose(first, entries[0]))
        ):
            return lines.section(first, entries[-1], "contents")
        return self._without_pages(first, appendix if says_index else stop, says_index)

    def captions(self, first: int, stop: int) -> Section | None:
        """A list of plates without page numbers, under the heading in line `first`."""
        count = len(self._short_lines(first, stop))
        # The last lines may be the heading of what follows.
        breaks = np.flatnonzero(self._lines.blanks[first + 2 : first + count + 1] > 1)
        count = int(breaks[-1]) + 1 if len(breaks) and breaks[-1] >= count - 4 else count
        return self._lines.section(first, first + count, "contents") if count >= 5 else None

    def unheaded(self, known: Sequence[Section]) -> Iterator[Section]:
        """Those with no heading, or with one that a catalogue could have too."""
        lines = self._lines
        outside = np.ones(len(lines), np.bool_)
        for section in known:
            outside[lines.at(section.start) : lines.at(section.end)] = False
        kept = np.flatnonzero(outside[self._entries])
        apart = (np.diff(self._text_before[kept]) > 2 * _INDEX_WORTH) | (np.diff(kept) > 1)
        edges = np.concatenate([[0], np.flatnonzero(apart) + 1, [len(kept)]])
        earlier = [section for section in known if section.kind in ("index", "contents")][::-1]
        before = None
        for run in np.flatnonzero(np.diff(edges) >= FEWEST_UNHEADED // 2).tolist():
            entries = self._entries[kept[edges[run] : edges[run + 1]]]
            start = lines.starts[entries[0]]
            while earlier and earlier[-1].start < start:
                before = earlier.pop()
            continued = before.kind if before and start - before.end < _PATIENCE else None
            is_dense = 2 * len(entries) > entries[-1] - entries[0]
            if is_dense and (kind := self._unheaded_kind(entries, continued)):
                yield (before := lines.section(entries[0], entries[-1], kind))

    def _following(self, first: int, stop: int, worth: int) -> Numbers:
        """The entries under a heading, for as long as they outweigh the text between them."""
        low, high = self._entries.searchsorted([first, stop])
        lines, entries = self._lines, self._entries[low:high]
        if not len(entries) or lines.starts[entries[0]] - lines.ends[first] > _LEAD_IN:
            return entries[:0]
        between = self._text_before[low:high]
        balance = worth * np.arange(len(entries)) - between
        ended = np.flatnonzero(np.maximum.accumulate(balance) - balance > _PATIENCE)
        return entries[: balance[: ended[0] if len(ended) else None].argmax() + 1]

    def _before_the_text(self, entries: Numbers) -> Numbers:
        """The entries of a table of contents, less lines of the work that end in a number."""
        pages = _last_numbers(self._lines.texts(entries))
        numbers, count = entries.tolist(), len(entries)
        for at, (above, line) in enumerate(pairwise(numbers), 1):
            if line - above > 1 or pages[at] < pages[at - 1]:
                # One number out of order is a misprint, or a chapter's own.
                starts_anew = 2 * max(pages[at : at + 4]) < min(pages[max(at - 2, 0) : at])
                goes_on = at + 2 < count and _ordered(pages[at - 1 : at + 3]) == 1
                if starts_anew or (not goes_on and self._has_prose(above, line)):
                    count = at
                    break
        while count > 1 and pages[count - 1] < pages[count - 2]:
            count -= 1
        return entries[:count]

    def _has_prose(self, first: int, last: int) -> bool:
        """Whether whole sentences stand between two lines. Summaries of chapters have dashes."""
        between = " ".join(self._lines.texts(np.arange(first + 1, last)))
        marks = sum(map(between.count, ("--", "—", ";")))
        return sum(map(str.islower, between.split())) > 12 + 8 * marks

    def _short_lines(self, first: int, stop: int) -> list[str]:
        """The lines under a heading, up to running text or a long break."""
        lines, texts, wordy = self._lines, list[str](), 0
        for line in range(first + 1, stop):
            text = lines[line].strip()
            small = sum(map(str.islower, text.split()))
            wordy = wordy + 1 if small > 2 and not lines.blanks[line] else 0
            is_prose = wordy > 2 or (small > 6 and not words("chapters").match(plain(text)))
            # A note may come first. The first entry comes again as the first heading.
            if (is_prose and len(texts) > 2) or len(text) > _LEAD_IN // 5:
                break
            if texts and (lines.blanks[line] > 3 or plain(text) == plain(texts[0])):
                break
            texts.append(text)
        return texts

    def _without_pages(self, first: int, stop: int, says_index: bool) -> Section | None:
        """A list whose page numbers an e-book left out, or an index with the numbers in front."""
        lines, texts = self._lines, self._short_lines(first, stop)
        numbered = [at for at, text in enumerate(texts) if NUMBERING.match(text)]
        if says_index and len(numbered) >= 10:
            entries = [texts[at] for at in numbered]
            numbers = [int(n) for entry in entries for n in _NUMBER.findall(entry)[:1]]
            if _ordered(_first_words(entries)) > 0.8 > _ordered(numbers):
                return lines.section(first, first + 1 + numbered[-1], "index")
        # "Index of species" may head a catalogue, but hardly so right after another index.
        is_sure = len(lines[first].split()) == 1 or lines.paged[max(first - 5, 0) : first].sum() > 3
        if says_index and is_sure and (count := _count_alphabetical(texts)) >= 10:
            return lines.section(first, first + count, "index")
        chapters = [at for at, text in enumerate(texts) if words("chapters").search(plain(text))]
        gaps = [after - at for at, after in pairwise([0, *chapters])]
        count = next((at for at, gap in enumerate(gaps) if gap > _CHAPTER_LINES), len(gaps))
        if count >= 3:
            return lines.section(first, first + 1 + chapters[count - 1], "contents")
        return None

    def _unheaded_kind(self, entries: Numbers, continued: SectionKind | None) -> SectionKind | None:
        """`continued` is the kind of a list that ends just above."""
        lines = self._lines
        start, end = int(lines.starts[entries[0]]), int(lines.ends[entries[-1]])
        is_late, is_long = end > 0.85 * lines.end, len(entries) >= _SAMPLE
        if not (is_late or is_long or continued or start < 0.1 * lines.end):
            return None
        texts = lines.texts(entries[:: len(entries) // _SAMPLE + 1])
        pages = _last_numbers(texts)
        highest = sorted(pages)[len(pages) * 9 // 10]
        has_room = highest * _SMALLEST_PAGE < lines.end
        if highest < 30 or 4 * len(set(pages)) < min(len(pages), highest):
            return None
        if _ordered(pages) > 0.9:
            chapters = len(words("chapters").findall(plain(lines.text[start:end])))
            return "contents" if continued == "contents" or (has_room and chapters >= 3) else None
        if len(texts) < FEWEST_UNHEADED or _ordered(_first_words(texts)) < 0.7:
            return None
        if words("captions").search(plain(lines.text[max(start - 200, 0) : start])):
            return None
        # An index gives some names several pages, in rising order. A table gives each row as many.
        numbers = [[*map(int, _NUMBER.findall(text[-40:]))] for text in texts]
        several = [each for each in numbers if len(each) > 1]
        rising = sum(each == sorted(each) for each in several)
        has_lists = rising > max(0.02 * len(texts), 0.75 * len(several))
        has_lists &= len(several) < 0.8 * len(texts)
        signs = has_lists + has_room + is_late
        is_index = continued == "index" or signs == 3 or (signs == 2 and (has_lists or is_long))
        return "index" if is_index and sum(map(len, texts)) < _SHORT_LINE * len(texts) else None


def _first_words(texts: Sequence[str]) -> list[str]:
    """What an index sorts by. Entries that continue the one above are left out."""
    starts = (text.lstrip(" \t_*=~+#0123456789.")[:3] for text in texts)
    found = [start for start in starts if start[:1].isalpha()]
    capitalised = [start for start in found if start[0].isupper()]
    return [*map(plain, capitalised if 3 * len(capitalised) > len(found) else found)]


def _count_alphabetical(texts: Sequence[str]) -> int:
    """How many of the lines there are up to where their alphabetical order ends."""
    best = count = balance = 0
    above = ""
    for at, text in enumerate(texts, 1):
        word = plain(text.lstrip("_*=~+#")[:2])
        if text.lstrip("_*=~+#")[:1].isupper():
            balance, above = max(balance + (1 if word >= above else -4), -4), word
            if balance > max(best, 7):
                best, count = balance, at
    return count


def _last_numbers(texts: Sequence[str]) -> list[int]:
    return [int(_NUMBER.findall(text[-12:])[-1]) for text in texts]


def _ordered(values: Sequence[Any]) -> float:
    """The share of values that are no less than the one before: about half, if it is chance."""
    return sum(a <= b for a, b in pairwise(values)) / max(len(values) - 1, 1)
