"""What all of kgbot's uses of SQLite share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import PurePath

from kgbot.errors import KgbotError

_CACHE_KILOBYTES = 48_000


def sqlite_uri(path: PurePath) -> str:
    r"""SQLite refuses a host in a URI, so that of \\server\share must be part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file:", "file://", 1)


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """An empty database in the temporary folder. Its file goes even if the process is killed."""
    try:
        with closing(sqlite3.connect("")) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            yield database
    except sqlite3.OperationalError as error:
        raise KgbotError(
            f"The names could not be sorted in the temporary folder ({error}); "
            "make room there, or name another in TMPDIR."
        ) from error
