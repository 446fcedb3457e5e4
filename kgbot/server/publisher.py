"""Bringing curators' decisions into the graph, in a process beside the server."""

import multiprocessing
import time
from concurrent.futures import Future

from pebble import ProcessPool

from kgbot.building.publishing import has_unpublished_decisions, publish_decisions
from kgbot.errors import WorkspaceError
from kgbot.server.workers import end_with_parent
from kgbot.workspace.locks import WorkspaceBusyError
from kgbot.workspace.workspace import Workspace

_PAUSE_SECONDS = 1
_RETRY_SECONDS = 5


class Publisher:
    """The log holds a decision at once; the graph follows when the curator pauses."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pool = ProcessPool(
            1,
            initializer=end_with_parent,
            context=multiprocessing.get_context("spawn"),
        )
        self._job: Future[None] | None = None
        # Due at the start, for decisions that an earlier server did not live to publish.
        self._due: float | None = 0

    def note_decision(self) -> None:
        self._due = time.monotonic() + _PAUSE_SECONDS

    def catch_up(self) -> None:
        """Call this often. While a build holds the workspace, publishing is tried again later."""
        if self._job and self._job.done():
            job, self._job = self._job, None
            self._check(job)
        if not self._job and self._due is not None and self._due <= time.monotonic():
            self._due = None
            if has_unpublished_decisions(self._workspace):
                self._job = self._pool.schedule(publish_decisions, [self._workspace.folder])

    def stop(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def _check(self, job: Future[None]) -> None:
        if error := job.exception():
            self._due = time.monotonic() + _RETRY_SECONDS
            if not isinstance(error, WorkspaceBusyError):
                raise WorkspaceError(f"The decisions are kept, but not yet published: {error}")
