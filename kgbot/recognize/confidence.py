"""How sure a name is, given what the network says and what the tables and the document know."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp, log

import numpy as np

from kgbot.names.shapes import looks_latin
from kgbot.recognize.features import (
    ABBREVIATED,
    BINOMIAL,
    CAPITAL,
    EPITHET,
    EVERYDAY,
    GENUS,
    HIGHER_RANK,
    IN_BINOMIAL,
    PHRASE,
    VERNACULAR,
)
from kgbot.recognize.names import GENUS_LABEL, Name
from kgbot.recognize.prose import without_strays
from kgbot.recognize.senses import is_a_drink
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices
from kgbot.text.wordlists import word_lists

_PRODUCTS = word_lists("kgbot.recognize", "senses")["products"]
_REPORTED = 0.5
# Of a listed name it is often just the bounds that are in doubt, as in "small maple".
_REPORTED_IF_LISTED = 0.38
# Fitted on the development sets.
_SLOPE = 0.55
_SUREST = 0.9999
# Doubts, which are taken off the log odds. The networks are trained on text that is full of
# names, so they are too ready to see one in an unlisted word, or where no other is near.
_UNLISTED_VERNACULAR = 0.5
_UNLISTED_GENUS = 1.5
_UNLISTED_EPITHET = 0.5
_IN_LATIN_PROSE = 3.0
_LIKE_A_PROPER_NAME = 4.0
_PRODUCT = 1.0
_PRODUCT_ALONE = 4.0
_ALONE = 2.0
_ALONE_BUT_EVERYDAY = 0.7
# A name is alone if a stretch of this many tokens around it holds no more than a few.
_STRETCH = 2000
_FEW = 4


def calibrated(
    names: Sequence[Name],
    tokens: Tokens,
    bits: Bits,
    languages: Sequence[str],
    listed: Sequence[Tagged],
) -> Sequence[Name]:
    """The names that are likely enough to report, with their final confidence.

    Those `listed`, which were found by a table and not a network, need no evidence in prose.
    """
    likely = list(_likely(names, tokens, bits, languages))
    stops = {name.stop for name in likely}
    likely = [name for name in likely if not is_a_drink(name, tokens, name.first in stops)]
    return without_strays(likely, tokens, bits, languages, {span.first for span in listed})


def _likely(
    names: Sequence[Name], tokens: Tokens, bits: Bits, languages: Sequence[str]
) -> Iterator[Name]:
    firsts = np.array([name.first for name in names], np.intp)
    species = Counter(genus for genus, epithet in {(n.genus, n.epithet) for n in names} if epithet)
    for name, first, last, sentence, alone in zip(
        names,
        bits[firsts].tolist(),
        bits[[name.stop - 1 for name in names]].tolist(),
        tokens.sentence_of(firsts).tolist(),
        _alone(firsts, len(tokens)),
        strict=True,
    ):
        if name.genus is None:
            doubt = 0.0 if first & PHRASE or last & VERNACULAR else _UNLISTED_VERNACULAR
        elif first & (GENUS | HIGHER_RANK | ABBREVIATED) or name.parsed.act:
            doubt = 0.0
        else:
            doubt = _doubt_of_genus(name, last, species[name.genus])
            doubt += _IN_LATIN_PROSE * (languages[sentence] == "la")
        if name.epithet and last & (CAPITAL | EPITHET | IN_BINOMIAL) == CAPITAL:
            # "San Antonio", "Dschebel Safed"
            doubt += _UNLISTED_EPITHET if looks_latin(name.epithet) else _LIKE_A_PROPER_NAME
        if name.parsed.name.lower() in _PRODUCTS:
            doubt += _PRODUCT + _PRODUCT_ALONE * alone
        if alone and not first & BINOMIAL:
            doubt += _ALONE_BUT_EVERYDAY if last & EVERYDAY else _ALONE
        name.confidence = _with_doubt(name.confidence, doubt)
        if name.confidence >= (_REPORTED if doubt else _REPORTED_IF_LISTED):
            yield name


def _alone(firsts: Indices, length: int) -> list[bool]:
    if length < _STRETCH:
        return [False] * len(firsts)
    stretches = np.clip(firsts - _STRETCH // 2, 0, length - _STRETCH)
    near = firsts.searchsorted(stretches + _STRETCH) - firsts.searchsorted(stretches)
    return list((near <= _FEW).tolist())


@lru_cache(maxsize=1 << 14)
def _with_doubt(confidence: float, doubt: float) -> float:
    stated = min(max(confidence, 1 - _SUREST), _SUREST)
    return 1 / (1 + exp(_SLOPE * (doubt - log(stated / (1 - stated)))))


def _doubt_of_genus(name: Name, last: int, species: int) -> float:
    """An unlisted genus is hardly a slip if it has an author, or other species in the document."""
    if not name.epithet:
        return _UNLISTED_GENUS * (name.label == GENUS_LABEL and not species)
    lone = species < 2 and not name.parsed.authorship
    return _UNLISTED_GENUS * lone + _UNLISTED_EPITHET * (not last & EPITHET)
