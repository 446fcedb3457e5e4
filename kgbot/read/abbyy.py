"""ABBYY FineReader XML."""

from collections.abc import Iterator

from kgbot.read import fields
from kgbot.read.paging import bind, sheet_of
from kgbot.read.trees import Element
from kgbot.records import Document


def read_tree(root: Element, key: str) -> Iterator[Document]:
    sheets = [
        sheet_of(map(_line, paragraph.iter("{*}line")) for paragraph in page.iter("{*}par"))
        for page in root.iter("{*}page")
    ]
    yield fields.described(bind(sheets, key), language=root.get("mainLanguage"))


def _line(line: Element) -> str:
    pieces = []
    for run in line.iterfind("{*}formatting"):
        letters = [_letter(letter) for letter in run.iterfind("{*}charParams")]
        pieces += letters or [run.text or ""]
    return "".join(pieces)


def _letter(letter: Element) -> str:
    """Where a letter lists other readings, it stands after them."""
    own = [letter.text, *(variants.tail for variants in letter)]
    return "".join(piece or "" for piece in own).strip() or " "
