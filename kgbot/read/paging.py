"""Join the pages of a PDF or a scan into running text, without their heads and numbers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.read.composer import HYPHENS, Break, Composer
from kgbot.read.furniture import find_furniture
from kgbot.records import Document, Page


class Sheet(NamedTuple):
    """A page's lines, with an empty one between paragraphs, and its label if the file states it."""

    lines: Sequence[str]
    label: str | None = None


def sheet_of(paragraphs: Iterable[Iterable[str]], label: str | None = None) -> Sheet:
    return Sheet([line for lines in paragraphs for line in (*lines, "")], label)


def bind(sheets: Sequence[Sheet], key: str) -> Document:
    out, last = Composer(), ""
    furniture = find_furniture([sheet.lines for sheet in sheets])
    for index, (sheet, found) in enumerate(zip(sheets, furniture, strict=True), 1):
        out.page = index, sheet.label or found.label
        lines = [" ".join(t.split()) for i, t in enumerate(sheet.lines) if i not in found.lines]
        # A page that is not full ends its paragraph.
        apart = len(last) < 0.5 * max(map(len, lines), default=0)
        for line in "\n".join(lines).strip().split("\n"):
            if not line:
                apart = True
                continue
            # Blocks end at the foot of a column too, and OCR can make a block of each line.
            runs_on = last.endswith(HYPHENS) or (line[0].islower() and not last.endswith("."))
            out.part(Break.PARAGRAPH if apart and not runs_on else Break.LINE)
            out.write(line)
            apart, last = False, line
    document = out.document(key)
    return document if document.text or not sheets else replace(document, pages=(Page(0, 1),))
