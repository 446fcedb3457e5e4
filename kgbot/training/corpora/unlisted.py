"""Leave open the words of a book that may be names which no table has."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kgbot.training.distant.words import lexicon
from kgbot.training.sentences import OUTSIDE, Sentence, entities

_ENDING = 3
_RISKY_SHARE = 0.1
_COMMON_WORD = 25
_JOINS = (",", "and", "or", "und", "oder")


def doubt_unlisted(
    sentences: Sequence[Sentence], everyday: set[str], language: str
) -> list[Sentence]:
    """Doubt a rare capitalised word that ends as the book's names do, or stands beside one."""
    counts = Counter(word for sentence in sentences for word in sentence.words)
    capitalised = [word for word in counts if word[0].isupper() and len(word) > _ENDING]
    authors = {word for sentence in sentences for word in _authors(sentence, language)}
    rare = {
        word
        for word in capitalised
        if counts[word.lower()] < counts[word] < _COMMON_WORD
        and word not in authors
        and not _is_everyday(word, everyday)
        and word.lower() not in lexicon(language)["other_sense"]
    }
    named = {word for words, tags in sentences for a, b, _ in entities(tags) for word in words[a:b]}
    endings = Counter(map(_ending, capitalised))
    risky = Counter(_ending(word) for word in capitalised if word in named)
    # An ending that the book hardly has says nothing either way, so it counts as a risk.
    doubted = {
        word
        for word in rare
        if not word.isupper() and risky[_ending(word)] + 0.5 > _RISKY_SHARE * endings[_ending(word)]
    }
    return [_doubt(sentence, doubted, rare) for sentence in sentences]


def _ending(word: str) -> str:
    return word[-_ENDING:].lower()


def _is_everyday(word: str, everyday: set[str]) -> bool:
    """Whether it is an everyday word, or a compound that ends in an everyday noun."""
    tails = (word[cut:].capitalize() for cut in range(3, len(word) - _ENDING))
    return word in everyday or not everyday.isdisjoint(tails)


def _authors(sentence: Sentence, language: str) -> Iterator[str]:
    """English floras put a comma before the author; German ones, before the vernacular name."""
    words = (*sentence.words, ".", ".", ".")
    for _, end, label in entities(sentence.tags):
        at = end + (words[end] == "," and language == "en")
        if label.startswith("lat_") and words[at + 1] in (".", ")", "," if at == end else "."):
            yield words[at]


def _doubt(sentence: Sentence, doubted: set[str], rare: set[str]) -> Sentence:
    words, tags = sentence
    opened = set()
    for at, word in enumerate(words):
        if word in doubted or (word in rare and _beside_a_name(sentence, at)):
            # The rest of a hyphenated word goes with it.
            steps = [step for step in (-1, 1) if _word(sentence, at + step) == "-"]
            opened |= {at, *(at + step * far for step in steps for far in (1, 2))}
    left = (None if at in opened and tag == OUTSIDE else tag for at, tag in enumerate(tags))
    return Sentence(words, tuple(left))


def _beside_a_name(sentence: Sentence, at: int) -> bool:
    """Whether a word is listed with other names, or is the gloss or the glossed of one."""
    tags = (*sentence.tags, OUTSIDE, OUTSIDE)
    listed = _word(sentence, at - 1) in _JOINS and tags[at - 2] != OUTSIDE
    glossed = _word(sentence, at + 1) in (*_JOINS, "(") and tags[at + 2] != OUTSIDE
    gloss = _word(sentence, at - 1) == "(" and sentence.words[at].isupper()
    return listed or glossed or gloss


def _word(sentence: Sentence, at: int) -> str:
    return sentence.words[at] if 0 <= at < len(sentence.words) else ""
