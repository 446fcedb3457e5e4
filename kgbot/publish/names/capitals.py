"""English names as they stand within a sentence: "common yarrow", but "English oak"."""

import re

from kgbot.backbone.lookup import Backbone
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon

_WORD = re.compile(r"[^\W\d_]+(?:['’]s?)?")
# As "Queen Anne's lace" does, whose capitals no habit of a table explains.
_OPENS_WITH_A_NAME = re.compile(r"(?:[A-Z]\S+ ){2,}[a-z][a-z -]+").fullmatch
_NAMES_WEIGHED = 40


def with_proper_capitals(name: str, backbone: Backbone) -> str:
    """Books and name tables capitalise each in their own way, so only proper nouns keep theirs."""
    listed = (usage.name for usage in backbone.vernacular(name, "en"))
    for spelling in listed:
        if spelling.lower() == name.lower() and _OPENS_WITH_A_NAME(spelling):
            return spelling

    def cased(word: re.Match[str]) -> str:
        if not _is_proper(word[0], word.end() == len(name), backbone):
            return word[0].lower()
        return word[0][0].upper() + word[0][1:]

    return _WORD.sub(cased, name)


def _is_proper(word: str, is_last: bool, backbone: Backbone) -> bool:
    """By how the listed names that begin with the word spell it; else by what it usually is."""
    capitalised = small = 0
    for listed in backbone.vernaculars_starting(word, "en", _NAMES_WEIGHED):
        first = "".join(_WORD.findall(listed)[:1])
        if first.lower() == word.lower():
            small += first.islower()
            # Where every word has a capital, that says nothing of any one.
            capitalised += not first.islower() and listed[len(first) :].islower()
    if capitalised or small:
        # Some tables begin every name with a capital, but none writes "english".
        return capitalised > 3 * small
    stem = re.sub("['’]s?$", "", word)
    if word.islower() or stem != word:
        return not word.islower()
    # The last word says what the plant is, and many such words are surnames too.
    kinds = (WordClass.GIVEN, WordClass.PLACE, *[WordClass.SURNAME] * (not is_last))
    return any(shipped_lexicon().level(word, kind, "en") == SURE for kind in kinds)
