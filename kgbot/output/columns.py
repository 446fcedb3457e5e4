"""Rows as CSV for a spreadsheet, or as aligned columns for a terminal."""

import csv
import re
import string
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TextIO

_FORMULA = re.compile(r"(?![+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?$|[+-]+$)(?:\s*[=+\-@]|[\t\r])")
_SAFE = frozenset(["", *string.ascii_letters, *string.digits])
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ROWS_MEASURED = 1000
_WIDEST_COLUMN = 60


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_csv(rows: Iterable[Iterable[object]], stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\r\n")
    writer.writerows(
        # Most cells open with a letter or a digit, and need no closer look.
        [spreadsheet_cell(v) if isinstance(v, str) and v[:1] not in _SAFE else v for v in row]
        for row in rows
    )


def one_line(value: object) -> str:
    """A value without line breaks, or the control characters that would steer a terminal."""
    return "" if value is None else _CONTROLS.sub(" ", str(value))


def write_columns(header: Sequence[str], rows: Iterable[Iterable[object]], stream: TextIO) -> None:
    """Widths come from the first rows, so that a long result streams. No cell is cut."""
    cells = ([one_line(value) for value in row] for row in rows)
    first = list(islice(cells, _ROWS_MEASURED))
    widths = [min(max(map(len, c)), _WIDEST_COLUMN) for c in zip(header, *first, strict=True)]
    for row in chain([header, ["-" * width for width in widths]], first, cells):
        stream.write("  ".join(map(str.ljust, row, widths)).rstrip() + "\n")
