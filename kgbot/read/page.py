"""PAGE XML, as Transkribus and OCR-D write it."""

import re
from collections.abc import Iterator

from kgbot.read import fields
from kgbot.read.paging import Sheet, bind, sheet_of
from kgbot.read.trees import Element, find_all, find_text
from kgbot.records import Document

_FURNITURE = ("header", "footer", "page-number", "catch-word", "signature-mark")
_ASIDES = ("footnote", "footnote-continued", "marginalia", "caption")


def read_tree(root: Element, key: str) -> Iterator[Document]:
    pages = find_all(root, "Page")
    language = pages[0].get("primaryLanguage") if pages else None
    yield fields.described(bind([_sheet(page) for page in pages], key), language=language)


def _sheet(page: Element) -> Sheet:
    order = {reference: place for place, reference in enumerate(_reading_order(page))}
    regions = sorted(
        page.iter("{*}TextRegion", "{*}TableCell"),
        key=lambda region: (_kind(region) in _ASIDES, order.get(region.get("id"), len(order))),
    )
    numbers = (" ".join(_lines(region)) for region in regions if _kind(region) == "page-number")
    paragraphs, initial = [], ""
    for region in regions:
        lines = _lines(region)
        if _kind(region) == "drop-capital":
            initial = "".join(lines)
        elif lines and _kind(region) not in _FURNITURE:
            paragraphs.append([initial + lines[0], *lines[1:]])
            initial = ""
    return sheet_of(paragraphs, next(numbers, "").strip("-–— .") or None)


def _reading_order(group: Element) -> Iterator[str | None]:
    for top in find_all(group, "ReadingOrder") or [group]:
        for member in sorted(top, key=_index):
            if "regionRef" in member.attrib:
                yield member.get("regionRef")
            if "Group" in str(member.tag):
                yield from _reading_order(member)


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0


def _kind(region: Element) -> str:
    custom = re.search(r"structure *\{type:([\w-]+)", region.get("custom", ""))
    return region.get("type") or (custom[1] if custom else "")


def _lines(region: Element) -> list[str]:
    lines = [
        find_text(line, "TextEquiv/Unicode")
        or " ".join(find_text(word, "TextEquiv/Unicode") or "" for word in find_all(line, "Word"))
        for line in find_all(region, "TextLine")
    ]
    if any(lines) or find_all(region, "TextRegion"):
        return lines
    return (region.findtext("{*}TextEquiv/{*}Unicode") or "").splitlines()
