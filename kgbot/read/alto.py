"""ALTO, in any version."""

from collections.abc import Iterator

from kgbot.read import fields
from kgbot.read.composer import HYPHENS
from kgbot.read.paging import bind, sheet_of
from kgbot.read.trees import Element, find_all
from kgbot.records import Document


def read_tree(root: Element, key: str) -> Iterator[Document]:
    sheets = [
        sheet_of(
            (map(_line, block.iter("{*}TextLine")) for block in page.iter("{*}TextBlock")),
            fields.filled(page.get("PRINTED_IMG_NR")),
        )
        for page in root.iter("{*}Page")
    ]
    languages = (b.get("LANG", b.get("language")) for b in find_all(root, ".//TextBlock"))
    yield fields.described(bind(sheets, key), language=next(filter(None, languages), None))


def _line(line: Element) -> str:
    words = list(line.iter("{*}String"))
    text = " ".join(word.get("CONTENT", "") for word in words)
    broken = find_all(line, "HYP") or (words and words[-1].get("SUBS_TYPE") == "HypPart1")
    return f"{text}-" if broken and not text.endswith(HYPHENS) else text
