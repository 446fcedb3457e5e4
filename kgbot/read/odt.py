"""OpenDocument text (ODT), without comments, deleted or hidden text, and page headers."""

from collections.abc import Iterator
from functools import cache

from kgbot.errors import InputError
from kgbot.read import fields
from kgbot.read.archives import open_package, unzip
from kgbot.read.composer import Break
from kgbot.read.markup import Walker, section_kinds
from kgbot.read.trees import Element, find_all, find_text, name, parse_xml
from kgbot.read.word_processing import as_shown, inherited, without_guessed_pages
from kgbot.records import Document, SectionKind


def read(data: bytes, key: str) -> Iterator[Document]:
    package = open_package(data)
    present, manifest = package.NameToInfo, "META-INF/manifest.xml"
    if manifest in present and b"encryption-data" in unzip(package, manifest):
        raise InputError("it is protected by a password.")
    content = parse_xml(unzip(package, "content.xml"))
    common = [parse_xml(unzip(package, "styles.xml"))] if "styles.xml" in present else []
    walker = _OdtWalker([*common, content])
    for body in find_all(content, "body"):
        walker.write(body)
    document = walker.out.document(key)
    if not find_all(content, ".//soft-page-break"):
        document = without_guessed_pages(document)
    if "meta.xml" in present:
        meta = parse_xml(unzip(package, "meta.xml"))
        document = fields.described(
            document,
            title=find_text(meta, "meta/title"),
            # "creator" is whoever saved the file last.
            authors=fields.split_authors(find_text(meta, "meta/initial-creator", "meta/creator")),
            language=find_text(meta, "meta/language"),
        )
    yield document


def _attributes(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.attrib.items()}


class _OdtWalker(Walker):
    """`parts` are the files that define styles; the later one overrides the earlier."""

    def __init__(self, parts: list[Element]) -> None:
        super().__init__("odt")
        self.out.page = 1, None
        own, parents = dict[str, dict[str, str]](), dict[str, str]()
        for style in (style for part in parts for style in part.iter("{*}style")):
            stated = _attributes(style)
            title = stated.get("name", "")
            own[title] = {k: v for group in style for k, v in _attributes(group).items()}
            parents[title] = stated.get("parent-style-name", "")
        self._style = cache(lambda title: inherited(own, parents, title))
        self._page_start = 0

    def _properties(self, element: Element) -> dict[str, str]:
        stated = _attributes(element)
        return self._style(stated.get("style-name", "")) | stated

    def role(self, element: Element) -> str:
        tag, parent, properties = name(element), element.getparent(), self._properties(element)
        if properties.get("display") == "none" or properties.get("is-hidden") == "true":
            return "skip"
        if tag == "p" and any(map(self._hides_paragraph, element)):
            return "skip"
        if tag == "p" and parent is not None and name(parent) == "table-cell":
            return "cell"
        position = properties.get("text-position", "0")
        if tag == "span" and not position.startswith(("0", "-", "sub")):
            return "raised"
        return super().role(element)

    @staticmethod
    def _hides_paragraph(field: Element) -> bool:
        return name(field) == "hidden-paragraph" and _attributes(field).get("is-hidden") == "true"

    def section(self, element: Element) -> SectionKind | None:
        return section_kinds("odt_sections").get(name(element))

    def enter(self, element: Element, role: str) -> bool:
        tag, properties = name(element), self._properties(element)
        if tag in ("s", "tab"):
            self.out.part(Break.SPACE)
        elif tag == "span" and element.text:
            element.text = as_shown(element.text, properties.get("font-name"))
        elif tag == "soft-page-break" or properties.get("break-before") == "page":
            self._turn_page()
        return super().enter(element, role)

    def leave(self, element: Element, role: str) -> None:
        super().leave(element, role)
        if role == "block" and self._properties(element).get("break-after") == "page":
            self._turn_page()

    def _turn_page(self) -> None:
        """A forced break may be recorded a second time, as the place where the page broke."""
        if self.out.page and self.out.length > self._page_start:
            self.out.page = self.out.page[0] + 1, None
            self._page_start = self.out.length
