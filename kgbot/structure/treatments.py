"""The headings of floras and taxonomic papers, which follow the closed grammar of nomenclature.

Such a heading opens its line with a scientific name, as in "Carpinus tibetana Z. Qiang Lu sp. nov."
Its synonyms come next, and then paragraphs with labels such as "Type." and "Description.".
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgbot.records import Mention
from kgbot.structure.wording import Wording
from kgbot.text.sentences import Gap
from kgbot.text.word_types import nonzero
from kgbot.text.wordlists import word_lists

_WORDS = {
    key: f"(?:{'|'.join(sorted(words))})"
    for key, words in word_lists(__package__, "treatments").items()
}
MARKS = r"[\s_*#\[]*"
DESCRIPTION = re.compile(
    rf"{MARKS}{_WORDS['description']}[_*]*(?:[.:][\s_*—-]*|\s*[—–]\s*|\s*\n\s*|\s*\Z)", re.I
)
FIGURE = re.compile(rf"{MARKS}{_WORDS['figures']}\b", re.I)
LABEL = re.compile(rf"{MARKS}{_WORDS['others']}\b", re.I)
_NUMBER = r"(?:\d{1,4}[a-z]?|[IVXLC]{1,7}|[a-h](?=\.))"
NUMBERING = re.compile(rf"[\s_*#]*(?:(?i:{_WORDS['ranks']})\s+)?\(?{_NUMBER}(?:\.\d+)*[.)]?[\s_*]+")
CELL_BREAK = " | "

_BEFORE_NAME = re.compile(rf"(?:{NUMBERING.pattern})?[×†]?\s?")
_ENDS_SENTENCE = re.compile(r"(?<!\bvar)[.)\]][_*]*\s*[_*]*\Z")
_SET_OFF = re.compile(r"[_*]*[ \t]*(?::|--|[—–])")
_PROSE = re.compile(rf"(?!{_WORDS['citation']}\Z)[a-z]")
_LOWER_CASE_WORD = re.compile(r"(?<![\w-])[a-z]{3,}")
_NEW = re.compile(r"[^\n]{0,150}?\b(?:sp|spec|gen|comb|stat|nom|var|subsp)\. ?nov\b")
YEAR = re.compile(r"\b(?:1[7-9]|20)\d\d(?!\d)")
_LABEL_AND_TEXT = re.compile(r"[.:]\s+\D")
_TOKENS_BEFORE_NAME = 7
_LONGEST_INDENT = 24
_LONGEST_LABEL = 45


class Treatments(NamedTuple):
    """The first tokens of the formal headings, and of the lines below that only look like one."""

    headings: list[int]
    within: list[int]


class _Line(NamedTuple):
    """A paragraph or line that a scientific name opens.

    It is `formal` if it has the form of a heading, and `bare` if it only cites the name.
    """

    first: int
    name: Mention
    formal: bool
    bare: bool
    numbered: bool
    new: bool
    italic: bool

    @property
    def marked(self) -> bool:
        """Whether its name is shown to be an accepted one."""
        return self.numbered or self.new


def find_treatments(wording: Wording) -> Treatments:
    tokens, found = wording.tokens, Treatments([], [])
    if not (opened := dict(_opening_names(wording))):
        return found
    firsts = sorted({*opened, *np.flatnonzero(tokens.gaps == Gap.PARAGRAPH).tolist()})
    starts = [*tokens.starts[firsts].tolist(), len(tokens.text)]
    # The last heading, for as long as its synonyms may still follow.
    above: _Line | None = None
    label = None
    for (first, stop), (start, end) in zip(
        pairwise([*firsts, len(tokens)]), pairwise(starts), strict=True
    ):
        text, line = tokens.text[start:end], None
        if first in opened and CELL_BREAK not in text:
            line = _line(wording, opened[first], first, stop)
        if (line and above and _is_synonym(line, above)) or FIGURE.match(text):
            is_within = True
        elif line and line.formal and not _is_content(line, label):
            is_within, is_listed = False, bool(above and _is_rival(line, above))
            if not is_listed:
                found.headings.append(first)
            elif above and found.headings[-1:] == [above.first]:
                found.headings.pop()
            above = line if line.bare else None
        else:
            describes = DESCRIPTION.match(text)
            is_labelled = LABEL.match(text) or (label and not NUMBERING.match(text))
            is_within = bool(describes or is_labelled or (above and CELL_BREAK in text))
            # Under a numbered heading, each synonym may have a paragraph on its type.
            above = above if above and above.numbered and is_within and not describes else None
        if is_within and found.headings:
            found.within.append(first)
        label = bare_label(text)
    if above and not above.marked and found.headings[-1:] == firsts[-1:]:
        found.headings.pop()
    return found


def _opening_names(wording: Wording) -> Iterator[tuple[int, int]]:
    """The first token of each line that opens with a scientific name, and that name's number."""
    tokens = wording.tokens
    for at in nonzero(wording.ranks).tolist():
        own = wording.firsts.item(at)
        for first in range(own, max(own - _TOKENS_BEFORE_NAME, -1), -1):
            gap = tokens.gaps.item(first) if first else Gap.PARAGRAPH
            if gap < Gap.LINE:
                continue
            lead = tokens.starts.item(first), wording.mentions[at].start
            if _BEFORE_NAME.fullmatch(tokens.text, *lead) and (
                gap == Gap.PARAGRAPH or _ends_sentence(wording, first - 1)
            ):
                yield first, at
            break


def _ends_sentence(wording: Wording, token: int) -> bool:
    """Whether a sentence ends with this token, and the next line is not set far to the right."""
    tokens, end = wording.tokens, wording.tokens.ends.item(token)
    is_near = tokens.starts.item(token + 1) - end <= _LONGEST_INDENT
    return is_near and bool(_ENDS_SENTENCE.search(tokens.text, max(end - 8, 0), end))


def _runs_on(wording: Wording, at: int) -> bool:
    """Whether prose follows the name and its authors: "Quercus alba L. grows beside it"."""
    tokens, authors = wording.tokens, wording.mentions[at].authorship or ""
    for token in range(wording.stops.item(at), len(tokens)):
        word = tokens.forms[tokens.types.item(token)]
        if tokens.gaps.item(token) == Gap.PARAGRAPH:
            break
        if word not in authors and word not in ",.()":
            return bool(_PROSE.match(word))
    return False


def _line(wording: Wording, at: int, first: int, stop: int) -> _Line:
    tokens, name = wording.tokens, wording.mentions[at]
    text, start, end = tokens.text, tokens.starts.item(first), tokens.ends.item(stop - 1)
    is_new = bool(name.act or _NEW.match(text, name.end, end))
    is_numbered = bool(NUMBERING.match(text, start, name.start))
    # Within a paragraph, a number and a name are the end of a key's lead.
    is_set_off = (not first or tokens.gaps.item(first) == Gap.PARAGRAPH) and (
        is_numbered or name.end == end or _SET_OFF.match(text, name.end)
    )
    is_formal = bool(name.authorship or is_new or is_set_off) and not _runs_on(wording, at)
    words = (found[0] for found in _LOWER_CASE_WORD.finditer(text, name.end, end))
    has_prose = any(_PROSE.match(word) and word not in (name.authorship or "") for word in words)
    is_bare = not has_prose or bool(YEAR.search(text, name.end, end))
    is_italic = text.endswith(("_", "*"), 0, start)
    return _Line(first, name, is_formal, is_bare, is_numbered, is_new, is_italic)


def _is_rival(line: _Line, above: _Line) -> bool:
    """A name of the same rank right under another: its synonym, or the next in a list."""
    return line.bare and not line.marked and line.name.label == above.name.label


def _is_synonym(line: _Line, above: _Line) -> bool:
    """A name under the heading that is set off from it, or has the same epithet."""
    if line.italic and not above.italic and not line.marked:
        return True
    name, heading = line.name.name, above.name.name
    same_epithet = name.rpartition(" ")[2] == heading.rpartition(" ")[2]
    is_under = above.marked and not name.startswith(f"{heading} ")
    return _is_rival(line, above) and (same_epithet or is_under)


def bare_label(paragraph: str) -> str | None:
    """The paragraph, if it is only a label such as "Type." or "Figure 1."."""
    if len(words := paragraph.strip()) > _LONGEST_LABEL or _LABEL_AND_TEXT.search(words):
        return None
    is_label = LABEL.match(words) or (FIGURE.match(words) and not words.endswith("]"))
    return words if is_label else None


def _is_content(line: _Line, label: str | None) -> bool:
    """What stands under a label is no heading, though it may open with a name."""
    if not label:
        return False
    return not line.marked or bool(line.new and FIGURE.match(label))
