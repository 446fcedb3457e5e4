"""All that a running server holds."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request

from kgbot.pipeline import Settings
from kgbot.server import tagging
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.follower import Follower
from kgbot.server.jobs import JobQueue
from kgbot.server.settings import MEGABYTE, Access, Limits
from kgbot.server.sparql import evaluation

T = TypeVar("T")

_PATIENCE_SECONDS = 10
_REWRITING = (
    "The graph is being rewritten to leave out what a curator withheld; "
    "it is back when that, and any running build, has ended."
)


class Site:
    """A request takes `corpus` once, and so sees one snapshot from start to end."""

    def __init__(self, folder: Path, access: Access, limits: Limits) -> None:
        self.follower = Follower(folder)
        self.workspace = self.follower.workspace
        self.access = access
        self.limits = limits
        self._queries = JobQueue(
            "query", limits, partial(evaluation.open_store, self.corpus.snapshot.folder)
        )
        # A book needs more than a query does, and the models take a share of the memory.
        seconds, memory = max(limits.seconds, 120), max(limits.memory, 3000 * MEGABYTE)
        self._texts = JobQueue(
            "text",
            replace(limits, seconds=seconds, memory=memory, workers=2),
            partial(tagging.link_names, self._pipeline_settings(), ["Rosa"], None),
        )

    @property
    def corpus(self) -> Corpus:
        return self.follower.corpus

    async def public_corpus(self) -> Corpus:
        """`corpus`, once it is free of all that is withheld. No filter could do that for SPARQL."""
        deadline = time.monotonic() + min(_PATIENCE_SECONDS, self.limits.seconds)
        while self.follower.shows_withheld:
            if time.monotonic() > deadline:
                raise HTTPException(503, _REWRITING, {"Retry-After": "5", "Refresh": "5"})
            await asyncio.sleep(0.05)
        return self.corpus

    @contextmanager
    def running(self) -> Iterator[None]:
        parts = (self._queries, self._texts, self.follower)
        for part in parts:
            part.start()
        try:
            yield
        finally:
            for part in parts:
                part.stop()

    async def query(
        self, request: Request, job: Callable[..., T], query: evaluation.Query, *more: object
    ) -> T:
        """Run a function of `evaluation` in a worker."""
        # Held to the end, so that its snapshot is not cleared away.
        corpus = await self.public_corpus()
        context = evaluation.Context(
            corpus.snapshot.folder, corpus.iris.base, self.limits.result, self.access.federation
        )
        return await self._queries.run(_client(request), job, query, context, *more)

    async def analyse(self, request: Request, job: Callable[..., T], *arguments: object) -> T:
        """Run a function of `tagging` in a worker."""
        return await self._texts.run(_client(request), job, self._pipeline_settings(), *arguments)

    def _pipeline_settings(self) -> Settings:
        built = self.corpus.settings
        return Settings(self.workspace.folder, built.model_path, built.stages)


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _corpus(request: Request) -> Corpus:
    return await (await _site(request)).public_corpus()


SiteDependency = Annotated[Site, Depends(_site)]
CorpusDependency = Annotated[Corpus, Depends(_corpus)]
