"""Users' tables: CSV and its relatives, one-column lists, and spreadsheets."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.decoding import decode
from kgbot.read.problems import naming
from kgbot.records import Record

Row = tuple[str, ...]
_Line = tuple[int, Row]
T = TypeVar("T")

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\0"
_SAMPLE_ROWS = 50
_TITLE_ROWS = 12
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Table(Record, frozen=True):
    """Rows of equal width, in order, without blank ones. Cells are trimmed and composed (NFC).

    `header` is empty if there is none. `lines` has each row's line or row number in the file.
    """

    header: Row
    rows: tuple[Row, ...]
    lines: tuple[int, ...]
    sheet: str | None = None

    def column(self, *headings: str) -> int | None:
        """The place of the first of `headings` that the table has, whatever its case or spacing."""
        present = [heading_key(cell) for cell in self.header]
        wanted = (heading_key(heading) for heading in headings)
        return next((present.index(key) for key in wanted if key in present), None)

    def where(self, line: int) -> str:
        """A row's place, for a message."""
        return f'line {line} of the sheet "{self.sheet}"' if self.sheet else f"line {line}"


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_tables(path: Path, headings: Iterable[str] = ()) -> list[Table]:
    """`parse_tables` for a file. An error names the file."""
    with naming(path):
        limits.check_size(path.stat().st_size)
        return parse_tables(path.read_bytes(), headings)


def parse_tables(data: bytes, headings: Iterable[str] = ()) -> list[Table]:
    """The table in a text file, or one for each sheet of a workbook that is not empty.

    The header is the first row that holds one of `headings`, and title rows above it are dropped.
    If no row does, the table has no header. Without `headings`, the first full row is the header.
    """
    keys = frozenset(map(heading_key, headings))
    sheets: dict[str | None, list[_Line]]
    if data.startswith(_WORKBOOK_SIGNATURES):
        sheets = dict(_sheets(data))
    else:
        sheets = {None: _delimited(decode(data), keys)}
    tables = [_table(lines, keys, sheet) for sheet, lines in sheets.items() if lines]
    if not tables:
        raise InputError("it is empty.")
    return tables


def each_sheet(tables: Sequence[Table], use: Callable[[Table], T]) -> tuple[list[T], list[str]]:
    """What `use` makes of each sheet, and a sentence on each sheet that it refuses.

    Workbooks often have a sheet of notes or totals, so it is an error only if no sheet is of use.
    """
    results, refusals = [], []
    for table in tables:
        try:
            results.append(use(table))
        except InputError as error:
            refusals.append((table, error))
    if not results:
        raise max(refusals, key=lambda refusal: bool(refusal[0].header))[1]
    return results, [f'The sheet "{table.sheet}" is left out: {why}' for table, why in refusals]


def _table(lines: list[_Line], keys: frozenset[str], sheet: str | None) -> Table:
    top = lines[:_SAMPLE_ROWS]
    named = _header_place(top, keys)
    lines = lines[_title_rows(top, not keys) if named is None else named :]
    has_header = named is not None or not keys
    width = len(lines[0][1]) if has_header else max(len(row) for _, row in lines)
    for number, row in lines:
        if any(row[width:]):
            raise InputError(
                f"line {number} has {len(row)} cells and the header {width}; "
                "put quotes around a cell that holds the separator."
            )
    used = [i for i in range(width) if any(row[i] for _, row in lines if i < len(row))]
    rows = [tuple([row[i] if i < len(row) else "" for i in used]) for _, row in lines]
    header = rows[0] if has_header else ()
    # Exports that were pasted together repeat the header.
    body = [i for i, row in enumerate(rows) if row != header]
    return Table(header, tuple(rows[i] for i in body), tuple(lines[i][0] for i in body), sheet)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _header_place(lines: Sequence[_Line], keys: frozenset[str]) -> int | None:
    """Titles can read like headings ("Species", or "Date: | 1 May"), so the best match wins."""
    scores = []
    for place, (_, row) in enumerate(lines[:_TITLE_ROWS]):
        matches = len(keys.intersection(map(heading_key, row)))
        widest_above = max((_filled(above) for _, above in lines[:place]), default=0)
        if matches > 1 or widest_above < max(_filled(row), 2) or _after_gap(lines, place):
            scores.append((matches, _filled(row) > 1, -place))
    matches, _, place = max(scores, default=(0, False, 0))
    return -place if matches else None


def _after_gap(lines: Sequence[_Line], place: int) -> bool:
    return lines[place][0] > lines[place - 1][0] + 1


def _title_rows(lines: Sequence[_Line], has_header: bool) -> int:
    """How many rows of a single cell stand above a wider table. In doubt they are data."""
    first = next((place for place, (_, row) in enumerate(lines) if _filled(row) > 1), 0)
    if not 0 < first <= 3 or min(_filled(row) for _, row in lines[first:]) < 2:
        return 0
    return first if has_header or _after_gap(lines, first) or len(lines[0][1]) == 1 else 0


def _delimited(text: str, keys: frozenset[str]) -> list[_Line]:
    if text.startswith("```"):
        # Pasted from a chat or a wiki.
        text = re.sub(r"(?m)^```\w*", "", text)
    if stated := re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = find_delimiter(text[: limits.MEGABYTE], keys)
    try:
        return list(_split(text, delimiter, strict=True))
    except InputError:
        # Tab-separated files and plain lists seldom quote, so their quotation marks are text.
        if delimiter in ",;":
            raise
        return list(_split(text, delimiter, quoted=False))


def _split(text: str, delimiter: str, strict: bool = False, quoted: bool = True) -> Iterator[_Line]:
    csv.field_size_limit(limits.FILE_BYTES)
    if strict and '" ' in text:
        # csv accepts blanks before an opening quote, but not after a closing one.
        text = re.sub(rf'(?<=[^"{re.escape(delimiter)}\n])" +(?=\r?$)', '"', text, flags=re.M)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    number = 1
    try:
        for cells in reader:
            if any(row := tuple([_tidy(cell) for cell in cells])):
                yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {number} has a quotation mark that is not closed, or not doubled inside a cell."
        ) from error


def find_delimiter(sample: str, keys: frozenset[str] = frozenset()) -> str:
    """The separator that brings out a header, else the one that most rows share, else NUL.

    `keys` are the `heading_key`s to look for. Without them, the sample starts with its header.
    """
    splits = {
        delimiter: list(islice(_split(sample, delimiter), _SAMPLE_ROWS))
        for delimiter in _DELIMITERS
    }
    for delimiter, rows in splits.items():
        if (place := _header_place(rows, keys)) is not None and len(rows[place][1]) > 1:
            return delimiter
    if any(_header_place(rows, keys) is not None for rows in splits.values()):
        return _NO_DELIMITER
    # In a plain list, commas belong to the names: "Bellis perennis L., 1753", "Eiche, Stiel-".
    if keys and not re.search(r',(?! )|", |, "', sample):
        del splits[","]
    best = max(splits, key=lambda delimiter: _regularity(splits[delimiter]))
    return best if _regularity(splits[best]) > 0.5 else _NO_DELIMITER


def _regularity(rows: Sequence[_Line]) -> float:
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0.0


def _sheets(data: bytes) -> Iterator[tuple[str, list[_Line]]]:
    from kgbot.read.workbooks import sheet_rows

    for sheet, cells in sheet_rows(data):
        rows = (tuple(map(_tidy, row)) for row in cells)
        yield sheet, [line for line in enumerate(rows, 1) if any(line[1])]


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).strip("\ufeff\u200b")
    return cell.replace("\r\n", "\n").strip()
