"""Keeping up with the workspace: new snapshots, and decisions that are not yet in one."""

import logging
import threading
import time
from contextlib import suppress
from pathlib import Path

from kgbot.building.snapshot import apply_decisions, has_pending_decisions
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.server.corpus.catalogue import Catalogue
from kgbot.server.corpus.corpus import Corpus
from kgbot.workers.pool import Pool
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
        self.workspace = self._graph.workspace
        self._served, snapshot = self._last_applied(), self._graph.hold()
        self.corpus = Corpus(self.workspace, snapshot, Catalogue(snapshot.folder))
        self._pool = Pool(1, fresh=True)
        self._stopped = threading.Event()
        self._quiet_from = 0.0
        self._reading_log = threading.Lock()
        self._note_withholdings()

    @property
    def shows_withheld(self) -> bool:
        """Whether `corpus` is older than a decision to withhold something."""
        return self._last_withholding > self._served

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._pool.stop()

    def note_decision(self) -> None:
        """The log holds a decision at once; the graph follows when the curator pauses."""
        self._note_withholdings()
        self._quiet_from = 0 if self.shows_withheld else time.monotonic() + _PAUSE_SECONDS

    def _note_withholdings(self) -> None:
        with self._reading_log:
            active = self.workspace.decisions.active()
            bans = (decision.id for decision in active if decision.action == "withhold")
            self._last_withholding = max(bans, default=0)

    def _last_applied(self) -> int:
        """The last decision in the graph. A snapshot taken after asking reflects it."""
        info = self.workspace.snapshot_info
        return info.decided if info else 0

    def _follow(self) -> None:
        reported = None
        while not self._stopped.wait(_POLL_SECONDS):
            for step in (self._note_withholdings, self._apply, self._switch):
                try:
                    step()
                except Exception as error:  # Whatever failed, the next build may mend it.
                    if not self._stopped.is_set() and str(error) != reported:
                        reported = str(error)
                        _log.warning("The last good graph is still served. %s", error)
                    self._stopped.wait(_RETRY_SECONDS)

    def _apply(self) -> None:
        if time.monotonic() < self._quiet_from or not has_pending_decisions(self.workspace):
            return
        with suppress(WorkspaceBusyError):  # A build is running; ask again later.
            self._pool.schedule(apply_decisions, self.workspace.folder).result()

    def _switch(self) -> None:
        applied, snapshot = self._last_applied(), self._graph.hold()
        if snapshot is not self.corpus.snapshot:
            catalogue = self._pool.schedule(Catalogue, snapshot.folder).result()
            self.corpus = Corpus(self.workspace, snapshot, catalogue)
        self._served = applied
