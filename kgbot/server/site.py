"""All that a running server holds, and how it follows the workspace."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from kgbot.errors import KgbotError
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.pipeline import Settings
from kgbot.server import tagging
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.publisher import Publisher
from kgbot.server.settings import MEGABYTE, Access, Limits
from kgbot.server.sparql import evaluation
from kgbot.server.workers import Workers

T = TypeVar("T")

_POLL_SECONDS = 0.25
_log = logging.getLogger(__name__)


class Site:
    """A request takes `corpus` once, and so sees one snapshot from start to end."""

    def __init__(self, folder: Path, access: Access, limits: Limits) -> None:
        self._graph = KnowledgeGraph(folder)
        self.workspace = self._graph.workspace
        self.access = access
        self.limits = limits
        self.corpus = Corpus(self.workspace, self._graph.hold())
        self.publisher = Publisher(self.workspace)
        self._queries = Workers(
            "query", limits, partial(evaluation.open_store, self.corpus.snapshot.folder)
        )
        # A book needs more than a query does, and the models take a share of the memory.
        seconds, memory = max(limits.seconds, 120), max(limits.memory, 3000 * MEGABYTE)
        self._texts = Workers(
            "text",
            replace(limits, seconds=seconds, memory=memory, workers=2),
            partial(tagging.link_names, self._pipeline_settings(), ["Rosa"], None),
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        stopped = threading.Event()
        self._queries.start()
        self._texts.start()
        follower = threading.Thread(target=self._follow, args=[stopped], daemon=True)
        follower.start()
        try:
            yield
        finally:
            stopped.set()
            follower.join()
            for pool in (self._queries, self._texts, self.publisher):
                pool.stop()

    async def query(
        self, request: Request, job: Callable[..., T], query: evaluation.Query, *more: object
    ) -> T:
        """Run a function of `evaluation` in a worker."""
        corpus = self.corpus  # Held to the end, so that its snapshot is not cleared away.
        context = evaluation.Context(
            corpus.snapshot.folder, corpus.iris.base, self.limits.result, self.access.federation
        )
        return await self._queries.run(_client(request), job, query, context, *more)

    async def analyse(self, request: Request, job: Callable[..., T], *arguments: object) -> T:
        """Run a function of `tagging` in a worker."""
        return await self._texts.run(_client(request), job, self._pipeline_settings(), *arguments)

    def _pipeline_settings(self) -> Settings:
        built = self.corpus.settings
        return Settings(
            self.workspace.folder, Path(built.model) if built.model else None, built.stages
        )

    def _follow(self, stopped: threading.Event) -> None:
        reported = None
        while not stopped.wait(_POLL_SECONDS):
            try:
                if self.workspace.snapshot != self.corpus.snapshot.folder:
                    self.corpus = Corpus(self.workspace, self._graph.hold())
                self.publisher.catch_up()
            except (KgbotError, OSError) as error:
                if str(error) != reported:
                    reported = str(error)
                    _log.warning("The last good graph is still served. %s", error)


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _corpus(request: Request) -> Corpus:
    return (await _site(request)).corpus


SiteDependency = Annotated[Site, Depends(_site)]
CorpusDependency = Annotated[Corpus, Depends(_corpus)]
