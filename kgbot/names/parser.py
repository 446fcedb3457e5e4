"""The one parser of scientific names, for running text, species lists and checklists.

It reads ranks, authors, hybrids, cultivars, qualifiers and nomenclatural acts.

The patterns run over `kgbot.names.shapes`, one letter a token.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kgbot.names.authors import ACT, authorship_end
from kgbot.names.ranks import standard_marker
from kgbot.names.shapes import DOT, looks_latin, shapes
from kgbot.text.tokens import few_words
from kgbot.text.wordlists import word_lists

# No name with its authors and act is longer than this many tokens.
REACH = 48

_WORD = "[ewsCKS]"
_EPITHET = rf"{_WORD}(?:-[ewsCKSp]){{0,2}}"
_HEAD = re.compile(
    rf"(?P<hybrid>x)?(?P<genus>[IlCAS]{DOT}(?=[ewCKSxq])|[A-Zewsl])(?:\([CS]\)(?=[ew]))?"
    rf"(?:(?P<comparison>q){DOT}?(?={_WORD}))?"
    rf"(?:(?P<cross>[xI])?(?P<epithet>{_EPITHET})(?P<third>[ewK])?)?"
)
_SECTION = re.compile(rf"(?P<rank>g){DOT}?(?P<epithet>[CKS])")
_INFRASPECIFIC = re.compile(
    rf",?(?P<rank>r|f(?={DOT}e))(?:{DOT}|(?=e))(?:(?P<comparison>q){DOT})?x?"
    r"(?P<epithet>[ewCK](?:-[ewC])?)"
)
_CULTIVAR = re.compile(rf"(?:v{DOT}?)?'([CSKAI0][^',()]{{0,6}})'|v{DOT}?([CSKAI0][CSK0-]{{0,3}})")
_QUALIFIER = re.compile(rf"[au]{DOT}?|r{DOT}")
_ACT_AFTER = re.compile(rf"[,(]?({ACT})")
_BARE_HEAD = re.compile(
    rf"x?(?:[IlCA]{DOT}|.)(?:\(C\)(?=[ew]))?(?:q{DOT}?)?x?(?:[ewsK](?:-[ewsp])*)*"
)
_SENSES = word_lists("kgbot.names", "grammar")["senses"]
_STRESS = re.compile("[\u0300-\u0307\u0309-\u036f]")


class ParsedName(NamedTuple):
    """`name` is in today's typography, without authors: "Beta vulgaris subsp. maritima"."""

    name: str
    authorship: str | None = None
    cultivar: str | None = None
    qualifier: str | None = None
    act: str | None = None


class Reading(NamedTuple):
    """The name proper takes `length` tokens; with its authors and the rest, it takes `extent`."""

    parsed: ParsedName
    genus: str
    epithet: str | None
    length: int
    extent: int


@lru_cache(maxsize=1 << 14)
def parse_name(string: str) -> ParsedName | None:
    """Read a string that is one scientific name and nothing else.

    >>> parse_name("Beta vulgaris L. ssp. maritima (L.) Arcang.")[:2]
    ('Beta vulgaris subsp. maritima', '(L.) Arcang.')
    """
    words, glued = few_words(string)
    return _parse(words, glued) if 0 < len(words) <= 2 * REACH else None


def _parse(words: list[str], glued: list[bool]) -> ParsedName | None:
    line = shapes(words, glued)
    if compared := re.match(rf"q{DOT}?(?=.)", line):
        name = _parse(words[compared.end() :], glued[compared.end() :])
        return name and name._replace(qualifier=words[0].lower() + ".")
    head = _BARE_HEAD.match(line)
    vouched = head.end() if head else 0
    capitalised = re.match(rf"x?(?:[Il]{DOT}|.)x?C(?!{DOT}|&)(?:-[ewC])?", line)
    if capitalised and looks_latin(words[capitalised.end() - 1]):
        vouched = max(vouched, capitalised.end())
    reading = read_name(words, glued, vouched, len(words), "bare")
    if reading is None or re.fullmatch("[.!)]*", line[reading.extent :]):
        return reading and reading.parsed
    rest = slice(reading.extent + 1, None)
    if line[reading.extent] != "x" or not words[rest]:
        return None
    # A hybrid formula names the cross, so it must not pass for its first parent.
    if line[rest][0] in "ew":
        other = _parse([reading.genus, *words[rest]], [False, *glued[rest]])
    else:
        other = _parse(words[rest], glued[rest])
    return other and ParsedName(f"{reading.parsed.name} × {other.name}")


def read_name(
    words: Sequence[str], glued: Sequence[int], vouched: int, free: int, setting: str
) -> Reading | None:
    """Read the name at the start of `words`, and what belongs to it.

    The caller vouches that a name lies within the first `vouched` words, and that the next name
    starts no sooner than at `free`. `setting` is the text's language, or "bare" for a lone name.
    """
    line = shapes(words, glued)
    head = _HEAD.match(line, 0, vouched)
    if head is None:
        return None
    genus = _plain(words[head.start("genus")]).capitalize() + "." * (len(head["genus"]) > 1)
    epithet = _epithet(words, head, "epithet") if head["epithet"] else None
    parts = ["×"] * bool(head["hybrid"]) + [genus] + ["×"] * bool(head["cross"])
    parts += [_epithet(words, head, group) for group in ("epithet", "third") if head[group]]
    qualifier = head["comparison"] and words[head.start("comparison")].lower() + "."
    end = head.end()
    while True:
        cited = authorship_end(line, end, setting)
        lower = _INFRASPECIFIC if epithet else _SECTION
        below = lower.match(line, cited) or lower.match(line, end)
        if not below or (below["epithet"][0] == "C" and not _may_be_epithet(words, below)):
            break
        part = _epithet(words, below, "epithet")
        parts += [_rank(words[below.start("rank")]), part if epithet else part.capitalize()]
        if epithet and below["comparison"]:
            qualifier = words[below.start("comparison")].lower() + "."
        end = below.end()
    if cited > free:
        cited = authorship_end(line[: max(free, end)], end, setting)
    parsed, extent = _trailing(words, glued, line, end, cited, qualifier)
    return Reading(ParsedName(" ".join(parts), *parsed), genus, epithet, end, extent)


def _trailing(
    words: Sequence[str],
    glued: Sequence[int],
    line: str,
    at: int,
    cited: int,
    qualifier: str | None,
) -> tuple[tuple[str | None, ...], int]:
    authorship = cultivar = act = None
    if cited > at:
        stop = next((i for i in range(at, cited) if _sense(words, i)), cited)
        authorship, at = _joined(words, glued, at, stop).strip(", ") or None, stop
        authorship = "L." if authorship in ("l.", "l", "L") else authorship
    if found := _CULTIVAR.match(line, at):
        cultivar, at = _joined(words, glued, *found.span(found.lastindex or 0)), found.end()
    if sense := _sense(words, at):
        qualifier, at = sense
    if found := _ACT_AFTER.match(line, at):
        act, at = _act(words[found.start(1) : found.end(1)]), found.end()
    elif found := _QUALIFIER.match(line, at):
        qualifier, at = words[at].lower() + ".", found.end()
    return (authorship, cultivar, qualifier, act), at


def _sense(words: Sequence[str], at: int) -> tuple[str, int] | None:
    """Read "s. l.", "s.str." or "sensu lato"."""
    if at >= len(words) or words[at] not in ("s", "sens", "sensu"):
        return None
    second = at + 1 + (words[at + 1 : at + 2] == ["."])
    if second >= len(words) or words[second] not in _SENSES:
        return None
    stop = second + 1 + (len(words[second]) < 4 and words[second + 1 : second + 2] == ["."])
    return "s.l." if words[second][0] == "l" else "s.str.", stop


def _act(words: Sequence[str]) -> str:
    """ "n. sp." and "spec. nova" are both "sp. nov."."""
    kinds = [word.lower() for word in words if word not in (".", "n", "nov", "nova", "novum")]
    kinds = ["sp" if kind == "spec" else kind for kind in kinds]
    return " ".join([*("et" if kind in ("&", "et") else _rank(kind) for kind in kinds), "nov."])


def _rank(marker: str) -> str:
    """The standard marker, except that a hybrid's ("nothosubsp.") stays as it is written."""
    marker = marker.lower()
    return (not marker.startswith("notho") and standard_marker(marker)) or marker + "."


def _may_be_epithet(words: Sequence[str], match: re.Match[str]) -> bool:
    return match.re is _SECTION or looks_latin(_plain(words[match.end("epithet") - 1]))


def _epithet(words: Sequence[str], match: re.Match[str], group: str) -> str:
    return _plain("".join(words[match.start(group) : match.end(group)])).lower()


def _plain(word: str) -> str:
    """Without the stress accents of old floras; a diaeresis is part of the spelling."""
    if word.isascii():
        return word
    word = _STRESS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", word.replace("æ", "ae").replace("Æ", "Ae"))


def _joined(words: Sequence[str], glued: Sequence[int], first: int, stop: int) -> str:
    return "".join([words[i] if glued[i] else " " + words[i] for i in range(first, stop)]).strip()
