"""All that a running server holds."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from kgbot.graph.snapshots import READERS
from kgbot.pipeline import Settings
from kgbot.server import tagging
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.follower import Follower
from kgbot.server.jobs import JobQueue
from kgbot.server.settings import MEGABYTE, Access, Limits
from kgbot.server.sparql import evaluation
from kgbot.server.waiting import Outdated
from kgbot.workspace.locks import share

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

    async def outdated(self) -> Outdated | None:
        return (
            await run_in_threadpool(self.follower.outdated) if self.follower.withholdings else None
        )

    async def public_corpus(self) -> Corpus:
        """`corpus`, once it is free of all that is withheld. No filter could do that for SPARQL."""
        start = time.monotonic()
        while await self.outdated():
            # The rewriting takes seconds, but a build that holds it up may take hours.
            waited, is_held_up = time.monotonic() - start, self.follower.waits_for_build
            if waited > self.limits.seconds or (is_held_up and waited > _PATIENCE_SECONDS):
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
        self,
        request: Request,
        job: Callable[..., T],
        query: evaluation.Query,
        *more: object,
        corpus: Corpus | None = None,
    ) -> T:
        """Run a function of `evaluation` in a worker. `corpus` is one from `public_corpus`."""
        corpus = corpus or await self.public_corpus()
        context = evaluation.Context(
            corpus.snapshot.folder, corpus.iris.base, self.limits.result, self.access.federation
        )
        with closing(share(context.snapshot / READERS)):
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


class CorpusRoute(APIRoute):
    """A route with a `CorpusDependency` that need not wait for every withholding.

    Its answer is made from the corpus at hand, and is sent unless it shows what has to go.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def checked(request: Request) -> Response:
            site = await _site(request)
            corpus = site.corpus
            if (outdated := await site.outdated()) and corpus is site.corpus:
                request.state.corpus = corpus
                response = await answer(request)
                shown = f"{response.headers.get('location', '')} {bytes(response.body).decode()}"
                if not await run_in_threadpool(outdated.shows_in, shown):
                    return response
                request.state.corpus = None
            return await answer(request)

        return checked


async def _corpus(request: Request) -> Corpus:
    at_hand: Corpus | None = getattr(request.state, "corpus", None)
    return at_hand or await (await _site(request)).public_corpus()


SiteDependency = Annotated[Site, Depends(_site)]
CorpusDependency = Annotated[Corpus, Depends(_corpus)]
