"""Join the pages of a PDF or a scan into running text, without their heads and numbers."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.read.composer import HYPHENS, Break, Composer
from kgbot.read.furniture import find_furniture
from kgbot.records import Document, Page

# An initial, as in "A. millefolium", ends no sentence.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])[.!?:][\"'”’»«)\]\d*]{0,4}$")


class Sheet(NamedTuple):
    """A page's lines, with an empty one between paragraphs, and its label if the file states it.

    `notes` are the places of the lines that stand in a sentence's way, such as footnotes.
    """

    lines: Sequence[str]
    label: str | None = None
    notes: frozenset[int] = frozenset()


def sheet_of(paragraphs: Iterable[Iterable[str]], label: str | None = None) -> Sheet:
    return Sheet([line for lines in paragraphs for line in (*lines, "")], label)


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line, max(0, len(line) - 8)))


def bind(sheets: Sequence[Sheet], key: str) -> Document:
    """Notes are held back to the end of the sentence that they cut, and keep their own page."""
    out, last = Composer(), ""
    held: list[tuple[tuple[int, str | None], str]] = []

    def write_notes() -> None:
        page = out.page
        for out.page, note in held:
            out.part(Break.PARAGRAPH)
            out.write(note)
        out.page = page
        out.part(Break.PARAGRAPH)
        held.clear()

    furniture = find_furniture([sheet.lines for sheet in sheets])
    for index, (sheet, found) in enumerate(zip(sheets, furniture, strict=True), 1):
        page = out.page = index, sheet.label or found.label
        lines = {i: " ".join(t.split()) for i, t in enumerate(sheet.lines) if i not in found.lines}
        # A page that is not full ends its paragraph.
        apart = len(last) < 0.5 * max(map(len, lines.values()), default=0)
        begun = False
        for is_note, places in groupby(lines, sheet.notes.__contains__):
            if is_note:
                held.append((page, "\n".join(lines[place] for place in places).strip()))
                continue
            for line in map(lines.__getitem__, places):
                if not line:
                    apart = apart or begun
                    continue
                # Blocks end at the foot of a column too, and OCR can make a block of each line.
                runs_on = last.endswith(HYPHENS) or (line[0].islower() and not last.endswith("."))
                out.part(Break.PARAGRAPH if apart and not runs_on else Break.LINE)
                if (
                    held
                    and not line[0].islower()
                    and (out.pending == Break.PARAGRAPH or ends_sentence(last))
                ):
                    write_notes()
                out.write(line)
                apart, last, begun = False, line, True
    write_notes()
    document = out.document(key)
    return document if document.text or not sheets else replace(document, pages=(Page(0, 1),))
