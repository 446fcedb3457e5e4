"""What the network is told about each word, beside its spelling."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.people.authorities import authorities, authority_key
from kgbot.extract.places.defaults import default_index
from kgbot.extract.places.index import LANDMARK_RENOWN
from kgbot.extract.places.names import has_place_ending, name_key, term_forms
from kgbot.extract.places.terms import abbreviations, kinds_of
from kgbot.recognize.tagger import Bits
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

NAME = "entities-2"

# The lower sixteen bits are the word's code in the lexicon.
(
    TOWN,
    WELL_KNOWN,
    AUTHOR,
    TERM_BEFORE,
    TERM_AFTER,
    PLACE_ENDING,
    PLACE_NOUN,
    TITLE,
    FUNCTION,
    COMMON_HEAD,
    PLACE_HEAD,
    COMMON_MODIFIER,
    INFLECTED,
    LANDMARK,
    AUTHORITY,
    ABBREVIATION,
) = (1 << bit for bit in range(16, 32))

_LARGE_TOWN = 100_000
_SHORTEST_PART = 4
_LONGEST_WORD = 40
_CACHED_WORDS = 200_000
_MODERN = {"Ae": "Ä", "Oe": "Ö", "Ue": "Ü", "th": "t", "Th": "T", "c": "k", "C": "K", "J": "I"}
_OLD_SPELLING = re.compile("^J(?=[nrst])|[AOU]e|[tT]h|[cC](?=[aoulrt])")

_known: dict[str, int] = {}


def token_features(tokens: Tokens) -> Bits:
    return np.array(word_features(tokens.forms), np.uint32)[tokens.types]


def word_features(words: Sequence[str]) -> list[int]:
    """The list of places is asked once for all the words that are new."""
    global _known
    known = _known = _known if len(_known) < _CACHED_WORDS else {}
    names = [word for word in words if word not in known and _may_be_name(word)]
    keys = list(map(name_key, names))
    sizes = default_index().renown({*keys, *(key[:-1] for key in keys if key.endswith("s"))})
    for word, key in zip(names, keys, strict=True):
        known[word] = _name_bits(word, key, sizes)
    roles = _roles()
    return [known.get(word) or roles.get(word, 0) for word in words]


def _may_be_name(word: str) -> bool:
    return word[0].isupper() and 1 < len(word) <= _LONGEST_WORD


def _name_bits(word: str, key: str, sizes: dict[str, int]) -> int:
    listed = _list_bits(key, sizes)
    if not listed and word[-1] == "s" and _list_bits(key[:-1], sizes):
        listed = INFLECTED | TOWN
    code = shipped_lexicon().code(word) or _stem_bits(word) or _compound_bits(word.capitalize())
    role = _roles().get(word) or _roles().get(word.lower(), 0) & ~(TITLE | FUNCTION)
    cited = AUTHORITY * (
        not authorities().keys().isdisjoint(map(authority_key, (word, word.removesuffix("s"))))
    )
    cited |= AUTHOR * (word.capitalize() in shipped_lexicon().authors)
    return code | listed | role | cited | PLACE_ENDING * has_place_ending(word)


@cache
def _roles() -> dict[str, int]:
    """Generic terms count in any case; titles and functions only as they are listed."""
    people = word_lists("kgbot.extract.people", "words")
    roles: dict[str, int] = defaultdict(int)
    terms = {
        TERM_BEFORE: kinds_of("before", "own_before"),
        TERM_AFTER: term_forms(),
        PLACE_NOUN: kinds_of("nouns"),
    }
    for bit, words in terms.items():
        for word in words:
            roles[word] |= bit
    for bit, name in ((TITLE, "titles"), (FUNCTION, "functions")):
        for word in people[name]:
            roles[word] |= bit | roles.get(word.lower(), 0) & ~(TITLE | FUNCTION)
    for short in abbreviations():
        roles[short.rstrip(".").rpartition(".")[2]] |= ABBREVIATION
    return dict(roles)


def _list_bits(key: str, sizes: dict[str, int]) -> int:
    if (size := sizes.get(key)) is None:
        return 0
    return TOWN | WELL_KNOWN * (size >= _LARGE_TOWN) | LANDMARK * (size >= LANDMARK_RENOWN)


def _stem_bits(word: str) -> int:
    """An unlisted form is what its stem or its modern spelling is: Englers, Aesten, Canaren."""
    word = word.capitalize()
    modern = _OLD_SPELLING.sub(lambda old: _MODERN[old[0]], word)
    stems = [modern.removesuffix(ending) for ending in ("", "s", "e", "n", "es", "en")]
    for stem in dict.fromkeys([word.removesuffix("s"), *stems]):
        if stem != word and len(stem) >= _SHORTEST_PART and (code := shipped_lexicon().code(stem)):
            return code | INFLECTED
    return 0


def _compound_bits(word: str) -> int:
    """An unlisted German compound is mostly what its parts are."""
    lexicon = shipped_lexicon()
    for cut in range(3, len(word) - _SHORTEST_PART + 1):
        if lexicon.code(head := word[cut:].capitalize()):
            modifiers = word[:cut], word[:cut].removesuffix("s"), word[:cut].removesuffix("n")
            return (
                COMMON_HEAD * lexicon.common(head, "de")
                + PLACE_HEAD * (lexicon.level(head, WordClass.PLACE, "de") == SURE)
                + COMMON_MODIFIER * any(lexicon.common(part, "de") for part in modifiers)
            )
    return 0
