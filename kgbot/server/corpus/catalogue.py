"""The taxa, names, documents, places and people of a snapshot, listed once for all pages."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgbot.extract.uses.concepts import concepts
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import lookup_form
from kgbot.graph.snapshots import Snapshot
from kgbot.graph.vocabulary import expand
from kgbot.passages.index import PassageIndex
from kgbot.server.corpus.concordance import Concordance
from kgbot.server.corpus.finder import Finder
from kgbot.server.corpus.names import NameIndex
from kgbot.server.corpus.reader import Reader
from kgbot.server.corpus.tree import Tree
from kgbot.server.corpus.vocabulary import properties_by_class

_PLACES = """SELECT ?place ?name ?mentions ?kind ?latitude ?longitude {
    ?place a kg:Place ; rdfs:label ?name ; kg:mentionCount ?mentions .
    OPTIONAL { ?place kg:placeKind ?kind }
    OPTIONAL { ?place geo:lat ?latitude ; geo:long ?longitude }
} ORDER BY DESC(?mentions) ?name"""
_STATUSES = """SELECT DISTINCT ?taxon ?place ?status {
    ?report kg:rangeStatus ?status
    LATERAL { ?report kg:about ?taxon ; kg:location ?place }
}"""
_PEOPLE = """SELECT ?person ?name ?mentions {
    ?person a kg:Person ; rdfs:label ?name .
    OPTIONAL { ?person kg:mentionCount ?count }
    BIND(COALESCE(?count, 0) AS ?mentions)
} ORDER BY DESC(?mentions) ?name"""


class Work(NamedTuple):
    """A document as it is cited. `authors` holds the IRI and the name of each."""

    key: str
    title: str
    authors: list[tuple[str, str]]
    year: int | None
    mentions: int
    identifier: str | None = None

    @property
    def order(self) -> tuple[bool, int, str, str]:
        return self.year is None, self.year or 0, self.title, self.key


class Locality(NamedTuple):
    iri: str
    name: str
    mentions: int
    kind: str | None
    latitude: float | None
    longitude: float | None


class Person(NamedTuple):
    iri: str
    name: str
    mentions: int
    works: int


class UnlinkedName(NamedTuple):
    """`language` is None for a scientific name. `act` is one such as "sp. nov."."""

    form: str
    language: str | None
    mentions: int
    act: str | None


class Purpose(NamedTuple):
    """`uses` takes in those for narrower purposes."""

    iri: str
    term: str
    uses: int


class Finders(NamedTuple):
    works: Finder[Work]
    people: Finder[Person]
    places: Finder[Locality]
    names: Finder[UnlinkedName]
    purposes: Finder[Purpose]


class Catalogue:
    """It takes seconds for a large graph, and can be pickled, so another process may make it."""

    def __init__(self, folder: Path, index_folder: Path) -> None:
        snapshot = Snapshot(folder)
        graph = Reader(snapshot.store)
        [base] = graph.column("void:uriSpace").values()
        self.iris = Iris(base)
        self.tree = Tree(graph, self.iris)
        self.names = NameIndex(graph, self.tree)
        works = (_work(graph, iri) for iri in graph.subjects("rdf:type", expand("kg:Document")))
        self.documents = {work.key: work for work in sorted(works, key=lambda work: work.order)}
        self.places = {row[0]: Locality(*row) for row in graph.select(_PLACES)}
        # For each taxon's key, the places of its reports with how it is said to be there.
        self.range_statuses: dict[str, list[tuple[str, str]]] = {}
        for taxon, place, status in graph.select(_STATUSES):
            self.range_statuses.setdefault(self.iris.key(taxon), []).append((place, status))
        self.properties = properties_by_class(graph)
        written = Counter(iri for work in self.documents.values() for iri, _ in work.authors)
        self.people = [Person(iri, name, n, written[iri]) for iri, name, n in graph.select(_PEOPLE)]
        self.concordance = Concordance(PassageIndex(index_folder), list(self.documents), self.tree)
        self.finders = Finders(
            Finder((work, _names_of(work)) for work in self.documents.values()),
            Finder((p, [p.name]) for p in sorted(self.people, key=lambda each: not each.works)),
            Finder(
                (place, [place.name, *graph.values(iri, "kg:lookupName")])
                for iri, place in self.places.items()
            ),
            Finder((name, [name.form]) for name in _unlinked_names(self.concordance)),
            Finder(_purposes(self.concordance, self.iris)),
        )


def _names_of(work: Work) -> list[str]:
    authors = (name for _, name in work.authors)
    return [work.title, *authors, str(work.year or ""), work.key.rpartition("/")[2]]


def _unlinked_names(concordance: Concordance) -> list[UnlinkedName]:
    """The most mentioned first. Spellings that differ only in case or hyphens are one name."""
    counts, acts = Counter[tuple[str, str | None]](), {}
    spellings: dict[tuple[str, str | None], str] = {}
    for subject, count in concordance.counted_subjects():
        if subject.name and not subject.taxon:
            key = lookup_form(subject.name), subject.language
            if subject.kind == "act":
                acts[key] = subject.target
            else:
                counts[key] += count
                spellings.setdefault(key, subject.name)
    return [UnlinkedName(spellings[k], k[1], n, acts.get(k)) for k, n in counts.most_common()]


def _purposes(concordance: Concordance, iris: Iris) -> Iterator[tuple[Purpose, list[str]]]:
    """Each with its wordings in all languages."""
    uses, known = Counter[str](), concepts("purposes")
    for subject, count in concordance.counted_subjects():
        term = subject.target if subject.kind == "use" else None
        while term in known:
            uses[term] += count
            term = known[term].broader
    for term, count in uses.most_common():
        wordings = [wording for own in known[term].wordings for wording in own]
        yield Purpose(iris.concept("purpose", term), term, count), wordings


def _work(graph: Reader, iri: str) -> Work:
    authors = graph.values(iri, "dcterms:creator")
    # A snapshot from before authors had an order lacks the list.
    if in_order := graph.value(iri, "bibo:authorList"):
        places = (graph.value(in_order, f"rdf:_{place}") for place in itertools.count(1))
        authors = list(itertools.takewhile(bool, places))
    return Work(
        graph.value(iri, "kg:key"),
        graph.value(iri, "dcterms:title"),
        [(each, graph.value(each, "rdfs:label")) for each in authors],
        graph.value(iri, "kg:year"),
        graph.value(iri, "kg:mentionCount") or 0,
        graph.value(iri, "dcterms:identifier"),
    )
