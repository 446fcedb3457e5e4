"""Room on disk for a checklist while it is sorted, so that its size does not set the memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from kgbot.errors import KgbotError

_CACHE_KILOBYTES = 48_000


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
