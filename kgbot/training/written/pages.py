"""Model-written pages in the manner of many kinds of book, with their labels as marks in the text.

The labelled books are few, so these stand in for the layouts, periods and subjects that they lack.
`labels/README.md` explains the marks.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from textwrap import TextWrapper

from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.names.ranks import rank_ending
from kgbot.training.passages import Heading, LabelledName, Passage

WRITTEN = "written"

_HEADER = re.compile(r"^=== *(\w+).*\n", re.MULTILINE)
_MARK = re.compile(
    r"\[\[(?P<family>[^][]+)\]\]|\[(?P<species>[^][]+)\]|<<(?P<old>[^<>]+)>>|<(?P<latin>[^<>]+)>"
    r"|(?P<heading>[§¶])|(?P<stray>[][<>])"
)
_NAME = re.compile(
    r"(?P<flags>[?+]*)(?P<words>[^=@]+)(?:=(?P<taxa>[^@]+))?(?:@(?P<language>\w*))?"
    r"(?:@(?P<region>.+))?",
    re.DOTALL,
)
_BRACKETS = str.maketrans("⟦⟧", "[]")
_WRAPPED, _LONGEST_LINE = 0.7, 100


def written_pages(file: Path) -> Iterator[tuple[str, Passage]]:
    """Each page's text and labels. Most are wrapped at some width, as transcribed books are."""
    random = Random(file.name)
    _, *parts = _HEADER.split(file.read_text(encoding="utf-8"))
    for number, (language, marked) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        try:
            text, passage = read_page(marked.strip("\n"), language, f"{file.stem} {number}")
        except ValueError as error:
            raise InputError(f"{file}, page {number}: {error}.") from error
        wrap = random.random() < _WRAPPED and text.count("\n") > 2
        yield _wrapped(text, random.randint(55, 78)) if wrap else text, passage


def read_page(marked: str, language: str, book: str) -> tuple[str, Passage]:
    """The text without its marks, and the labels that they give."""
    text, done, headings = "", 0, list[tuple[int, str]]()
    names: list[LabelledName] = []
    known: dict[str, tuple[str, ...]] = {}
    for mark in _MARK.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        kind = mark.lastgroup or ""
        if kind == "heading":
            headings.append((len(text), mark[0]))
            continue
        if kind == "stray" or not (name := _NAME.fullmatch(mark[kind])):
            raise ValueError(f"a mark is broken at {marked[mark.start() :][:50]!r}")
        words = name["words"]
        if name["taxa"] == "^" and names:
            taxa = names[-1].taxon
        elif name["taxa"]:
            taxa = tuple(taxon.strip() for taxon in name["taxa"].split("/") if taxon != "?")
        elif words.lower() in known or kind == "latin":
            taxa = known.get(words.lower(), (words.capitalize(),))
        else:
            raise ValueError(f"{words!r} has no taxon")
        known[words.lower()] = taxa
        optional, given = "?" in name["flags"], "+" in name["flags"]
        label = _label(kind, words, language)
        speakers = name["language"] or None, name["region"]
        names.append(
            LabelledName(len(text), len(text) + len(words), label, taxa, optional, given, *speakers)
        )
        text += words
    text = (text + marked[done:]).translate(_BRACKETS)
    passage = Passage(0, len(text), book, language=language, drawn=WRITTEN, names=tuple(names))
    return text, replace(passage, headings=tuple(_heading(*at, names) for at in headings))


def scientific_label(name: str) -> str:
    return rank_ending(name)[1] or "lat_genus" if name.isalpha() else "lat_species"


def _label(kind: str, words: str, language: str) -> str:
    if kind == "latin":
        return "lat_species" if words.islower() else scientific_label(words.capitalize())
    return {"family": f"{language}_fam", "old": "la_species"}.get(kind, f"{language}_species")


def _heading(start: int, sign: str, names: list[LabelledName]) -> Heading:
    """An entry is about its first name's plant, which may be unknown."""
    first = next((name for name in names if name.start >= start), None)
    return Heading(start, start + 1, (first.taxon or ("?",)) if first and sign == "§" else ())


def _wrapped(text: str, width: int) -> str:
    """Line breaks take the place of spaces, so the offsets stay."""
    wrapper = TextWrapper(width, expand_tabs=False, break_long_words=False, break_on_hyphens=False)
    lines = ((line, wrapper.fill(line)) for line in text.split("\n"))
    return "\n".join(
        wrapped if len(line) > _LONGEST_LINE and len(wrapped) == len(line) else line
        for line, wrapped in lines
    )
