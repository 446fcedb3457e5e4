"""The wordings that equate two names, as patterns over a run of symbols.

A mention is `S` (species or below), `G` (genus), `H` (higher rank), `V` (vernacular) or `F`
(vernacular name of a family or group); `gaps.py` writes the rest. So "yarrow (Achillea millefolium
L.), also called milfoil" is `V(S),akV`. Repeats are bounded, so that a list of thousands of names
is still read in linear time.
"""

import re
from collections.abc import Sequence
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
_GLOSSES = r"(?:w[o.])?(?P<names>[VF](?:(?:,?[o&]|[,;.])(?:w[o.])?[VF]){0,12})(?:[o.]w)?"
_ALTERNATIVES = r"(?P<names>[VF](?:(?:,[VF]){0,8},?o[VF])?)"
_ALSO = r"[,(]?[&o]?(?:h?[wft]{0,3}a[aft]{0,4}|f{1,3})"
_FURTHER_NAMES = r"(?P<names>[SGH](?:[,;&][SGH]){0,8})"
_LINE_START = r"(?<=[np])(?<!,n)[d.:)]{0,4}"
_LINE_END = r"(?=[.:]?(?:,?d[.,:]?){0,6}[np])"
_ENTRY = r"(?P<names>[VF](?:[,;.o&]{1,2}[VF]){0,8})"


class _Rule:
    """`cues` are symbols of which the pattern needs one; most runs have none, and skip it."""

    def __init__(self, kind: str, cues: str, pattern: str) -> None:
        self.kind, self.cues, self.pattern = kind, frozenset(cues), re.compile(pattern)


# The first rule to claim a name holds.
_LINE_RULES = [
    # Zitter-Pappel, Populus tremula
    _Rule("index", "np", rf"{_LINE_START}{_ENTRY}\.?[,.:=]{_ANCHOR}{_LINE_END}"),
    # 3. Larix laricina K. Koch. Tamarack. Larch.
    _Rule("index", "np", rf"{_LINE_START}{_ANCHOR}\.?[,.:=]?{_ENTRY}{_LINE_END}"),
    # 4. Cytisus L., Goldregen, Geißklee. XVII.
    _Rule("index", "d", rf"(?<=[np])d\.(?:w\.)?(?P<anchor>[GH]),{_ENTRY}(?=\.)"),
]
_PROSE_RULES = [
    # Picea abies (syn. Picea excelsa)
    _Rule("synonym", "=", rf"{_ANCHOR}\)?[,;(]?=[af:]{{0,2}}{_FURTHER_NAMES}(?![wh]?[SGH])"),
    # on apple (Viscum album)
    _Rule("apposition", "h", rf"ht?(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    # yarrow (Achillea millefolium)
    _Rule("parenthesis", "(", rf"(?P<names>[VF])\(f?:?{_ANCHOR}{_CLOSES}"),
    # Fichte oder Rottanne (Picea abies)
    _Rule("apposition", "o", rf"(?P<names>[VF](?:,[VF]){{0,8}}),?oa?[VF]\({_ANCHOR}{_CLOSES}"),
    # Achillea millefolium (yarrow, milfoil); after a genus, such a list gives its members
    _Rule("parenthesis", "(", rf"(?P<anchor>S)\([aft]?{_GLOSSES}[.;,]?\)"),
    _Rule("parenthesis", "(", rf"{_ANCHOR}\([aft]?{_ALTERNATIVES}(?:\.?\)|;|,[SH])"),
    # Bellis perennis, commonly known as the daisy
    _Rule("also-called", "km", rf"{_NAMED}{_NAMING}(?:[Sw],)?{_NAMES}(?!\([SG])"),
    # Arve (Pinus cembra), auch Zirbe genannt
    _Rule("also-called", "k", rf"{_NAMED}{_ALSO}{_NAMES}(?=(?:[,&o]w){{0,3}},?k)"),
    # the daisy, botanically known as Bellis perennis
    _Rule("also-called", "km", rf"(?P<names>[VF]){_NAMING}{_ANCHOR}(?![,&o][SGH])"),
    # Arve (Pinus cembra) oder Zirbe ist: the singular shows that one plant is meant
    _Rule("also-called", "i", rf"(?P<anchor>[SG])\),?[oa]?[aft]{{0,2}}{_NAMES}(?=,?i)"),
    _Rule("also-called", "i", rf"(?<![^.p])t?{_ANCHOR},?[ot]t?{_NAMES}(?=,?i)"),
    # Bellis perennis, the daisy,
    _Rule("apposition", "ot", rf"{_NOT_LISTED}{_ANCHOR},?[ot]t?{_ALTERNATIVES}[,.)]"),
    # the daisy, Bellis perennis, which
    _Rule("apposition", ",", rf"{_NOT_LISTED}(?P<names>[VF]),{_ANCHOR}(?=[.;)p]|,[wfi])"),
    _Rule("apposition", ",", rf"{_NOT_LISTED}{_ANCHOR},(?P<names>[VF])(?=[.;)p]|,[wfi])"),
    # the daisy Bellis perennis; the grass family Poaceae
    _Rule("apposition", "S", r"(?P<names>V)(?P<anchor>S)"),
    _Rule("apposition", "F", r"(?P<names>F),?(?P<anchor>H)(?![,&o]H)"),
]
# Every rule needs a cue word, or two names of different kinds with no plain word between them.
could_equate = re.compile(r"[kma=]|[VF][^wA-Z]*[SGH]|[SGH](?:[^wA-Z]*|\(w[o.])[VF]").search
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
    prose = _BESIDE_THE_POINT.sub("", run)
    ranks = _MENTION.findall(run)
    found: dict[int, Equation] = {}
    for name, first_anchor, kind in (*_matches(run, _LINE_RULES), *_matches(prose, _PROSE_RULES)):
        anchor = found[first_anchor].anchor if first_anchor in found else first_anchor
        if anchor is not None and name != anchor and comparable(ranks[name], ranks[anchor]):
            found.setdefault(name, Equation(name, anchor, kind))
    for names in _named_after_subject(prose):
        if names[0] not in found:
            found |= {name: Equation(name, None, "also-called") for name in names}
    return tuple(found.values())


def _matches(run: str, rules: Sequence[_Rule]) -> list[tuple[int, int, str]]:
    present = set(run)
    matches = [
        (match, rule.kind)
        for rule in rules
        if not rule.cues.isdisjoint(present)
        for match in rule.pattern.finditer(run)
    ]
    numbers = _numbers(run) if matches else {}
    return [
        (name, numbers[match.start("anchor")], kind)
        for match, kind in matches
        for name in _within(numbers, *match.span("names"))
    ]


def _named_after_subject(run: str) -> list[list[int]]:
    matches = list(_OF_SUBJECT.finditer(run)) if "k" in run or "m" in run else []
    numbers = _numbers(run) if matches else {}
    return [_within(numbers, *m.span("names" if m["names"] else "trailing")) for m in matches]


def _numbers(run: str) -> dict[int, int]:
    return {mention.start(): number for number, mention in enumerate(_MENTION.finditer(run))}


def _within(numbers: dict[int, int], start: int, end: int) -> list[int]:
    return [numbers[position] for position in range(start, end) if position in numbers]
