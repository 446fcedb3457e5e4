"""The text of an HTML or XML element, with the place of each element inside it."""

import re
from typing import NamedTuple

from lxml.etree import QName, _Element

_SPACE = re.compile(r"\s+")


class Run(NamedTuple):
    start: int
    end: int
    tag: str


def flatten(element: _Element, spaced: str = "") -> tuple[str, list[Run]]:
    """White space collapses. Elements named `spaced` are words of their own, space or no space."""
    text = ""
    runs: list[Run] = []

    def add(piece: str | None) -> None:
        nonlocal text
        piece = _SPACE.sub(" ", piece or "")
        text += piece.lstrip() if text[-1:] in ("", " ", "(") else piece

    def visit(node: _Element) -> None:
        tag = QName(node).localname
        if tag == spaced:
            add(" ")
        start = len(text)
        add(node.text)
        for child in node:
            if isinstance(child.tag, str):
                visit(child)
            add(child.tail)
        content = text[start:]
        if content.strip():
            runs.append(Run(len(text) - len(content.lstrip()), start + len(content.rstrip()), tag))

    visit(element)
    return text, runs
