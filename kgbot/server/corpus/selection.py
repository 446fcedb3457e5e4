"""Choosing passages: by what they mention or say, and by where they stand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta, ValidationError, convert, to_builtins

from kgbot.errors import UsageError
from kgbot.extract.uses.concepts import Scheme, concepts
from kgbot.graph.ntriples import lookup_form
from kgbot.passages.contents import Kind, Subject
from kgbot.passages.words import Words
from kgbot.records import Record
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.concordance import Mask, Numbers
from kgbot.server.corpus.corpus import Corpus

SCIENTIFIC = "scientific"

Year = Annotated[int, Meta(ge=0, le=9999)]
Facet = Literal["document", "author", "time", "language", "name"]


class Selection(Record, frozen=True):
    """The parameters of a list of passages. docs/server.md says what each means.

    What is counted is the `kind` of finding, or with `q` the passages that hold its words.
    """

    taxon: str | None = None
    below: Literal["yes", "no"] = "yes"
    name: str | None = None
    name_in: str | None = None
    linked: Literal["yes", "no"] | None = None
    beside: str | None = None
    place: str | None = None
    person: str | None = None
    purpose: str | None = None
    category: str | None = None
    part: str | None = None
    denied: Literal["yes", "no"] | None = None
    kind: Kind | None = None
    q: Annotated[str, Meta(max_length=500)] | None = None
    within: Literal["entries", "sentences"] | None = None
    document: str | None = None
    author: str | None = None
    since: Year | None = None
    until: Year | None = None
    dated: Literal["no"] | None = None
    language: str | None = None
    sections: Literal["all"] | None = None

    @classmethod
    def parse(cls, parameters: Mapping[str, object]) -> Self:
        """A form sends its empty fields too."""
        given = {name: value for name, value in parameters.items() if str(value or "").strip()}
        try:
            return convert(given, cls, strict=False)
        except ValidationError as error:
            raise UsageError(f"The passages cannot be chosen so: {error}.") from None

    @property
    def parameters(self) -> dict[str, object]:
        given: dict[str, object] = to_builtins(self)
        return given

    @property
    def counted(self) -> Kind | None:
        if self.kind or self.purpose or self.category or self.part or self.denied:
            return self.kind or "use"
        if self.q:
            return None
        if self.taxon or self.name or not (self.place or self.person):
            return "plant"
        return "place" if self.place else "person"


class Hits:
    """What a selection finds. A hit is a finding, or in a search for words a passage.

    `rows` are the hits' passages, and `findings` their rows in `Concordance.found`.
    """

    def __init__(self, corpus: Corpus, selection: Selection) -> None:
        self._corpus, self._all, self.selection = corpus, corpus.concordance, selection
        self.words = Words(selection.q or "")
        found, passages = self._all.found, self._all.passages
        if kind := selection.counted:
            findings = np.flatnonzero(self._subjects(kind)[found.subject])
            findings = findings[self._required()[found.passage[findings]]]
            self._rows, outside = found.passage[findings], found.outside_body[findings]
        else:
            self._rows = np.flatnonzero(self._required() & self._about_plant())
            findings, outside = self._rows[:0], ~passages.in_body[self._rows]
        self._findings, self._counts = findings, ~outside | (selection.sections == "all")
        self._narrowings = self._narrowed()
        kept = self._kept()
        self.rows, self.findings = self._rows[kept], findings[kept] if kind else findings
        self.outside_body = int((self._kept(everywhere=True) & ~kept).sum())

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def passages(self) -> Numbers:
        """The rows of the distinct passages, in the order of the list."""
        return np.flatnonzero(self._mask_of(self.rows))

    def works(self, but: Facet | None = None) -> list[tuple[Work, int]]:
        """The documents by their hits. `but` is a narrowing that is not to count."""
        counts = self._all.passages.document.count(self._rows[self._kept(but)])
        return [(self._corpus.documents[key], count) for key, count in counts.items()]

    def unnarrowed_works(self) -> list[Work]:
        return [self._corpus.documents[k] for k in self._all.passages.document.count(self._rows)]

    def authors(self) -> Counter[str]:
        counts = Counter[str]()
        for work, count in self.works("author"):
            counts.update({name: count for _, name in work.authors})
        return counts

    def languages(self) -> dict[str, int]:
        return self._all.passages.language.count(self._rows[self._kept("language")])

    def names(self, most: int) -> dict[str, int]:
        """The commonest names, each in its commonest spelling."""
        if self.selection.counted != "plant":
            return {}
        subjects = self._all.found.subject[self._findings[self._kept("name")]]
        counts = self._all.subjects.name.count(subjects, most)
        return {self._all.spellings.get(name, name): n for name, n in counts.items() if name}

    def by_document(self) -> Iterator[tuple[Subject, str, int]]:
        """Each subject with each document's key, and its number of hits there."""
        documents = self._all.passages.document
        pairs = self._all.found.subject[self.findings] << 32 | documents.codes[self.rows]
        distinct, counts = np.unique(pairs, return_counts=True)
        for pair, count in zip(distinct.tolist(), counts.tolist(), strict=True):
            subject, document = divmod(pair, 1 << 32)
            yield self._all.subjects.records[subject], documents.values[document], count

    def taxa(self) -> dict[str | None, int]:
        """The keys of the hits' taxa, the commonest first. None counts those without one."""
        return self._all.subjects.taxon.count(self._all.found.subject[self.findings])

    def targets(self) -> dict[str | None, int]:
        """The same for their places, people or purposes."""
        return self._all.subjects.target.count(self._all.found.subject[self.findings])

    def companions(self, most: int) -> dict[str | None, int]:
        """The other taxa that these passages name, each with its number of passages."""
        found, subjects = self._all.found, self._all.subjects
        is_other = subjects.kind.among("plant") & ~subjects.taxon.among(None) & ~self._plants()
        beside = np.flatnonzero(is_other[found.subject] & self._mask_of(self.rows)[found.passage])
        pairs = subjects.taxon.codes[found.subject[beside]] << 32 | found.passage[beside]
        once = beside[np.unique(pairs, return_index=True)[1]]
        return subjects.taxon.count(found.subject[once], most)

    def findings_in(self, rows: Numbers) -> Numbers:
        """The hits in these passages."""
        return self.findings[self._mask_of(rows)[self._all.found.passage[self.findings]]]

    def marked_in(self, rows: Numbers) -> Numbers:
        """The findings to mark in these passages: the hits, and what else was asked for."""
        found, selection = self._all.found, self.selection
        asked = self._asked_beside()
        if not selection.counted and (selection.taxon or selection.name):
            asked.append(self._subjects("plant") & self._named())
        here = self._mask_of(rows)[found.passage]
        others = [np.flatnonzero(here & subjects[found.subject]) for subjects in asked]
        return np.concatenate([self.findings_in(rows), *others])

    def _subjects(self, kind: Kind) -> Mask:
        subjects, selection = self._all.subjects, self.selection
        mask = subjects.kind.among(kind)
        if kind in ("place", "report") and selection.place:
            mask &= subjects.target.among(selection.place)
        if kind == "person" and selection.person:
            mask &= subjects.target.among(selection.person)
        if selection.purpose:
            mask &= subjects.target.among(*_with_narrower("purposes", selection.purpose))
        if selection.part:
            mask &= subjects.part.among(*_with_narrower("parts", selection.part))
        if selection.category:
            mask &= subjects.category.among(selection.category)
        if selection.denied:
            mask &= subjects.denied.among(selection.denied == "yes")
        return mask if kind in ("place", "person") else mask & self._plants()

    def _plants(self) -> Mask:
        subjects, selection = self._all.subjects, self.selection
        mask = self._in_taxon(subjects.position)
        if selection.linked:
            mask &= subjects.taxon.among(None) == (selection.linked == "no")
        return mask

    def _in_taxon(self, positions: Numbers) -> Mask:
        if not self.selection.taxon:
            return np.ones(len(positions), np.bool_)
        span = self._corpus.tree.positions(self.selection.taxon)
        stop = span.stop if self.selection.below == "yes" else min(span.start + 1, span.stop)
        return (span.start <= positions) & (positions < stop)

    def _named(self) -> Mask:
        subjects, name, code = self._all.subjects, self.selection.name, self.selection.name_in
        if not name:
            return np.ones(len(subjects.records), np.bool_)
        mask = subjects.name.among(lookup_form(name))
        return (
            mask & subjects.language.among(None if code == SCIENTIFIC else code) if code else mask
        )

    def _asked_beside(self) -> list[Mask]:
        """The subjects of which each passage must have one, besides what is counted."""
        subjects, selection, asked = self._all.subjects, self.selection, []
        if selection.beside:
            asked.append(subjects.kind.among("plant") & subjects.taxon.among(selection.beside))
        if selection.place and selection.counted not in ("place", "report"):
            asked.append(subjects.kind.among("place") & subjects.target.among(selection.place))
        if selection.person and selection.counted != "person":
            asked.append(subjects.kind.among("person") & subjects.target.among(selection.person))
        if selection.taxon and selection.counted in ("place", "person"):
            asked.append(self._subjects("plant"))
        return asked

    def _required(self) -> Mask:
        """The passages that have the words, and all else that was asked for beside."""
        mask = np.ones(len(self._all.passages.id), np.bool_)
        if self.selection.q:
            expression = self.words.expression()
            ids = self._corpus.index.matching(expression) if expression else np.empty(0, np.int64)
            mask &= self._mask_of(self._all.rows_with(ids))
        for subjects in self._asked_beside():
            mask &= self._having(subjects)
        return mask

    def _about_plant(self) -> Mask:
        """The passages that name the taxon, or stand in an entry on it."""
        selection = self.selection
        in_entry = self._in_taxon(self._all.entry_position)[self._all.passages.entry]
        if not selection.taxon or selection.within == "entries":
            return in_entry
        naming = self._having(self._subjects("plant"))
        return naming if selection.within == "sentences" else naming | in_entry

    def _narrowed(self) -> dict[Facet, Mask]:
        """For each narrowing that is asked for, the hits that it keeps."""
        selection, passages, works = self.selection, self._all.passages, self._corpus.documents
        keys: dict[Facet, list[str]] = {}
        if selection.document:
            keys["document"] = [selection.document]
        if author := selection.author:
            keys["author"] = [w.key for w in works.values() if author in (n for _, n in w.authors)]
        if selection.dated or selection.since is not None or selection.until is not None:
            keys["time"] = [work.key for work in works.values() if self._is_in_time(work.year)]
        masks = {facet: passages.document.among(*own)[self._rows] for facet, own in keys.items()}
        if selection.language:
            masks["language"] = passages.language.among(selection.language)[self._rows]
        if selection.name and selection.counted in ("plant", "act"):
            masks["name"] = self._named()[self._all.found.subject[self._findings]]
        elif selection.name:
            masks["name"] = self._having(self._named())[self._rows]
        return masks

    def _is_in_time(self, year: int | None) -> bool:
        selection = self.selection
        if year is None or selection.dated:
            return year is None and bool(selection.dated)
        return (selection.since or 0) <= year <= (selection.until or 9999)

    def _kept(self, but: Facet | None = None, everywhere: bool = False) -> Mask:
        kept = self._counts | everywhere
        for facet, mask in self._narrowings.items():
            if facet != but:
                kept = kept & mask
        return kept

    def _having(self, subjects: Mask) -> Mask:
        found = self._all.found
        return self._mask_of(found.passage[subjects[found.subject]])

    def _mask_of(self, rows: Numbers) -> Mask:
        mask = np.zeros(len(self._all.passages.id), np.bool_)
        mask[rows] = True
        return mask


def _with_narrower(scheme: Scheme, term: str) -> list[str]:
    narrower = (each.term for each in concepts(scheme).values() if each.broader == term)
    return [term, *(lower for each in narrower for lower in _with_narrower(scheme, each))]
