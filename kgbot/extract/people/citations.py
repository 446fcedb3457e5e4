"""On whose word a text states something: "Gerard calls it", "nach Plinius"."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from kgbot.records import PersonMention, Span
from kgbot.text.folding import clean
from kgbot.text.wordlists import data_table

# In characters: how far a cited person may stand from the statement, and a cue from the person.
_FARTHEST, _CUE_REACH = 160, 60
_BREAK = re.compile(r";|\.(?:--|—)")
_MARKUP = re.compile(r"[\s_*~+=]+")


def authority_for(text: str, people: Sequence[PersonMention], words: Span) -> Span | None:
    """The mention of the person whom the sentence cites for these words, if it cites anybody.

    A person who is merely named, such as one who owned the plant, is no authority.
    """
    first = bisect_left(people, words.start - _FARTHEST, key=attrgetter("start"))
    stop = bisect_left(people, words.end + _FARTHEST, key=attrgetter("start"))
    cited = []
    for person in people[first:stop]:
        between = text[min(person.end, words.end) : max(person.start, words.start)]
        if not (person.sentence.start <= words.start < person.sentence.end) or _BREAK.search(
            between
        ):
            continue
        before = _plain(text[max(person.start - _CUE_REACH, person.sentence.start) : person.start])
        before = before.removesuffix(_plain(f"{person.title} ") if person.title else "")
        after = _plain(text[person.end : min(person.end + _CUE_REACH, person.sentence.end)])
        if person.start < words.end:
            if _cue("before").search(before) or _cue("after").match(after):
                cited.append((len(between), person))
        elif _cue("trailing").fullmatch(_plain(between).removesuffix(_plain(f"{person.title} "))):
            # "The Struthion of Dioscorides" is his, whoever reports it.
            cited.append((-1, person))
    if not cited:
        return None
    person = min(cited, key=lambda pair: pair[0])[1]
    return Span(person.start, person.end)


def is_citing_verb(word: str) -> bool:
    """Whether it is one such as "says" or "empfiehlt"."""
    return bool(_cue("verb").fullmatch(word))


def _plain(text: str) -> str:
    """In lower case and without markup. Each run of spaces, also at either end, is one space."""
    return _MARKUP.sub(" ", clean(f"|{text}|")[1:-1]).lower()


@cache
def _cue(name: str) -> re.Pattern[str]:
    cues = data_table(__package__, "citations")
    return re.compile(cues[name].replace("VERB", f"(?:{'|'.join(cues['verbs'].split())})"))
