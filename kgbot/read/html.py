"""HTML and XHTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from kgbot.read import fields, hocr, transcription
from kgbot.read.composer import Break
from kgbot.read.markup import Walker, roles
from kgbot.read.trees import XML_LANG, Element, find_all, find_text, name, opening, parse_html
from kgbot.read.vocabulary import words
from kgbot.records import Document

_KINDS = ("class", "role", "epub:type")
_PAGE_LABEL = re.compile(r"(?i)[\[{(]?(?:(?:pg|page|p|s|seite)\b\.?)?\s*(\d+|[ivxlc]+)\.?[\]})]?")


def read(data: bytes, key: str) -> Iterator[Document]:
    return read_tree(parse_html(data), key)


def read_tree(root: Element, key: str) -> Iterator[Document]:
    if pages := hocr.pages(root):
        yield hocr.document(pages, key)
        return
    walker = HtmlWalker()
    walker.write(root)
    yield transcription.marked(_describe(walker.out.document(key), root))


class HtmlWalker(Walker):
    def __init__(self) -> None:
        super().__init__("html")
        self._pages = 0

    def role(self, element: Element) -> str:
        role = super().role(element)
        if not element.attrib:
            return role
        for kind in " ".join(element.get(attribute, "") for attribute in _KINDS).lower().split():
            by_class = roles("html_classes").get(kind)
            # A class is only a convention, so it never takes a longer text out.
            if by_class == "aside" or (by_class and self._is_mark(element, by_class)):
                return by_class
        return role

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
