"""DjVu XML, as the Internet Archive and the Biodiversity Heritage Library give it."""

from collections.abc import Iterator

from kgbot.read.paging import bind, sheet_of
from kgbot.read.trees import Element, text_of
from kgbot.records import Document


def read_tree(root: Element, key: str) -> Iterator[Document]:
    sheets = [
        sheet_of(map(_line, part.iter("LINE")) for part in list(page.iter("PARAGRAPH")) or [page])
        for page in root.iter("OBJECT")
    ]
    yield bind(sheets, key)


def _line(line: Element) -> str:
    return " ".join(map(text_of, line.iter("WORD"))) or text_of(line)
