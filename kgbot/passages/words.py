"""The words of a full-text search: how they are compared, asked for and found in a passage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kgbot.errors import UsageError
from kgbot.records import Span
from kgbot.text.folding import clean, without_accents

_MOST_WORDS = 32
_SHORTEST_PREFIX = 3
# A word without quotation marks is also found with these endings, if it has so many letters.
_ENDINGS, _SHORTEST_STEM = ("s", "es", "n", "en"), 3
WORD = re.compile(r"[^\W_]+")
_TERM = re.compile(r'["“„]([^"“”]*)["“”]|(\S+)')


def folded(text: str) -> str:
    """In lower case and without accents. Umlauts are spelt out, so that "oe" finds "ö"."""
    lower = clean(text).casefold()
    return without_accents(lower.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"))


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


@dataclass(frozen=True)
class Term:
    """Words that follow each other. The last may go on, or else take one of the `endings`."""

    words: tuple[str, ...]
    is_prefix: bool = False
    endings: tuple[str, ...] = ("",)

    def expression(self) -> str:
        """In the syntax of FTS5. A word holds nothing but letters and digits."""
        phrase, star = " ".join(self.words), "*" * self.is_prefix
        return "(" + " OR ".join(f'"{phrase}{ending}"{star}' for ending in self.endings) + ")"

    def matches(self, words: list[str]) -> bool:
        *leading, last = self.words
        if words[:-1] != leading or not words[-1].startswith(last):
            return False
        return self.is_prefix or words[-1][len(last) :] in self.endings


class Words:
    """What a reader typed: words, "phrases" and prefix*, all of which a passage must hold."""

    def __init__(self, typed: str) -> None:
        self.terms = list(dict.fromkeys(filter(None, map(_term, _TERM.finditer(typed)))))
        if sum(len(term.words) for term in self.terms) > _MOST_WORDS:
            raise UsageError(f"A search may have at most {_MOST_WORDS} words.")

    def expression(self) -> str:
        return " AND ".join(term.expression() for term in self.terms)

    def find(self, quotation: str) -> Iterator[Span]:
        """Where the terms stand in a clean quotation."""
        found = list(WORD.finditer(quotation))
        words = [folded(word[0]) for word in found]
        for term in self.terms:
            size = len(term.words)
            for at in range(len(words) - size + 1):
                if term.matches(words[at : at + size]):
                    yield Span(found[at].start(), found[at + size - 1].end())


def _term(typed: re.Match[str]) -> Term | None:
    if not (words := tuple(words_of(typed[0]))):
        return None
    if typed[2] and typed[2].endswith("*") and len(words[-1]) >= _SHORTEST_PREFIX:
        return Term(words, is_prefix=True)
    inflects = typed[2] and len(words[-1]) >= _SHORTEST_STEM and words[-1].isalpha()
    return Term(words, endings=("", *_ENDINGS) if inflects else ("",))
