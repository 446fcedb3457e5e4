"""Published stores. Each is a folder that never changes, and stays while anybody reads it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from pyoxigraph import Store

from kgbot.errors import WorkspaceError
from kgbot.workspace import locks

READERS = "readers.lock"


class Snapshot:
    """A read-only store. Its folder is not cleared away while this object lives."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self._hold = locks.share(folder / READERS)
            self.store = Store.read_only(str(folder))
        except (OSError, RuntimeError, sqlite3.Error) as error:
            raise WorkspaceError(
                f"Cannot open the graph in {folder} ({error}); `kgbot build` makes it anew."
            ) from error

    def __del__(self) -> None:
        if hasattr(self, "_hold"):
            self._hold.close()


def clear_away(current: Path) -> None:
    """Delete unfinished snapshots, and old ones that nobody reads.

    The one before the current stays for readers that have just been told its name.
    """
    for folder in current.parent.iterdir():
        if folder.name.isdecimal() and int(current.name) - int(folder.name) not in (0, 1):
            discard(folder)


def discard(folder: Path) -> None:
    if not folder.exists():
        return
    if hold := locks.claim(folder / READERS):
        with closing(hold):
            (folder / "CURRENT").unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
