"""The authors of a scientific name: where their citation ends, and whether two are the same."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from kgbot.names.shapes import DOT
from kgbot.text.folding import name_words
from kgbot.text.wordlists import data_table

ACT = rf"(?:[urtgf]{DOT}?(?:&[urtgf]{DOT}?)?n{DOT}?|n{DOT}?[urtg]{DOT}?)"

_PARTICLES = "(?:p['.!]?){0,2}"
# "L." is an author by itself, so what follows it after a space is the next sentence.
_KNOWN = (
    rf"l'[ASC]{DOT}?|l\.(?![Il]{DOT})"
    rf"|{_PARTICLES}(?:(?>(?:[Il]{DOT}-?){{1,4}})p?(?:S|[ACK]{DOT}?)|A{DOT}?|S)"
    rf"|(?:I!){{1,3}}I{DOT}|l(?:!|(?![.a-zA-Z]))"
)
_FILIUS = rf"f(?:{DOT}|(?![ew]))(?!(?<=[^!]f{DOT})e)"
_PERSON = re.compile(
    rf"(?:(?P<known>{_KNOWN})|{_PARTICLES}(?:I')?C{DOT}?)"
    rf"(?>(?:(?:(?<=!)|-)[ASCIl]{DOT}?){{0,3}})(?:{_FILIUS})?"
)
_CONNECTOR = re.compile(rf"&{DOT}?(?P<others>[sw]{DOT})?|\+(?=A)")
_YEAR = re.compile(r"(?:,y(?![a-z]))?")
# What shows that an unlisted capitalised word is an author: what follows it, or its own form.
_AFTER_AUTHORS = re.compile(rf",?{ACT}|r{DOT}|(?<=y)")
_LIKE_AN_AUTHOR = re.compile(r"C(?:![,)#Q]|\.[a-z(])")
_LONE_WORD = re.compile(rf"C(?:{DOT}|(?=[,)(s#Q]|$))")
# Up to "sp. nov.", names of any form are authors, such as "Bo Li", unless a sentence ends there.
_ANY_TEAM = r"(?:(?![^I]\.[CS])[CSAIlp&.!,'-])+?"
_UP_TO_ACT = re.compile(rf"(?:\({_ANY_TEAM}\))?(?=[CSAIlp]){_ANY_TEAM}(?=,?{ACT})")
_ALL_THE_REST = re.compile(
    rf",?(?:\([^()]+\))?(?:(?!r{DOT}?[ewCK]|f{DOT}e|,?{ACT}|[xvau]|(?<![Ilp])'C|(?<!Q)Q[CKS][^Q,()&]{{0,6}}Q(?!Q)|m{DOT}?[ew]).)*"
)
_EVIDENT_AUTHORS = re.compile(rf",?\(?[lA](?:{DOT}|$)(?!e)|\(?I{DOT}[IACS]|S")
_DISCLAIMER = re.compile(rf",?(?P<bracket>\()?(?P<word>[zws]){DOT}?")
_ANY_AUTHORS = re.compile(r"(?:[CSAIp][.!&]{0,2}){1,4}(?=[,(]w)")
# "auct. europ.", "auct. mult."
_WHICH_AUTHORS = re.compile(rf"[ew]{DOT}(?=,?[ws]|$)")
_AUCTORUM = ("auct", "auctt", "auctorum")
_NEGATIONS = ("non", "nec", "not", "nicht")
_DISCLAIMING = frozenset(_AUCTORUM + _NEGATIONS)

_BETWEEN_AUTHORS = re.compile(r"[(),&;:]|\b(?:ex|et|in|and|und|emend|em|ampl|corr)\b")
_MISAPPLIED = re.compile(rf"\b(?:{'|'.join(_AUCTORUM)}|sensu|hort)\b(?!\.? (?:lato|stricto|ex)\b)")
_NEGATED = re.compile(rf"\b(?:{'|'.join(_NEGATIONS)})\b(.*)")
_NO_AUTHORS = re.compile(rf"{_NEGATED.pattern}|\bnom\..*")
_UMLAUT = re.compile("(?<=[aou])e")


def authorship_end(line: str, at: int, setting: str) -> int:
    """Where the authors end that start at `at` in a line of `shapes`; `at` if there are none.

    `setting` is the text's language, or "bare" for a lone name.
    """
    if setting == "bare":
        return _end(_ALL_THE_REST, line, at)
    if "n" in line and (authors := _UP_TO_ACT.match(line, at)):
        return authors.end()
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


def authors_follow(line: str, at: int) -> bool:
    """Whether what stands at `at` is plainly an author, such as "L.", "(Mill.)" or "A. Gray"."""
    return bool(_EVIDENT_AUTHORS.match(line, at))


def disclaimer_end(words: Sequence[str], line: str, at: int, cited: bool, language: str) -> int:
    """The end of "auct. non L." or ", non Mill." in running text; `at` if none starts there.

    `cited` says whether authors stand before `at`.
    """
    if _DISCLAIMING.isdisjoint(words[at : at + 10]):
        return at
    # Before "non L.", any capitalised words are authors.
    end, position, bracket = at, _end(_ANY_AUTHORS, line, at), False
    while found := _DISCLAIMER.match(line, position):
        word, position = words[found.start("word")], found.end()
        bracket = bracket or bool(found["bracket"])
        if word in _AUCTORUM:
            end = position = _end(_WHICH_AUTHORS, line, position)
        elif word in _NEGATIONS and (cited or end > at or word in ("non", "nec")):
            position = authorship_end(line, position, language)
            # The "L." of "not L. perenne" is a genus.
            if position == found.end() or line.startswith("l.e", found.end()):
                break
            end = position
        elif word != "sensu":
            break
    if bracket and end > at:
        return end + 1 if line.startswith(")", end) else end
    return end


def is_misapplied(authorship: str) -> bool:
    """Whether the citation says, as with "auct." or "hort.", that the name was used wrongly."""
    return bool(_MISAPPLIED.search(authorship))


def basionym_authors(authorship: str) -> str:
    """Those who first published the epithet: "L." in "(L.) Mill.", and in "L." itself."""
    return authorship[1:].partition(")")[0] if authorship.startswith("(") else authorship


def excluded_authors(authorship: str) -> str | None:
    """Those after "non", who gave the same name to another plant: "L." in "Blanco, non L."."""
    negated = _NEGATED.search(authorship)
    return negated and negated[1].strip()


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


def same_author(one: str, other: str) -> bool:
    """True if any surname agrees, abbreviated or not: old floras often cite only one of several.

    >>> same_author("(L.) H.Karst.", "Karsten"), same_author("L.", "Lam.")
    (True, False)
    """
    return one == other or any(
        _abbreviates(a, b) or _abbreviates(b, a) for a in _surnames(one) for b in _surnames(other)
    )


def _abbreviates(short: str, long: str) -> bool:
    return short == long or (len(short) > 1 and long.startswith(short))


def _folded(author: str) -> list[str]:
    """Lower-case words in which "Münchh.", "Muenchh." and "Munchh." are alike."""
    return [_UMLAUT.sub("", word).replace("ø", "o") for word in name_words(author)]


@cache
def _usual_forms() -> dict[str, str]:
    groups = (_folded(" ".join(forms)) for forms in data_table("kgbot.names", "authors")["forms"])
    return {form: forms[0] for forms in groups for form in forms}


@lru_cache(maxsize=50_000)
def _surnames(citation: str) -> tuple[str, ...]:
    particles = data_table("kgbot.names", "authors")["no_surnames"]
    surnames = []
    for author in _BETWEEN_AUTHORS.split(_NO_AUTHORS.sub("", citation)):
        words = _folded(author.replace(".", " "))
        words = [word for word in words if word.isalpha() and word not in particles]
        if words:
            surname = "".join(words) if "".join(words) in _usual_forms() else words[-1]
            surnames.append(_usual_forms().get(surname, surname))
    return tuple(surnames)
