"""Replace a named graph of another triple store with a workspace's graph.

Batches go to a staging graph. Only when all have arrived does the target change, and it gains the
new triples before it loses the old ones. Every request is safe to repeat.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from pyoxigraph import NamedNode, Quad, RdfFormat, serialize

from kgbot.errors import ServiceError, UsageError
from kgbot.publish.connection import Connection, RefusedError, checked_url, shown
from kgbot.publish.dumps import graph_name, write_rdf
from kgbot.publish.endpoint import STAGING_SUFFIX, Endpoint
from kgbot.publish.profiles import View
from kgbot.text.wordlists import data_table

Protocol = Literal["update", "store"]

# Virtuoso compiles an update to SQL, and refuses long ones.
BATCH_TRIPLES: dict[Protocol, int] = {"update": 1000, "store": 20_000}

_TURTLE = {"Content-Type": "text/turtle; charset=utf-8"}


class Services(NamedTuple):
    """The addresses of one store. `store` is None unless the user named it."""

    query: str
    update: str | None
    store: str | None


def find_services(url: str, protocol: Protocol | None = None) -> Services:
    """The given address, and those that stand beside it in the layouts of well-known stores."""
    parts = urlsplit(url := checked_url(url))
    path = parts.path.rstrip("/")
    for layout in data_table(__package__, "stores")["layouts"]:
        for service in [protocol] if protocol else ["store", "update", "query"]:
            if layout[service] and path.endswith(layout[service]):
                stem = path.removesuffix(layout[service])
                query, update = (
                    parts._replace(path=stem + layout[name]).geturl()
                    for name in ("query", "update")
                )
                return Services(query, update, url if service == "store" else None)
    return Services(url, None, url) if protocol == "store" else Services(url, url, None)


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
        return len(self._view.store) if self._view.is_whole else sum(1 for _ in self._quads())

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
        if self._services.store and (held is None or not self._services.update):
            if blind:
                raise self._unseen()
            return self._put(self._services.store)
        if held is None:
            self._check_for_updates()
        self._drop_staging()
        if blind:
            raise self._unseen()
        try:
            total = self._stage(sent, verify=held is not None)
            self._exchange()
        finally:
            with suppress(ServiceError):
                self._drop_staging()
        if held is not None and (count := self._count(self.graph)) not in (total, None):
            raise ServiceError(f"The graph {self.graph} now has {count:,} triples, not {total:,}.")
        return total

    def _unseen(self) -> UsageError:
        return UsageError(
            f"{shown(self._services.query)} does not tell what {self.graph} holds; "
            "give --replace to overwrite whatever that is."
        )

    def _quads(self) -> Iterator[Quad]:
        if self._view.is_whole:
            return self._view.store.quads_for_pattern(None, None, None)
        return (quad for resource in self._view.resources() for quad in resource.quads())

    def _stage(self, sent: Callable[[int], object], verify: bool) -> int:
        total, quads = 0, self._quads()
        try:
            while batch := list(islice(quads, self.batch)):
                self._add(batch)
                total += len(batch)
                sent(len(batch))
            if verify and (count := self._count(self._staging)) != total:
                raise ServiceError(f"The store kept {count or 0:,} of the {total:,} triples sent.")
        except ServiceError as error:
            raise ServiceError(f"{str(error).rstrip('.')}; {self.graph} is as it was.") from error
        return total

    def _add(self, batch: Iterable[Quad]) -> None:
        triples = serialize(batch, format=RdfFormat.N_TRIPLES) or b""
        if url := self._services.store:
            graph = {"graph": self._staging.value}
            self._connection.send("POST", url, params=graph, data=triples, headers=_TURTLE)
        else:
            self._update(f"INSERT DATA {{ GRAPH {self._staging} {{\n{triples.decode()}}} }}")

    def _exchange(self) -> None:
        """MOVE would clear the target first, and not every store can undo that after a failure."""
        target, staged = (f"GRAPH {name} {{ ?s ?p ?o }}" for name in (self.graph, self._staging))
        self._update(
            f"ADD {self._staging} TO {self.graph} ;\n"
            f"DELETE {{ {target} }} WHERE {{ {target} FILTER NOT EXISTS {{ {staged} }} }}"
        )

    def _drop_staging(self) -> None:
        self._update(f"DROP SILENT GRAPH {self._staging}")

    def _update(self, sparql: str) -> None:
        self._connection.send("POST", self._services.update or "", data={"update": sparql})

    def _check_for_updates(self) -> None:
        """Where no count can prove the push, a page that answers OK to anything must not pass."""
        try:
            self._update("not an update")
        except RefusedError:
            return
        raise ServiceError(f"{shown(self._services.update or '')} is no SPARQL Update service.")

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
