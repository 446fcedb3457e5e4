"""A compiled checklist: one memory-mapped file, which opens at once and which processes share.

The file is a signature, the length of a MessagePack `Header`, the header, and the sections that
it lists. An index is three sections: a MARISA trie of its keys, the offset of each key's value,
and the values. A packed index has its values in compressed blocks, and a fourth section with the
offsets of those. The first block is a plain sample of the values, on which the others draw.
"""

import mmap
from functools import cached_property
from pathlib import Path
from typing import Any

import marisa_trie
import msgspec
from isal import isal_zlib
from msgspec import Struct

from kgbot.backbone.checklist_entry import Entry, EntryStatus
from kgbot.records import Source

# Raise this when `kgbot.names` gives a name another key, so that tables are compiled again.
KEY_VERSION = 1
SIGNATURE = f"kgbot names 1.{KEY_VERSION}".encode().ljust(24)
HEADER_START = len(SIGNATURE) + 8
# The most values in a block of a packed index.
SLOTS = 256


class Kind(Struct, frozen=True, array_like=True, gc=False):
    """The fields of an entry that many entries share, stored once."""

    status: EntryStatus
    rank: str
    kingdom: str
    language: str | None
    target_rank: str
    schemes: tuple[str, ...]
    homonym: bool
    source: str


class Row(Struct, array_like=True, omit_defaults=True, gc=False):
    """The rest of an entry. `name` is None where it is the capitalised key.

    `target` is empty where it is an accepted name's own genus.
    """

    kind: int
    name: str | None = None
    target: str | None = None
    ids: tuple[str, ...] = ()
    observations: int = 0
    authorship: str | None = None
    target_authorship: str | None = None


class Header(Struct):
    """`sections` gives start and end, counted from the end of the header."""

    sources: tuple[Source, ...]
    fingerprint: str
    counts: dict[str, int]
    kinds: tuple[Kind, ...]
    sections: dict[str, tuple[int, int]]


def padded(length: int) -> int:
    """Tries must start on a word boundary."""
    return length + -length % 8


def genus_in(key: str) -> str:
    return key.partition(" ")[0].capitalize()


def is_current(path: Path) -> bool:
    """Whether the file exists and was compiled with today's format and keys."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


_decode_rows = msgspec.msgpack.Decoder(list[Row]).decode
_decode_list = msgspec.msgpack.Decoder(list).decode
_decode_block = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


class Index:
    def __init__(self, keys: memoryview, offsets: memoryview, values: memoryview) -> None:
        self.keys = marisa_trie.Trie().map(keys)
        self._offsets = offsets.cast("I")
        self._values = values

    def value(self, position: int) -> memoryview | msgspec.Raw:
        return self._values[self._offsets[position] : self._offsets[position + 1]]

    def items(self, key: str) -> list[Any]:
        """The value of a key, where that is a plain list."""
        position = self.keys.get(key)
        return [] if position is None else _decode_list(self.value(position))


class PackedIndex(Index):
    """A third as large, and a few microseconds slower. An offset is that of a block and a slot."""

    def __init__(
        self, keys: memoryview, offsets: memoryview, values: memoryview, blocks: memoryview
    ) -> None:
        super().__init__(keys, offsets, values)
        self._blocks = blocks.cast("I")
        self._sample = bytes(values[: self._blocks[1]])

    def value(self, position: int) -> msgspec.Raw:
        block, slot = divmod(self._offsets[position], SLOTS)
        packed = self._values[self._blocks[block] : self._blocks[block + 1]]
        unpacker = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS, self._sample)
        return _decode_block(unpacker.decompress(packed))[slot]


class Table:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        length = int.from_bytes(data[len(SIGNATURE) : HEADER_START], "little")
        self.header = msgspec.msgpack.decode(data[HEADER_START:][:length], type=Header)
        self._body = data[HEADER_START + padded(length) :]
        self._indexes: dict[str, Index | None] = {}
        self._tries: dict[str, marisa_trie.Trie | None] = {}

    def section(self, name: str) -> memoryview | None:
        extent = self.header.sections.get(name)
        return self._body[extent[0] : extent[1]] if extent else None

    def index(self, name: str) -> Index | None:
        """One of "scientific", "vernacular LANGUAGE", "referring", "epithets" and "skeletons"."""
        if name not in self._indexes:
            parts = (self.section(f"{name} {p}") for p in ("keys", "offsets", "values", "blocks"))
            found = [part for part in parts if part is not None]
            kind = PackedIndex if len(found) == 4 else Index
            self._indexes[name] = kind(*found) if found else None
        return self._indexes[name]

    def trie(self, name: str) -> marisa_trie.Trie | None:
        """It reads the table's memory, so the table must be kept as long as it is used."""
        if name not in self._tries:
            section = self.section(name)
            self._tries[name] = None if section is None else marisa_trie.Trie().map(section)
        return self._tries[name]

    @cached_property
    def languages(self) -> list[str]:
        return [name.split()[1] for name in self.header.sections if name.startswith("words ")]

    def entries(self, index_name: str, key: str) -> list[Entry]:
        index = self.index(index_name)
        position = index.keys.get(key) if index else None
        return self.entries_at(index, position, key) if index and position is not None else []

    def entries_at(self, index: Index, position: int, key: str) -> list[Entry]:
        entries, kinds = [], self.header.kinds
        for row in _decode_rows(index.value(position)):
            kind = kinds[row.kind]
            ids = row.ids
            if len(ids) == 1:  # The usual case, in a third of the time.
                schemed: tuple[tuple[str, str], ...] = ((kind.schemes[0], ids[0]),)
            else:
                schemed = tuple(zip(kind.schemes, ids)) if ids else ()  # noqa: B905 (slow)
            entries.append(
                Entry(
                    row.name or key.capitalize(),
                    kind.status,
                    kind.rank,
                    kind.kingdom,
                    row.authorship,
                    kind.language,
                    genus_in(key) if row.target == "" else row.target,
                    kind.target_rank,
                    row.target_authorship,
                    schemed,
                    row.observations,
                    kind.homonym,
                    kind.source,
                )
            )
        return entries

    def _references(self, key: str) -> list[list[str]]:
        index = self.index("referring")
        return [reference.split("\t") for reference in index.items(key)] if index else []

    def referring(self, key: str) -> list[Entry]:
        """The names whose target has this key, and others that are spelt like them."""
        return [entry for place in self._references(key) for entry in self.entries(*place)]

    def synonym_keys(self, key: str) -> list[str]:
        return [own_key for index, own_key in self._references(key) if index == "scientific"]
