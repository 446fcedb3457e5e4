"""One letter for each word's part in a scientific name, so that the grammar can be patterns.

A  an author's abbreviation    S  an author's surname      I  an initial   l  the initial L
C  another capitalised word    K  a word in capitals       y  a year       0  another number
e  a Latin-looking word        w  another lower-case word  s  a function word
r  an infraspecific rank       g  an infrageneric rank     f  filius or forma
q  cf. or aff.                 a  agg.                     u  sp. or spp.  v  cv.
t  comb., syn. and the like    n  nov.                     x  a hybrid sign
&  a connector of authors      +  "and"                    p  a particle of a surname
z  sensu, auct.                Q  a double quote           #  any other sign
m  a rank that is an everyday word too, such as "form"
.  a full stop                 !  a full stop with no space after it
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from kgbot.names.ranks import (
    EVERYDAY_MARKERS,
    FORMER_MARKERS,
    INFRAGENERIC_MARKERS,
    INFRASPECIFIC_MARKERS,
)
from kgbot.text.wordlists import data_table, word_lists

DOT = "[.!]"

_LISTS = word_lists("kgbot.names", "grammar")
# After a genus or a vernacular name, these say that the species is left open.
UNNAMED_SPECIES = _LISTS["unnamed"] | {"species"}
COMPARISONS = frozenset(
    case(word) for word in _LISTS["comparisons"] for case in (str.lower, str.title, str.upper)
)
_AUTHORS = data_table("kgbot.names", "authors")
_LOWER_CASE = {
    word: shape
    for words, shape in (
        (word_lists("kgbot.text", "languages")["en"] - {"in"}, "s"),
        (word_lists("kgbot.text", "languages")["de"], "s"),
        (_LISTS["particles"], "p"),
        ((INFRASPECIFIC_MARKERS | FORMER_MARKERS) - EVERYDAY_MARKERS, "r"),
        (INFRAGENERIC_MARKERS - EVERYDAY_MARKERS, "g"),
        (_LISTS["filius"], "f"),
        (_LISTS["comparisons"], "q"),
        (_LISTS["aggregates"], "a"),
        (_LISTS["unnamed"], "u"),
        (_LISTS["acts"], "t"),
        (_LISTS["novelty"], "n"),
        (_LISTS["connectors"], "&"),
        (_LISTS["conjunctions"], "+"),
        (("x", "×", "✕"), "x"),
        (("cv",), "v"),
        (INFRASPECIFIC_MARKERS & EVERYDAY_MARKERS, "m"),
        (("sensu", "sens", "auct", "auctt", "auctorum", "hort"), "z"),
    )
    for word in words
}
_EXACT = {
    **dict.fromkeys(_AUTHORS["abbreviated_authors"].split(), "A"),
    **dict.fromkeys(_AUTHORS["authors"].split(), "S"),
    **{mark: mark for mark in ".,()-'"},
    **dict.fromkeys("‘‚`", "'"),
    **dict.fromkeys('"“”„', "Q"),
    "'s": "s",
    "Species": "w",
    "L": "l",
    "l": "l",
    "s": "z",
}
_LATIN_ENDINGS = (
    *("a", "um", "us", "is", "ans", "ens", "olor", "oides", "ae", "ense", "ale", "ele", "ile"),
    *("i", "ior", "fer", "ger"),
)
_OTHER_ENDINGS = ("ous", "ai", "ei", "oi", "ui")
_YEAR = re.compile(r"1[7-9]\d\d|20\d\d")


def looks_latin(word: str) -> bool:
    return len(word) > 3 and word.endswith(_LATIN_ENDINGS) and not word.endswith(_OTHER_ENDINGS)


def shapes(words: Sequence[str], glued: Sequence[int]) -> str:
    """`glued` says of each word whether it follows the one before without a space."""
    line = "".join(map(shape, words))
    at = line.find(".", 0, -1)
    while at >= 0:
        if glued[at + 1]:
            line = f"{line[:at]}!{line[at + 1 :]}"
        at = line.find(".", at + 1, -1)
    return line


@lru_cache(maxsize=1 << 16)
def shape(word: str) -> str:
    if known := _EXACT.get(word) or _LOWER_CASE.get(word):
        return known
    if word.isdigit():
        return "y" if _YEAR.fullmatch(word) else "0"
    if not word[0].isalpha():
        return "#"
    if word[0].islower():
        return "e" if looks_latin(word) else "w"
    if len(word) == 1:
        return "I"
    marker = _LOWER_CASE.get(word.lower(), "")
    if marker and marker in "rgqau":
        return marker
    return "K" if word.isupper() else "C"
