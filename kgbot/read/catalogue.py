"""Catalogue records: a document's title, authors and date, as a table's row or JSON gives them."""

import re
from collections.abc import Iterator, Mapping

from kgbot.errors import InputError
from kgbot.read import fields
from kgbot.read.spreadsheets import Table, heading_key
from kgbot.read.vocabulary import words
from kgbot.records import Document, Record

# What a spreadsheet makes of a date: a year of two digits, or its count of days.
_SPOILT_DATE = re.compile(r"\d\d?[-/. ]+\w+[-/. ]+\d\d|[^\W\d]{3}-\d\d|\d{5}")


class CatalogueRecord(Record, frozen=True):
    title: str | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None
    language: str | None = None
    identifier: str | None = None
    doi: str | None = None
    region: str | None = None
    url: str | None = None

    @classmethod
    def parse(cls, values: Mapping[str, str]) -> "CatalogueRecord":
        """`values` is keyed as the columns in vocabulary.toml are."""
        date = fields.filled(values.get("date"))
        # A vague date, such as "18??", is all that is known. These the user can put right.
        if date and not fields.iso_date(date) and _SPOILT_DATE.fullmatch(date):
            raise InputError(f'the date "{date}" has no year of four digits, as in 1895-05-03.')
        identifier = values.get("identifier")
        return cls(
            fields.filled(values.get("title")),
            tuple(fields.split_authors(values.get("authors"))),
            fields.iso_date(date),
            fields.language_code(values.get("language")),
            fields.find_doi(identifier) or fields.filled(identifier),
            fields.find_doi(values.get("doi")),
            fields.filled(values.get("region")),
            fields.filled(values.get("url")),
        )

    @property
    def key(self) -> str | None:
        """The identifier, unless it is a bare number: every table counts from 1."""
        return None if not self.identifier or self.identifier.isdigit() else self.identifier

    def describe(self, document: Document) -> Document:
        return fields.described(
            document,
            title=self.title,
            authors=self.authors,
            date=self.date,
            language=self.language,
            identifier=self.doi or self.identifier or self.url,
            region=self.region,
        )


def known_headings() -> list[str]:
    return [heading for headings in words("columns").values() for heading in headings]


def table_values(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by what their columns mean."""
    places = {name: table.column(*headings) for name, headings in words("columns").items()}
    for line, row in zip(table.lines, table.rows, strict=True):
        yield line, {name: row[place] for name, place in places.items() if place is not None}


def record_values(record: Mapping[str, object]) -> dict[str, str]:
    """The same for the fields of a JSON or YAML record."""
    present = {heading_key(name): value for name, value in record.items()}
    values = {}
    for meaning, headings in words("columns").items():
        for heading in map(heading_key, headings):
            if heading in present:
                values[meaning] = _text(present[heading], "\n\n" if meaning == "text" else "; ")
                break
    return values


def _text(value: object, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(_text(item, separator) for item in value)
    if isinstance(value, dict):
        return _text(value.get("name"), separator)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # JSON can spell half a surrogate pair, which no file or store can hold.
    return "" if value is None else str(value).encode("utf-8", "replace").decode()
