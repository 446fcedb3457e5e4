"""Keeping up with the workspace: new snapshots, and decisions that are not yet in one."""

import logging
import os
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakSet

from kgbot.backbone.lookup import open_backbone
from kgbot.building.snapshot import apply_decisions, has_pending_decisions
from kgbot.graph.knowledge import open_current
from kgbot.graph.snapshots import Snapshot
from kgbot.passages.index import PassageIndex
from kgbot.server.corpus.catalogue import Catalogue
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.waiting import Outdated
from kgbot.workers.pool import Pool
from kgbot.workspace.decisions import Decision, not_among
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.locks import WorkspaceBusyError
from kgbot.workspace.workspace import Workspace

_POLL_SECONDS = 0.5
_PAUSE_SECONDS = 1
_RETRY_SECONDS = 5
_log = logging.getLogger(__name__)


class Follower:
    """`corpus` is replaced whole, once the next is ready.

    The slow steps run in a process beside the server, so that pages do not wait for them.
    """

    def __init__(self, folder: Path) -> None:
        self.workspace = Workspace.open(folder)
        self._served, self._versions = self.workspace.decisions.applied(), self._stored_versions()
        snapshot = open_current(self.workspace)
        # The index of a workspace that cannot be written lasts only as long as the server.
        self._scratch = None if os.access(folder, os.W_OK) else TemporaryDirectory()
        self._index_folder = Path(self._scratch.name) if self._scratch else self.workspace.folder
        self._index = PassageIndex(self._index_folder)
        catalogue = _catalogue(self.workspace.folder, snapshot.folder, self._index_folder)
        self.corpus = Corpus(self.workspace, snapshot, catalogue, self._index)
        self._pool = Pool(1, fresh=True)
        self._stopped = threading.Event()
        self._quiet_from = 0.0
        self.waits_for_build = False
        self._outdated: tuple[object, Outdated] | None = None
        self._former = WeakSet[Snapshot]()
        self._to_delete = list[Snapshot]()
        self._working_out = threading.Lock()

    @property
    def withholdings(self) -> list[Decision]:
        """Those that `corpus` does not reflect."""
        unserved = not_among(self.workspace.decisions.active(), self._served)
        return [decision for decision in unserved if decision.action == "withhold"]

    def outdated(self) -> Outdated | None:
        """What `corpus` may no longer show. After a new withholding, this takes a moment."""
        with self._working_out:
            withholdings, versions, corpus = self.withholdings, self._versions, self.corpus
            if not withholdings:
                return None
            state = withholdings, corpus.snapshot.folder
            if not self._outdated or self._outdated[0] != state:
                self._outdated = state, Outdated(corpus, versions, withholdings)
            return self._outdated[1] if self._outdated[1].is_anything else None

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._pool.stop()

    def note_decision(self) -> None:
        """The log holds a decision at once; the graph follows when the curator pauses."""
        self._quiet_from = 0 if self.withholdings else time.monotonic() + _PAUSE_SECONDS

    def _follow(self) -> None:
        reported = None
        while not self._stopped.wait(_POLL_SECONDS):
            for step in (self._let_go, self._apply, self._switch):
                try:
                    step()
                except Exception as error:  # Whatever failed, the next build may mend it.
                    if not self._stopped.is_set() and str(error) != reported:
                        reported = str(error)
                        _log.warning("The last good graph is still served. %s", error)
                    self._stopped.wait(_RETRY_SECONDS)

    def _apply(self) -> None:
        if time.monotonic() < self._quiet_from or not has_pending_decisions(self.workspace):
            self.waits_for_build = False
            return
        try:
            self._pool.schedule(apply_decisions, self.workspace.folder).result()
        except WorkspaceBusyError:  # Ask again later.
            self.waits_for_build = True

    def _switch(self) -> None:
        # In this order, the snapshot reflects at least the decisions that it is taken to.
        applied, folder = self.workspace.decisions.applied(), self.workspace.snapshot
        if folder != self.corpus.snapshot.folder:
            versions, snapshot = self._stored_versions(), open_current(self.workspace)
            folders = self.workspace.folder, snapshot.folder, self._index_folder
            catalogue = self._pool.schedule(_catalogue, *folders).result()
            self._former.add(self.corpus.snapshot)
            self.corpus = Corpus(self.workspace, snapshot, catalogue, self._index)
            self._versions = versions
        if self.withholdings:
            self._to_delete = list(self._former)
        self._served = applied

    def _stored_versions(self) -> dict[str, int]:
        return {version.key: version.id for version in Ledger(self.workspace).current()}

    def _let_go(self) -> None:
        """Delete the snapshots that hold what is withheld, as soon as no query reads them.

        Left to themselves they could stay for long, since an idle thread keeps its last request.
        """
        for snapshot in self._to_delete:
            snapshot.release()
        self._to_delete = [snapshot for snapshot in self._to_delete if snapshot.is_obsolete]


def _catalogue(folder: Path, snapshot: Path, index_folder: Path) -> Catalogue:
    PassageIndex(index_folder).update(Workspace.open(folder), open_backbone(folder))
    return Catalogue(snapshot, index_folder)
