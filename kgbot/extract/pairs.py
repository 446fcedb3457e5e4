"""Name pairs: two mentions that the text itself gives as names of one plant.

Mentions that stand close together form a run, which is written as a string of symbols and matched
against a small grammar. A mention is `S` (species or below), `G` (genus), `H` (higher rank), `V`
(vernacular) or `F` (vernacular name of a family or group); `gaps.py` writes the rest. So "yarrow
(Achillea millefolium L.), also called milfoil" is `V(S),akV`.

The grammar sees only wording. Whether the two names can mean one taxon is the linker's to judge.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kgbot.extract import gaps
from kgbot.records import Mention, NamePair, Span

_LONGEST_GAP = 64
_SUBJECT_REACH = 600

# Repeats are bounded, so that a list of thousands of names is still read in linear time.
_MORE = r"(?:(?:[,;]?[o&]|[,;])[aft]{0,3}[VF]){0,24}"
_NAMES = rf"(?P<names>[VF]{_MORE})"
_ANCHOR = r"(?P<anchor>[SGH])"
_SYNONYMS = r"(?:[,;]?=:?[SGH](?:[,;][SGH]){0,8})?"
_CLOSES = rf"{_SYNONYMS}(?=\)|[,;][HVF]|[,;][^SG)]{{0,8}}\))"
_NAMING = r"[,(]?[&o]?[aft]{0,5}[km][aftkm:]{0,6}"
_NAMED = r"(?P<anchor>[SGH](?=\))|[SGHVF])\)?"

_PROSE = [
    ("apposition", rf"ht?(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    ("parenthesis", rf"(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    ("apposition", rf"(?P<names>[VF](?:,[VF]){{0,8}}),?oa?[VF]\({_ANCHOR}{_CLOSES}"),
    ("parenthesis", r"(?P<anchor>S)\([aft]?(?P<names>[VF](?:(?:,?o|[,;.])[VF]){0,12})[.;,]?\)"),
    ("parenthesis", rf"{_ANCHOR}\([aft]?(?P<names>[VF](?:(?:,?o|\.)[VF]){{0,8}})(?:\.?\)|;|,[SH])"),
    ("also-called", rf"{_NAMED}{_NAMING}{_NAMES}(?!\([SG])"),
    ("also-called", rf"{_NAMED}[,(]?[&o]?f{{0,3}}a[aft]{{0,4}}{_NAMES}(?=,?(?:\([^A-Z)]*\))?k)"),
    ("also-called", rf"(?P<names>[VF]){_NAMING}{_ANCHOR}(?![,&o][SGH])"),
    ("synonym", rf"{_ANCHOR}[,;(]?=:?(?P<names>[SGH](?:[,;][SGH]){{0,8}})(?![wh]?[SGH])"),
    ("apposition", rf"(?<![A-Z][,&o]){_ANCHOR},?[ot]t?(?P<names>[VF](?:(?:,[VF])*,?o[VF])?)[,.)]"),
    ("apposition", r"(?<![A-Z][,&o])(?P<names>[VF]),(?P<anchor>[SGH])(?=[.;)p]|,[wf])"),
    ("apposition", r"(?<![A-Z][,&o])(?P<anchor>[SGH]),(?P<names>[VF])(?=[.;)p]|,[wf])"),
    ("apposition", r"(?P<names>F),?(?P<anchor>H)(?![,&o]H)"),
]
_LINE_START = r"(?<=[np])[d.:)]{0,4}"
_LINE_END = r"(?=[.:]?(?:,?d[.,:]?){0,6}[np])"
_ENTRY_NAMES = r"(?P<names>[VF](?:[,;.o]{1,2}[VF]){0,8})"
_LINES = [
    ("index", rf"{_LINE_START}{_ENTRY_NAMES}\.?[,.:=]{_ANCHOR}{_LINE_END}"),
    ("index", rf"{_LINE_START}{_ANCHOR}\.?[,.:=]?{_ENTRY_NAMES}{_LINE_END}"),
]
_PROSE_RULES, _LINE_RULES = (
    [(kind, re.compile(pattern)) for kind, pattern in rules] for rules in (_PROSE, _LINES)
)
# "... is a shrub of the rose family, commonly known as X"; "Other names are X and Y".
_OF_SUBJECT = re.compile(
    rf"(?:(?:[,&.p]|^w)[aft]{{0,5}}[km]|f[at]?[km])[aftkm:]{{0,6}}{_NAMES}(?!\([SG])"
    rf"|[&.p]f{{1,3}}a[aft]{{0,3}}(?P<trailing>[VF]{_MORE})(?=,?k)"
)
_NAMING_WORD = re.compile(r"[kma]").search
_MENTION = re.compile(r"[A-Z]")
_UNEQUAL_RANKS = frozenset({"VH", "FS", "SG", "GS", "SH", "HS", "GH", "HG"})
_RANK_SYMBOLS = {"lat_species": "S", "lat_genus": "G"}

_Found = tuple[int, int, str]


def find_pairs(text: str, mentions: Sequence[Mention]) -> list[NamePair]:
    """The pairs in text order. `name` is the vernacular or the further name, `other` its anchor."""
    pairs = []
    for first, run in _runs(text, mentions):
        found = [(first + name, first + anchor, kind) for name, anchor, kind in _read(run)]
        if _NAMING_WORD(run):
            found += _names_of_subject(text, mentions, first, run, found)
        pairs += [_pair(mentions[name], mentions[anchor], kind) for name, anchor, kind in found]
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
    first = 0
    for last, mention in enumerate(mentions):
        if last + 1 < len(mentions) and mentions[last + 1].start - mention.end <= _LONGEST_GAP:
            continue
        limit = mentions[first - 1].end if first else 0
        run = mentions[first : last + 1]
        if _worth_reading(text, run):
            yield first, _written(text, run, limit)
        first = last + 1


def _worth_reading(text: str, run: Sequence[Mention]) -> bool:
    """Most mentions stand alone, and are dismissed by the one word before them."""
    if len(run) > 1:
        return True
    start = run[0].start
    last_word = text[max(0, start - 16) : start].rstrip(" \r\n\"“„'‘_*").rpartition(" ")[2]
    return not run[0].scientific and gaps.symbols(last_word)[-1:] in ("k", "m", "a", "f", ":")


def _written(text: str, run: Sequence[Mention], limit: int) -> str:
    parts = [gaps.before(text, run[0].start, limit)]
    end = run[0].start
    for mention in run:
        parts += gaps.symbols(text[end : mention.start]), _symbol(mention.label)
        end = gaps.name_end(text, mention)
    return "".join([*parts, gaps.after(text, end)])


@lru_cache(maxsize=1 << 12)
def _read(run: str) -> tuple[_Found, ...]:
    """The pairs of a run, as (name, anchor, kind) by position among its mentions."""
    ranks = _MENTION.findall(run)
    found: dict[int, _Found] = {}
    for written, rules in ((run, _LINE_RULES), (run.replace("n", ""), _PROSE_RULES)):
        numbers = _numbers(written)
        for kind, rule in rules:
            for match in rule.finditer(written):
                anchor = numbers[match.start("anchor")]
                anchor = found[anchor][1] if anchor in found else anchor
                for name in _within(numbers, *match.span("names")):
                    if name != anchor and ranks[name] + ranks[anchor] not in _UNEQUAL_RANKS:
                        found.setdefault(name, (name, anchor, kind))
    return tuple(found.values())


def _numbers(run: str) -> dict[int, int]:
    return {mention.start(): number for number, mention in enumerate(_MENTION.finditer(run))}


def _within(numbers: dict[int, int], start: int, end: int) -> list[int]:
    return [numbers[position] for position in range(start, end) if position in numbers]


def _names_of_subject(
    text: str, mentions: Sequence[Mention], first: int, run: str, found: Sequence[_Found]
) -> list[_Found]:
    """Names that a naming phrase gives to the subject of its sentence, or of the one before."""
    run = run.replace("n", "")
    numbers = _numbers(run)
    paired = {name for name, _, _ in found}
    further = []
    for match in _OF_SUBJECT.finditer(run):
        span = match.span("names" if match["names"] else "trailing")
        names = [first + name for name in _within(numbers, *span)]
        if names[0] not in paired and (subject := _subject(text, mentions, names[0])) is not None:
            rank = _symbol(mentions[subject].label)
            further += [
                (name, subject, "also-called")
                for name in names
                if _symbol(mentions[name].label) + rank not in _UNEQUAL_RANKS
            ]
    return further


def _subject(text: str, mentions: Sequence[Mention], name: int) -> int | None:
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
                return None if following in (",", "&", "o") else index
            return index + 1 if following == "(" and mentions[index + 1].scientific else None
    return None
