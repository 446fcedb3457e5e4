"""Where a query stops being SPARQL, and why, in plain words.

The parser reports how far it looked ahead, which is often some words past the mistake. But it
can tell whether a text is the beginning of some query, and so the first wrong word can be found.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import shorten

from pyoxigraph import Store

from kgbot.graph.vocabulary import PREFIXES

_STRING = (
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\''''
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)
_IRI = r"""<[^<>"{}|^`\\\s]*>"""
# A comment, a bracket, or all up to the next space or bracket.
_WORD = re.compile(rf"#[^\r\n]*|[{{}}()]|(?:{_STRING}|{_IRI}|\\.|[^\s{{}}()#])+", re.DOTALL)
_QUOTED = re.compile(f"{_STRING}|{_IRI}", re.DOTALL)
_PREFIX = re.compile(r"(?<![\w:.-])([^\W\d_][\w.-]*|):")
# No query can end so, and thus none is ever run. No keyword is as long as these spaces.
_DEAD_END = "\n" + " " * 40 + "§"
_SIGNS = {".": "A dot", ";": "A semicolon", ",": "A comma"} | {
    sign: f"A “{sign}”" for sign in ")}({"
}
_WORDS_TO_PROVE_A_REPAIR = 3
_UNGROUPED = "A selected variable is neither in GROUP BY nor inside an aggregate such as COUNT."
_MISUSED = "it names a variable twice, or selects one that GROUP BY lacks"
_RULES = {
    "variable that is unbound": _UNGROUPED,
    "not authorized with GROUP BY": "SELECT * cannot go with GROUP BY or an aggregate.",
}


@dataclass(frozen=True)
class Mistake:
    """`line` and `column` count from 1, and `length` is that of the wrong word."""

    line: int
    column: int
    length: int
    message: str


def find_mistake(query: str, complaint: str) -> Mistake:
    """The first mistake of a query that the parser has refused with this complaint."""
    words, at = _words(query), _first_wrong(query)
    rule = next((message for part, message in _RULES.items() if part in complaint), None)
    message = rule or (_explained(query, words, at) if at < len(words) else _unfinished(words))
    start, end = words[min(at, len(words) - 1)].span() if words else (0, 0)
    line, column = query.count("\n", 0, start) + 1, start - query.rfind("\n", 0, start)
    return Mistake(line, column, end - start, message)


def _words(query: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(query) if not word[0].startswith("#")]


def _can_go_on(beginning: str) -> bool:
    try:
        Store().query(beginning + _DEAD_END, base_iri="https://example.org/", prefixes=PREFIXES)
    except SyntaxError as error:
        if place := re.match(r"error at (\d+):(\d+)", str(error)):
            return (int(place[1]), int(place[2])) >= (beginning.count("\n") + 2, len(_DEAD_END) - 1)
    return False


def _first_wrong(query: str) -> int:
    """The number of words that begin some query."""
    # A bracket stays with the word before it, since COALESCE allows no space there.
    ends = [word.end() + query.startswith("(", word.end()) for word in _words(query)]
    return bisect_left(ends, True, key=lambda end: not _can_go_on(query[:end]))


def _explained(query: str, words: list[re.Match[str]], at: int) -> str:
    word, before = words[at][0], query[: words[at].start()]
    bare, quoted = _QUOTED.sub("", word), f"“{shorten(word, 60, placeholder='…')}”"
    if re.search("[\"']", bare):
        return f"A quotation mark is not closed in {quoted}."
    known = [*PREFIXES, *re.findall(r"(?i)PREFIX\s+([\w.-]*):", before)]
    if unknown := [prefix for prefix in _PREFIX.findall(bare) if prefix not in known]:
        close = get_close_matches(unknown[0], known, n=1)
        advice = f"Did you mean “{close[0]}:”?" if close else "Declare it with PREFIX."
        return f"The prefix “{unknown[0]}:” is not known. {advice}"
    # The sign with which the query would go on furthest.
    signs = [sign for sign in _SIGNS if word not in ("}", ")") or sign in ")}"]
    reach = {sign: _first_wrong(f"{before} {sign} {query[len(before) :]}") - 1 for sign in signs}
    sign = max(reach, key=lambda sign: reach[sign])
    if reach[sign] >= min(at + _WORDS_TO_PROVE_A_REPAIR, len(words)):
        return f"{_SIGNS[sign]} seems to be missing before {quoted}."
    if word == "}":
        return f"What this “}}” closes is incomplete, or {_MISUSED}."
    return f"{quoted} cannot stand here."


def _unfinished(words: list[re.Match[str]]) -> str:
    signs = [word[0] for word in words]
    for opening, closing in ("()", "{}"):
        if signs.count(opening) > signs.count(closing):
            return f"A “{opening}” is never closed by a “{closing}”."
    return f"The query is incomplete, or {_MISUSED}."
