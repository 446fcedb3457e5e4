"""hOCR: the HTML that OCR programs write."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from kgbot.read.paging import Sheet, bind, sheet_of
from kgbot.read.trees import Element, text_of
from kgbot.records import Document

_LINES = ("ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat")


def pages(root: Element) -> list[Element]:
    return list(_of_class(root, "ocr_page"))


def document(page_elements: Sequence[Element], key: str) -> Document:
    return bind([_sheet(page) for page in page_elements], key)


def _of_class(root: Element, *classes: str) -> Iterator[Element]:
    for element in root.iterfind(".//*[@class]"):
        if any(kind in classes for kind in element.get("class", "").split()):
            yield element


def _sheet(page: Element) -> Sheet:
    lines = [line for line in _of_class(page, *_LINES) if not list(_of_class(line, *_LINES))]
    lines = lines or list(_of_class(page, "ocr_par")) or [page]
    paragraphs = groupby(lines, lambda line: line.getparent())
    label = re.search(r"\blpageno \"?([^\";]+)", page.get("title", ""))
    return sheet_of((map(_line, group) for _, group in paragraphs), label[1] if label else None)


def _line(line: Element) -> str:
    return " ".join(map(text_of, _of_class(line, "ocrx_word", "ocr_word"))) or text_of(line)
