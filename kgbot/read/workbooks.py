"""The cells of xlsx, xls and ods workbooks, as text."""

import datetime
import io
import re
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.archives import open_package, unzip

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?!/)')


def sheet_rows(data: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and rows of each sheet that is not hidden, from its first row on."""
    if data.startswith(b"PK"):
        package = open_package(data)
        for part in package.namelist():
            if part.startswith("xl/worksheets/"):
                _check_extent(unzip(package, part))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                content = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = content.to_python(skip_empty_area=False)
                yield sheet.name, ([_shown(cell) for cell in row] for row in rows)
    except CalamineError as error:
        raise InputError(f"it is not a readable workbook ({error}).") from error


def _check_extent(sheet: bytes) -> None:
    """The library allocates every cell up to the last, so one stray value can cost gigabytes."""
    names, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        names.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(names, key=lambda name: (len(name), name), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(last[::-1]))
    if rows * columns > limits.SHEET_CELLS:
        raise InputError(
            f"a sheet reaches to column {last.decode()} and row {rows}, past the limit of "
            f"{limits.SHEET_CELLS:,} cells; delete the stray cells."
        )


def _shown(value: object) -> str:
    """A cell as the spreadsheet shows it: 1895, not 1895.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return str(value)
