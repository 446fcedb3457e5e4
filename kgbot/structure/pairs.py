"""Name pairs: two mentions that the text itself gives as names of one plant.

Mentions that stand close together form a run, which is written as a string of symbols and matched
against `pair_grammar`. That sees only wording: whether the two names can mean one taxon is the
linker's to judge.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from kgbot.records import Mention, NamePair, Span
from kgbot.structure import gaps
from kgbot.structure.pair_grammar import comparable, could_equate, equations

_LONGEST_GAP = 64
_SUBJECT_REACH = 600
_RANK_SYMBOLS = {"lat_species": "S", "lat_genus": "G"}


def find_pairs(text: str, mentions: Sequence[Mention]) -> list[NamePair]:
    """The pairs in text order. `name` is the vernacular or the further name, `other` its anchor."""
    pairs = []
    for first, run in _runs(text, mentions):
        subject = None
        for name, anchor, kind in equations(run):
            mention = mentions[first + name]
            if anchor is not None:
                pairs.append(_pair(mention, mentions[first + anchor], kind))
                continue
            # The later names of a list are too far from the naming phrase to look back from.
            if not pairs or pairs[-1].name.start != mentions[first + name - 1].start or not subject:
                subject = _subject(text, mentions, first + name)
            if subject and comparable(_symbol(mention.label), _symbol(subject.label)):
                pairs.append(_pair(mention, subject, kind))
    return sorted(pairs, key=lambda pair: pair.name.start)


def _pair(name: Mention, anchor: Mention, kind: str) -> NamePair:
    evidence = Span(min(name.start, anchor.start), max(name.end, anchor.end))
    return NamePair(Span(name.start, name.end), Span(anchor.start, anchor.end), kind, evidence)


@lru_cache(maxsize=64)
def _symbol(label: str) -> str:
    if label.startswith("lat_"):
        return _RANK_SYMBOLS.get(label, "H")
    return "F" if label.endswith("_fam") else "V"


def _runs(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, str]]:
    """Each run that could hold a pair, as the index of its first mention and its symbols."""
    cuts = [
        at
        for at, (before, mention) in enumerate(pairwise(mentions), 1)
        if mention.start - before.end > _LONGEST_GAP
    ]
    for first, stop in pairwise([0, *cuts, len(mentions)] if mentions else ()):
        announced = _may_be_announced(text, mentions[first])
        if announced or stop > first + 1:
            inside, end = _written(text, mentions[first:stop])
            if announced or could_equate(inside):
                limit = mentions[first - 1].end if first else 0
                before = gaps.before(text, mentions[first].start, limit)
                yield first, before + inside + gaps.after(text, end)


def _written(text: str, run: Sequence[Mention]) -> tuple[str, int]:
    """The symbols from the first mention to the last, and where that one's author ends."""
    parts: list[str] = []
    end = run[0].start
    for mention in run:
        parts += gaps.symbols(text[end : mention.start]), _symbol(mention.label)
        end = gaps.name_end(text, mention)
    return "".join(parts), end


def _may_be_announced(text: str, mention: Mention) -> bool:
    """Whether the words before a vernacular name could end a naming phrase."""
    if mention.scientific:
        return False
    lead_in = text[max(0, mention.start - 24) : mention.start]
    return gaps.could_name(lead_in.lower().split()[-3:])


def _subject(text: str, mentions: Sequence[Mention], name: int) -> Mention | None:
    """The scientific name that opens the sentence, alone or in brackets after a vernacular one."""
    start, sentence = mentions[name].start, mentions[name].sentence
    lead_in = text[max(sentence.start, start - gaps.EDGE * 2) : start]
    refers_back = "w" not in gaps.symbols(lead_in)
    for index in range(name - 1, -1, -1):
        mention = mentions[index]
        if start - mention.start > _SUBJECT_REACH or "\n\n" in text[mention.end : start]:
            break
        if mention.sentence != sentence and not refers_back:
            break
        opening = text[max(mention.sentence.start, mention.start - gaps.EDGE) : mention.start]
        if gaps.symbols(opening) in ("", "t"):
            following = gaps.symbols(text[gaps.name_end(text, mention) : mentions[index + 1].start])
            if mention.scientific:
                return None if following in (",", "&", "o") else mention
            return (
                mentions[index + 1] if following == "(" and mentions[index + 1].scientific else None
            )
    return None
