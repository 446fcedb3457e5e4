"""Look-ups in a store by prefixed names, with Python values for answers."""

from collections.abc import Iterable, Iterator
from functools import cache
from string import Template
from typing import Any

from pyoxigraph import DefaultGraph, Literal, NamedNode, QuerySolutions, Store, Triple

from kgbot.graph.ntriples import lookup_form
from kgbot.graph.result import python_value
from kgbot.graph.vocabulary import PREFIXES, expand

_GRAPH = DefaultGraph()


class Reader:
    def __init__(self, store: Store) -> None:
        self._store = store

    def about(self, iri: str) -> list[Triple]:
        return [q.triple for q in self._store.quads_for_pattern(NamedNode(iri), None, None, _GRAPH)]

    def terms(self, iri: str, predicate: str) -> list[Any]:
        quads = self._store.quads_for_pattern(NamedNode(iri), _term(predicate), None, _GRAPH)
        return [quad.object for quad in quads]

    def values(self, iri: str, predicate: str) -> list[Any]:
        return list(map(python_value, self.terms(iri, predicate)))

    def value(self, iri: str, predicate: str) -> Any:
        return next(iter(self.values(iri, predicate)), None)

    def subjects(self, predicate: str, target: str | Literal) -> list[str]:
        """`target` is an IRI, unless it is a `Literal`."""
        term = target if isinstance(target, Literal) else NamedNode(target)
        quads = self._store.quads_for_pattern(None, _term(predicate), term, _GRAPH)
        return [quad.subject.value for quad in quads]  # type: ignore[union-attr]

    def named(self, predicate: str, typed: str) -> list[str]:
        """What has a text, however it is typed, as its `kg:lookupName` or `kg:lookupTerm`."""
        return self.subjects(predicate, Literal(lookup_form(typed)))

    def column(self, predicate: str) -> dict[str, Any]:
        """Each subject's value of a property that has one at most."""
        return {iri: python_value(term) for iri, term in self.pairs(predicate)}

    def pairs(self, predicate: str) -> Iterator[tuple[str, Any]]:
        for quad in self._store.quads_for_pattern(None, _term(predicate), None, _GRAPH):
            yield quad.subject.value, quad.object  # type: ignore[union-attr]

    def select(self, sparql: str, **iris: str | Iterable[str]) -> list[tuple[Any, ...]]:
        """Run one of the server's own queries, with one or more IRIs for each `$name`."""
        lists = {name: [given] if isinstance(given, str) else given for name, given in iris.items()}
        terms = {name: " ".join(str(NamedNode(iri)) for iri in lists[name]) for name in lists}
        query = Template(sparql).substitute(terms)
        solutions = self._store.query(query, prefixes=PREFIXES)
        assert isinstance(solutions, QuerySolutions)
        return [tuple(map(python_value, solution)) for solution in solutions]


@cache
def _term(name: str) -> NamedNode:
    return NamedNode(expand(name))
