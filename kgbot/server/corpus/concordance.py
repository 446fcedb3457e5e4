"""All passages of a snapshot and their findings, as arrays. To select some takes milliseconds."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kgbot.graph.ntriples import lookup_form
from kgbot.passages.contents import Cuts, Entry, Findings, Subject
from kgbot.passages.index import OFFSET_BITS, PassageIndex
from kgbot.server.corpus.tree import Tree

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
H = TypeVar("H", bound=Hashable)


class Column(Generic[H]):
    """Values that repeat, as a number each. `values` has the distinct ones, by their numbers."""

    def __init__(self, values: Iterable[H]) -> None:
        self._numbers: dict[H, int] = {}
        numbers = self._numbers
        self.codes = _numbers([numbers.setdefault(value, len(numbers)) for value in values])
        self.values = list(numbers)

    def __getitem__(self, row: int) -> H:
        return self.values[self.codes.item(row)]

    def among(self, *values: H) -> Mask:
        """Which rows have one of these values."""
        wanted = np.zeros(len(self.values), np.bool_)
        wanted[[self._numbers[value] for value in values if value in self._numbers]] = True
        return wanted[self.codes]

    def count(self, rows: Numbers, most: int | None = None) -> dict[H, int]:
        """How often these rows have each value, the commonest first."""
        counts = np.bincount(self.codes[rows])
        found = np.flatnonzero(counts)
        found = found[np.argsort(-counts[found], kind="stable")][:most]
        return {self.values[code]: counts.item(code) for code in found.tolist()}


class Passages(NamedTuple):
    """A row a passage, the oldest document's first. `entry` is the innermost that has a plant."""

    id: Numbers
    start: Numbers
    end: Numbers
    document: Column[str]
    language: Column[str]
    in_body: Mask
    entry: Numbers


class Found(NamedTuple):
    """A row a finding, such as a mention. `passage` and `subject` are row numbers.

    `sentence`, `scan` and `number` are as in `Findings`, but no two documents share a `sentence`.
    """

    passage: Numbers
    subject: Numbers
    start: Numbers
    end: Numbers
    sentence: Numbers
    scan: Numbers
    number: Numbers
    outside_body: Mask
    curated: Mask


class Subjects:
    """A row a distinct `Subject`. `name` is in its look-up form, and `position` is in the tree."""

    def __init__(self, records: list[Subject], tree: Tree) -> None:
        self.records = records
        self.kind = Column[str](each.kind for each in records)
        self.taxon = Column(each.taxon for each in records)
        self.position = _numbers([tree.position(each.taxon) for each in records])
        self.name = Column(each.name and lookup_form(each.name) for each in records)
        self.language = Column(each.language for each in records)
        self.target = Column(each.target for each in records)
        self.category = Column(each.category for each in records)
        self.part = Column(each.part for each in records)
        self.denied = Column(each.denied for each in records)


class Concordance:
    """`entries` are those with a plant, and then None for the passages that are in none.

    `entries_of` has all of each document. `spellings` has the commonest spelling of each name, by
    its look-up form.
    """

    def __init__(self, index: PassageIndex, order: Sequence[str], tree: Tree) -> None:
        stored = {key: (number, cuts, found) for number, key, cuts, found in index.documents()}
        keys = [key for key in order if key in stored]
        cuts, findings = [stored[key][1] for key in keys], [stored[key][2] for key in keys]
        firsts = _joined([[stored[key][0] << OFFSET_BITS] for key in keys])
        self.entries: list[Entry | None] = [e for each in findings for e in each.entries if e.taxon]
        self.entries_of = {key: each.entries for key, each in zip(keys, findings, strict=True)}
        self.passages = _passages(keys, firsts, cuts, findings)
        self._by_id = np.argsort(self.passages.id)
        self._sorted_ids = self.passages.id[self._by_id]
        self.entries.append(None)
        self.entry_position = _numbers(
            [tree.position(e.taxon if e else None) for e in self.entries]
        )
        subjects = Column(subject for each in findings for subject in each.subjects)
        self.subjects = Subjects(subjects.values, tree)
        self.found = self._found(firsts, findings, subjects.codes)
        counted = self.found.subject[~self.found.outside_body]
        self._counts = np.bincount(counted, minlength=len(subjects.values))
        self.spellings = _spellings(self.counted_subjects())

    def counted_subjects(self) -> Iterator[tuple[Subject, int]]:
        """With the number of their findings in the body of a text, the commonest first."""
        for row in np.argsort(-self._counts, kind="stable")[: np.count_nonzero(self._counts)]:
            yield self.subjects.records[row], self._counts.item(row)

    def rows_at(self, ids: Numbers) -> Numbers:
        """For each id, the row of the last passage that does not begin after it."""
        return self._by_id[np.maximum(self._sorted_ids.searchsorted(ids, "right") - 1, 0)]

    def rows_with(self, ids: Numbers) -> Numbers:
        """The rows of those ids that are known: the index may be ahead of this snapshot."""
        if not len(self._by_id):
            return self._by_id
        rows = self.rows_at(ids)
        return np.sort(rows[self.passages.id[rows] == ids])

    def _found(self, firsts: Numbers, findings: Sequence[Findings], subjects: Numbers) -> Found:
        sizes = [len(each.starts) for each in findings]
        start = _joined([each.starts for each in findings])
        before = _starts_of(len(each.subjects) for each in findings).repeat(sizes)

        def flags(rows: Sequence[list[int]]) -> Mask:
            mask = np.zeros(len(start), np.bool_)
            mask[_joined(rows) + _starts_of(sizes).repeat([len(own) for own in rows])] = True
            return mask

        return Found(
            self.rows_at(firsts.repeat(sizes) + start),
            subjects[before + _joined([each.subject_numbers for each in findings])],
            start,
            _joined([each.ends for each in findings]),
            _joined([each.sentences for each in findings]) + _starts_of(sizes).repeat(sizes),
            _joined([each.scans for each in findings]),
            _joined([each.numbers for each in findings]),
            flags([each.outside_body for each in findings]),
            flags([each.curated for each in findings]),
        )


def _passages(
    keys: Sequence[str], firsts: Numbers, cuts: Sequence[Cuts], findings: Sequence[Findings]
) -> Passages:
    sizes = [len(each.starts) for each in cuts]
    start, end = _joined([each.starts for each in cuts]), _joined([each.ends for each in cuts])
    entry, number = np.full(len(start), -1), 0
    for first, size, found in zip(_starts_of(sizes).tolist(), sizes, findings, strict=True):
        # A heading may begin in the middle of a sentence, which then counts as the entry's.
        ends = end[first : first + size]
        for each in filter(lambda each: each.taxon, found.entries):
            low, high = ends.searchsorted([each.start, each.end], "right") + first
            entry[low:high] = number
            number += 1
    return Passages(
        firsts.repeat(sizes) + start,
        start,
        end,
        Column(chain.from_iterable([key] * size for key, size in zip(keys, sizes, strict=True))),
        Column(chain.from_iterable(each.languages for each in cuts)),
        _joined([each.in_body for each in cuts]).astype(np.bool_),
        entry,
    )


def _spellings(counted: Iterable[tuple[Subject, int]]) -> dict[str, str]:
    """Headings in capitals count only where there is nothing else."""
    names = [subject.name for subject, _ in counted if subject.name]
    return {lookup_form(name): name for name in sorted(names, key=str.isupper)[::-1]}


def _numbers(values: Sequence[int]) -> Numbers:
    return np.array(values, np.int64)


def _joined(lists: Sequence[Sequence[int]]) -> Numbers:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _starts_of(sizes: Iterable[int]) -> Numbers:
    """Where lists of these sizes begin, once they are joined."""
    return _numbers([0, *sizes]).cumsum()[:-1]
