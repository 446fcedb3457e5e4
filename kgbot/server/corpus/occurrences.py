"""Where the graph's entries, traits and other records stand in their documents."""

from collections.abc import Iterable
from typing import NamedTuple

from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.passages import locator


class Occurrence(NamedTuple):
    work: Work
    start: int
    end: int
    iri: str


def occurrences(corpus: Corpus, iris: Iterable[str]) -> list[Occurrence]:
    """The records among these IRIs, oldest document first. An IRI says where its record is."""
    found = [
        Occurrence(corpus.documents[passage[0]], passage[1].start, passage[1].end, iri)
        for iri in iris
        if (passage := corpus.iris.passage(iri))
    ]
    return sorted(found, key=lambda each: (each.work.order, each.start))


def page_of(corpus: Corpus, record: Occurrence) -> str | None:
    graph = corpus.graph
    return locator(graph.value(record.iri, "kg:pageLabel"), graph.value(record.iri, "kg:pageIndex"))
