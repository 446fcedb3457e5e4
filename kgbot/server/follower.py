"""Keeping up with the workspace: new snapshots, and decisions that are not yet in one."""

import logging
import multiprocessing
import threading
import time
from contextlib import suppress
from pathlib import Path

from pebble import ProcessPool

from kgbot.building.publishing import has_unpublished_decisions, publish_decisions
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.digest import Digest
from kgbot.server.workers import end_with_parent
from kgbot.workspace.locks import WorkspaceBusyError

_POLL_SECONDS = 0.5
_PAUSE_SECONDS = 1
_RETRY_SECONDS = 5
_log = logging.getLogger(__name__)


class Follower:
    """`corpus` is replaced whole, once the next is ready.

    The slow steps run in a process beside the server, so that pages do not wait for them.
    """

    def __init__(self, folder: Path) -> None:
        self._graph = KnowledgeGraph(folder)
        self.workspace, snapshot = self._graph.workspace, self._graph.hold()
        self.corpus = Corpus(self.workspace, snapshot, Digest(snapshot.folder))
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(1, initializer=end_with_parent, context=spawn)
        self._stopped = threading.Event()
        self._quiet_from = 0.0

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def note_decision(self) -> None:
        """The log holds a decision at once; the graph follows when the curator pauses."""
        self._quiet_from = time.monotonic() + _PAUSE_SECONDS

    def _follow(self) -> None:
        reported = None
        while not self._stopped.wait(_POLL_SECONDS):
            for step in (self._publish, self._switch):
                try:
                    step()
                except Exception as error:  # Whatever failed, the next build may mend it.
                    if not self._stopped.is_set() and str(error) != reported:
                        reported = str(error)
                        _log.warning("The last good graph is still served. %s", error)
                    self._stopped.wait(_RETRY_SECONDS)

    def _publish(self) -> None:
        if time.monotonic() < self._quiet_from or not has_unpublished_decisions(self.workspace):
            return
        with suppress(WorkspaceBusyError):  # A build is running; ask again later.
            self._pool.schedule(publish_decisions, [self.workspace.folder]).result()

    def _switch(self) -> None:
        if (snapshot := self._graph.hold()) is not self.corpus.snapshot:
            digest = self._pool.schedule(Digest, [snapshot.folder]).result()
            self.corpus = Corpus(self.workspace, snapshot, digest)
