"""The taxa, names, documents, places and people of a snapshot, listed once for all pages."""

from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from kgbot.graph.iris import Iris
from kgbot.graph.snapshots import Snapshot
from kgbot.graph.vocabulary import expand
from kgbot.server.corpus.names import NameIndex
from kgbot.server.corpus.reader import Reader
from kgbot.server.corpus.tree import Tree

_PLACES = """SELECT ?place ?name ?mentions ?kind ?latitude ?longitude {
    ?place a kg:Place ; rdfs:label ?name ; kg:mentionCount ?mentions .
    OPTIONAL { ?place kg:placeKind ?kind }
    OPTIONAL { ?place geo:lat ?latitude ; geo:long ?longitude }
} ORDER BY DESC(?mentions) ?name"""
_PEOPLE = """SELECT ?person ?name ?mentions {
    ?person a kg:Person ; rdfs:label ?name ; kg:mentionCount ?mentions
} ORDER BY DESC(?mentions) ?name"""


class Work(NamedTuple):
    """A document as it is cited. `authors` holds the IRI and the name of each."""

    key: str
    title: str
    authors: list[tuple[str, str]]
    year: int | None
    mentions: int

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


class Catalogue:
    """It takes seconds for a large graph, and can be pickled, so another process may make it."""

    def __init__(self, folder: Path) -> None:
        snapshot = Snapshot(folder)
        graph = Reader(snapshot.store)
        [base] = graph.column("void:uriSpace").values()
        self.iris = Iris(base)
        self.tree = Tree(graph, self.iris)
        self.names = NameIndex(graph, self.tree)
        works = (_work(graph, iri) for iri in graph.subjects("rdf:type", expand("kg:Document")))
        self.documents = {work.key: work for work in sorted(works, key=lambda work: work.order)}
        self.places = {row[0]: Locality(*row) for row in graph.select(_PLACES)}
        self.people = [Person(*row) for row in graph.select(_PEOPLE)]


def _work(graph: Reader, iri: str) -> Work:
    authors = graph.values(iri, "dcterms:creator")
    # A snapshot from before authors had an order lacks the list.
    if in_order := graph.value(iri, "bibo:authorList"):
        places = (graph.value(in_order, f"rdf:_{place}") for place in count(1))
        authors = list(takewhile(bool, places))
    return Work(
        graph.value(iri, "kg:key"),
        graph.value(iri, "dcterms:title"),
        [(each, graph.value(each, "rdfs:label")) for each in authors],
        graph.value(iri, "kg:year"),
        graph.value(iri, "kg:mentionCount") or 0,
    )
