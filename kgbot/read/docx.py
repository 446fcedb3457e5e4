"""Word's DOCX, with tracked changes accepted and without page headers."""

from collections.abc import Iterator
from itertools import pairwise
from zipfile import ZipFile

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.read import fields
from kgbot.read.archives import open_package, unzip
from kgbot.read.composer import Break
from kgbot.read.markup import Walker
from kgbot.read.trees import Element, find_all, find_text, name, parse_xml
from kgbot.records import Document

_PAGE_LENGTH = 4000


def read(data: bytes, key: str) -> Iterator[Document]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is protected by a password, or in Word's old format; save it as DOCX.")
    package = open_package(data)
    body = parse_xml(unzip(package, "word/document.xml"))
    laid_out = bool(find_all(body, ".//lastRenderedPageBreak"))
    walker = _WordWalker(_notes(package), laid_out)
    walker.write(body)
    document = walker.out.document(key)
    starts = [*(page.start for page in document.pages), len(document.text)]
    if not laid_out and any(end - start > _PAGE_LENGTH for start, end in pairwise(starts)):
        # Only the forced breaks are known, and the text has clearly run over others.
        document = replace(document, pages=())
    if "docProps/core.xml" in package.NameToInfo:
        core = parse_xml(unzip(package, "docProps/core.xml"))
        document = fields.described(
            document,
            title=find_text(core, "title"),
            authors=fields.split_authors(find_text(core, "creator")),
            language=find_text(core, "language"),
            identifier=fields.find_doi(find_text(core, "identifier")),
        )
    yield document


def _attribute(element: Element, local: str) -> str | None:
    return element.get(f"{str(element.tag).rpartition('}')[0]}}}{local}")


def _notes(package: ZipFile) -> dict[tuple[str, str | None], Element]:
    return {
        (f"{name(note)}Reference", _attribute(note, "id")): note
        for part in ("word/footnotes.xml", "word/endnotes.xml")
        if part in package.NameToInfo
        for note in parse_xml(unzip(package, part))
    }


class _WordWalker(Walker):
    """`laid_out` says that Word has recorded where its pages broke."""

    def __init__(self, notes: dict[tuple[str, str | None], Element], laid_out: bool) -> None:
        super().__init__("docx")
        self.out.page = 1, None
        self._notes = notes
        self._laid_out = laid_out
        self._broken_row: Element | None = None

    def role(self, element: Element) -> str:
        tag, parent = name(element), element.getparent()
        if tag == "p" and parent is not None and name(parent) == "tc":
            return "cell"
        if tag == "r" and (align := element.find("{*}rPr/{*}vertAlign")) is not None:
            return "raised" if _attribute(align, "val") == "superscript" else "inline"
        return super().role(element)

    def enter(self, element: Element, role: str) -> bool:
        tag = name(element)
        if tag == "r":
            # Between runs, white space is only the indentation of the XML.
            for piece in element:
                piece.tail = None
            element.text = element.tail = None
        elif tag == "noBreakHyphen":
            self.out.write("-")
        elif tag == "tab":
            self.out.part(Break.SPACE)
        elif tag == "lastRenderedPageBreak":
            self._turn_page(next(element.iterancestors("{*}tr"), None))
        elif tag == "br" and _attribute(element, "type") == "page" and not self._laid_out:
            self._turn_page(None)
        elif tag.endswith("noteReference"):
            note = self._notes.pop((tag, _attribute(element, "id")), None)
            if note is not None:
                self.hold_back(note)
        return super().enter(element, role)

    def _turn_page(self, row: Element | None) -> None:
        """Word records a break in each cell of the row that it cuts."""
        if self.out.page and (row is None or row is not self._broken_row):
            self.out.page = self.out.page[0] + 1, None
        self._broken_row = row
