"""Locks on files that end with their process.

They are SQLite's, because those can be shared, work on every system and between threads, and are
not inherited by forked workers, which would hold them after the build itself was killed.
"""

import os
import socket
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from kgbot.errors import WorkspaceError
from kgbot.sqlite import sqlite_uri

APPLYING_DECISIONS = "the applying of curators' decisions"
_PATIENCE_SECONDS, _SHORT_JOB_SECONDS = 600, 30


class WorkspaceBusyError(WorkspaceError):
    """Another writer holds the workspace."""


def share(path: Path) -> sqlite3.Connection:
    """Hold an existing file, beside other sharers, until the result is closed or dropped."""
    lock = sqlite3.connect(f"{sqlite_uri(path)}?mode=ro", uri=True, check_same_thread=False)
    lock.execute("BEGIN")
    lock.execute("SELECT * FROM sqlite_master").fetchall()
    return lock


def claim(path: Path, seconds: float = 0) -> sqlite3.Connection | None:
    """Hold a file alone until the result is closed. None if someone else holds it."""
    lock = sqlite3.connect(path, seconds)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise
    return lock


@contextmanager
def alone(path: Path, seconds: float = _SHORT_JOB_SECONDS) -> Iterator[None]:
    """Wait so long for a file, and hold it alone during a job."""
    try:
        if not (lock := claim(path, seconds)):
            raise WorkspaceBusyError(f"Another process holds {path}; try again.")
        with closing(lock):
            yield
    except (sqlite3.Error, OSError) as error:
        raise WorkspaceError(f"Cannot write to the workspace {path.parent}: {error}.") from error


def replace_durably(new: Path, path: Path) -> None:
    """Put a file that is on disk in another's place, so that no power cut brings the old back."""
    deadline = time.monotonic() + _SHORT_JOB_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        # Windows refuses while somebody is reading the old file.
        with suppress(PermissionError):
            new.replace(path)
            return
        time.sleep(0.01)
    new.replace(path)
    with suppress(OSError):  # Not every file system can flush a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def sole_writer(folder: Path, job: str) -> Iterator[None]:
    """A writer that only applies decisions is waited for, since nobody started it by hand."""
    note, deadline = folder / "writer.txt", time.monotonic() + _PATIENCE_SECONDS
    try:
        lock = claim(folder / "writer.lock", 0.2)
        while (
            not lock
            and _holder(note).startswith(APPLYING_DECISIONS)
            and time.monotonic() < deadline
        ):
            lock = claim(folder / "writer.lock", 1)
        # That writer may have ended between the last try and the reading of its note.
        lock = lock or claim(folder / "writer.lock", 0.1)
    except sqlite3.Error as error:
        raise WorkspaceError(f"Cannot write to the workspace {folder}: {error}.") from error
    if lock is None:
        raise WorkspaceBusyError(
            f"The workspace {folder} is held by {_holder(note)}; try again when that has ended."
        )
    with closing(lock):
        try:
            since = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
            holder = f"{job} (process {os.getpid()} on {socket.gethostname()}, since {since})"
            note.write_text(holder, "utf-8")
            yield
        except OSError as error:
            if error.filename and not Path(error.filename).is_relative_to(folder):
                raise
            # RocksDB's errors have no number, and end with their cause.
            cause = error.strerror or str(error).rpartition(": ")[2]
            raise WorkspaceError(f"Cannot write to the workspace {folder}: {cause}.") from error
        finally:
            with suppress(OSError):
                note.unlink()


def _holder(note: Path) -> str:
    try:
        return note.read_text("utf-8") or "another process"
    except FileNotFoundError:
        return "another process"
