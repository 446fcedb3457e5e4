"""Patterns for German names: compounds, a capitalised adjective, a flora's "Zitter-P."."""

import re
from collections.abc import Sequence

from kgbot.training.distant.vernacular import VernacularNames
from kgbot.training.distant.words import Hit, Word, lexicon, phrase, text_at

_INFLECTED = re.compile(r"(.{3,}?)e[rsnm]?")
_SHORTENED = re.compile(r"(?:\w{3,}-|\w{3,}e[rs]? )(?:[A-ZÄÖÜ]|Sch|St|Sp|Ch)")
_SHORTEST_HEAD = 4


def is_capitalised_adjective(word: str) -> bool:
    match, words = _INFLECTED.fullmatch(word.lower()), lexicon("de")
    if match is None or not word[0].isupper():
        return False
    return match[1] in words["adjectives"] or match[1].endswith(tuple(words["adjective_endings"]))


class GermanNames(VernacularNames):
    def _listed_name(self, words: Sequence[Word], at: int) -> Hit | None:
        """In its keys a flora cuts the genus's name short: "Zitter-P.," and "Gelbliche S.,"."""
        if self._botanical and words[at].text[0].isupper():
            stop = at + 1 if "-" in words[at].text else at + 2
            closed = text_at(words, stop) == "." and text_at(words, stop + 1) == ","
            if closed and _SHORTENED.fullmatch(phrase(words[at:stop])):
                return Hit(at, stop + 1, self._species, words[at].initial)
        return super()._listed_name(words, at)

    def _judge_word(self, word: str) -> tuple[str | None, bool]:
        return super()._judge_word(word) if word[0].isupper() else (None, False)

    def _ends_name(self, word: str) -> bool:
        return word[0].isupper() and super()._ends_name(word)

    def _judge_compound(self, word: str) -> tuple[str | None, bool]:
        """A compound is what its last part is: "Gartenerdbeere" is a plant, "Anisgeruch" none."""
        key = word.lower()
        if key.endswith(tuple(self._words["germanised_endings"])):
            return self._family, self._botanical
        if key.endswith(tuple(self._words["plain_endings"])):
            return None, False
        first, hyphen, last = word.rpartition("-")
        if hyphen:
            label, sure = self._single(last) if last else (None, False)
            if label and self._botanical and len(first) > 2:
                return label, sure
        elif self._botanical:
            for cut in range(3, len(key) - _SHORTEST_HEAD + 1):
                head = key[cut:].capitalize()
                typical = key[:cut] in self._words["compound_modifiers"]
                plain = key[cut:] in self._words["names"]
                if (
                    (typical or plain or len(head) > 7)
                    and self._listed(head)
                    and self._single(head)[1]
                ):
                    return self._label(word), typical
        plant_like = key.endswith(tuple(self._words["name_endings"]))
        return (self._label(word) if plant_like and len(key) > 7 else None), False

    def _modifies(self, word: Word) -> bool:
        return is_capitalised_adjective(word.text)

    def _modified(self, words: Sequence[Word], at: int, head: Hit) -> Hit | None:
        """German capitalises an adjective inside a sentence only where it is part of a name."""
        sure = head.sure and self._botanical and not words[at].initial
        return Hit(at, head.stop, head.label, sure)
