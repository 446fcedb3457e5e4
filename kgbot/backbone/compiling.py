"""Writes entries as a table."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import marisa_trie
from msgspec.msgpack import encode

from kgbot.backbone.checklist_entry import UNDETERMINED, UNDETERMINED_MAY_BE, Entry
from kgbot.backbone.roles import FOREIGN, Role, scientific_roles, vernacular_roles
from kgbot.backbone.table import SIGNATURE, Header, Kind, Row, padded
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import modifier_key, spelling_skeletons, vernacular_key
from kgbot.records import Source


def compile_table(
    entries: Iterable[Entry],
    sources: Sequence[Source],
    path: Path,
    foreign_genera: Iterable[str] = (),
    skeletons: bool = False,
) -> dict[str, int]:
    """Write the table in one step, and count its entries by status or language.

    With `skeletons`, its vernacular names can also be found from their old spellings.
    """
    compiler = _Compiler(sources[0].key, skeletons)
    for entry in entries:
        compiler.add(entry)
    for genus in foreign_genera:
        compiler.scientific_words[scientific_key(genus)] |= FOREIGN
    sections = compiler.sections()
    digest = hashlib.sha256(encode([sources, list(compiler.kinds)]))
    extents, start = {}, 0
    for name, section in sections.items():
        digest.update(section)
        extents[name] = (start, start + len(section))
        start += padded(len(section))
    counts = dict(compiler.counts)
    fingerprint = digest.hexdigest()[:16]
    header = encode(Header(tuple(sources), fingerprint, counts, tuple(compiler.kinds), extents))
    unfinished = path.with_name(path.name + ".part")
    with unfinished.open("wb") as file:
        file.write(SIGNATURE + len(header).to_bytes(8, "little"))
        for part in (header, *sections.values()):
            file.write(part)
            file.write(bytes(padded(len(part)) - len(part)))
    unfinished.replace(path)
    return counts


def _trie(keys: Iterable[str]) -> marisa_trie.Trie:
    """One level of tries is a little larger than the default three, and twice as fast."""
    return marisa_trie.Trie(keys, num_tries=1, cache_size=marisa_trie.LARGE_CACHE)


class _Lists:
    """Lists by key, held encoded: as objects, two million entries would fill a gigabyte."""

    def __init__(self) -> None:
        self._items: dict[str, bytes | list[bytes]] = {}

    def add(self, key: str, item: object) -> None:
        encoded = encode(item)
        held = self._items.setdefault(key, encoded)
        if isinstance(held, list):
            held.append(encoded)
        elif held != encoded:
            self._items[key] = [held, encoded]

    def sections(self, name: str) -> dict[str, bytes]:
        trie = _trie(self._items)
        values = [b""] * len(trie)
        while self._items:
            key, held = self._items.popitem()
            values[trie[key]] = _array([held] if isinstance(held, bytes) else held)
        offsets = array("I", accumulate(map(len, values), initial=0))
        return {
            f"{name} keys": trie.tobytes(),
            f"{name} offsets": offsets.tobytes(),
            f"{name} values": b"".join(values),
        }


def _array(encoded: list[bytes]) -> bytes:
    """A MessagePack array of the distinct items."""
    items = dict.fromkeys(encoded)
    length = bytes([0x90 + len(items)]) if len(items) < 16 else b"\xdd" + len(items).to_bytes(4)
    return length + b"".join(items)


class _Compiler:
    def __init__(self, default_source: str, skeletons: bool) -> None:
        self._skeletons = skeletons
        self._default_source = default_source
        self.kinds: dict[Kind, int] = {}
        self.counts: Counter[str] = Counter()
        self.scientific_words: dict[str, int] = defaultdict(int)
        self._indexes: dict[str, _Lists] = defaultdict(_Lists)
        self._words: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._beginnings: dict[str, set[str]] = defaultdict(set)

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
                self._indexes["skeletons"].add(key, f"{language}\t{entry.name}")

    def _list(self, entry: Entry, index: str, key: str) -> None:
        self._indexes[index].add(key, self._row(key, entry))
        if entry.target and entry.status != "accepted":
            self._indexes["referring"].add(scientific_key(entry.target), f"{index}\t{key}")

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
        return Row(
            self.kinds.setdefault(kind, len(self.kinds)),
            None if entry.name == key.capitalize() else entry.name,
            entry.target,
            ids or (),
            entry.observations,
            entry.authorship,
            entry.target_authorship,
        )

    def _add_scientific_words(self, key: str, entry: Entry) -> None:
        for word, roles in scientific_roles(key, entry):
            self.scientific_words[word] |= roles
        if key.count(" ") == 1:
            genus, epithet = key.split(" ")
            self._indexes["epithets"].add(epithet, genus)

    def _add_vernacular_words(self, name: str, language: str) -> None:
        for word, roles in vernacular_roles(name, language):
            self._words[language][word] |= roles
        modifiers = [modifier_key(word, language) for word in name.split()[:-1]]
        self._beginnings[language].update(accumulate(modifiers, "{} {}".format))

    def sections(self) -> dict[str, bytes]:
        sections = _word_sections(self.scientific_words) if self.scientific_words else {}
        for name, lists in self._indexes.items():
            sections |= lists.sections(name)
        for language, words in self._words.items():
            sections[f"words {language}"] = encode(words, order="sorted")
            beginnings = _trie(self._beginnings[language])
            sections[f"beginnings {language}"] = beginnings.tobytes()
        return sections


def _word_sections(words: Mapping[str, int]) -> dict[str, bytes]:
    trie = _trie(words)
    roles = bytearray(len(trie))
    for word, flags in words.items():
        roles[trie[word]] = flags
    genus = int(Role.GENUS)
    return {
        "name parts": trie.tobytes(),
        "name part roles": bytes(roles),
        "genera": encode(sorted(word for word, flags in words.items() if flags & genus)),
    }
