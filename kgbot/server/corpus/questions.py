"""The outlines of the saved queries whose values can take in much of the graph.

Asked about a kingdom, such a query takes seconds to sort rows of which a page shows a hundred.
The concordance knows in milliseconds what those are about, and the query then starts from that.
Each method must choose and order as the query of its name does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from kgbot.graph.ntriples import literal, node
from kgbot.graph.saved import SavedQuery
from kgbot.passages.contents import Kind
from kgbot.records import Span
from kgbot.server.corpus.catalogue import Locality, Work
from kgbot.server.corpus.concordance import Mask, Numbers
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.outline import Outline, Solution, combined, firsts, ranked


def outline_of(corpus: Corpus, query: SavedQuery, values: Mapping[str, str]) -> Outline:
    """For a query that `is_outlined`, with values that it has taken."""
    method: Callable[[], Outline] = getattr(_Outlines(corpus, values), query.name.replace("-", "_"))
    return method()


class _Outlines:
    """A taxon is its position in the tree here, and a finding its row in the concordance."""

    def __init__(self, corpus: Corpus, values: Mapping[str, str]) -> None:
        self._corpus, self._values, self._tree = corpus, values, corpus.tree
        self._found, self._subjects = corpus.concordance.found, corpus.concordance.subjects
        documents = corpus.concordance.passages.document
        self._works = [corpus.documents[key] for key in documents.values]
        # For each finding, its taxon or -1, and the number of its work.
        self._taxon = self._subjects.position[self._found.subject]
        self._work = documents.codes[self._found.passage]
        named = corpus.graph.named("kg:lookupName", values.get("plant") or values.get("group", ""))
        keys = (self._tree.keys[iri] for iri in sorted(named) if iri in self._tree.keys)
        # Each taxon with the name that is asked about, followed by those below it.
        self._groups = [self._tree.positions(key) for key in keys]

    def entries_on_plant(self) -> Outline:
        source, iris = self._values["source"].lower(), self._corpus.iris
        works = [w for w in self._works if any(source in line.lower() for line in _lines(w))]
        works.sort(key=lambda work: iris.document(work.key))
        entries = list(self._entries(works))
        return Outline(
            np.arange(len(entries)), lambda at: {"entry": node(iris.mention(*entries[at], "entry"))}
        )

    def members_of_group(self) -> Outline:
        walk, mentions = self._tree.walk, self._tree.mentions
        pairs = [(g[0], at) for g in self._groups for at in g[1:] if walk[at].key in mentions]
        groups, taxa = np.array(pairs, np.int64).reshape(-1, 2).T
        counts = np.array([mentions[walk[at].key] for _, at in pairs], np.int64)
        return Outline(
            combined(counts.max(initial=0) - counts, self._by_name(taxa, str.upper)),
            lambda at: {"group": literal(walk[groups[at]].name), "taxon": self._node(taxa[at])},
        )

    def mentioned_together(self) -> Outline:
        sentences, linked = self._found.sentence, self._of_kind("plant") & (self._taxon >= 0)
        rows = []
        for group in self._groups:
            is_named = np.zeros(len(sentences), np.bool_)
            is_named[sentences[self._mentions([group])]] = True
            others = np.flatnonzero(linked & is_named[sentences] & ~self._among([group]))
            others = others[firsts(combined(self._taxon[others], sentences[others]))]
            rows += [(group[0], *pair) for pair in Counter(self._taxon[others].tolist()).items()]
        given, taxa, counts = np.array(rows, np.int64).reshape(-1, 3).T
        return Outline(
            combined(counts.max(initial=0) - counts, self._by_name(taxa, str.upper)),
            lambda at: {
                "given": self._node(given[at]),
                "taxon": self._node(taxa[at]),
                "companion": literal(self._tree.walk[taxa[at]].name),
                "sentences": counts[at],
            },
        )

    def mentions_by_year(self) -> Outline:
        counts = defaultdict(list)
        for group in self._groups:
            for work, count in enumerate(np.bincount(self._work[self._mentions([group])]).tolist()):
                if count and (year := self._works[work].year) is not None:
                    counts[self._node(group[0]), year].append(count)
        return Outline.of(
            [
                {"taxon": taxon, "year": year, "mentions": sum(own), "documents": len(own)}
                for (taxon, year), own in counts.items()
            ]
        )

    def names_by_author(self) -> Outline:
        return self._names(self._corpus.names.users.__getitem__)

    def names_of_plant(self) -> Outline:
        return self._names(lambda _: 1)

    def passages(self) -> Outline:
        found, iris = self._mentions(self._groups), self._corpus.iris
        works = ranked(self._work[found], lambda at: iris.document(self._works[at].key).upper())
        starts = self._found.start[found]
        return Outline(
            combined(works, starts),
            lambda at: self._mention(found[at]) | {"start": starts[at]},
        )

    def places_of_plant(self) -> Outline:
        found = np.flatnonzero(self._of_kind("report") & self._among(self._groups))
        taxa, subjects = self._taxon[found], self._found.subject[found]
        plants = self._by_name(taxa)

        def other_cells(subject: int) -> str:
            place, status = self._place(subject), self._subjects.records[subject].status
            return str([place and (place.name, place.latitude, place.longitude), status])

        rows = firsts(combined(plants, self._found.sentence[found], ranked(subjects, other_cells)))
        return Outline(plants, lambda at: {"taxon": self._node(taxa[at])}, rows.astype(np.int64))

    def plants_for_purpose(self) -> Outline:
        sources = re.sub(r"\s*,\s*", "|", re.sub(r"[^\w\s,]", ".", self._values["source"]))
        matches = re.compile(sources, re.IGNORECASE).search
        found = self._uses_for_purpose(lambda work: any(map(matches, _lines(work))))
        titles = ranked(self._work[found], lambda at: self._works[at].title)
        order = combined(self._by_name(self._taxon[found]), titles)
        return Outline(order, lambda at: {"use": self._use(found[at])})

    def plants_in_document(self) -> Outline:
        title, iris = self._values["title"].lower(), self._corpus.iris
        found = self._mentions([range(len(self._tree.walk))])
        found = self._in_works(found, lambda work: title in f"{work.title} {work.key}".lower())
        works = ranked(self._work[found], lambda at: iris.document(self._works[at].key))
        found = found[np.argsort(works, kind="stable")]
        found = found[firsts(self._taxon[found])]

        def solution(at: int) -> Solution:
            mention = self._mention(found[at])
            return {"taxon": mention["taxon"], "first": mention["document"]}

        return Outline(self._by_name(self._taxon[found], str.upper), solution)

    def plants_near_place(self) -> Outline:
        corpus, km = self._corpus, float(self._values["km"])
        named = corpus.graph.named("kg:lookupName", self._values["place"])
        centres = [corpus.places[iri] for iri in named if iri in corpus.places]
        found = np.flatnonzero(self._of_kind("report") & (self._taxon >= 0))
        near = {
            subject: site
            for subject in np.unique(self._found.subject[found]).tolist()
            if (site := self._place(subject)) and any(_is_near(site, c, km) for c in centres)
        }
        found = found[np.isin(self._found.subject[found], list(near))]
        subjects, passages = self._found.subject[found], corpus.concordance.passages
        order = combined(
            self._by_name(self._taxon[found]), ranked(subjects, lambda s: near[s].name)
        )

        def solution(at: int) -> Solution:
            row = self._found.passage[found[at]]
            span = Span(passages.start.item(row), passages.end.item(row))
            return {
                "site": node(near[subjects[at]].iri),
                "taxon": self._node(self._taxon[found[at]]),
                "passage": node(corpus.iris.sentence(passages.document[row], span)),
            }

        rows = firsts(combined(order, self._found.sentence[found]))
        return Outline(order, solution, rows.astype(np.int64))

    def use_over_time(self) -> Outline:
        found = self._uses_for_purpose(lambda work: work.year is not None)
        works, plants = defaultdict(set), defaultdict(set)
        for work, taxon in zip(
            self._work[found].tolist(), self._taxon[found].tolist(), strict=True
        ):
            year = self._works[work].year or 0
            works[year].add(work)
            plants[year].add(self._tree.walk[taxon].name)
        listed = {year: literal(", ".join(sorted(names))) for year, names in plants.items()}
        return Outline.of(
            [
                {"year": y, "documents": len(works[y]), "plants": len(plants[y]), "names": names}
                for y, names in listed.items()
            ]
        )

    def uses_of_plant(self) -> Outline:
        found = np.flatnonzero(self._of_kind("use") & self._among(self._groups))
        subjects, category = self._found.subject[found], self._subjects.category
        kinds = ranked(category.codes[subjects], lambda code: category.values[code] or "")

        def solution(at: int) -> Solution:
            kind = self._corpus.iris.concept("category", category[subjects[at]] or "")
            return {"use": self._use(found[at]), "kind": node(kind)}

        return Outline(combined(self._by_name(self._taxon[found]), kinds), solution)

    def who_wrote_of(self) -> Outline:
        before, iris, found = (
            int(self._values["before"]),
            self._corpus.iris,
            self._mentions(self._groups),
        )
        found = self._in_works(found, lambda work: work.year is not None and work.year < before)
        works, taxa, scans = self._work[found], self._taxon[found], self._found.scan[found]
        places = [f"{work.year or 0:04} {iris.document(work.key)}" for work in self._works]
        order = combined(ranked(works, places.__getitem__), scans, self._by_name(taxa))
        authors = np.array([max(len(dict(work.authors)), 1) for work in self._works], np.int64)
        rows = firsts(combined(works, scans, taxa)) * authors[works]
        return Outline(order, lambda at: self._mention(found[at]), rows)

    def _of_kind(self, kind: Kind) -> Mask:
        return self._subjects.kind.among(kind)[self._found.subject]

    def _among(self, groups: list[range]) -> Mask:
        """Which findings are of these taxa."""
        return self._members(groups)[self._taxon]

    def _members(self, groups: list[range]) -> Mask:
        """Which taxa are in these groups. The last value, at -1, stands for no taxon."""
        mask = np.zeros(len(self._tree.walk) + 1, np.bool_)
        for group in groups:
            mask[group.start : group.stop] = True
        return mask

    def _mentions(self, groups: list[range]) -> Numbers:
        """Those in the body of a text."""
        in_body = ~self._found.outside_body
        return np.flatnonzero(self._of_kind("plant") & in_body & self._among(groups))

    def _in_works(self, found: Numbers, fits: Callable[[Work], bool]) -> Numbers:
        return found[np.array(list(map(fits, self._works)), np.bool_)[self._work[found]]]

    def _uses_for_purpose(self, fits: Callable[[Work], bool]) -> Numbers:
        """Those that have a taxon and are not denied, in the works that fit."""
        graph, subjects = self._corpus.graph, self._subjects
        named = graph.named("kg:lookupTerm", self._values["purpose"])
        narrower = [lower for iri in named for lower in graph.subjects("skos:broader", iri)]

        def terms(kind: str, iris: list[str]) -> list[str]:
            stem = f"{self._corpus.iris.base}{kind}/"
            return [graph.value(iri, "rdfs:label") for iri in iris if iri.startswith(stem)]

        asked = subjects.category.among(*terms("category", named))
        asked |= subjects.target.among(*terms("purpose", named + narrower))
        asked &= (
            subjects.kind.among("use") & subjects.denied.among(False) & (subjects.position >= 0)
        )
        return self._in_works(np.flatnonzero(asked[self._found.subject]), fits)

    def _entries(self, works: list[Work]) -> Iterator[tuple[str, Span]]:
        """Those on the plant or its members, and all that are nested in one on the plant itself.

        Each is its document's key and its heading.
        """
        members, given = self._members(self._groups), {group[0] for group in self._groups}
        for work in works:
            end = 0
            for entry in self._corpus.concordance.entries_of[work.key]:
                taxon = self._tree.position(entry.taxon)
                if members[taxon] or entry.start < end:
                    yield work.key, entry.heading_span
                if taxon in given:
                    end = max(end, entry.end)

    def _names(self, rows: Callable[[str], int]) -> Outline:
        """The vernacular names of the plant and its members. `rows` takes the IRI of one."""
        walk = self._tree.walk
        members = {walk[at].key: at for group in self._groups for at in group}
        forms = self._corpus.names.forms.items()
        names = {iri: members[taxon.key] for iri, (_, taxon) in forms if taxon.key in members}
        iris, taxa = list(names), np.array(list(names.values()), np.int64)
        return Outline(
            self._by_name(taxa),
            lambda at: {"taxon": self._node(taxa[at]), "attested": node(iris[at])},
            np.array(list(map(rows, iris)), np.int64),
        )

    def _by_name(self, taxa: Numbers, form: Callable[[str], str] = str) -> Numbers:
        return ranked(taxa, lambda at: form(self._tree.walk[at].name))

    def _place(self, subject: int) -> Locality | None:
        return self._corpus.places.get(f"{self._corpus.iris.base}{self._subjects.target[subject]}")

    def _node(self, taxon: int) -> str:
        return node(self._corpus.iris.taxon(self._tree.walk[taxon].key))

    def _iri(self, finding: int, kind: str) -> str:
        span = Span(self._found.start.item(finding), self._found.end.item(finding))
        return self._corpus.iris.mention(self._works[self._work[finding]].key, span, kind)

    def _mention(self, finding: int) -> dict[str, object]:
        return {
            "mention": node(self._iri(finding, "mention")),
            "taxon": self._node(self._taxon[finding]),
            "document": node(self._corpus.iris.document(self._works[self._work[finding]].key)),
        }

    def _use(self, finding: int) -> str:
        return node(f"{self._iri(finding, 'use')}.{self._found.number[finding]}")


def _is_near(site: Locality, centre: Locality, km: float) -> bool:
    """By the arithmetic of `plants-near-place`, which has a series for the cosine."""
    if site.latitude is None or site.longitude is None:
        return False
    if centre.latitude is None or centre.longitude is None:
        return False
    square = (centre.latitude * 0.0174533) ** 2
    cosine = (1 + square**2 / 24) - (square / 2 + square**3 / 720)
    north = (site.latitude - centre.latitude) * 111.2
    east = (site.longitude - centre.longitude) * 111.2 * cosine
    return north * north + east * east <= km * km


def _lines(work: Work) -> list[str]:
    """The texts in which a query looks for a `source`: one for each author."""
    authors = [name for _, name in work.authors] or [""]
    return [f"{work.title}\n{work.key}\n{author}" for author in authors]
