"""The terms that a query can use: the ontology's, and those of others that the graph has."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pyoxigraph import RdfFormat, Store

from kgbot.graph.vocabulary import KG, expand
from kgbot.server.corpus.reader import Reader
from kgbot.shipped import shipped

TAXON = expand("dwc:Taxon")

_TAXON_MEANING = "An accepted taxon that is mentioned, or an ancestor of one. It is a skos:Concept."
_PROPERTIES = """SELECT DISTINCT ?property {
    { SELECT ?instance { ?instance a $kind } LIMIT 200 }
    LATERAL { ?instance ?property ?value FILTER (?property != rdf:type) }
}"""


class Term(NamedTuple):
    """The ontology says nothing of the terms of other vocabularies."""

    iri: str
    is_class: bool
    meaning: str | None = None
    range: str | None = None


@cache
def _ontology() -> Reader:
    store = Store()
    store.load(path=shipped("ontology") / "kgbot.ttl", format=RdfFormat.TURTLE)
    return Reader(store)


@cache
def own_terms() -> dict[str, Term]:
    """By their IRIs, in the order of the alphabet."""
    ontology = _ontology()
    classes = ontology.subjects("rdf:type", expand("owl:Class"))
    return {
        iri: Term(iri, iri in classes, meaning, ontology.value(iri, "rdfs:range"))
        for iri, meaning in sorted(ontology.column("rdfs:comment").items())
        if iri.startswith(KG)
    }


def properties_by_class(graph: Reader) -> dict[str, list[str]]:
    """For each class, the properties that are meant for it or that its first instances have."""
    classes = [TAXON, *(term.iri for term in own_terms().values() if term.is_class)]
    return {
        kind: sorted(
            {iri for (iri,) in graph.select(_PROPERTIES, kind=kind)}
            | {*_ontology().subjects("rdfs:domain", kind)}
        )
        for kind in classes
    }


def all_terms(properties: Mapping[str, Sequence[str]]) -> dict[str, Term]:
    """`properties` is as `properties_by_class` gives it."""
    others = {iri: Term(iri, False) for own in properties.values() for iri in own}
    return {TAXON: Term(TAXON, True, _TAXON_MEANING)} | dict(sorted((others | own_terms()).items()))
