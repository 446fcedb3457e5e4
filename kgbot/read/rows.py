"""CSV and spreadsheets with a document a row."""

from collections.abc import Iterator, Mapping

from kgbot.errors import InputError
from kgbot.read.catalogue import CatalogueRecord, known_headings, table_values
from kgbot.read.problems import UnreadableError
from kgbot.read.spreadsheets import parse_tables
from kgbot.read.vocabulary import words
from kgbot.records import Document


def read(data: bytes, key: str) -> Iterator[Document | UnreadableError]:
    tables = parse_tables(data, known_headings())
    tables = [table for table in tables if table.column(*words("columns")["text"]) is not None]
    if not tables:
        raise InputError('it has no column headed "text", so it is not a table of documents.')
    for table in tables:
        sheet = f"{table.sheet}/" if table is not tables[0] else ""
        for number, (_, values) in enumerate(table_values(table), 1):
            yield row_document(values, f"{key}#{sheet}", number)


def row_document(values: Mapping[str, str], prefix: str, number: int) -> Document | UnreadableError:
    """Its key is its identifier; else the file's key, and the row's id or its place."""
    try:
        record = CatalogueRecord.parse(values)
    except InputError as error:
        return UnreadableError([f"{prefix}{number}: {error}"])
    key = record.key or f"{prefix}{record.identifier or number}"
    return record.describe(Document(key, values["text"]))
