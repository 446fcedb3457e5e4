"""XML: the root element says which format it is."""

import importlib
from collections.abc import Iterator

from kgbot.errors import InputError
from kgbot.read.trees import name, parse_xml
from kgbot.records import Document

_BY_ROOT = {
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "teiCorpus.2": "tei",
    "article": "jats",
    "pmc-articleset": "jats",
    "alto": "alto",
    "PcGts": "page",
    "document": "abbyy",
    "DjVuXML": "djvu",
    "html": "html",
}


def read(data: bytes, key: str) -> Iterator[Document]:
    root = parse_xml(data)
    reader = _BY_ROOT.get(name(root))
    if reader is None or (reader == "abbyy" and root.find("{*}page") is None):
        raise InputError(
            f"XML with the root <{name(root)}> is not TEI, JATS, ALTO, PAGE, ABBYY, DjVu or XHTML."
        )
    yield from importlib.import_module(f"kgbot.read.{reader}").read_tree(root, key)
