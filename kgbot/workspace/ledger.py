"""A workspace as its one writer sees it: the documents that the next snapshot is to hold."""

import json
import os
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import msgpack
from msgspec.structs import astuple, replace

from kgbot.read.inputs import file_digest
from kgbot.records import Analysis, Document, Record
from kgbot.workspace.stored import (
    DocumentEntry,
    Recipe,
    StoredPart,
    unpack,
    unpack_lines,
    unpack_record,
)
from kgbot.workspace.workspace import Workspace

_DIGEST = "digest of "


class Version(Record, frozen=True):
    """One stored version of a document. `file` is the key of the file that it came from."""

    id: int
    key: str
    file: str
    recipe: Recipe
    triples: int
    in_snapshot: bool


class KnownFile(Record, frozen=True):
    """`modified` is None unless all that the file held at that time is stored."""

    key: str
    path: str
    size: int
    modified: int | None


class Ledger:
    """Change nothing outside `Workspace.writing`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._database = workspace.database

    def files(self) -> dict[str, KnownFile]:
        rows = self._database.rows("SELECT key, path, size, modified FROM files")
        return {key: KnownFile(key, os.fsdecode(path), *stamp) for key, path, *stamp in rows}

    def note_file(self, file: KnownFile) -> None:
        sql = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)"
        self._database.run(sql, file.key, os.fsencode(file.path), file.size, file.modified)
        if file.modified is not None:
            self.set_fact(_DIGEST + file.key, file_digest(file.path))

    def digest_of(self, key: str) -> str | None:
        """The `file_digest` that a file had when it was last built."""
        return self.workspace.fact(_DIGEST + key, str)

    def set_fact(self, name: str, value: object) -> None:
        sql = "INSERT OR REPLACE INTO facts VALUES (?, ?)"
        self._database.run(sql, name, msgpack.encode(value))

    def wanted(self) -> list[Version]:
        return self._versions("wanted")

    def retired(self) -> list[Version]:
        """The versions that are in the current snapshot, and are to leave it."""
        return self._versions("NOT wanted")

    def stage(
        self,
        as_read: Document,
        document: Document,
        file: str,
        recipe: Recipe,
        parts: Iterable[StoredPart],
        withheld: bool = False,
    ) -> Recipe:
        """Store a version, to take the place of any other with its key.

        Returns its recipe, which is not online if a part had to be linked offline.
        """
        database, mentions, linked, triples = self._database, 0, 0, 0
        with database.writing():
            sql = "SELECT id FROM documents WHERE key = ?"
            self.retire(version for (version,) in database.all(sql, document.key))
            sql = (
                "INSERT INTO documents (key, file, entry, recipe, triples) VALUES (?, ?, '', '', 0)"
            )
            version = database.run(sql, document.key, file)
            head = msgpack.encode(replace(as_read, text=""))
            database.run("INSERT INTO heads VALUES (?, ?)", version, head)
            for part in parts:
                self._insert_part(version, part)
                mentions += sum(name.mentions for name in part.names)
                linked += sum(name.mentions for name in part.names if name.taxon)
                triples += part.triples
                recipe = replace(recipe, online=recipe.online and not part.linked_offline)
            entry = DocumentEntry(
                *(document.key, len(document.text), mentions, linked),
                *(document.title, document.authors, document.date, document.identifier),
                *(document.declared_language, withheld, document.region),
            )
            sql = "UPDATE documents SET entry = ?, recipe = ?, triples = ? WHERE id = ?"
            database.run(sql, msgpack.encode(entry), msgpack.encode(recipe), triples, version)
        return recipe

    def _insert_part(self, version: int, part: StoredPart) -> None:
        blobs = part.shared, part.counts, part.text, part.analysis, part.own
        sql = "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._database.run(sql, version, part.start, part.end, *blobs)
        names = ((version, *astuple(name)) for name in part.names)
        self._database.run_many("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)", names)

    def retire(self, versions: Iterable[int]) -> None:
        for version in versions:
            self._database.run("DELETE FROM documents WHERE id = ? AND NOT published", version)
            self._database.run("UPDATE documents SET wanted = 0 WHERE id = ?", version)

    def settle(self) -> None:
        """Make the wanted versions those of the current snapshot."""
        self._database.run("DELETE FROM documents WHERE NOT wanted")
        self._database.run("UPDATE documents SET published = 1 WHERE NOT published")
        self._database.run("DELETE FROM files WHERE key NOT IN (SELECT file FROM documents)")
        sql = "DELETE FROM facts WHERE name GLOB ? AND name NOT IN (SELECT ? || key FROM files)"
        self._database.run(sql, f"{_DIGEST}*", _DIGEST)

    def analyses(self, version: int) -> list[tuple[int, int, Analysis]]:
        """The start, end and analysis of each part."""
        sql = "SELECT start, end, analysis FROM parts WHERE document = ? ORDER BY start"
        rows = self._database.all(sql, version)
        return [(start, end, unpack_record(packed, Analysis)) for start, end, packed in rows]

    def blobs(self, version: int, column: Literal["own", "shared", "counts"]) -> Iterator[bytes]:
        """One column of each of a version's parts, unpacked."""
        sql = f"SELECT {column} FROM parts WHERE document = ? ORDER BY start"
        return (unpack(packed) for (packed,) in self._database.rows(sql, version))

    def own_triples(self, version: int) -> Iterator[bytes]:
        """The triples that this version alone states, each once, in small chunks of lines."""
        sql = "SELECT own FROM parts WHERE document = ? ORDER BY start"
        for (packed,) in self._database.rows(sql, version):
            yield from unpack_lines(packed)

    def shared_by_all(self) -> Iterator[bytes]:
        """The shared triples of every part of every stored version."""
        return (unpack(packed) for (packed,) in self._database.rows("SELECT shared FROM parts"))

    def links(self, version: int) -> list[tuple[str, str | None, int]]:
        """Each name in a version, with its taxon's key and its number of mentions."""
        sql = "SELECT name, taxon, mentions FROM names WHERE document = ? AND mentions"
        return self._database.all(sql, version)

    def naming(self, names: Iterable[str]) -> set[int]:
        """The versions in which the pipeline or a curator found one of these names."""
        sql = "SELECT document FROM names WHERE name IN (SELECT value FROM json_each(?))"
        return {version for (version,) in self._database.rows(sql, json.dumps(list(names)))}

    def mentioned_taxa(self) -> dict[str, int]:
        """The key of each taxon that a wanted version mentions, with one such version."""
        sql = """SELECT taxon, min(document) FROM names WHERE taxon IS NOT NULL AND mentions
                 AND document NOT IN (SELECT id FROM documents WHERE NOT wanted) GROUP BY taxon"""
        return dict(self._database.rows(sql))

    def described_taxa(self) -> dict[str, str | None]:
        """The key of each taxon in the current snapshot, with its parent's."""
        return dict(self._database.rows("SELECT key, parent FROM taxa"))

    def _versions(self, condition: str) -> list[Version]:
        sql = f"SELECT id, key, file, recipe, triples, published FROM documents WHERE {condition}"
        decode = msgpack.Decoder(Recipe).decode
        return [
            Version(number, key, file, decode(recipe), triples, bool(published))
            for number, key, file, recipe, triples, published in self._database.rows(sql)
        ]
