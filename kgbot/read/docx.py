"""Word's DOCX, with tracked changes accepted, and without hidden text and page headers."""

from collections.abc import Iterator
from functools import cache
from zipfile import ZipFile

from kgbot.errors import InputError
from kgbot.read import fields
from kgbot.read.archives import open_package, unzip
from kgbot.read.composer import Break
from kgbot.read.markup import Walker
from kgbot.read.trees import Element, find_all, find_text, name, parse_xml
from kgbot.read.word_processing import as_shown, inherited, section_of_style, without_guessed_pages
from kgbot.records import Document, SectionKind

_OFF = ("0", "false", "off")
_GALLERIES: dict[str | None, SectionKind] = {
    "Table of Contents": "contents",
    "Bibliographies": "bibliography",
}


def read(data: bytes, key: str) -> Iterator[Document]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is protected by a password, or in Word's old format; save it as DOCX.")
    package = open_package(data)
    body = parse_xml(unzip(package, "word/document.xml"))
    laid_out = bool(find_all(body, ".//lastRenderedPageBreak"))
    walker = _WordWalker(_notes(package), _styles(package), laid_out)
    walker.write(body)
    document = walker.out.document(key)
    if not laid_out:
        document = without_guessed_pages(document)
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


def _styles(package: ZipFile) -> dict[str, Element]:
    if "word/styles.xml" not in package.NameToInfo:
        return {}
    styles = find_all(parse_xml(unzip(package, "word/styles.xml")), "style")
    return {_attribute(style, "styleId") or "": style for style in styles}


def _value(element: Element | None, *path: str) -> str:
    """What the element at the end of a path of tags states. This is much faster than `find`."""
    for tag in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{tag}"), None)
    return "" if element is None else _attribute(element, "val") or ""


def _run_properties(owner: Element) -> dict[str, str]:
    """How a run, or a style, says that text is set: its "font", "vanish" and "vertAlign"."""
    properties = {}
    for group in owner.iterchildren("{*}rPr"):
        for stated in group.iterchildren("{*}rFonts", "{*}vanish", "{*}vertAlign", "{*}rStyle"):
            if name(stated) != "rFonts":
                properties[name(stated)] = _attribute(stated, "val") or "on"
            elif font := _attribute(stated, "hAnsi") or _attribute(stated, "ascii"):
                properties["font"] = font
    return properties


class _WordWalker(Walker):
    """`laid_out` says that Word has recorded where its pages broke."""

    def __init__(
        self,
        notes: dict[tuple[str, str | None], Element],
        styles: dict[str, Element],
        laid_out: bool,
    ) -> None:
        super().__init__("docx")
        self.out.page = 1, None
        self._notes = notes
        self._styles = styles
        own = {key: _run_properties(style) for key, style in styles.items()}
        parents = {key: _value(style, "basedOn") for key, style in styles.items()}
        self._style = cache(lambda key: inherited(own, parents, key))
        self._run: dict[str, str] = {}
        self._paragraph: tuple[Element | None, dict[str, str]] = None, {}
        self._laid_out = laid_out
        self._broken_row: Element | None = None

    def role(self, element: Element) -> str:
        tag = name(element)
        if tag == "p" and (parent := element.getparent()) is not None and name(parent) == "tc":
            return "cell"
        if tag == "r":
            self._run = self._properties(element)
            # Word does not lay hidden text out, so no page break is lost with it.
            if self._run.get("vanish", "off") not in _OFF:
                return "skip"
            return "raised" if self._run.get("vertAlign") == "superscript" else "inline"
        return super().role(element)

    def _properties(self, run: Element) -> dict[str, str]:
        """A run's own properties override its style's, and those override its paragraph's."""
        paragraph = next(run.iterancestors("{*}p"), None)
        if paragraph is not self._paragraph[0]:
            self._paragraph = paragraph, self._style(_value(paragraph, "pPr", "pStyle"))
        own = _run_properties(run)
        return self._paragraph[1] | self._style(own.get("rStyle", "")) | own

    def section(self, element: Element) -> SectionKind | None:
        for control in element.iterancestors("{*}sdt"):
            if kind := _GALLERIES.get(_value(control, "sdtPr", "docPartObj", "docPartGallery")):
                return kind
        style = self._styles.get(_value(element, "pPr", "pStyle"))
        return section_of_style(_value(style, "name"))

    def enter(self, element: Element, role: str) -> bool:
        tag = name(element)
        if tag == "r":
            self._show_symbols(element)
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

    def _show_symbols(self, run: Element) -> None:
        for piece in run.iterchildren("{*}t", "{*}sym"):
            if name(piece) == "t":
                piece.text = as_shown(piece.text or "", self._run.get("font"))
            elif (font := _attribute(piece, "font")) == "Symbol":
                code = int(_attribute(piece, "char") or "20", 16)
                piece.text = as_shown(chr(0xF000 + max(0x20, code % 0x100)), font)

    def _turn_page(self, row: Element | None) -> None:
        """Word records a break in each cell of the row that it cuts."""
        if self.out.page and (row is None or row is not self._broken_row):
            self.out.page = self.out.page[0] + 1, None
        self._broken_row = row
