"""Replace a named graph of another triple store with a workspace's graph.

If the target holds anything, batches go to a staging graph. Only when all have arrived does the
target change, and it gains the new triples before it loses the old ones. An empty target has
nothing to lose, and takes the batches itself. Every request is safe to repeat.
"""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from pyoxigraph import NamedNode, Quad, RdfFormat, serialize

from kgbot.errors import ServiceError, UsageError
from kgbot.publish.connection import Connection, RefusedError, checked_url, shown
from kgbot.publish.dumps import graph_name, write_rdf
from kgbot.publish.endpoint import STAGING_SUFFIX, Endpoint
from kgbot.publish.profiles import View
from kgbot.publish.resources import describe
from kgbot.publish.stored_triples import stored_triples
from kgbot.text.wordlists import data_table

Protocol = Literal["update", "store"]

# Virtuoso compiles an update to SQL, and refuses long ones.
BATCH_TRIPLES: dict[Protocol, int] = {"update": 1000, "store": 20_000}

_TURTLE = {"Content-Type": "text/turtle; charset=utf-8"}
_UPDATE = {"Content-Type": "application/sparql-update; charset=utf-8"}


class Services(NamedTuple):
    """The addresses of one store. `store` is None unless the user named it.

    `updates` are those that may take SPARQL Update, the likeliest first. `loading` are parameters
    that make the Graph Store Protocol faster there.
    """

    query: str
    updates: tuple[str, ...]
    store: str | None = None
    loading: Mapping[str, str] = {}


def find_services(url: str, protocol: Protocol | None = None) -> Services:
    """The given address, and those that stand beside it in the layouts of well-known stores."""
    parts = urlsplit(url := checked_url(url))
    fitting = []
    for layout in data_table(__package__, "stores")["layouts"]:
        for service in [protocol] if protocol else ["store", "update", "query"]:
            pattern = f"({layout.get('stem', '.*')}){re.escape(layout[service])}"
            if found := re.fullmatch(pattern, parts.path.rstrip("/")):
                query, update = (
                    parts._replace(path=found[1] + layout[name]).geturl()
                    for name in ("query", "update")
                )
                store = url if service == "store" else None
                fitting.append(Services(query, (update,), store, layout.get("loading", {})))
    if not fitting:
        return Services(url, (), url) if protocol == "store" else Services(url, (url,))
    return fitting[0]._replace(updates=tuple(dict.fromkeys(each.updates[0] for each in fitting)))


class Push:
    """`batch` is the number of triples a request."""

    def __init__(
        self, view: View, services: Services, graph: str | None = None, batch: int | None = None
    ) -> None:
        self._view, self._services = view, services
        self.graph = graph_name(graph or view.iris.dataset)
        self.protocol: Protocol = "store" if services.store else "update"
        self.batch = batch or BATCH_TRIPLES[self.protocol]
        self._staging = NamedNode(self.graph.value + STAGING_SUFFIX)

    def size(self) -> int:
        return len(self._view.store) if self._view.is_whole else sum(1 for _ in self._lines())

    def run(
        self, connection: Connection, replace: bool = False, sent: Callable[[int], object] = id
    ) -> int:
        """Returns the number of triples. `sent` is told the size of each batch."""
        self._connection = connection
        self._endpoint = Endpoint(self._services.query, connection=connection)
        held = self._count(self.graph)
        if held and not replace and self.graph.value not in self._endpoint.kgbot_graphs():
            raise UsageError(
                f"The graph {self.graph} holds {held:,} triples that are not from kgbot; "
                "name another with --graph, or overwrite them with --replace."
            )
        # The graph that bears the dataset's own IRI can only be kgbot's.
        blind = held is None and not replace and self.graph.value != self._view.iris.dataset
        if self._services.store and (held is None or not self._services.updates):
            if blind:
                raise self._unseen()
            return self._put(self._services.store)
        self._choose_update_address()
        if held is None:
            self._check_for_updates()
        if blind:
            raise self._unseen()
        if held == 0 and self._is_surely_empty():
            return self._load(self.graph, sent, verify=True)
        total = self._load(self._staging, sent, verify=held is not None)
        try:
            self._exchange()
        finally:
            with suppress(ServiceError):
                self._drop(self._staging)
        if held is not None and (count := self._count(self.graph)) not in (total, None):
            raise ServiceError(f"The graph {self.graph} now has {count:,} triples, not {total:,}.")
        return total

    def _unseen(self) -> UsageError:
        return UsageError(
            f"{shown(self._services.query)} does not tell what {self.graph} holds; "
            "give --replace to overwrite whatever that is."
        )

    def _lines(self) -> Iterator[bytes]:
        if self._view.is_whole:
            chunks = stored_triples(self._view.graph)
        else:
            chunks = (_n_triples(resource.quads()) for resource in self._view.resources())
        return chain.from_iterable(chunk.splitlines(keepends=True) for chunk in chunks)

    def _is_surely_empty(self) -> bool:
        """A graph that we may not read counts as empty too, but does not show what is added.

        Should this push be cut off, the next knows by these triples that the graph is kgbot's.
        """
        quads = describe(self._view.store, NamedNode(self._view.iris.tool)).quads()
        self._add(self.graph, _n_triples(quads))
        return self._count(self.graph) == len(quads)

    def _load(self, graph: NamedNode, sent: Callable[[int], object], verify: bool) -> int:
        """Fill an empty graph, or else leave it empty."""
        total, lines = 0, self._lines()
        try:
            while batch := list(islice(lines, self.batch)):
                self._add(graph, b"".join(batch))
                total += len(batch)
                sent(len(batch))
            if verify and (count := self._count(graph)) != total:
                raise ServiceError(f"The store kept {count or 0:,} of the {total:,} triples sent.")
        except BaseException as error:
            state = "is as it was"
            try:
                self._drop(graph)
            except ServiceError:
                state = "may be incomplete: push again" if graph == self.graph else state
            if not isinstance(error, ServiceError):
                raise
            raise ServiceError(f"{str(error).rstrip('.')}; {self.graph} {state}.") from error
        return total

    def _add(self, graph: NamedNode, triples: bytes) -> None:
        if url := self._services.store:
            parameters = {"graph": graph.value, **self._services.loading}
            self._connection.send("POST", url, params=parameters, data=triples, headers=_TURTLE)
        else:
            self._update(f"INSERT DATA {{ GRAPH {graph} {{\n{triples.decode()}}} }}")

    def _exchange(self) -> None:
        """MOVE would clear the target first, and not every store can undo that after a failure.

        ADD would write again the triples that are there, which are mostly all.
        """
        target, staged = (f"GRAPH {name} {{ ?s ?p ?o }}" for name in (self.graph, self._staging))
        self._update(
            f"INSERT {{ {target} }} WHERE {{ {staged} FILTER NOT EXISTS {{ {target} }} }} ;\n"
            f"DELETE {{ {target} }} WHERE {{ {target} FILTER NOT EXISTS {{ {staged} }} }}"
        )

    def _choose_update_address(self) -> None:
        """The first that lets us clear away what an earlier push may have left."""
        refusals = []
        for address in self._services.updates:
            self._update_address = address
            try:
                return self._drop(self._staging)
            except RefusedError as refusal:
                refusals.append(str(refusal))
        raise RefusedError(" ".join(refusals))

    def _drop(self, graph: NamedNode) -> None:
        self._update(f"DROP SILENT GRAPH {graph}")

    def _update(self, sparql: str) -> None:
        self._connection.send("POST", self._update_address, data=sparql.encode(), headers=_UPDATE)

    def _check_for_updates(self) -> None:
        """Where no count can prove the push, a page that answers OK to anything must not pass."""
        try:
            self._update("not an update")
        except RefusedError:
            return
        raise ServiceError(f"{shown(self._update_address)} is no SPARQL Update service.")

    def _put(self, url: str) -> int:
        """The Graph Store Protocol alone can replace a graph in one step only in one request."""
        with tempfile.TemporaryFile() as file:
            write_rdf(self._view, file, RdfFormat.N_TRIPLES)
            file.seek(0)
            graph = {"graph": self.graph.value}
            self._connection.send("PUT", url, params=graph, data=file, headers=_TURTLE)
        return self.size()

    def _count(self, graph: NamedNode) -> int | None:
        """None where the store answers no queries at the address that we take for that."""
        try:
            rows = self._endpoint.answer(
                f"SELECT (COUNT(*) AS ?n) {{ GRAPH {graph} {{?s ?p ?o}} }}"
            )
            return int(rows[0][0]) if rows else 0
        except (RefusedError, ValueError, TypeError, IndexError):
            return None


def _n_triples(quads: list[Quad]) -> bytes:
    return serialize(quads, format=RdfFormat.N_TRIPLES) or b""
