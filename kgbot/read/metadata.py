"""The table given with `--metadata`: a row a file, with what the file does not say itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.read.catalogue import CatalogueRecord, known_headings, table_values
from kgbot.read.inputs import Input, printable
from kgbot.read.problems import naming
from kgbot.read.spreadsheets import read_tables
from kgbot.read.vocabulary import words
from kgbot.records import Document

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")


class Metadata:
    """The rows of a table, matched to the files of one call. Small enough to send to workers."""

    def __init__(
        self, records: Mapping[str, CatalogueRecord], others: Mapping[str, CatalogueRecord]
    ) -> None:
        self._records = records
        self._others = others
        counts = Counter(record.key for record in (*records.values(), *others.values()))
        self._keys = {key for key, count in counts.items() if key and count == 1}

    @property
    def unmatched(self) -> tuple[str, ...]:
        """The file names in rows that no input has. They may still name members of archives."""
        return tuple(self._others)

    def only(self, source: Input) -> "Metadata":
        """The part of the table that concerns one file."""
        record = self._records.get(source.key)
        others = self._others if source.key.lower().endswith(_ARCHIVES) else {}
        part = Metadata({source.key: record} if record else {}, others)
        part._keys &= self._keys
        return part

    def fingerprint(self, source: Input) -> str:
        """Changes when the table changes what it says of this file; empty if it says nothing."""
        part = self.only(source)
        rows = [*part._records.values(), *sorted(part._others.items())]
        return repr((rows, sorted(part._keys))) if rows else ""

    def apply(self, source: Input, document: Document) -> Document:
        """The table overrides the file, but articles and rows within a file keep what is theirs.

        An identifier that no other row has becomes the key.
        """
        key, record = source.key, self._records.get(source.key)
        if document.key.startswith(f"{key}/"):
            member = document.key.partition("#")[0] if ".xml#" in document.key else document.key
            if name := next((tail for tail in _tails(member) if tail in self._others), None):
                key, record = member, self._others[name]
        if record is None:
            return document
        if record.key in self._keys and document.key.startswith(key):
            document, key = replace(document, key=record.key + document.key[len(key) :]), record.key
        if document.key == key:
            return record.describe(document)
        own = CatalogueRecord(
            document.title,
            document.authors,
            document.date,
            document.declared_language,
            region=document.region,
        )
        return own.describe(replace(record.describe(document), identifier=document.identifier))


def read_metadata(path: Path, inputs: Iterable[Input]) -> Metadata:
    """Read the table, and find each row's file by the end of its path or key."""
    with naming(path):
        rows = _rows(path)
        matches = _matches(inputs)
        records: dict[str, CatalogueRecord] = {}
        others = {}
        # Where two rows fit one file, the one with the longer path means it.
        for name in sorted(rows, key=len, reverse=True):
            keys = [key for key in matches.get(name.lower(), ()) if key not in records]
            exact = [key for key in keys if name in (key, key.partition("/")[2])]
            if len(exact or keys) > 1:
                raise InputError(f'"{name}" fits both {keys[0]} and {keys[1]}; add its folder.')
            if keys:
                records[(exact or keys)[0]] = rows[name]
            else:
                others[name] = rows[name]
    return Metadata(records, others)


def _rows(path: Path) -> dict[str, CatalogueRecord]:
    tables = read_tables(path, known_headings())
    tables = [table for table in tables if table.column(*words("columns")["file"]) is not None]
    if not tables:
        raise InputError('it has no column "file"; the header is file,title,author,date,language.')
    rows: dict[str, CatalogueRecord] = {}
    for table in tables:
        for line, values in table_values(table):
            name = re.sub(r"^(?:[A-Za-z]:)?(?:\.{0,2}/)+", "", values["file"].replace("\\", "/"))
            try:
                record = CatalogueRecord.parse(values)
            except InputError as error:
                raise InputError(f"in {table.where(line)}, {error}") from error
            if name and rows.setdefault(name, record) != record:
                raise InputError(f'{table.where(line)} describes "{name}" again, and differently.')
    return rows


def _matches(inputs: Iterable[Input]) -> dict[str, list[str]]:
    matches = defaultdict(list)
    for source in inputs:
        path = printable(Path(source.path).as_posix())
        for name in {*_tails(source.key.lower()), *_tails(path.lower())}:
            matches[name].append(source.key)
    return matches


def _tails(path: str) -> Iterator[str]:
    """Of a/b/c: a/b/c, b/c and c."""
    while path:
        yield path
        path = path.partition("/")[2]
