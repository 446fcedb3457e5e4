"""The file with the text of all passages, their full-text index, and what they mention.

It is made when a workspace is first served, and from then on follows each snapshot. It holds
nothing that is withheld, and can always be made again.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.parts import Part
from kgbot.passages.contents import Cuts, Findings, cut, findings_in
from kgbot.passages.quoting import scrubbed, shown
from kgbot.passages.words import words_of
from kgbot.records import Document, Span
from kgbot.shipped import source_digest
from kgbot.workspace.curation import Curated, curate
from kgbot.workspace.database import Database
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.locks import alone
from kgbot.workspace.stored import pack_record, unpack_record
from kgbot.workspace.withholding import touches
from kgbot.workspace.workspace import PASSAGE_INDEX, Workspace

# A passage's id is that of its document's version, followed by so many bits for its start.
OFFSET_BITS = 32
_PATIENCE_SECONDS = 3600
_SCHEMA = """
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY, key TEXT, source TEXT, stamp TEXT, cuts BLOB, findings BLOB
    );
    CREATE TABLE passages (
        id INTEGER PRIMARY KEY, scan INTEGER, page TEXT, last_page TEXT, text TEXT
    );
    CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, tokenize='ascii')"""
_OF_DOCUMENT = f"FROM passages WHERE id >= ?1 << {OFFSET_BITS} AND id < ?1 + 1 << {OFFSET_BITS}"


class StoredPassage(NamedTuple):
    """`text` is `scrubbed`. `page` and `last_page` are as printed, and `scan` counts all pages."""

    scan: int | None
    page: str | None
    last_page: str | None
    text: str


class PassageIndex:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / PASSAGE_INDEX)

    def documents(self) -> Iterator[tuple[int, str, Cuts, Findings]]:
        sql = "SELECT id, key, cuts, findings FROM documents WHERE findings NOT NULL ORDER BY id"
        for number, key, cuts, findings in self._database.rows(sql):
            yield number, key, unpack_record(cuts, Cuts), unpack_record(findings, Findings)

    def passages(self, ids: Iterable[int]) -> dict[int, StoredPassage]:
        """Without those that were withheld, or whose document a build has replaced."""
        sql = "SELECT * FROM passages WHERE id IN (SELECT value FROM json_each(?))"
        rows = self._database.rows(sql, json.dumps(list(ids)))
        return {number: StoredPassage(*rest) for number, *rest in rows}

    def matching(self, expression: str) -> NDArray[np.int64]:
        """The ids of the passages that an expression of FTS5 finds."""
        # As one string they come five times as fast as in rows.
        sql = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        return np.fromstring(self._database.value(sql, expression) or "", np.int64, sep=",")

    def update(self, workspace: Workspace, backbone: Backbone) -> None:
        """Catch up with the current snapshot. Only documents that have changed cost anything."""
        database = self._database
        lock = alone(database.path.with_suffix(".lock"), _PATIENCE_SECONDS)
        with lock, closing(database), workspace.database.reading():
            self._set_up()
            versions, decisions = Ledger(workspace).current(), workspace.decisions.applied()
            sources = {version.id: _digest(version.recipe.content) for version in versions}
            stamps, has_lost = {}, False
            with database.writing():
                for number, source, stamp in database.all(
                    "SELECT id, source, stamp FROM documents"
                ):
                    if sources.get(number) == source:
                        stamps[number] = stamp
                    else:
                        has_lost |= self._keep_only(number, set())
                        database.run("DELETE FROM documents WHERE id = ?", number)
                for version in versions:
                    if stamps.get(version.id) != _digest(version.recipe):
                        found = workspace.document(version.key), workspace.analysis(version.key)
                        cuts = self._cuts(version) or cut(*found)
                        has_lost |= self._store(version, cuts, curate(*found, decisions, backbone))
                if is_purged := has_lost and any(each.action == "withhold" for each in decisions):
                    # Until its parts are merged, FTS5 keeps the words of deleted rows.
                    database.run("INSERT INTO words (words) VALUES ('optimize')")
            database.run(f"PRAGMA wal_checkpoint({'TRUNCATE' if is_purged else 'PASSIVE'})")

    def _set_up(self) -> None:
        """Start afresh if other code made the file: it may have cut or folded words otherwise."""
        database, code = self._database, int(source_digest("passages", "text")[:7], 16) + 1
        database.run("PRAGMA secure_delete = ON")
        if database.version != code:
            with database.writing():
                for table in ("documents", "passages", "words") if database.version else ():
                    database.run(f"DROP TABLE {table}")
                    database.run("PRAGMA user_version = 0")
            database.set_up(_SCHEMA, code)

    def _cuts(self, version: Version) -> Cuts | None:
        packed = self._database.value("SELECT cuts FROM documents WHERE id = ?", version.id)
        return unpack_record(packed, Cuts) if packed else None

    def _store(self, version: Version, cuts: Cuts, curated: Curated) -> bool:
        """Returns whether passages were taken out."""
        database, document = self._database, curated.document
        spans = () if curated.withheld else map(Span, cuts.starts, cuts.ends)
        first = version.id << OFFSET_BITS
        wanted = {first + s.start: s for s in spans if not touches(s, curated.hidden)}
        has_lost = self._keep_only(version.id, set(wanted))
        for (number,) in database.rows(f"SELECT id {_OF_DOCUMENT}", version.id):
            del wanted[number]
        if wanted:
            text = scrubbed(Part(0, document.text, ignored=_ignored(document)).readable())
            rows = [(at, *_pages(document, s), text[s.start : s.end]) for at, s in wanted.items()]
            database.run_many("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", rows)
            words = ((row[0], _indexed(row[-1])) for row in rows)
            database.run_many("INSERT INTO words (rowid, text) VALUES (?, ?)", words)
        contents = (pack_record(cuts), pack_record(findings_in(curated)))
        database.run(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)",
            *(version.id, None if curated.withheld else version.key),
            *(_digest(version.recipe.content), _digest(version.recipe)),
            *((None, None) if curated.withheld else contents),
        )
        return has_lost

    def _keep_only(self, version: int, ids: set[int]) -> bool:
        """Delete a document's other passages. Returns whether there were any."""
        database = self._database
        stored = (number for (number,) in database.all(f"SELECT id {_OF_DOCUMENT}", version))
        gone = self.passages(number for number in stored if number not in ids)
        words = ((number, _indexed(passage.text)) for number, passage in gone.items())
        database.run_many("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", words)
        database.run_many("DELETE FROM passages WHERE id = ?", ((number,) for number in gone))
        return bool(gone)


def _indexed(text: str) -> str:
    return " ".join(words_of(shown(text)))


def _ignored(document: Document) -> tuple[Span, ...]:
    return tuple(sorted(document.ignored, key=lambda span: span.start))


def _pages(document: Document, span: Span) -> tuple[int | None, str | None, str | None]:
    first, last = document.page_at(span.start), document.page_at(span.end - 1)
    return (first.index, first.label, last.label) if first and last else (None, None, None)


def _digest(value: object) -> str:
    return hashlib.sha256(msgpack.encode(value)).hexdigest()[:16]
