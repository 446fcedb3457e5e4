"""The wordings that equate two names, as patterns over a run of symbols.

A mention is `S` (species or below), `G` (genus), `H` (higher rank), `V` (vernacular) or `F`
(vernacular name of a family or group); `gaps.py` writes the rest. So "yarrow (Achillea millefolium
L.), also called milfoil" is `V(S),akV`. Repeats are bounded, so that a list of thousands of names
is still read in linear time.
"""

import re
from functools import lru_cache
from typing import NamedTuple

# A list of names may hold some that the tagger missed.
_MORE = r"(?:(?:(?:[,;]?[o&]|[,;])w?:?){0,2}(?:[,;]?[o&]|[,;])[aft]{0,3}[VF]){0,24}"
_NAMES = rf"(?P<names>[VF]{_MORE})"
_ANCHOR = r"(?P<anchor>[SGH])"
_SYNONYMS = r"(?:[,;]?=[af:]{0,2}[SGH](?:[,;&][SGH]){0,8}){0,2}"
_CLOSES = rf"{_SYNONYMS}(?=\)|[,;][HVF]|[,;][^SG)]{{0,8}}\)|[,;]w[SG]\))"
_NAMING = r"[,(]?[&o]?[aift]{0,5}[km][aftkm:]{0,6}"
# A name, or the end of the brackets that hold its scientific name.
_NAMED = r"(?P<anchor>[SGHVF])\)?"
_NOT_LISTED = r"(?<![A-Z][,&o])"
_BRACKETED = r"\([aft]?"

# The first rule to claim a name holds.
_PROSE = [
    (
        "synonym",
        rf"{_ANCHOR}\)?[,;(]?=[af:]{{0,2}}(?P<names>[SGH](?:[,;&][SGH]){{0,8}})(?![wh]?[SGH])",
    ),
    ("apposition", rf"ht?(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    ("parenthesis", rf"(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    ("apposition", rf"(?P<names>[VF](?:,[VF]){{0,8}}),?oa?[VF]\({_ANCHOR}{_CLOSES}"),
    (
        "parenthesis",
        rf"(?P<anchor>S){_BRACKETED}(?:w[o.])?(?P<names>[VF](?:(?:,?[o&]|[,;.])(?:w[o.])?[VF]){{0,12}})(?:[o.]w)?[.;,]?\)",
    ),
    (
        "parenthesis",
        rf"{_ANCHOR}{_BRACKETED}(?P<names>[VF](?:(?:,?o|\.)[VF]){{0,8}})(?:\.?\)|;|,[SH])",
    ),
    ("also-called", rf"{_NAMED}{_NAMING}(?:[Sw],)?{_NAMES}(?!\([SG])"),
    (
        "also-called",
        rf"{_NAMED}[,(]?[&o]?(?:h?[wft]{{0,3}}a[aft]{{0,4}}|f{{1,3}}){_NAMES}(?=(?:[,&o]w){{0,3}},?k)",
    ),
    ("also-called", rf"(?P<names>[VF]){_NAMING}{_ANCHOR}(?![,&o][SGH])"),
    # "A (Aa bb), auch B, ist eine Art": the singular shows that one plant is meant.
    ("also-called", rf"(?P<anchor>[SG])\),?[oa]?[aft]{{0,2}}{_NAMES}(?=,?i)"),
    ("also-called", rf"(?<![^.p])t?{_ANCHOR},?[ot]t?{_NAMES}(?=,?i)"),
    (
        "apposition",
        rf"{_NOT_LISTED}{_ANCHOR},?[ot]t?(?P<names>[VF](?:(?:,[VF]){{0,8}},?o[VF])?)[,.)]",
    ),
    ("apposition", rf"{_NOT_LISTED}(?P<names>[VF]),{_ANCHOR}(?=[.;)p]|,[wfi])"),
    ("apposition", rf"{_NOT_LISTED}{_ANCHOR},(?P<names>[VF])(?=[.;)p]|,[wfi])"),
    ("apposition", r"(?P<names>V)(?P<anchor>S)"),
    ("apposition", r"(?P<names>F),?(?P<anchor>H)(?![,&o]H)"),
]
_LINE_START = r"(?<=[np])(?<!,n)[d.:)]{0,4}"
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
    rf"(?:[,&.p][aift]{{0,5}}[km]|f[at]?[km])[aiftkm:]{{0,6}}{_NAMES}(?!\([SG])"
    rf"|[&.p]f{{1,3}}a[aft]{{0,3}}(?P<trailing>[VF]{_MORE})(?=,?k)"
)
# Line breaks, and remarks in brackets such as "(Schweiz)".
_BESIDE_THE_POINT = re.compile(r"n|\([^A-Z()p]{1,12}\)")
_MENTION = re.compile(r"[A-Z]")
_UNEQUAL_RANKS = frozenset({"VH", "FS", "SG", "GS", "SH", "HS", "GH", "HG"})


class Equation(NamedTuple):
    """Mentions by their position in the run. With no `anchor`, the sentence's subject is meant."""

    name: int
    anchor: int | None
    kind: str


def comparable(name: str, anchor: str) -> bool:
    """A family in brackets is no name of the species before it."""
    return name + anchor not in _UNEQUAL_RANKS


@lru_cache(maxsize=1 << 12)
def equations(run: str) -> tuple[Equation, ...]:
    ranks = _MENTION.findall(run)
    prose = _BESIDE_THE_POINT.sub("", run)
    found: dict[int, Equation] = {}
    for written, rules in ((run, _LINE_RULES), (prose, _PROSE_RULES)):
        numbers = _numbers(written)
        for kind, rule in rules:
            for match in rule.finditer(written):
                anchor: int | None = numbers[match.start("anchor")]
                anchor = found[anchor].anchor if anchor in found else anchor
                for name in _within(numbers, *match.span("names")):
                    if (
                        anchor is not None
                        and name != anchor
                        and comparable(ranks[name], ranks[anchor])
                    ):
                        found.setdefault(name, Equation(name, anchor, kind))
    for match in _OF_SUBJECT.finditer(prose):
        names = _within(numbers, *match.span("names" if match["names"] else "trailing"))
        if names[0] not in found:
            found |= {name: Equation(name, None, "also-called") for name in names}
    return tuple(found.values())


def _numbers(run: str) -> dict[int, int]:
    return {mention.start(): number for number, mention in enumerate(_MENTION.finditer(run))}


def _within(numbers: dict[int, int], start: int, end: int) -> list[int]:
    return [numbers[position] for position in range(start, end) if position in numbers]
