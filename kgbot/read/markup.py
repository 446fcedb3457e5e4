"""Turn a tree of elements into running text."""

from collections.abc import Iterator
from functools import cache

from kgbot.read.composer import Break, Composer
from kgbot.read.trees import Element, name, opening
from kgbot.read.vocabulary import words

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


class Walker:
    """Writes elements by the roles that a section of vocabulary.toml gives them.

    An "aside" (a note or caption) is held back to the end of its paragraph, so that it cuts no
    sentence, and keeps the page on which it stood. A format overrides `role` and `enter`.
    """

    def __init__(self, section: str) -> None:
        self.out = Composer()
        self._roles = roles(section)
        self._asides: list[tuple[Element, tuple[int, str | None] | None]] = []
        self._verbatim = 0

    def role(self, element: Element) -> str:
        return self._roles.get(name(element), "inline")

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
        self._asides.append((element, self.out.page))

    def write(self, root: Element) -> None:
        """Write an element as a block. There is no recursion, since old HTML nests deeply."""
        self.out.part(Break.PARAGRAPH)
        self._text(root.text)
        stack: list[tuple[Element, str, Iterator[Element]]] = [(root, "block", iter(root))]
        while stack:
            child = next(stack[-1][2], None)
            if child is None:
                element, role, _ = stack.pop()
                self._leave(element, role)
                if stack:
                    self._text(element.tail)
            elif self.enter(child, role := self.role(child)):
                self._verbatim += role == "verbatim"
                self._write_asides()
                self._text(child.text)
                stack.append((child, role, iter(child)))
            else:
                self._text(child.tail)

    def _leave(self, element: Element, role: str) -> None:
        self._verbatim -= role == "verbatim"
        if role == "quote" and _lacks_quotes(element):
            self.out.write("”")
        self.out.part(_BREAKS.get(role, Break.NONE))
        self._write_asides()

    def _write_asides(self) -> None:
        if not self._asides or self.out.pending != Break.PARAGRAPH:
            return
        asides, self._asides = self._asides, []
        page = self.out.page
        for aside, self.out.page in asides:
            self.write(aside)
        self.out.page = page

    def _text(self, text: str | None) -> None:
        if text and self._verbatim:
            self.out.write(text)
        elif text:
            self.out.flow(text)

    def _raise(self, element: Element) -> bool:
        """A note mark must not become the end of the word before it."""
        mark = opening(element)
        if mark[:1].isdigit() and len(mark) < 20 and len(element) < 4:
            self.out.write(mark.translate(_RAISED))
            return False
        if len(mark) == 1:
            self.out.part(Break.WORD)
        return True


def _lacks_quotes(element: Element) -> bool:
    return not opening(element).startswith(tuple("\"'“„«»‘‚"))
