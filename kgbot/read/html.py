"""HTML and XHTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from kgbot.read import fields, hocr, transcription
from kgbot.read.composer import Break
from kgbot.read.markup import Walker, roles, section_kinds
from kgbot.read.trees import XML_LANG, Element, find_all, find_text, name, opening, parse_html
from kgbot.read.vocabulary import words
from kgbot.records import Document, SectionKind

_KINDS = ("class", "role", "epub:type")
_HIDING = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))")
_PAGE_LABEL = re.compile(r"(?i)[\[{(]?(?:(?:pg|page|p|s|seite)\b\.?)?\s*(\d+|[ivxlc]+)\.?[\]})]?")


def read(data: bytes, key: str) -> Iterator[Document]:
    return read_tree(parse_html(data), key)


def read_tree(root: Element, key: str) -> Iterator[Document]:
    if pages := hocr.pages(root):
        yield hocr.document(pages, key)
        return
    walker = HtmlWalker()
    walker.write_page(root)
    yield transcription.marked(_describe(walker.out.document(key), root))


class HtmlWalker(Walker):
    def __init__(self) -> None:
        super().__init__("html")
        self._pages = 0
        self._hidden: set[str] = set()

    def write_page(self, root: Element) -> None:
        """Write an HTML file, without what its own style sheets hide."""
        self._hidden = _hidden_selectors(
            " ".join(
                sheet.text or ""
                for sheet in root.iter("style")
                if sheet.get("media", "all") in ("all", "screen")
            )
        )
        self.write(root)

    def section(self, element: Element) -> SectionKind | None:
        if not element.attrib:
            return None
        types = f"{element.get('role', '')} {element.get('epub:type', '')}".lower().split()
        kinds = [section_kinds("html_sections").get(kind.removeprefix("doc-")) for kind in types]
        # Of "credits index", the index says more.
        return min(filter(None, kinds), key=("front", "back").__contains__, default=None)

    def role(self, element: Element) -> str:
        role = super().role(element)
        if not element.attrib:
            return role
        for kind in " ".join(element.get(attribute, "") for attribute in _KINDS).lower().split():
            by_class = roles("html_classes").get(kind)
            # A class is only a convention, so it never takes a longer text out.
            if by_class == "aside" or (by_class and self._is_mark(element, by_class)):
                return by_class
        # Pages hide their whole body until a script has run.
        if name(element) != "body" and self._is_hidden(element):
            return "skip"
        # A book's table of contents is a part of it, and a site's menu is not.
        return "block" if name(element) == "nav" and self.section(element) else role

    def _is_hidden(self, element: Element) -> bool:
        if element.get("hidden", "until-found") != "until-found":
            return True
        style = element.get("style", "")
        if "display" in style.lower() or _HIDING.search(style):
            return bool(_HIDING.search(style))
        if not self._hidden:
            return False
        own = [f"#{element.get('id')}", *(f".{c}" for c in element.get("class", "").split())]
        return any(s in self._hidden or name(element) + s in self._hidden for s in own)

    def enter(self, element: Element, role: str) -> bool:
        if role == "page":
            self._pages += 1
            self.out.page = self._pages, _page_label(element)
            if super().role(element) == "block":
                self.out.part(Break.LINE)
        elif role == "line" and self.out.pending == Break.LINE and self._follows_break(element):
            self.out.part(Break.PARAGRAPH)
        return super().enter(element, role)

    @staticmethod
    def _is_mark(element: Element, role: str) -> bool:
        return _page_label(element) is not None if role == "page" else len(opening(element)) < 8

    @staticmethod
    def _follows_break(element: Element) -> bool:
        before = element.getprevious()
        return before is not None and name(before) == "br" and not (before.tail or "").strip()


def _hidden_selectors(css: str) -> set[str]:
    """The plain selectors, such as ".draft" or "p#old", that are hidden and never shown again.

    A rule within "@media" holds only for some readers, so it can show but not hide.
    """
    hidden, shown = set[str](), set[str]()
    selectors, depth = "", 0
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css)):
        if brace == "{":
            selectors, depth = text.rpartition(";")[2], depth + 1
            continue
        if not _HIDING.search(text):
            if re.search(r"(?i)display|visibility", text):
                shown.update(re.findall(r"[.#][\w-]+", selectors))
        elif depth == 1:
            hidden.update(map(str.strip, selectors.split(",")))
        selectors, depth = "", max(0, depth - 1)
    plain = (re.fullmatch(r"\w*([.#][\w-]+)", selector) for selector in hidden)
    return {match[0] for match in plain if match and match[1] not in shown}


def _page_label(element: Element) -> str | None:
    anchors = [anchor.get("title", "") for anchor in (element, *islice(element, 1))]
    label = opening(element) or element.get("aria-label") or next(filter(None, anchors), "")
    match = _PAGE_LABEL.fullmatch(label)
    return match[1] if match else None


def _describe(document: Document, root: Element) -> Document:
    stated = defaultdict(list)
    for meta in find_all(root, ".//meta"):
        if content := meta.get("content"):
            stated[meta.get("name", meta.get("property", "")).lower()].append(content)
    found = {
        field: next((stated[key] for key in keys if key in stated), [""])
        for field, keys in words("html_meta").items()
    }
    authors = found["authors"]
    document = fields.described(
        document,
        title=found["title"][0] or find_text(root, "head/title", ".//h1"),
        authors=fields.split_authors(authors[0]) if len(authors) == 1 else authors,
        date=found["date"][0],
        language=root.get("lang") or root.get(XML_LANG) or found["language"][0],
        identifier=fields.find_doi(" ".join(found["identifier"])),
    )
    released = transcription.is_gutenberg(" ".join(found["identifier"] + stated["dc.source"]))
    return replace(document, date=None) if released else document
