"""The graph as it may be published, read one resource at a time."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgbot.building import open_graph
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.graph.vocabulary import expand
from kgbot.workspace.workspace import Workspace

Term = Any


def publishable(folder: str | os.PathLike[str]) -> KnowledgeGraph:
    """The graph with every decision so far, so that what was just withheld does not go out."""
    workspace = Workspace.open(folder)
    if workspace.decisions.log() or workspace.decisions.applied():
        # Slower to import than a table of many books is to write.
        from kgbot.building.snapshot import apply_decisions, has_pending_decisions

        if has_pending_decisions(workspace):
            apply_decisions(folder)
    return open_graph(folder)


@cache
def iri(name: str) -> NamedNode:
    """A term of the vocabulary, by its prefixed name."""
    return NamedNode(expand("rdf:type" if name == "a" else name))


class Resource(NamedTuple):
    """A subject, with the values of each of its properties."""

    node: Term
    values: dict[NamedNode, list[Term]]

    def all(self, name: str) -> list[Term]:
        return self.values.get(iri(name), [])

    def first(self, name: str) -> Term | None:
        return next(iter(self.all(name)), None)

    def text(self, name: str) -> str | None:
        term = self.first(name)
        return None if term is None else str(term.value)

    def is_a(self, *kinds: str) -> bool:
        return any(iri(kind) in self.all("a") for kind in kinds)

    def set(self, name: str, *terms: Term | str | int | None) -> None:
        """Replace a property's values. Text and numbers become literals; None is left out."""
        self.values[iri(name)] = [
            Literal(term) if isinstance(term, str | int) else term
            for term in terms
            if term is not None
        ]

    def quads(self, graph: NamedNode | None = None) -> list[Quad]:
        node = self.node
        return [Quad(node, p, value, graph) for p, terms in self.values.items() for value in terms]


def describe(store: Store, node: Term) -> Resource:
    return _gather(node, store.quads_for_pattern(node, None, None))


def all_resources(store: Store) -> Iterator[Resource]:
    """A store on disk gives each subject's triples one after another."""
    return (_gather(node, quads) for node, quads in groupby(store, attrgetter("subject")))


def subjects(store: Store, name: str, value: Term | None = None) -> Iterator[Term]:
    return (quad.subject for quad in store.quads_for_pattern(None, iri(name), value))


def _gather(node: Term, quads: Iterable[Quad]) -> Resource:
    values: dict[NamedNode, list[Term]] = {}
    for quad in quads:
        values.setdefault(quad.predicate, []).append(quad.object)
    return Resource(node, values)
