"""What the network is told about each word, beside its spelling."""

from functools import lru_cache

import numpy as np

from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.places.defaults import default_index
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import generic_term, name_key, read_name
from kgbot.extract.places.terms import kinds_of
from kgbot.recognize.tagger import Bits
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

NAME = "entities-1"

LEXICON = 0xFFFF
(
    TOWN,
    WELL_KNOWN,
    GENITIVE,
    TERM_BEFORE,
    TERM_AFTER,
    PLACE_ENDING,
    PLACE_NOUN,
    TITLE,
    FUNCTION,
    COMMON_HEAD,
    PLACE_HEAD,
    COMMON_MODIFIER,
) = (1 << bit for bit in range(16, 28))

_LARGE_TOWN = 100_000
_SHORTEST_PART = 4
_LONGEST_WORD = 40


def token_features(tokens: Tokens) -> Bits:
    return np.fromiter(map(word_features, tokens.forms), np.uint32, len(tokens.forms))[tokens.types]


@lru_cache(maxsize=200_000)
def word_features(word: str) -> int:
    if not word[0].isalpha() or len(word) > _LONGEST_WORD:
        return 0
    bits = _role_bits(word)
    if len(word) < 2 or not word[0].isupper():
        return bits
    lexicon = shipped_lexicon()
    code, listed = lexicon.code(word), _list_bits(word)
    if not listed and word[-1] == "s" and _list_bits(word[:-1]):
        listed = GENITIVE
    if read_name(word).kind:
        bits |= PLACE_ENDING
    return bits | listed | (code or _compound_bits(word.capitalize()))


def _role_bits(word: str) -> int:
    people, lower = word_lists("kgbot.extract.people", "words"), word.lower()
    return (
        TERM_BEFORE * (lower in kinds_of("before", "own_before"))
        + TERM_AFTER * (generic_term(word) is not None)
        + PLACE_NOUN * (lower in kinds_of("nouns"))
        + TITLE * (word in people["titles"] or word in people["doubtful_titles"])
        + FUNCTION * (word in people["functions"])
    )


def _list_bits(word: str) -> int:
    key = name_key(word)
    if key in landmarks():
        return WELL_KNOWN
    size = default_index().largest(key)
    return 0 if size is None else TOWN | WELL_KNOWN * (size >= _LARGE_TOWN)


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
