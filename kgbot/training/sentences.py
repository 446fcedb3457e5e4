"""Labelled sentences, and the ways between tags, token spans and spans of a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgbot.text.tokens import Tokens, tokenize

OUTSIDE = "O"


class Sentence(NamedTuple):
    """Words with their IOB2 tags. A tag of None is unknown: training leaves that word open."""

    words: tuple[str, ...]
    tags: tuple[str | None, ...]


class Entity(NamedTuple):
    """A labelled run of words, end exclusive."""

    start: int
    end: int
    label: str


class Mark(NamedTuple):
    """A run of characters with a label, or None where its words' tags are unknown."""

    start: int
    end: int
    label: str | None


class MarkedText(NamedTuple):
    text: str
    marks: Sequence[Mark]


def entities(tags: Sequence[str | None]) -> list[Entity]:
    """The spans that tags mark. As in conlleval, an I- tag that continues nothing opens a span."""
    found: list[Entity] = []
    for index, tag in enumerate(tags):
        if tag is None or tag == OUTSIDE:
            continue
        label = tag[2:]
        if tag[0] == "I" and found and found[-1].end == index and found[-1].label == label:
            found[-1] = Entity(found[-1].start, index + 1, label)
        else:
            found.append(Entity(index, index + 1, label))
    return found


def span_tags(length: int, label: str) -> list[str]:
    return [f"B-{label}", *[f"I-{label}"] * (length - 1)]


def mark_tags(
    starts: Sequence[int], ends: Sequence[int], marks: Iterable[Mark]
) -> list[str | None]:
    """Tag the words at these offsets. A mark takes every word that it touches.

    Where marks overlap, a label wins over an unknown, and the longer label over the shorter.
    """
    tags: list[str | None] = [OUTSIDE] * len(starts)
    for start, end, label in sorted(marks, key=lambda m: (m.label is not None, m.start - m.end)):
        first, last = bisect_right(ends, start), bisect_left(starts, end)
        if label is None:
            tags[first:last] = [None] * (last - first)
        elif first < last and all(tag in (None, OUTSIDE) for tag in tags[first:last]):
            tags[first:last] = span_tags(last - first, label)
    return tags


def label_tokens(tokens: Tokens, marks: Iterable[Mark]) -> list[Sentence]:
    """Tag a text, and cut it where the tokenizer ends a sentence, but never inside a span."""
    tags = mark_tags(tokens.starts.tolist(), tokens.ends.tolist(), marks)
    words = tokens.words(0, len(tokens))
    cuts = [
        cut
        for cut in tokens.sentences.tolist()
        if cut in (0, len(words)) or not (tags[cut] or "").startswith("I-")
    ]
    return [Sentence(tuple(words[a:b]), tuple(tags[a:b])) for a, b in pairwise(cuts) if a < b]


def label_text(text: str, marks: Iterable[Mark]) -> list[Sentence]:
    """A text with marked spans as sentences in kgbot's own tokens."""
    return label_tokens(tokenize(text), marks)
