"""Writes entries as a table."""

import hashlib
import shutil
import sqlite3
import tempfile
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import marisa_trie
from msgspec import Raw
from msgspec.msgpack import encode

from kgbot.backbone.checklist_entry import UNDETERMINED, UNDETERMINED_MAY_BE, Entry
from kgbot.backbone.roles import FOREIGN, Role, scientific_roles, vernacular_roles
from kgbot.backbone.table import SIGNATURE, SLOTS, Header, Kind, Row, genus_in, padded
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import modifier_key, spelling_skeletons, vernacular_key
from kgbot.records import Source
from kgbot.sqlite import scratch_database

_BATCH = 20_000
_RECENT_WORDS = 100_000
_BLOCK_BYTES = 3000

# A section's name, and its bytes in pieces.
Section = tuple[str, Iterable[bytes]]


def compile_table(
    entries: Iterable[Entry],
    sources: Sequence[Source],
    path: Path,
    foreign_genera: Iterable[str] = (),
    skeletons: bool = False,
    packed: Container[str] = (),
) -> dict[str, int]:
    """Write the table in one step, and count its entries by status or language.

    With `skeletons`, its vernacular names can also be found from their old spellings. The indexes
    named in `packed` are compressed.
    """
    with scratch_database() as database:
        compiler = _Compiler(_Lists(database), sources[0].key, skeletons)
        for entry in entries:
            compiler.add(entry)
        for genus in foreign_genera:
            compiler.add_word("name parts", scientific_key(genus), FOREIGN)
        header = Header(tuple(sources), "", dict(compiler.counts), tuple(compiler.kinds), {})
        write_table(path, header, compiler.sections(packed))
    return header.counts


def write_table(path: Path, header: Header, sections: Iterable[Section]) -> None:
    """The header is given the extents of the sections, and a fingerprint if it has none."""
    digest = hashlib.sha256(encode([header.sources, header.kinds]))
    with tempfile.TemporaryFile(dir=path.parent) as body:
        for name, pieces in sections:
            start = body.tell()
            for piece in pieces:
                digest.update(piece)
                body.write(piece)
            header.sections[name] = start, body.tell()
            body.write(bytes(padded(body.tell()) - body.tell()))
        header.fingerprint = header.fingerprint or digest.hexdigest()[:16]
        head, unfinished = encode(header), path.with_name(path.name + ".part")
        with unfinished.open("wb") as file:
            file.write(SIGNATURE + len(head).to_bytes(8, "little"))
            file.write(head.ljust(padded(len(head)), b"\0"))
            body.seek(0)
            shutil.copyfileobj(body, file)
    unfinished.replace(path)


def plain_index(name: str, values: dict[str, bytes]) -> Iterator[Section]:
    trie = _trie(values)
    ordered = [values[key] for key in sorted(values, key=trie.__getitem__)]
    yield f"{name} keys", [trie.tobytes()]
    yield f"{name} offsets", [array("I", accumulate(map(len, ordered), initial=0)).tobytes()]
    yield f"{name} values", ordered


def packed_index(
    name: str, values: dict[str, bytes], block_bytes: int = _BLOCK_BYTES
) -> Iterator[Section]:
    """`values` are MessagePack. They take the least room if like ones follow each other.

    Smaller blocks take more room, and are read faster.
    """
    trie, blocks = _trie(values), list[list[bytes]]()
    offsets, size = array("I", [0]) * len(trie), 0
    for key, value in values.items():
        if not blocks or size + len(value) > block_bytes or len(blocks[-1]) == SLOTS:
            blocks.append([])
            size = 0
        offsets[trie[key]] = len(blocks) * SLOTS + len(blocks[-1])
        blocks[-1].append(value)
        size += len(value)
    middles = (block[len(block) // 2] for block in blocks[:: len(blocks) // 12 + 1])
    packed = [sample := b"".join(middles)[-block_bytes:]]
    for block in blocks:
        packer = zlib.compressobj(9, wbits=-zlib.MAX_WBITS, zdict=sample)
        packed.append(packer.compress(encode(list(map(Raw, block)))) + packer.flush())
    yield f"{name} keys", [trie.tobytes()]
    yield f"{name} offsets", [offsets.tobytes()]
    yield f"{name} values", packed
    yield f"{name} blocks", [array("I", accumulate(map(len, packed), initial=0)).tobytes()]


def _trie(keys: Iterable[str]) -> marisa_trie.Trie:
    """One level of tries is a little larger than the default three, and twice as fast."""
    return marisa_trie.Trie(keys, num_tries=1, cache_size=marisa_trie.LARGE_CACHE)


class _Lists:
    """Named lists of items under keys. They are on disk; only one list's trie is ever in memory."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._tables: dict[str, str] = {}
        self._waiting: dict[str, list[tuple[str, bytes | int]]] = defaultdict(list)
        self._count = 0

    def add(self, name: str, key: str, item: bytes | int) -> None:
        self._waiting[name].append((key, item))
        self._count += 1
        if not self._count % _BATCH:
            self._flush()

    def _flush(self) -> None:
        for name, rows in self._waiting.items():
            if name not in self._tables:
                self._tables[name] = f"list{len(self._tables)}"
                self._database.execute(f"CREATE TABLE {self._tables[name]} (key, item)")
            self._database.executemany(f"INSERT INTO {self._tables[name]} VALUES (?, ?)", rows)
        self._waiting.clear()

    def _select(self, name: str, columns: str, order: str = "") -> Iterable[Any]:
        self._flush()
        table = self._tables.get(name)
        return self._database.execute(f"SELECT {columns} FROM {table} {order}") if table else ()

    def items(self, name: str) -> Iterable[tuple[str, int]]:
        return self._select(name, "key, item")

    def trie(self, name: str) -> marisa_trie.Trie:
        return _trie(map(itemgetter(0), self._select(name, "key", "GROUP BY key")))

    def packed_index(self, name: str) -> Iterator[Section]:
        groups = groupby(self._select(name, "key, item", "ORDER BY key, rowid"), itemgetter(0))
        return packed_index(name, {key: _array([item for _, item in own]) for key, own in groups})

    def index(self, name: str) -> Iterator[Section]:
        trie, offsets = self.trie(name), array("I", [0])
        self._database.create_function("position", 1, trie.get)
        rows = self._select(name, "position(key), item", "ORDER BY 1, rowid")
        with tempfile.TemporaryFile() as values:
            for _, group in groupby(rows, itemgetter(0)):
                offsets.append(offsets[-1] + values.write(_array([item for _, item in group])))
            yield f"{name} keys", [trie.tobytes()]
            yield f"{name} offsets", [offsets.tobytes()]
            values.seek(0)
            yield f"{name} values", iter(lambda: values.read(1 << 20), b"")


def _array(encoded: list[bytes]) -> bytes:
    """A MessagePack array of the distinct items."""
    items = dict.fromkeys(encoded)
    length = bytes([0x90 + len(items)]) if len(items) < 16 else b"\xdd" + len(items).to_bytes(4)
    return length + b"".join(items)


class _Compiler:
    def __init__(self, lists: _Lists, default_source: str, skeletons: bool) -> None:
        self._lists = lists
        self._skeletons = skeletons
        self._default_source = default_source
        self.kinds: dict[Kind, int] = {}
        self.counts: Counter[str] = Counter()
        # Both are ordered sets.
        self._indexes: dict[str, None] = {}
        self._languages: dict[str, None] = {}
        # Most words recur soon, and need not be written again.
        self.add_word = lru_cache(_RECENT_WORDS)(lists.add)

    def add(self, entry: Entry) -> None:
        self.counts[entry.language or entry.status] += 1
        if not entry.language:
            key = scientific_key(entry.name)
            self._list(entry, "scientific", key)
            if entry.status != "identifier":
                self._add_scientific_words(key, entry)
            return
        for language in UNDETERMINED_MAY_BE if entry.language == UNDETERMINED else [entry.language]:
            self._list(entry, f"vernacular {language}", vernacular_key(entry.name, language))
            self._add_vernacular_words(entry.name, language)
            if self._skeletons and (key := spelling_skeletons([entry.name])[0]):
                self._index("skeletons", key, f"{language}\t{entry.name}")

    def _list(self, entry: Entry, index: str, key: str) -> None:
        self._index(index, key, self._row(key, entry))
        if entry.target and entry.status != "accepted":
            self._index("referring", scientific_key(entry.target), f"{index}\t{key}")

    def _index(self, name: str, key: str, item: object) -> None:
        self._indexes[name] = None
        self._lists.add(name, key, encode(item))

    def _row(self, key: str, entry: Entry) -> Row:
        schemes, ids = zip(*entry.ids, strict=True) if entry.ids else ((), ())
        kind = Kind(
            entry.status,
            entry.rank,
            entry.kingdom,
            entry.language,
            entry.target_rank,
            schemes,
            entry.homonym,
            entry.source or self._default_source,
        )
        is_in_own_genus = entry.status == "accepted" and entry.target == genus_in(key)
        return Row(
            self.kinds.setdefault(kind, len(self.kinds)),
            None if entry.name == key.capitalize() else entry.name,
            "" if is_in_own_genus else entry.target or None,
            ids or (),
            entry.observations,
            entry.authorship,
            entry.target_authorship,
        )

    def _add_scientific_words(self, key: str, entry: Entry) -> None:
        for word, roles in scientific_roles(key, entry):
            self.add_word("name parts", word, roles)
        if key.count(" ") == 1:
            genus, epithet = key.split(" ")
            self._index("epithets", epithet, genus)

    def _add_vernacular_words(self, name: str, language: str) -> None:
        self._languages[language] = None
        for word, roles in vernacular_roles(name, language):
            self.add_word(f"words {language}", word, roles)
        modifiers = [modifier_key(word, language) for word in name.split()[:-1]]
        for beginning in accumulate(modifiers, "{} {}".format):
            self.add_word(f"beginnings {language}", beginning, 0)

    def sections(self, packed: Container[str]) -> Iterator[Section]:
        yield from self._word_sections()
        for name in self._indexes:
            yield from self._lists.packed_index(name) if name in packed else self._lists.index(name)
        for language in self._languages:
            words: dict[str, int] = defaultdict(int)
            for word, roles in self._lists.items(f"words {language}"):
                words[word] |= roles
            yield f"words {language}", [encode(words, order="sorted")]
            yield f"beginnings {language}", [self._lists.trie(f"beginnings {language}").tobytes()]

    def _word_sections(self) -> Iterator[Section]:
        if not (trie := self._lists.trie("name parts")):
            return
        roles, genera, genus = bytearray(len(trie)), set(), int(Role.GENUS)
        for word, flags in self._lists.items("name parts"):
            roles[trie[word]] |= flags
            if flags & genus:
                genera.add(word)
        yield "name parts", [trie.tobytes()]
        yield "name part roles", [bytes(roles)]
        yield "genera", [encode(sorted(genera))]
