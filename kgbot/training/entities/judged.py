"""Single names that were judged in their context, and what is learnt from them.

Whole passages hold few hard names. A verdict on one doubtful spelling also settles its repeats in
the book, so it teaches many contexts for little reading.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from kgbot.extract.entities.lexicon import shipped_lexicon
from kgbot.extract.entities.reading import Reading
from kgbot.extract.people.namings import WORDS
from kgbot.records import Record
from kgbot.training.corpora.held_out import HeldOut
from kgbot.training.entities.scores import passage_at
from kgbot.training.passages import Books, Passage
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, span_tags

_MOST_REPEATS = 6
# In tokens: how much of its sentence a name is learnt with, and how far from a plant its author is.
_CONTEXT, _AUTHOR_REACH = 12, 4

Spans = tuple[tuple[int, int], ...]


class Verdicts(Record, frozen=True):
    """One book's line in a file. An `author` is that of a taxon name, and so no person there."""

    book: str
    sha256: str
    person: Spans = ()
    place: Spans = ()
    other: Spans = ()
    author: Spans = ()


class Judged(NamedTuple):
    """A run of tokens. Its label is a field of `Verdicts`."""

    first: int
    stop: int
    label: str
    is_repeat: bool = False


def read_judged(folder: Path, books: Books) -> dict[str, list[Mark]]:
    """The verdicts of each book, whose text must be the one that was judged."""
    marks: dict[str, list[Mark]] = defaultdict(list)
    for file in sorted(folder.glob("*.jsonl")):
        for own in msgspec.json.Decoder(Verdicts).decode_lines(file.read_bytes()):
            books.document(Passage(0, 0, own.book, own.sha256))
            for label in ("person", "place", "other", "author"):
                marks[own.book] += [Mark(start, end, label) for start, end in getattr(own, label)]
    return marks


def with_repeats(
    reading: Reading, marks: Sequence[Mark], passages: Sequence[Passage], guard: HeldOut
) -> list[Judged]:
    """The verdicts and their repeats in text order, but for those in labelled passages.

    A spelling with different verdicts has no repeats.
    """
    tokens, found = reading.tokens, dict[int, Judged]()
    by_type = np.argsort(tokens.types, kind="stable")
    bounds = np.append(0, np.bincount(tokens.types).cumsum())
    senses = defaultdict(set)
    for start, end, label in marks:
        senses[tokens.text[start:end]].add(label)
    for start, end, label in marks:
        first, stop = tokens.starts.searchsorted([start, end]).tolist()
        found[first] = name = Judged(first, stop, str(label))
        own = tokens.types.item(first)
        repeats = _repeats(reading, name, by_type[bounds[own] : bounds[own + 1]].tolist())
        for repeat in islice(repeats, _MOST_REPEATS * (len(senses[tokens.text[start:end]]) == 1)):
            found.setdefault(repeat.first, repeat)
    return [
        name
        for name in sorted(found.values())
        if not passage_at(passages, tokens.span(name.first, name.stop))
        if Sentence(tuple(tokens.words(*_around(reading, name))), ()) not in guard
    ]


def _repeats(reading: Reading, name: Judged, firsts: list[int]) -> Iterator[Judged]:
    """The same words elsewhere, unless they could mean something else or be part of more there."""
    words, length = reading.words[name.first : name.stop], name.stop - name.first
    is_common = shipped_lexicon().common(words[-1], reading.language(name.first))
    if name.label == "author" or (name.label != "other" and is_common and length == 1):
        return
    for at in firsts[:: len(firsts) // (4 * _MOST_REPEATS) + 1]:
        if (
            at != name.first
            and reading.masked.words(at, min(at + length, len(reading.words))) == words
        ):
            beside = reading.word(at - 1 - (reading.word(at - 1) == ".")), reading.word(at + length)
            stands_alone = not any(
                w[0].isupper() or w in WORDS["particles"] or w in "-'" for w in beside
            )
            if stands_alone and (name.label != "person" or not _may_be_author(reading, at)):
                yield Judged(at, at + length, name.label, is_repeat=True)


def _may_be_author(reading: Reading, at: int) -> bool:
    plant = int(reading.plant_firsts.searchsorted(at)) - 1
    is_near = plant >= 0 and at - reading.plant_stops[plant] < _AUTHOR_REACH
    return bool(is_near and reading.plants[plant].scientific)


def _around(reading: Reading, name: Judged) -> tuple[int, int]:
    bounds = reading.tokens.sentences
    begin, end = bounds[reading.sentence(name.first)], bounds[reading.sentence(name.stop - 1) + 1]
    return max(int(begin), name.first - _CONTEXT), min(int(end), name.stop + _CONTEXT)


def judged_sentences(reading: Reading, judged: Sequence[Judged]) -> list[Sentence]:
    """Each name with the words around it. Those that could be in other names stay unknown."""
    known: dict[int, str] = {}
    for first, stop, label, _ in judged:
        is_name = label in ("person", "place")
        tags = span_tags(stop - first, label) if is_name else [OUTSIDE] * (stop - first)
        known.update(enumerate(tags, first))
    sentences = []
    for name in judged:
        first, stop = _around(reading, name)
        words, own = reading.masked.words(first, stop), list[str | None]()
        for at, word in enumerate(words, first):
            is_open = _may_be_in_name(word, reading.language(at), bool(own) and own[-1] is None)
            own.append(known.get(at) or (None if is_open else OUTSIDE))
        # A window may open inside another judged name.
        inside = next((n for n, tag in enumerate(own) if not (tag or "").startswith("I-")), 0)
        sentences.append(Sentence(tuple(words[inside:]), tuple(own[inside:])))
    return sentences


def _may_be_in_name(word: str, language: str, after_unknown: bool) -> bool:
    if word[0].isupper():
        return language != "de" or not shipped_lexicon().common(word, language)
    return word in WORDS["particles"] or (after_unknown and word in ("-", ".", "'", "of"))
