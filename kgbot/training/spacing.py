"""Put the spaces back between tokenised words, so that labelled data reads as running text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgbot.training.sentences import Mark, MarkedText, Sentence, entities, label_text, mark_tags

_CLOSING = re.compile(r"[.,;:!?…]+|[)\]}%”/]|['’](?:s|re|ve|ll|d|m)|n['’]t")
_OPENING = frozenset("([{/")
# Whether these open or close depends on the language, so they are paired off as they come.
_QUOTES = {'"': '"', "„": '“"', "‚": "‘'", "“": "”", "‘": "’", "«": "»", "»": "«", "'": "'"}


class SpacedText(NamedTuple):
    """A sentence's text, and where each of its words lies in it."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def tags(self, marks: Iterable[Mark]) -> list[str | None]:
        return mark_tags(self.starts, self.ends, marks)


def detokenize(words: Sequence[str]) -> SpacedText:
    """The words as people write them: no space before a comma, or around a word's inner hyphen."""
    text, starts, ends = "", [], []
    awaited: list[str] = []
    glue_next = True
    for index, word in enumerate(words):
        glued, glue_next = glue_next, word in _OPENING
        if awaited and len(word) == 1 and word in awaited[-1]:
            awaited.pop()
            glued = True
        elif word in _QUOTES and any(later in _QUOTES[word] for later in words[index + 1 :]):
            awaited.append(_QUOTES[word])
            glue_next = True
        elif word == "-" and 0 < index < len(words) - 1:
            glued = glue_next = words[index - 1][-1].isalnum() and words[index + 1][0].isalnum()
        elif _CLOSING.fullmatch(word) or word in ("'", "’"):
            glued = True
        text += word if glued else f" {word}"
        starts.append(len(text) - len(word))
        ends.append(len(text))
    return SpacedText(text, starts, ends)


def marked_text(sentence: Sentence) -> MarkedText:
    """A sentence as running text, with its spans and unknown words as character offsets."""
    text, starts, ends = detokenize(sentence.words)
    marks = [Mark(starts[a], ends[b - 1], label) for a, b, label in entities(sentence.tags)]
    marks += [Mark(starts[i], ends[i], None) for i, tag in enumerate(sentence.tags) if tag is None]
    return MarkedText(text, marks)


def retokenize(sentences: Iterable[Sentence]) -> list[Sentence]:
    """The same labels on kgbot's own tokens and sentences."""
    return [part for sentence in sentences for part in label_text(*marked_text(sentence))]
