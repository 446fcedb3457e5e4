"""Turn a tree of elements into running text."""

from collections.abc import Iterator
from functools import cache
from typing import cast

from kgbot.read.composer import Break, Composer
from kgbot.read.trees import Element, name, opening
from kgbot.read.vocabulary import words
from kgbot.records import SectionKind

_BREAKS = {
    "block": Break.PARAGRAPH,
    "verbatim": Break.PARAGRAPH,
    "cell": Break.CELL,
    "verse": Break.LINE,
    "word": Break.WORD,
}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@cache
def roles(section: str) -> dict[str, str]:
    return {tag: role for role, tags in words(section).items() for tag in tags}


def section_kinds(table: str) -> dict[str, SectionKind]:
    """The kind of section that each tag or type in a table of vocabulary.toml stands for."""
    return cast(dict[str, SectionKind], roles(table))


def raised_mark(text: str) -> str | None:
    """A note's number in raised digits, so that it does not become the end of the word before."""
    return text.translate(_RAISED) if text[:1].isdigit() and len(text) < 20 else None


class Walker:
    """Writes elements by the roles that a section of vocabulary.toml gives them.

    An "aside" (a note or caption) is held back to the end of its paragraph, so that it cuts no
    sentence, and keeps the page and section in which it stood. A format overrides `role`,
    `section`, `enter` and `leave`.
    """

    def __init__(self, section: str) -> None:
        self.out = Composer()
        self._roles = roles(section)
        self._asides: list[tuple[Element, tuple[int, str | None] | None, SectionKind]] = []
        self._verbatim = 0

    def role(self, element: Element) -> str:
        return self._roles.get(name(element), "inline")

    def section(self, element: Element) -> SectionKind | None:
        """The part of the book that a block is, if its markup says. The innermost one holds."""
        return None

    def enter(self, element: Element, role: str) -> bool:
        """Write what the element itself stands for, and say whether to go on into it."""
        if role in _BREAKS:
            self.out.part(_BREAKS[role])
        elif role == "line":
            self.out.part(Break.LINE)
        elif role == "aside":
            self.hold_back(element)
        elif role == "quote" and _lacks_quotes(element):
            self.out.write("“")
        elif role == "raised":
            return self._raise(element)
        return role not in ("skip", "aside", "page")

    def hold_back(self, element: Element) -> None:
        self._asides.append((element, self.out.page, self.out.section))

    def write(self, root: Element) -> None:
        """Write an element as a block. There is no recursion, since old HTML nests deeply."""
        self.out.part(Break.PARAGRAPH)
        # Each open element, with its role, the section around it, and its children still to come.
        stack: list[tuple[Element, str, SectionKind, Iterator[Element]]]
        stack = [(root, "block", self.out.section, iter(root))]
        self.out.section = self.section(root) or self.out.section
        self._text(root.text)
        while stack:
            child = next(stack[-1][3], None)
            if child is None:
                element, role, self.out.section, _ = stack.pop()
                self.leave(element, role)
                if stack:
                    self._text(element.tail)
            elif self.enter(child, role := self.role(child)):
                self._verbatim += role == "verbatim"
                self._write_asides()
                stack.append((child, role, self.out.section, iter(child)))
                if role == "block":
                    self.out.section = self.section(child) or self.out.section
                self._text(child.text)
            else:
                self._text(child.tail)

    def leave(self, element: Element, role: str) -> None:
        self._verbatim -= role == "verbatim"
        if role == "quote" and _lacks_quotes(element):
            self.out.write("”")
        self.out.part(_BREAKS.get(role, Break.NONE))
        self._write_asides()

    def _write_asides(self) -> None:
        if not self._asides or self.out.pending != Break.PARAGRAPH:
            return
        asides, self._asides = self._asides, []
        page, section = self.out.page, self.out.section
        for aside, self.out.page, self.out.section in asides:
            self.write(aside)
        self.out.page, self.out.section = page, section

    def _text(self, text: str | None) -> None:
        if text and self._verbatim:
            self.out.write(text)
        elif text:
            self.out.flow(text)

    def _raise(self, element: Element) -> bool:
        """A note mark must not become the end of the word before it."""
        mark = opening(element)
        if len(element) < 4 and (digits := raised_mark(mark)):
            self.out.write(digits)
            return False
        if len(mark) == 1:
            self.out.part(Break.WORD)
        return True


def _lacks_quotes(element: Element) -> bool:
    return not opening(element).startswith(tuple("\"'“„«»‘‚"))
