"""A workspace as its one writer sees it: the documents that the next snapshot is to hold."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import msgpack
from msgspec.structs import astuple, replace

from kgbot.errors import InputError
from kgbot.read.inputs import file_digest
from kgbot.records import Analysis, Document, Record, Span
from kgbot.workspace.decisions import Applied, text_digest
from kgbot.workspace.stored import (
    Block,
    DocumentEntry,
    NameCount,
    Recipe,
    StoredPart,
    unpack,
    unpack_record,
)
from kgbot.workspace.workspace import APPLIED, APPLIED_STAMP, Workspace

_DIGEST = "digest of "
_BLOCKS = f"SELECT {', '.join(Block.__struct_fields__)} FROM parts WHERE document = ?"
_ADD_NAME = "INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)"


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

    def set_applied(self, applied: Applied) -> None:
        if applied != self.workspace.fact(APPLIED, Applied):
            self.set_fact(APPLIED, applied)
            self.set_fact(APPLIED_STAMP, os.urandom(8).hex())

    def wanted(self) -> list[Version]:
        return self._versions("wanted")

    def current(self) -> list[Version]:
        """The versions in the current snapshot."""
        return self._versions("published")

    def text_digest(self, version: Version) -> str:
        return version.recipe.text or text_digest(self.workspace.as_read(version.id).text)

    def retired(self) -> list[Version]:
        """The versions that are in the current snapshot, and are to leave it."""
        return self._versions("NOT wanted")

    def stage(
        self,
        as_read: Document,
        document: Document,
        file: str,
        recipe: Recipe,
        parts: Iterable[StoredPart | InputError],
    ) -> Recipe | InputError:
        """Store a version, to take the place of any other with its key.

        Returns its recipe, which is not online if a part had to be linked offline. If a part is
        an error, that is returned, and all stays as it was.
        """
        database, mentions, linked, triples = self._database, 0, 0, 0
        with database.writing():
            earlier = database.all("SELECT id FROM documents WHERE key = ?", document.key)
            sql = (
                "INSERT INTO documents (key, file, entry, recipe, triples) VALUES (?, ?, '', '', 0)"
            )
            version = database.run(sql, document.key, file)
            head = msgpack.encode(replace(as_read, text=""))
            database.run("INSERT INTO heads VALUES (?, ?)", version, head)
            for part in parts:
                if isinstance(part, InputError):
                    self.retire([version])
                    return part
                self.put_blocks(version, part.blocks)
                database.run_many(_ADD_NAME, ((version, *astuple(name)) for name in part.names))
                mentions += sum(name.mentions for name in part.names)
                linked += sum(name.mentions for name in part.names if name.taxon)
                triples += part.triples
                recipe = replace(recipe, online=recipe.online and not part.linked_offline)
            entry = DocumentEntry(
                *(document.key, len(document.text), mentions, linked),
                *(document.title, document.authors, document.date, document.identifier),
                *(document.declared_language, False, document.region),
            )
            sql = "UPDATE documents SET entry = ?, recipe = ?, triples = ? WHERE id = ?"
            database.run(sql, msgpack.encode(entry), msgpack.encode(recipe), triples, version)
            self.retire(number for (number,) in earlier)
        return recipe

    def revise(
        self, version: int, recipe: Recipe, names: Sequence[NameCount], triples: int, withheld: bool
    ) -> None:
        """Note what decisions have made of a version. `triples` is the change in their number."""
        database = self._database
        packed = database.value("SELECT entry FROM documents WHERE id = ?", version)
        entry = replace(
            msgpack.decode(packed, type=DocumentEntry),
            mentions=sum(name.mentions for name in names),
            linked=sum(name.mentions for name in names if name.taxon),
            withheld=withheld,
        )
        sql = "UPDATE documents SET entry = ?, recipe = ?, triples = triples + ? WHERE id = ?"
        database.run(sql, msgpack.encode(entry), msgpack.encode(recipe), triples, version)
        # A flora has thousands of names, and a decision changes few of them.
        missing = dict.fromkeys(map(astuple, names), True)
        sql = "SELECT rowid, name, taxon, status, mentions, example FROM names WHERE document = ?"
        rows = database.all(f"{sql} AND mentions", version)
        stale = [row[:1] for row in rows if not missing.pop(row[1:], False)]
        # A later decision must still find the version by a name that it has lost.
        sql = "UPDATE names SET mentions = 0, status = NULL, example = NULL WHERE rowid = ?"
        database.run_many(sql, stale)
        sql = """DELETE FROM names WHERE document = ?1 AND NOT mentions AND rowid NOT IN (SELECT
                 min(rowid) FROM names WHERE document = ?1 AND NOT mentions GROUP BY name, taxon)"""
        database.run(sql, version)
        database.run_many(_ADD_NAME, ((version, *name) for name in missing))

    def put_blocks(self, version: int, blocks: Iterable[Block]) -> None:
        rows = ((version, *astuple(block)) for block in blocks)
        sql = "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._database.run_many(sql, rows)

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
        """The start, end and analysis of each block."""
        sql = "SELECT start, end, analysis FROM parts WHERE document = ? ORDER BY start"
        rows = self._database.all(sql, version)
        return [(start, end, unpack_record(packed, Analysis)) for start, end, packed in rows]

    def packed_analyses(self, version: int) -> Iterator[bytes]:
        sql = "SELECT analysis FROM parts WHERE document = ? ORDER BY start"
        return (packed for (packed,) in self._database.rows(sql, version))

    def packed_analyses_at(self, version: int, offsets: Iterable[int]) -> list[bytes]:
        """Those of the blocks that have these offsets."""
        sql = """SELECT analysis FROM parts WHERE document = ?1 AND start IN (
                     SELECT (SELECT max(start) FROM parts WHERE document = ?1 AND start <= value)
                     FROM json_each(?2)
                 ) ORDER BY start"""
        return [
            packed for (packed,) in self._database.rows(sql, version, json.dumps(list(offsets)))
        ]

    def excerpt(self, version: int, span: Span) -> str:
        """A stretch of the stored text, in which nothing is blacked out."""
        sql = """SELECT start, text FROM parts WHERE document = ?1 AND start < ?3
                 AND start >= (SELECT max(start) FROM parts WHERE document = ?1 AND start <= ?2)
                 ORDER BY start"""
        rows = self._database.all(sql, version, span.start, span.end)
        text, offset = "".join(unpack(packed).decode() for _, packed in rows), rows[0][0]
        return text[span.start - offset : span.end - offset]

    def block(self, version: int, start: int) -> Block:
        return Block(*self._database.all(f"{_BLOCKS} AND start = ?", version, start)[0])

    def blocks(self, version: int) -> Iterator[Block]:
        return (Block(*row) for row in self._database.rows(f"{_BLOCKS} ORDER BY start", version))

    def counts(self, version: int) -> Counter[str]:
        """How often a version mentions each taxon, name, person and place."""
        total, sql = Counter[str](), "SELECT counts FROM parts WHERE document = ?"
        for (packed,) in self._database.rows(sql, version):
            total.update(msgpack.decode(unpack(packed)))
        return total

    def texts(self, version: int) -> Iterator[str]:
        """The text of each block."""
        sql = "SELECT text FROM parts WHERE document = ? ORDER BY start"
        return (unpack(packed).decode() for (packed,) in self._database.rows(sql, version))

    def shared_triples(self, version: int) -> Iterator[bytes]:
        """The triples of each block of a version that others may state too."""
        sql = "SELECT shared FROM parts WHERE document = ? ORDER BY start"
        return (unpack(packed) for (packed,) in self._database.rows(sql, version))

    def own_triples(self, version: int) -> Iterator[bytes]:
        """The triples of each block of a version that it alone states."""
        sql = "SELECT own FROM parts WHERE document = ? ORDER BY start"
        return (unpack(packed) for (packed,) in self._database.rows(sql, version))

    def links(self, version: int) -> list[tuple[str, str | None, int]]:
        """Each name in a version, with its taxon's key and its number of mentions."""
        sql = "SELECT name, taxon, mentions FROM names WHERE document = ? AND mentions"
        return self._database.all(sql, version)

    def naming(self, names: Iterable[str]) -> set[int]:
        """The versions in which the pipeline or a curator found one of these names."""
        sql = "SELECT document FROM names WHERE name IN (SELECT value FROM json_each(?))"
        return {version for (version,) in self._database.rows(sql, json.dumps(list(names)))}

    def names(self, version: int) -> list[str]:
        """All the names that the pipeline or a curator found in a version, as one text."""
        sql = "SELECT group_concat(name, '|') FROM names WHERE document = ?"
        return [self._database.value(sql, version) or ""]

    def mentioning(self, taxa: Iterable[str]) -> set[int]:
        """The versions that mention one of these taxa, or a child of one."""
        sql = """WITH given AS (SELECT value FROM json_each(?)) SELECT document FROM names
                 WHERE taxon IN given OR taxon IN (SELECT key FROM taxa WHERE parent IN given)"""
        return {version for (version,) in self._database.rows(sql, json.dumps(list(taxa)))}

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
