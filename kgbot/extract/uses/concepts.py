"""The normal terms for purposes and plant parts, and how a text's words are matched to them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Literal, NamedTuple

from kgbot.extract.uses.spelling import LANGUAGES, key_stem, word_keys
from kgbot.text.wordlists import data_table

NO_ADVICE = "These are a book's statements, found by a program. They are no medical advice."

Scheme = Literal["purposes", "parts"]

_WORD = re.compile(r"[^\W\d_]{2,}")
_LITTLE_WORDS = {"of", "the", "and", "to", "der", "und", "für", "de", "du", "des", "la", "et", "au"}
_AFTER_HEAD = {
    "of",
    "in",
    "from",
    "with",
    "on",
    "upon",
    "and",
    "or",
    ",",
    "und",
    "oder",
    "der",
    "des",
}
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 4, 3


class Concept(NamedTuple):
    """`wordings` has a list for each of `LANGUAGES`, and the first of each is the label.

    `icpc` is a chapter of ICPC-2, and `tdwg` a state of the Economic Botany standard.
    An `old` term has no safe equivalent today.
    """

    term: str
    wordings: tuple[tuple[str, ...], ...]
    broader: str | None = None
    category: str | None = None
    icpc: str | None = None
    tdwg: str | None = None
    old: bool = False


@cache
def concepts(scheme: Scheme) -> dict[str, Concept]:
    """By their terms."""
    found = {}
    for group in data_table(__package__, scheme)["group"]:
        shared = {key: value for key, value in group.items() if key != "terms"}
        for line in group["terms"].splitlines():
            head, _, rest = line.partition(":")
            term, _, broader = head.partition(" < ")
            lists = (words.split(",") for words in f"{term},{rest}".split("|"))
            wordings = tuple(tuple(filter(None, map(str.strip, words))) for words in lists)
            found[term] = Concept(term, wordings, broader or None, **shared)
    return found


def wording_stems(wording: str, language: str) -> frozenset[str]:
    words = _WORD.findall(wording)
    return frozenset(_stem(word, language) for word in words if word not in _LITTLE_WORDS)


def normal_term(
    words: Sequence[str], nearby: Sequence[str], language: str, category: str | None
) -> str | None:
    """The term for a purpose of this category, or without a category for a part.

    The wording with the most words wins. Some of them may be `nearby`, as the verb is in "it stops
    the *courses*". Of equally long ones a vague one loses, and then the phrase's head decides:
    a "spasmodic cough of consumption" is a cough.
    """
    wordings = _wordings(tuple(words), language, category)
    if wordings and not wordings[0][0]:
        return wordings[0][1]
    present = set(map(_stem, nearby, repeat(language))) if wordings else set()
    for missing, term in wordings:
        if missing <= present:
            return term
    return None


@lru_cache(maxsize=1 << 14)
def _wordings(
    words: tuple[str, ...], language: str, category: str | None
) -> list[tuple[frozenset[str], str]]:
    """Those that share a word with a phrase, best first: the stems that it lacks, and the term."""
    index = _index(language, category)
    if language != "fr":  # French puts the head before its attributes.
        end = next((at for at, word in enumerate(words) if word in _AFTER_HEAD), len(words))
        words = words[:end][::-1] + words[end:]
    own = [_stem(word, language) for word in words]
    if language == "de":
        own = [next(filter(index.__contains__, _heads(each)), each) for each in own]
    found = [wording for each in own for wording in index.get(each, ())]
    found.sort(key=itemgetter(2), reverse=True)
    return [(stems.difference(own), term) for stems, term, _ in found]


@lru_cache(maxsize=1 << 16)
def _stem(word: str, language: str) -> str:
    [key] = word_keys([word], language)
    return key if key in data_table(__package__, "purposes")["whole"] else key_stem(key, language)


def _heads(word: str) -> Iterator[str]:
    """A German word, and then what it could be a compound of: "Reizhusten" is a "Husten"."""
    yield word
    yield from (word[at:] for at in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1))


@cache
def _index(
    language: str, category: str | None
) -> dict[str, list[tuple[frozenset[str], str, float]]]:
    """For each stem the wordings that have it, with their terms and how much they say."""
    index, vague = defaultdict(list), data_table(__package__, "purposes")["vague"]
    for concept in concepts("purposes" if category else "parts").values():
        if concept.category == category:
            for wording in concept.wordings[LANGUAGES.index(language)]:
                for each in (stems := wording_stems(wording, language)):
                    index[each].append(
                        (stems, concept.term, len(stems) - (concept.term in vague) / 2)
                    )
    return dict(index)
