"""What the files of word processors (DOCX, ODT and RTF) have in common."""

import re
from collections.abc import Mapping
from itertools import pairwise
from string import ascii_letters
from typing import TypeVar

from msgspec.structs import replace

from kgbot.records import Document, SectionKind

T = TypeVar("T")

_PAGE_LENGTH = 4000
# The Symbol font draws these signs in the places of other characters.
_SIGNS = str.maketrans(
    ascii_letters + "´¸£³¹º»¥¢²·Æ®¬¼",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ" + "×÷≤≥≠≡≈∞′″•∅→←…",
)
# Word processors also store them in a private part of Unicode, from U+F020 on.
_PRIVATE_SIGNS = {0xF000 + code: _SIGNS.get(code, code) for code in range(0x20, 0x100)}
_STYLED_SECTIONS: dict[str, SectionKind] = {
    "toc 1": "contents",
    "contents 1": "contents",
    "table of figures": "contents",
    "index 1": "index",
    "index heading": "index",
    "bibliography": "bibliography",
    "bibliography 1": "bibliography",
}


def as_shown(text: str, font: str | None) -> str:
    """The characters that a reader sees: in the Symbol font, "´" is the hybrid sign "×"."""
    if (font or "").strip("'\"").lower() != "symbol":
        return text
    return text.translate(_SIGNS).translate(_PRIVATE_SIGNS)


def section_of_style(name: str) -> SectionKind | None:
    """The section that a paragraph style of Word, such as "toc 1", is made for."""
    return _STYLED_SECTIONS.get(re.sub(r" \d$", " 1", name.lower()))


def inherited(
    own: Mapping[str, dict[str, T]], parents: Mapping[str, str], style: str
) -> dict[str, T]:
    """A style's properties, with those of the styles that it is based on."""
    properties: dict[str, T] = {}
    seen = set()
    while style in own and style not in seen:
        seen.add(style)
        properties = own[style] | properties
        style = parents.get(style, "")
    return properties


def without_guessed_pages(document: Document) -> Document:
    """For a file that knows only its forced page breaks: no pages, if the text ran over others."""
    starts = [*(page.start for page in document.pages), len(document.text)]
    ran_over = any(end - start > _PAGE_LENGTH for start, end in pairwise(starts))
    return replace(document, pages=()) if ran_over else document
