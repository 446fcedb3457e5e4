"""A workspace as its one writer sees it: the documents that the next snapshot is to hold."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from msgspec import msgpack
from msgspec.structs import astuple, replace

from kgbot.read.inputs import file_digest
from kgbot.records import Analysis, Document, Mention, Record
from kgbot.workspace.decisions import Applied, text_digest
from kgbot.workspace.stored import (
    Block,
    DocumentEntry,
    Recipe,
    StoredPart,
    unpack,
    unpack_lines,
    unpack_record,
)
from kgbot.workspace.workspace import APPLIED, APPLIED_STAMP, Workspace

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
        # From `revise` until `settle`, the version that has taken over another's unchanged blocks.
        self._heirs: dict[int, int] = {}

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
        parts: Iterable[StoredPart],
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
                *(document.declared_language, False, document.region),
            )
            sql = "UPDATE documents SET entry = ?, recipe = ?, triples = ? WHERE id = ?"
            database.run(sql, msgpack.encode(entry), msgpack.encode(recipe), triples, version)
        return recipe

    def revise(self, old: Version, recipe: Recipe, part: StoredPart, withheld: bool) -> None:
        """Store a version that has other triples than `old` in the blocks of `part`.

        The remaining blocks pass to it uncopied, so `settle` must follow in the same transaction.
        """
        database = self._database
        packed = database.value("SELECT entry FROM documents WHERE id = ?", old.id)
        entry = replace(
            msgpack.decode(packed, type=DocumentEntry),
            mentions=sum(name.mentions for name in part.names),
            linked=sum(name.mentions for name in part.names if name.taxon),
            withheld=withheld,
        )
        sql = "INSERT INTO documents (key, file, entry, recipe, triples) VALUES (?, ?, ?, ?, ?)"
        row = old.key, old.file, msgpack.encode(entry), msgpack.encode(recipe), part.triples
        self._heirs[old.id] = new = database.run(sql, *row)
        database.run("INSERT INTO heads SELECT ?, head FROM heads WHERE document = ?", new, old.id)
        self._insert_part(new, part)
        database.run("UPDATE OR IGNORE parts SET document = ? WHERE document = ?", new, old.id)
        self.retire([old.id])

    def _insert_part(self, version: int, part: StoredPart) -> None:
        blocks = ((version, *astuple(block)) for block in part.blocks)
        self._database.run_many("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", blocks)
        names = ((version, *astuple(name)) for name in part.names)
        self._database.run_many("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)", names)

    def retire(self, versions: Iterable[int]) -> None:
        for version in versions:
            self._database.run("DELETE FROM documents WHERE id = ? AND NOT published", version)
            self._database.run("UPDATE documents SET wanted = 0 WHERE id = ?", version)

    def settle(self) -> None:
        """Make the wanted versions those of the current snapshot."""
        self._heirs.clear()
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

    def block(self, version: int, start: int) -> Block:
        sql = f"SELECT {', '.join(Block.__struct_fields__)} FROM parts WHERE document = ?"
        return Block(*self._database.all(f"{sql} AND start = ?", version, start)[0])

    def differing_blocks(
        self, version: int, other: int | None
    ) -> Iterator[tuple[Block, Block | None]]:
        """The blocks that differ from another version's in their place, each with that one."""

        def starts(of: int | None) -> list[int]:
            sql = "SELECT start FROM parts WHERE document = ? ORDER BY start"
            return [start for (start,) in self._database.rows(sql, of)]

        own, theirs = starts(version), starts(other)
        if other and self._heirs.get(other) == version:
            own = theirs
        elif other and self._heirs.get(version) == other:
            theirs = own
        for start, other_start in zip(own, chain(theirs, repeat(None)), strict=False):
            block = self.block(version, start)
            twin = self.block(other, other_start) if other and other_start is not None else None
            if block != twin:
                yield block, twin

    def counts(self, version: int) -> Counter[str]:
        """How often a version mentions each taxon, name, person and place."""
        sql = """SELECT counts FROM parts WHERE document = ?1 OR document = ?2
                 AND start NOT IN (SELECT start FROM parts WHERE document = ?1)"""
        total = Counter[str]()
        for (packed,) in self._database.rows(sql, version, self._heirs.get(version)):
            total.update(msgpack.decode(unpack(packed)))
        return total

    def texts(self) -> Iterator[tuple[int, str]]:
        """The text of each block of every stored version, with the version's id."""
        rows = self._database.rows("SELECT document, text FROM parts")
        return ((version, unpack(packed).decode()) for version, packed in rows)

    def shared_triples(self, version: int) -> Iterator[bytes]:
        """The triples of each block of a version that others may state too."""
        sql = "SELECT shared FROM parts WHERE document = ? ORDER BY start"
        return (unpack(packed) for (packed,) in self._database.rows(sql, version))

    def own_triples(self, version: int) -> Iterator[bytes]:
        """The triples that this version alone states, each once, in small chunks of lines."""
        sql = "SELECT own FROM parts WHERE document = ? ORDER BY start"
        for (packed,) in self._database.rows(sql, version):
            yield from unpack_lines(packed)

    def shared_by_all(self) -> Iterator[bytes]:
        """The shared triples of every block of every stored version."""
        return (unpack(packed) for (packed,) in self._database.rows("SELECT shared FROM parts"))

    def links(self, version: int) -> list[tuple[str, str | None, int]]:
        """Each name in a version, with its taxon's key and its number of mentions."""
        sql = "SELECT name, taxon, mentions FROM names WHERE document = ? AND mentions"
        return self._database.all(sql, version)

    def naming(self, names: Iterable[str]) -> set[int]:
        """The versions in which the pipeline or a curator found one of these names."""
        sql = "SELECT document FROM names WHERE name IN (SELECT value FROM json_each(?))"
        return {version for (version,) in self._database.rows(sql, json.dumps(list(names)))}

    def names(self) -> list[str]:
        """Every name that the pipeline or a curator found."""
        return [name for (name,) in self._database.rows("SELECT DISTINCT name FROM names")]

    def mentioning(self, taxa: Iterable[str]) -> set[int]:
        """The versions that mention one of these taxa, or a child of one."""
        sql = """WITH given AS (SELECT value FROM json_each(?)) SELECT document FROM names
                 WHERE taxon IN given OR taxon IN (SELECT key FROM taxa WHERE parent IN given)"""
        return {version for (version,) in self._database.rows(sql, json.dumps(list(taxa)))}

    def ambiguous(self) -> Iterator[tuple[int, Mention]]:
        """Of each version, one mention of each name that has several candidates."""
        rows = self._database.rows("SELECT document, example FROM names WHERE status = 'ambiguous'")
        return ((version, msgpack.decode(example, type=Mention)) for version, example in rows)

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
