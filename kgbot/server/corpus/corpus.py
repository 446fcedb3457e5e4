"""A snapshot, with what is worth working out once for all of its pages."""

from functools import lru_cache, partial
from typing import NamedTuple

from starlette.exceptions import HTTPException

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.graph.iris import Iris
from kgbot.graph.snapshots import Snapshot
from kgbot.graph.vocabulary import expand
from kgbot.records import Taxon
from kgbot.server.corpus.names import NameIndex
from kgbot.server.corpus.reader import Reader
from kgbot.server.corpus.tree import Tree
from kgbot.workspace.curation import Curated, curated
from kgbot.workspace.workspace import Workspace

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


class Corpus:
    """Pages read the graph and not the workspace's tables, so that nothing withheld shows."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.workspace = workspace
        self.snapshot = snapshot
        self.settings = workspace.settings
        self.backbone = open_backbone(workspace.folder)
        self.graph = graph = Reader(snapshot.store)
        [base] = graph.column("void:uriSpace").values()
        self.iris = Iris(base)
        self.tree = Tree(graph, self.iris)
        self.names = NameIndex(graph, self.tree)
        works = map(self._work, graph.subjects("rdf:type", expand("kg:Document")))
        self.documents = {work.key: work for work in sorted(works, key=lambda work: work.order)}
        self.places = {row[0]: Locality(*row) for row in graph.select(_PLACES)}
        self.people = [Person(*row) for row in graph.select(_PEOPLE)]
        self._curated = lru_cache(maxsize=4)(partial(_curated, workspace, self.backbone))

    def page(self, iri: str) -> str | None:
        """The path of a data IRI on this server."""
        base = self.iris.base
        return "/" + iri.removeprefix(base).lstrip("/\\") if iri.startswith(base) else None

    def taxon(self, key: str) -> Taxon | None:
        """With its author and ids, whether or not the corpus mentions it."""
        return self.workspace.taxon(key) or self.backbone.taxon(key)

    def ancestors(self, taxon: Taxon) -> list[Taxon]:
        """The parent first."""
        return list(self.tree.lineage(taxon.parent)) or list(self.backbone.ancestors(taxon))

    def family(self, taxon: Taxon) -> str | None:
        return next((above.name for above in self.ancestors(taxon) if above.rank == "family"), None)

    def work(self, key: str) -> Work:
        if key not in self.documents:
            raise _no_document(key)
        return self.documents[key]

    def curated(self, key: str) -> Curated:
        """A document with all decisions so far, also those that the graph does not yet show."""
        log = self.workspace.decisions.log()
        result = self._curated(self.work(key).key, len(log))
        if result.withheld:
            raise _no_document(key)
        return result

    def _work(self, iri: str) -> Work:
        graph = self.graph
        authors = [
            (each, graph.value(each, "rdfs:label")) for each in graph.values(iri, "dcterms:creator")
        ]
        return Work(
            graph.value(iri, "kg:key"),
            graph.value(iri, "dcterms:title"),
            sorted(authors),
            graph.value(iri, "kg:year"),
            graph.value(iri, "kg:mentionCount") or 0,
        )


def _curated(workspace: Workspace, backbone: Backbone, key: str, _decisions: int) -> Curated:
    return curated(workspace, key, backbone)


def _no_document(key: str) -> HTTPException:
    return HTTPException(404, f"There is no document {key!r}.")
