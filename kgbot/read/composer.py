"""Put a document's text together from pieces, with the pages that they stand on."""

import re
from enum import IntEnum

from kgbot.records import Document, Page, Section, SectionKind

HYPHENS = ("-", "‐", "\u00ad", "¬", "⸗")
_BLANKS = " \t\r\n\f"
_BLANK_RUN = re.compile(rf"(?<=[{''.join(HYPHENS)}])([ \t]*[\r\n]\s*)|[ \t\r\n\f]{{2,}}|[\t\r\n\f]")


class Break(IntEnum):
    """What parts two pieces. Where several meet, the strongest holds."""

    NONE = 0
    WORD = 1  # a space, but only between two words
    SPACE = 2
    LINE = 3
    CELL = 4
    PARAGRAPH = 5


_SPELLING = ("", "", " ", "\n", " | ", "\n\n")


class Composer:
    """`page` (its index and label) and `section` say where the next piece stands."""

    def __init__(self) -> None:
        self.page: tuple[int, str | None] | None = None
        self.section: SectionKind = "body"
        self.pending = Break.NONE
        self._pieces: list[str] = []
        self.length = 0
        self._pages: list[Page] = []
        self._sections: list[Section] = []
        self._joined = False

    def part(self, strength: Break) -> None:
        self.pending = max(self.pending, strength)

    def join(self) -> None:
        """The word goes on in the next piece, whatever white space lies between."""
        self._joined = True

    def flow(self, text: str) -> None:
        """Add text from markup, where white space collapses. A line-end hyphen keeps its break."""
        words = text.strip(_BLANKS)
        if text[0] in _BLANKS:
            self._blank(text[: len(text) - len(text.lstrip(_BLANKS))])
        if words:
            self.write(_BLANK_RUN.sub(lambda run: "\n" if run[1] else " ", words))
            if text[-1] in _BLANKS:
                self._blank(text[len(text.rstrip(_BLANKS)) :])

    def write(self, text: str) -> None:
        """Add text as it is."""
        if not text:
            return
        end = self.length
        if self._pieces and (separator := self._separator(text)):
            self._pieces.append(separator)
            self.length += len(separator)
        if self.page and (not self._pages or self._pages[-1].index != self.page[0]):
            self._pages.append(Page(self.length, *self.page))
        if self.section != "body":
            last = self._sections[-1] if self._sections else None
            goes_on = last and (last.end, last.kind) == (end, self.section)
            start = self._sections.pop().start if goes_on else self.length
            self._sections.append(Section(start, self.length + len(text), self.section))
        self._pieces.append(text)
        self.length += len(text)
        self.pending, self._joined = Break.NONE, False

    def document(self, key: str) -> Document:
        text = "".join(self._pieces)
        return Document(key, text, pages=tuple(self._pages), sections=tuple(self._sections))

    def _blank(self, blank: str) -> None:
        broken = "\n" in blank and self._pieces and self._pieces[-1].endswith(HYPHENS)
        self.part(Break.LINE if broken else Break.SPACE)

    def _separator(self, text: str) -> str:
        last = self._pieces[-1][-1]
        if self._joined and self.pending <= Break.LINE:
            return "\n" if last in HYPHENS else ""
        if self.pending == Break.WORD:
            after_word = last.isalnum() or last in ".,;:)×"
            return " " if after_word and (text[0].isalnum() or text[0] in "(×") else ""
        return _SPELLING[self.pending]
