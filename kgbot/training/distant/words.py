"""A text as the gazetteers see it: paragraphs of words, a hyphenated compound being one word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

_OPENERS = frozenset(".!?:\"'“„‘‚«»")


class Word(NamedTuple):
    """`initial` says that a capital letter here tells nothing, as at the start of a sentence."""

    text: str
    start: int
    end: int
    glued: bool
    initial: bool


class Hit(NamedTuple):
    """Words that are a name, or may be one. `label` is the best guess, if there is any."""

    first: int
    stop: int
    label: str | None
    sure: bool = True


def lexicon(language: str) -> dict[str, frozenset[str]]:
    return word_lists("kgbot.training.distant", language)


def paragraphs(tokens: Tokens) -> Iterator[list[Word]]:
    forms = tokens.words(0, len(tokens))
    gaps = tokens.gaps.tolist()
    places = zip(forms, tokens.starts.tolist(), tokens.ends.tolist(), gaps, strict=True)
    words: list[Word] = []
    for form, start, end, gap in places:
        if gap == Gap.PARAGRAPH and words:
            yield words
            words = []
        if form[0].isalpha() and _ends_in_hyphen(words) and gap != Gap.SPACE:
            words.pop()
            words[-1] = words[-1]._replace(text=f"{words[-1].text}-{form}", end=end)
        else:
            initial = not words or words[-1].text in _OPENERS or words[-1].text.startswith("--")
            words.append(Word(form, start, end, gap == Gap.NONE, initial))
    if words:
        yield words


def _ends_in_hyphen(words: list[Word]) -> bool:
    return (
        len(words) > 1
        and words[-1].text == "-"
        and words[-1].glued
        and words[-2].text[-1].isalpha()
    )


def text_at(words: Sequence[Word], index: int) -> str:
    return words[index].text if 0 <= index < len(words) else ""


def phrase(words: Sequence[Word]) -> str:
    if len(words) == 1:
        return words[0].text
    return "".join(word.text if word.glued else f" {word.text}" for word in words).lstrip()
