"""The paragraphs of a flora, and which of them open a taxon's entry."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgbot.records import Mention
from kgbot.text.wordlists import word_lists

_WORDS = {
    key: "|".join(sorted(words)) for key, words in word_lists(__package__, "headings").items()
}
_NUMBER = r"(?:\d{1,4}[a-z]?|[IVXLC]{1,7}|[a-h](?=\.))"
_NUMBERING = rf"(?:(?i:{_WORDS['ranks']})\s+)?\(?{_NUMBER}(?:\.\d+)*[.)]?[\s_*]+"
_BEFORE_NAME = re.compile(rf"[\s_*#]*(?P<number>{_NUMBERING})?[×†]?\s?")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")
_ENDS_SENTENCE = re.compile(r"[.)\]][_*]*\s*\Z")
_RUNS_ON = re.compile(rf"[_*,]*\s+(?!(?:{_WORDS['citation']})\b)[a-z]")
_LONGEST_LEAD = 24


class Paragraph(NamedTuple):
    """`name` is the scientific name that opens it, other than as the subject of a sentence."""

    start: int
    end: int
    name: Mention | None
    numbered: bool


def split_paragraphs(text: str, names: Sequence[Mention]) -> Iterator[Paragraph]:
    """Where no blank lines part the entries, a name at the start of a line opens one too."""
    starts = {len(text) - len(text.lstrip()), *(gap.end() for gap in _BLANK_LINE.finditer(text))}
    starts.update(line for name in names if (line := _opened_line(text, name)) is not None)
    ordered, firsts = sorted(starts), [name.start for name in names]
    for start, end in zip(ordered, [*ordered[1:], len(text)], strict=True):
        lead = _BEFORE_NAME.match(text, start, end)
        following = bisect_left(firsts, start)
        name = names[following] if following < len(names) else None
        if name and not (
            name.start < end
            and _BEFORE_NAME.fullmatch(text, start, name.start)
            and not _RUNS_ON.match(text, name.end, end)
        ):
            name = None
        yield Paragraph(start, end, name, bool(lead and lead["number"]))


def _opened_line(text: str, name: Mention) -> int | None:
    line = text.rfind("\n", max(name.start - _LONGEST_LEAD, 0), name.start) + 1
    if not line or not _BEFORE_NAME.fullmatch(text, line, name.start):
        return None
    if not _ENDS_SENTENCE.search(text, max(line - 8, 0), line):
        return None
    return line + len(text[line : name.start]) - len(text[line : name.start].lstrip())
