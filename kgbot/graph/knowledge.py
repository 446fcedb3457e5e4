"""A workspace's graph, to query."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import DefaultGraph, RdfFormat, Store

from kgbot.errors import WorkspaceError
from kgbot.graph.iris import Iris
from kgbot.graph.result import Result
from kgbot.graph.saved import find_query
from kgbot.graph.snapshots import Snapshot
from kgbot.graph.vocabulary import PREFIXES
from kgbot.workspace.workspace import Workspace

if TYPE_CHECKING:
    import rdflib

_STALE = "The graph still holds what a curator has withheld."


class KnowledgeGraph:
    """Always the current snapshot: it follows later builds by itself.

    A query runs in this process, cannot be cancelled, and may call other endpoints with SERVICE.
    It never answers with what is withheld. If the snapshot is older than a withholding, it first
    calls `update` with the folder, and refuses if that is not given or cannot be done.
    """

    def __init__(
        self, folder: str | os.PathLike[str], update: Callable[[Path], None] | None = None
    ) -> None:
        self.workspace = Workspace.open(folder)
        self._update = update
        self._held = open_current(self.workspace)

    def query(self, query: str | Path, /, **parameters: object) -> Result:
        """Run SPARQL, a saved query or a .rq file. The graph's prefixes need no declaration."""
        sparql = find_query(query).bind(parameters)
        held, base = self.hold(), self.base
        return Result(lambda: held.store.query(sparql, base_iri=base, prefixes=PREFIXES))

    def hold(self) -> Snapshot:
        """The current store. Keep the result for as long as a long job reads its `.store`."""
        while any(each.action == "withhold" for each in self.workspace.decisions.pending()):
            if not self._update:
                raise WorkspaceError(f"{_STALE} `kgbot build` takes it out.")
            try:
                self._update(self.workspace.folder)
            except WorkspaceError as error:
                raise type(error)(f"{_STALE} {error}") from error
        if self._held.folder != self.workspace.snapshot:
            self._held = open_current(self.workspace)
        return self._held

    @property
    def store(self) -> Store:
        return self.hold().store

    @property
    def snapshot(self) -> Path:
        return self.hold().folder

    @property
    def base(self) -> str:
        return self.workspace.base

    @property
    def iris(self) -> Iris:
        return Iris(self.base)

    def to_rdflib(self) -> "rdflib.Graph":
        """A copy of the whole graph in memory."""
        import rdflib

        graph = rdflib.Graph()
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace, replace=True)
        triples = self.store.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph())
        return graph.parse(data=triples, format="nt")

    def __repr__(self) -> str:
        return f"KnowledgeGraph({str(self.workspace.folder)!r})"


def open_current(workspace: Workspace) -> Snapshot:
    folder = workspace.snapshot
    if folder is None:
        raise WorkspaceError(
            f"The workspace {workspace.folder} has no graph yet; `kgbot build` makes one."
        )
    try:
        return Snapshot(folder)
    except WorkspaceError:
        if folder == workspace.snapshot:
            raise
        return open_current(workspace)
