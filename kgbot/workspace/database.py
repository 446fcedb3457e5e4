"""SQLite as the workspace uses it: one connection a thread, and failures as sentences."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from kgbot.errors import WorkspaceError
from kgbot.sqlite import sqlite_uri

_BUSY_SECONDS = 30
_OUR_MISTAKES = (sqlite3.IntegrityError, sqlite3.ProgrammingError)


class _Explained:
    """Turns a database's failures into sentences. As a class, it costs each statement little."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, _OUR_MISTAKES):
            raise WorkspaceError(f"Cannot use {self._path}: {error}.") from error


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._explained = _Explained(path)
        self._local = threading.local()
        self._committed = time.monotonic()

    def rows(self, sql: str, *values: object) -> Iterator[Any]:
        with self._explained:
            yield from self._connection.execute(sql, values)

    def all(self, sql: str, *values: object) -> list[Any]:
        with self._explained:
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.all(sql, *values)
        return rows[0][0] if rows else None

    def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return the id of the row that it inserted."""
        with self._explained:
            return self._connection.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained:
            self._connection.executemany(sql, rows)

    def set_up(self, schema: str, version: int) -> None:
        """Make the tables, all or none."""
        self.run("PRAGMA auto_vacuum = INCREMENTAL")
        self.run("PRAGMA journal_mode = WAL")
        with self.writing():
            if not self.version:
                for statement in schema.split(";"):
                    self.run(statement)
                self.run(f"PRAGMA user_version = {version}")

    def close(self) -> None:
        """Close this thread's connection."""
        if connection := self._local.__dict__.pop("connection", None):
            connection.close()

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def give_back_space(self) -> None:
        with self._explained:
            self._connection.executescript("PRAGMA incremental_vacuum")

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that is on disk once the block has ended."""
        return self._transaction("BEGIN IMMEDIATE")

    def commit_every(self, seconds: float) -> None:
        """Within `writing`, keep what was done whatever happens next, unless that was just done."""
        if time.monotonic() > self._committed + seconds:
            self.run("COMMIT")
            self.run("BEGIN IMMEDIATE")
            self._committed = time.monotonic()

    def reading(self) -> AbstractContextManager[None]:
        """All queries in the block see the same state."""
        return self._transaction("BEGIN")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._explained:
            connection = self._connection
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            with connection:
                yield

    @property
    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None or (self._local.frozen and not connection.in_transaction):
            connection, self._local.frozen = self._connect()
            self._local.connection = connection
        return connection

    def _connect(self) -> tuple[sqlite3.Connection, bool]:
        """Even reading makes side files, which a full disk or a read-only folder does not allow.
        The file is then read as frozen, for one transaction at a time."""
        connect = partial(sqlite3.connect, timeout=_BUSY_SECONDS, uri=True, isolation_level=None)
        connection = connect(sqlite_uri(self.path))
        try:
            connection.execute("PRAGMA user_version")
        except sqlite3.OperationalError:
            connection.close()
            log = Path(f"{self.path}-wal")
            if log.exists() and log.stat().st_size:
                raise
            return connect(f"{sqlite_uri(self.path)}?immutable=1"), True
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        return connection, False
