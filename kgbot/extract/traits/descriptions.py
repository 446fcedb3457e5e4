"""Which sentences of a text describe which taxon."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgbot.extract.headings import Paragraph, split_paragraphs
from kgbot.extract.traits.entries import FIGURE, LABEL, Entry
from kgbot.extract.traits.sentences import Sentence
from kgbot.extract.traits.terms import TAXON_MARK, Vocabulary
from kgbot.records import Mention

_CELL_BREAK = " | "
_LONGEST_LABEL = 45


class Description(NamedTuple):
    subject: Mention
    sentences: list[Sentence]


def find_descriptions(
    text: str, mentions: Sequence[Mention], vocabulary: Vocabulary
) -> Iterator[Description]:
    names = [mention for mention in mentions if mention.scientific]
    masked = _masked(text, names)
    entry: Entry | None = None
    label = None
    for paragraph in split_paragraphs(text, names):
        name, is_content = paragraph.name, _is_content(paragraph, label)
        label = _bare_label(masked, paragraph)
        if entry and masked.find(_CELL_BREAK, paragraph.start, paragraph.end) >= 0:
            entry.pass_table()
        elif name and not is_content and not (entry and entry.is_synonym(paragraph)):
            if entry and entry.sentences:
                yield Description(entry.subject, entry.sentences)
            doubtful = entry is not None and entry.is_rival(paragraph)
            entry = Entry(masked, paragraph, name, vocabulary, doubtful)
        elif entry and not is_content:
            entry.read(paragraph)
    if entry and entry.sentences:
        yield Description(entry.subject, entry.sentences)


def _masked(text: str, names: Sequence[Mention]) -> str:
    """The text with one mark for each scientific name, and the same offsets."""
    pieces, done = [], 0
    for name in names:
        if name.start >= done:
            pieces += [text[done : name.start], TAXON_MARK.ljust(name.end - name.start)]
            done = name.end
    return "".join([*pieces, text[done:]])


def _bare_label(text: str, paragraph: Paragraph) -> str | None:
    """The paragraph, if it is only a label such as "Type." or "Figure 1."."""
    words = text[paragraph.start : min(paragraph.end, paragraph.start + 80)].strip()
    is_label = LABEL.match(words) or (FIGURE.match(words) and not words.endswith("]"))
    is_bare = len(words) <= _LONGEST_LABEL and not re.search(r"[.:]\s+\D", words)
    return words if is_label and is_bare else None


def _is_content(paragraph: Paragraph, label: str | None) -> bool:
    """What stands under a label is no heading, though it may open with a name."""
    if not label or paragraph.numbered:
        return False
    return bool(FIGURE.match(label)) or not (paragraph.name and paragraph.name.act)
