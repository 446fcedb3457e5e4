"""The titles and functions before a name: "Herr Prof. Dr.", "the guide"."""

from kgbot.extract.entities.features import FUNCTION, TITLE
from kgbot.extract.entities.reading import Reading
from kgbot.text.wordlists import word_lists

WORDS = word_lists(__package__, "words")

_MOST_DEGREES = 3
_LONGEST_TITLES = 8


def is_title(reading: Reading, at: int) -> bool:
    """Whether the word is a title of what follows it. Herr König has only the one."""
    if not reading.bits.item(at) & (TITLE | FUNCTION):
        return False
    following = past_title(reading, at)
    if not reading.joined(following) or ends_sentence(reading, at):
        return False
    return reading.words[following][0].isupper() or reading.words[following] in WORDS["particles"]


def ends_sentence(reading: Reading, at: int) -> bool:
    """A full stop after a title that is written out is no abbreviation mark."""
    return reading.word(at + 1) == "." and reading.words[at] not in WORDS["abbreviated"]


def past_title(reading: Reading, at: int) -> int:
    at += 1 + (reading.word(at + 1) == ".")
    for _ in range(_MOST_DEGREES):
        if reading.word(at) in WORDS["degrees"]:
            at += 1 + (reading.word(at + 1) == ".")
    return at


def titles_before(reading: Reading, first: int) -> str | None:
    start = first
    for at in range(first - 1, max(first - _LONGEST_TITLES, -1), -1):
        if is_title(reading, at) and past_title(reading, at) == start:
            start = at
    return reading.spelling(start, first) if start < first else None
