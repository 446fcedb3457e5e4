"""Folk names that no table has, known only by their place in a list of a plant's other names."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from kgbot.recognize.features import CAPITAL, HYPHEN, POSSESSIVE, WORD
from kgbot.recognize.spans import firsts_of
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

_LISTS = word_lists("kgbot.recognize", "enumerations")
_NOT_IN_A_NAME = _LISTS["remarks"] | word_lists("kgbot.recognize", "scope")["function_words"]
_LONGEST_NAME = 4
_LONGEST_GAP = 20
_CONFIDENCE = 0.9


def enumerated(
    spans: Sequence[Tagged], tokens: Tokens, bits: Bits, ordinary: Callable[[str], bool]
) -> Iterator[Tagged]:
    """The "Chrottepösche" of "auch Kuhblume, Chrottepösche oder Pusteblume genannt".

    Such a name follows a tagged one, comes before another or the end of the list, and has a word
    that is not `ordinary`.
    """
    if not spans or _LISTS["naming"].isdisjoint(tokens.forms):
        return
    naming = np.fromiter(map(_LISTS["naming"].__contains__, tokens.forms), np.bool_)
    names_one = np.logical_or.reduceat(naming[tokens.types], tokens.sentences[:-1])
    homes = tokens.sentence_of(firsts_of(spans))
    for at in np.flatnonzero(names_one[homes]).tolist():
        span, following = spans[at], spans[at + 1 : at + 2]
        if span.label not in ("de_species", "en_species"):
            continue
        stop = min(tokens.sentences.item(homes[at] + 1), span.stop + _LONGEST_GAP)
        ends_at_name = bool(following) and following[0].first < stop
        words = tokens.words(span.stop, following[0].first if ends_at_name else stop)
        closing = next((n for n, word in enumerate(words) if word in _LISTS["closing"]), None)
        if closing is not None:
            words = [*words[:closing], ","]
        elif not (ends_at_name and following[0].label == span.label):
            continue
        if words and {words[0], words[-1]} <= _LISTS["separators"]:
            for first, end in _items(words, span.stop, bits, span.label):
                if not all(map(ordinary, tokens.words(first, end))):
                    yield Tagged(first, end, span.label, _CONFIDENCE)


def _items(words: Sequence[str], first: int, bits: Bits, label: str) -> list[tuple[int, int]]:
    """The runs between the separators; none unless each could be a name."""
    items = []
    for separator, group in groupby(words, _LISTS["separators"].__contains__):
        item = list(group)
        stop = first + len(item)
        if not separator:
            own = bits[first:stop]
            if (
                len(item) > _LONGEST_NAME
                or not _NOT_IN_A_NAME.isdisjoint(item)
                or not (own & (WORD | HYPHEN | POSSESSIVE)).all()
                or (label == "de_species" and not own[-1] & CAPITAL)
            ):
                return []
            items.append((first, stop))
        first = stop
    return items
