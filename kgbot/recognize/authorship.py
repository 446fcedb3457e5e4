"""Where the authors of a scientific name end, in a line of `kgbot.recognize.shapes`."""

import re

from kgbot.recognize.shapes import DOT

ACT = rf"(?:[urtgf]{DOT}?(?:&[urtgf]{DOT}?)?n{DOT}?|n{DOT}?[urtg]{DOT}?)"

_PARTICLES = "(?:p['.!]?){0,2}"
# "L." is an author by itself, so what follows it after a space is the next sentence.
_KNOWN = (
    rf"l'[ASC]{DOT}?|l\.(?![Il]{DOT})|{_PARTICLES}(?:(?:[Il]{DOT}-?){{1,4}}+p?(?:S|[ACK]{DOT}?)|A{DOT}?|S)"
    rf"|(?:I!){{1,3}}I{DOT}|l(?:!|(?![.a-zA-Z]))"
)
_FILIUS = rf"f(?:{DOT}|(?![ew]))(?!(?<=[^!]f{DOT})e)"
_PERSON = re.compile(
    rf"(?:(?P<known>{_KNOWN})|{_PARTICLES}(?:I')?C{DOT}?)"
    rf"(?:(?:(?<=!)|-)[ASCIl]{DOT}?){{0,3}}+(?:{_FILIUS})?"
)
_CONNECTOR = re.compile(rf"&{DOT}?(?P<others>[sw]{DOT})?|\+(?=A)")
_YEAR = re.compile(r"(?:,y(?![a-z]))?")
# What shows that an unlisted capitalised word is an author: what follows it, or its own form.
_AFTER_AUTHORS = re.compile(rf",?{ACT}|r{DOT}|(?<=y)")
_LIKE_AN_AUTHOR = re.compile(r"C(?:![,)#]|\.[a-z(])")
_LONE_WORD = re.compile(rf"C(?:{DOT}|(?=[,)(s#]|$))")
_ALL_THE_REST = re.compile(
    rf",?(?:\([^()]+\))?(?:(?!r{DOT}?[ewCK]|f{DOT}e|,?{ACT}|[xvau]|(?<![Ilp])'C).)*"
)


def authorship_end(line: str, at: int, setting: str) -> int:
    """`at` itself where no author stands there. `setting` is as for `read_name`."""
    if setting == "bare":
        return _end(_ALL_THE_REST, line, at)
    if line.startswith("(", at):
        return _combination_end(line, at)
    if line.startswith(",", at):
        # Old floras write "Arabis patens, Sulliv."
        end, known = _team(line, at + 1)
        return end if known and {".", "!"} & set(line[end - 1 : end + 1]) else at
    end, known = _team(line, at)
    if end == at or known or "&" in line[at:end]:
        return end
    if _AFTER_AUTHORS.match(line, end) or _LIKE_AN_AUTHOR.match(line, at):
        return end
    # In German any noun may follow a name; elsewhere a lone capitalised word there is an author.
    return at if setting == "de" else _end(_LONE_WORD, line, at)


def _combination_end(line: str, at: int) -> int:
    """Read "(L.) Mill.", but not "(White Willow) Hedges"."""
    close, first_known = _team(line, at + 1)
    if close == at + 1 or not line.startswith(")", close):
        return at
    end, second_known = _team(line, close + 1)
    evident = second_known or line[close - 1] == "!" or _AFTER_AUTHORS.match(line, end)
    return end if first_known or (end > close + 1 and evident) else at


def _team(line: str, at: int) -> tuple[int, bool]:
    """The end of "A, B & C ex D, 1900", and whether its first author is plainly one."""
    first = person = _PERSON.match(line, at)
    end = first.end() if first else at
    while person:
        if connector := _CONNECTOR.match(line, person.end()):
            person = None if connector["others"] else _PERSON.match(line, connector.end())
            end = person.end() if person else connector.end() if connector["others"] else end
        else:
            person = (
                _PERSON.match(line, person.end() + 1)
                if line.startswith(",", person.end())
                else None
            )
    return (_end(_YEAR, line, end), bool(first["known"])) if first else (at, False)


def _end(pattern: re.Pattern[str], line: str, at: int) -> int:
    match = pattern.match(line, at)
    return match.end() if match else at
