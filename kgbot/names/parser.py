"""The one parser of scientific names, for running text, species lists and checklists.

It reads ranks, authors, hybrids, cultivars, qualifiers and nomenclatural acts.

The patterns run over `kgbot.names.shapes`, one letter a token.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgbot.names.authors import ACT, authors_follow, authorship_end, disclaimer_end
from kgbot.names.ranks import is_family, standard_marker
from kgbot.names.shapes import DOT, looks_latin, shapes
from kgbot.text.joints import few_words
from kgbot.text.wordlists import word_lists

# No name with its authors and act is longer than this many tokens.
REACH = 48
_DASHES = frozenset("‒–—−")
# The signs that `rejoined` takes out of words.
WITHIN_WORDS = _DASHES | {"'"}

_WORD = "[ewsCKS]"
_EPITHET = rf"(?:{_WORD}|p(?=-))(?:-[ewsCKSp]){{0,2}}"
_HEAD = re.compile(
    rf"(?P<hybrid>x)?(?P<genus>[IlCAS]{DOT}(?=[ewCKSxq])|[A-Zewsl])(?:\([CS]\)(?=[ew]))?"
    rf"(?:(?P<comparison>q){DOT}?(?={_WORD}))?"
    rf"(?:(?P<cross>[xI])?(?P<epithet>{_EPITHET})(?P<third>[ewK])?)?"
)
_SECTION = re.compile(rf"(?P<rank>g){DOT}?(?P<epithet>[CKS])")
_INFRASPECIFIC = re.compile(
    rf",?(?P<rank>[rm]|f(?={DOT}[ew])|(?<!f.)u(?={DOT}[ew]))(?:(?P<dot>{DOT})|(?=[ew]))"
    rf"(?:(?P<comparison>q){DOT})?x?(?P<epithet>[ewCK](?:-[ewC])?)"
)
_CULTIVAR = re.compile(
    rf"(?:v{DOT}?)?(?:'([CSKAI0][^',()]{{0,6}})'|Q(?P<quoted>[CSKAI0][^Q,()]{{0,6}})Q)"
    rf"|v{DOT}?([CSKAI0][CSK0-]{{0,3}})"
)
_QUALIFIER = re.compile(rf"[au]{DOT}?|r{DOT}")
_ACT_AFTER = re.compile(rf"[,(]?({ACT})")
_BARE_HEAD = re.compile(
    rf"x?(?:[IlCA]{DOT}|.)(?:\(C\)(?=[ew]))?(?:q{DOT}?)?x?(?:(?:[ewsK]|p(?=-))(?:-[ewsp])*)*"
)
_CAPITALISED_EPITHET = re.compile(
    rf"x?(?:[Il]{DOT}|.)(?P<announced>x|q{DOT}?)?C(?!!|\.(?![lA]|$)|&)(?:-[ewC])?"
)
_FAMILY_BEFORE = re.compile(r"[CK][,#-]?(?=x?[CK](?:[ewuxqlK]|C[lAIr(]))")
_FAMILY_AFTER = re.compile(r".+?[ewu].*?([(,#-]?)([CK])[)#]?$")
# ", Sp. Pl. 2: 886": a title with a volume or page, and no lower rank after it.
_PUBLICATION = re.compile(rf"(?<=[.!CS)]),(?=[CSAIu][^&r]*0[^r]*$)|u{DOT}[CA](?=[^r]*$)")
_LISTS = word_lists("kgbot.names", "grammar")
_STRESS = re.compile("[\u0300-\u0307\u0309-\u036f]")


class ParsedName(NamedTuple):
    """A scientific name and what is written with it.

    `name` is in today's typography and without authors, as in "Beta vulgaris subsp. maritima".
    `qualifier` is "cf.", "agg." or the like, and `act` is "sp. nov." or the like.
    """

    name: str
    authorship: str | None = None
    cultivar: str | None = None
    qualifier: str | None = None
    act: str | None = None


class Reading(NamedTuple):
    """A name read from tokens. It is `length` tokens long, or `extent` with its authors and act."""

    parsed: ParsedName
    genus: str
    epithet: str | None
    length: int
    extent: int


@lru_cache(maxsize=1 << 14)
def parse_name(string: str) -> ParsedName | None:
    """Read a string that is one scientific name, as lists and checklists give it; else None.

    A family before or after the name, a place of publication and a note such as "incl. …" are
    passed over. No checklist is asked, so any word in the place of an epithet is taken for one.

    >>> parse_name("Beta vulgaris L. ssp. maritima (L.) Arcang.")[:2]
    ('Beta vulgaris subsp. maritima', '(L.) Arcang.')
    >>> parse_name("Pinaceae: Pinus Abies L., Sp. Pl. 2: 1002")[:2]
    ('Pinus abies', 'L.')
    """
    words, glued = few_words(string)
    if not 0 < len(words) <= 2 * REACH:
        return None
    if not WITHIN_WORDS.isdisjoint(words):
        words, glued, _ = rejoined(words, glued)
    if "X" in words:
        pairs = zip(words, [*words[1:], "."], strict=True)
        words = ["×" if word == "X" and after != "." else word for word, after in pairs]
    line = shapes(words, glued)
    name = _without_remarks(words, line)
    return _parse(words[name], glued[name], line[name])


def rejoined(words: Sequence[str], glued: Sequence[int]) -> tuple[list[str], list[bool], list[int]]:
    """The tokens without stress marks ("Quer'cus"), and with a hyphen for a dash ("filix–mas").

    Returns the new tokens, whether each is glued to the one before, and where each ends among the
    old ones.
    """
    joined: list[str] = []
    tight: list[bool] = []
    stops: list[int] = []
    at = 0
    while at < len(words):
        word, after = words[at], words[at + 1] if at + 1 < len(words) else ""
        inside = joined and joined[-1].isalpha() and after.islower() and glued[at] and glued[at + 1]
        # In a capitalised word after the genus, an apostrophe is an author's own: Buc'hoz.
        if (
            inside
            and word == "'"
            and after.isalpha()
            and (len(joined) == 1 or joined[-1].islower())
        ):
            joined[-1] += after
            at = stops[-1] = at + 2
        else:
            joined.append("-" if inside and word in _DASHES else word)
            tight.append(bool(glued[at]))
            stops.append(at := at + 1)
    return joined, tight, stops


def _without_remarks(words: Sequence[str], line: str) -> slice:
    """The tokens of a lone name, less the family, notes and place of publication around it."""
    first, stop = 0, len(words)
    if (family := _FAMILY_BEFORE.match(line)) and is_family(words[0]):
        first = family.end()
    if not _LISTS["notes"].isdisjoint(words):
        stop = next(at for at, word in enumerate(words) if word in _LISTS["notes"])
        stop -= line.endswith(("(", ",", "#"), 0, stop)
    if (family := _FAMILY_AFTER.match(line, first, stop)) and is_family(words[family.start(2)]):
        stop = family.start(1)
    if "0" in line or "u" in line:
        publication = _PUBLICATION.search(line, first, stop)
        stop = publication.start() if publication else stop
    return slice(first, stop)


def _parse(words: list[str], glued: list[bool], line: str) -> ParsedName | None:
    if compared := re.match(rf"q{DOT}?(?=.)", line):
        name = _parse(words[(at := compared.end()) :], glued[at:], line[at:])
        return name and name._replace(qualifier=words[0].lower() + ".")
    head = _BARE_HEAD.match(line)
    proper = head.end() if head else 0
    capitalised = _CAPITALISED_EPITHET.match(line)
    if (
        capitalised
        and not is_family(words[0])
        and (
            capitalised["announced"]
            or looks_latin(words[capitalised.end() - 1])
            or authors_follow(line, capitalised.end())
            or _INFRASPECIFIC.match(line, capitalised.end())
        )
    ):
        proper = max(proper, capitalised.end())
    reading = read_name(words, glued, proper, len(words), "bare")
    if reading is None or re.fullmatch("[.!),#]*", line[reading.extent :]):
        return reading and reading.parsed
    rest = slice(reading.extent + 1, None)
    if line[reading.extent] != "x" or not words[rest]:
        return None
    # A hybrid formula names the cross, so it must not pass for its first parent.
    if line[rest][0] in "ew":
        other = _parse([reading.genus, *words[rest]], [False, *glued[rest]], "C" + line[rest])
    else:
        other = _parse(words[rest], glued[rest], line[rest])
    return other and ParsedName(f"{reading.parsed.name} × {other.name}")


def read_name(
    words: Sequence[str],
    glued: Sequence[int],
    proper: int,
    free: int,
    setting: str,
    is_listed: Callable[[str], bool] = lambda name: False,
) -> Reading | None:
    """Read the name at the start of `words`, and what belongs to it.

    `glued` says of each word whether it follows the one before without a space. The genus and its
    epithets lie within the first `proper` words, and the next name starts no sooner than at `free`.
    `setting` is the text's language, or "bare" for a lone name. `is_listed` tells whether a
    checklist has a name, which settles whether a plain word after a doubtful marker is an epithet.
    """
    line = shapes(words, glued)
    head = _HEAD.match(line, 0, proper)
    if head is None:
        return None
    genus = _plain(words[head.start("genus")]).capitalize() + "." * (len(head["genus"]) > 1)
    epithet = _epithet(words, head, "epithet") if head["epithet"] else None
    parts = ["×", genus] if head["hybrid"] else [genus]
    if epithet:
        parts += ["×", epithet] if head["cross"] else [epithet]
    if head["third"]:
        parts.append(_epithet(words, head, "third"))
    qualifier = head["comparison"] and words[head.start("comparison")].lower() + "."
    end = head.end()
    while True:
        cited = authorship_end(line, end, setting)
        lower = _INFRASPECIFIC if epithet else _SECTION
        below = lower.match(line, cited) or (cited > end and lower.match(line, end))
        if not below:
            break
        part = _epithet(words, below, "epithet")
        if epithet and not (
            _is_lower_rank(words, below, setting) or is_listed(f"{genus} {epithet} {part}")
        ):
            break
        # Before an epithet, "spp." is a slip for "ssp.".
        marker = "subsp." if below["rank"] == "u" else _rank(words[below.start("rank")])
        parts += [marker, part if epithet else part.capitalize()]
        if epithet and below["comparison"]:
            qualifier = words[below.start("comparison")].lower() + "."
        end = below.end()
    if cited > free:
        cited = authorship_end(line[: max(free, end)], end, setting)
    if setting != "bare":
        cited = disclaimer_end(words, line[: max(free, cited)], cited, cited > end, setting)
    parsed, extent = _trailing(words, glued, line, end, cited, free, qualifier)
    return Reading(ParsedName(" ".join(parts), *parsed), genus, epithet, end, extent)


def _trailing(
    words: Sequence[str],
    glued: Sequence[int],
    line: str,
    at: int,
    cited: int,
    free: int,
    qualifier: str | None,
) -> tuple[tuple[str | None, ...], int]:
    """Authorship, cultivar, qualifier and act of a name that ends at `at`, and where they end."""
    authorship = cultivar = act = None
    if cited > at:
        stop = cited
        if "z" in line[at:cited]:
            stop = next((i for i in range(at, cited) if _sense(words, i)), cited)
        authorship, at = _joined(words, glued, at, stop).strip(", "), stop
        authorship = "L." if authorship in ("l.", "l", "L") else authorship
        authorship = authorship if authorship.strip(".,;:!*† ") else None
    found = _CULTIVAR.match(line, at)
    # Double quotes hold speech and vernacular names too.
    if found and found["quoted"]:
        first = found.start("quoted")
        if not glued[first] or (found.end() > free and not looks_latin(words[first])):
            found = None
    if found:
        cultivar, at = _joined(words, glued, *found.span(found.lastindex or 0)), found.end()
    if sense := _sense(words, at):
        qualifier, at = sense
    if found := _ACT_AFTER.match(line, at):
        act, at = _act(words[found.start(1) : found.end(1)]), found.end()
    elif (found := _QUALIFIER.match(line, at)) and not _PUBLICATION.match(line, at):
        qualifier, at = words[at].lower() + ".", found.end()
    return (authorship, cultivar, qualifier, act), at


def _sense(words: Sequence[str], at: int) -> tuple[str, int] | None:
    """Read "s. l.", "s.str." or "sensu lato"."""
    if at >= len(words) or words[at] not in ("s", "sens", "sensu"):
        return None
    second = at + 1 + (words[at + 1 : at + 2] == ["."])
    if second >= len(words) or words[second] not in _LISTS["senses"]:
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


def _is_lower_rank(words: Sequence[str], below: re.Match[str], setting: str) -> bool:
    """Whether a marker and the word after it can only be a rank and an epithet."""
    kind = below["epithet"][0]
    if kind == "C":
        return below["rank"] == "r" and looks_latin(_plain(words[below.end() - 1]))
    if below["rank"] == "r" and below["dot"]:
        return True
    if setting == "bare":
        return kind in "ew"
    # "Form" is a verb too: "Plants of Carex flava form dense tufts".
    return kind == "e" and words[below.start("rank")] != "form"


def _epithet(words: Sequence[str], match: re.Match[str], group: str) -> str:
    first, stop = match.span(group)
    return _plain("".join(words[first:stop])).lower()


def _plain(word: str) -> str:
    """Without the stress accents of old floras; a diaeresis is part of the spelling."""
    if word.isascii():
        return word
    word = _STRESS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", word.replace("æ", "ae").replace("Æ", "Ae"))


def _joined(words: Sequence[str], glued: Sequence[int], first: int, stop: int) -> str:
    return "".join([words[i] if glued[i] else " " + words[i] for i in range(first, stop)]).strip()
