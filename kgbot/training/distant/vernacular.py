"""Vernacular names: the backbone's tables, corrected by patterns for what they do not list."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED_FURTHER
from kgbot.training.distant.words import Hit, Word, lexicon, phrase

LEXICONS = ("de", "en")

_LONGEST_NAME = 6
_MOST_MODIFIERS = 3


def _abbreviates(words: Sequence[Word], at: int) -> bool:
    """The stop of "St. John's wort", as against one that ends a sentence."""
    return words[at].text == "." and len(words[at - 1].text) <= 2


class VernacularNames:
    """Longest match in the tables of one language.

    The language's lexicon says which listed words have another sense. In text that is not
    `botanical`, more of them are taken in that other sense.
    """

    def __init__(self, backbone: Backbone, language: str, botanical: bool) -> None:
        self._backbone = backbone
        self._language = language
        self._botanical = botanical
        self._words = defaultdict(frozenset, lexicon(language) if language in LEXICONS else {})
        self._species, self._family = f"{language}_species", f"{language}_fam"
        # Many folk names are everyday words too, so only a context shows them to be names.
        self._listed = cache(
            lambda name: bool(backbone.vernacular_sources(name, language) - {RECALLED_FURTHER})
        )
        self._starts = cache(lambda name: backbone.starts_vernacular(name.split(), language))
        self._single = cache(self._judge_word)

    def match(self, words: Sequence[Word], at: int, room: int = _MOST_MODIFIERS) -> Hit | None:
        """The name that starts here, be it with a modifier that the tables do not list."""
        word = words[at]
        if not word.text[0].isalpha() or word.text.lower() in self._words["function_words"]:
            return None
        hit = self._listed_name(words, at)
        if hit and hit.stop - at > 1:
            return self._corrected(words, hit)
        if at + 1 < len(words) and self._modifies(word) and room:
            head = self.match(words, at + 1, room - 1)
            if head and (longer := self._modified(words, at, head)):
                return longer
        return hit and self._corrected(words, hit)

    def _listed_name(self, words: Sequence[Word], at: int) -> Hit | None:
        stop = at + 1
        while stop < min(len(words), at + _LONGEST_NAME) and self._continues(words, at, stop):
            stop += 1
        for end in range(stop, at + 1, -1):
            name, last = phrase(words[at:end]), words[end - 1].text
            if self._ends_name(last) and self._listed(name):
                key = name.lower().replace(" ", "_")
                if key in self._words["other_sense"]:
                    break
                usages = self._backbone.vernacular(name, self._language)
                spaced = any(len(usage.name.split()) == len(name.split()) for usage in usages)
                if key in self._words["doubtful"]:
                    return Hit(at, end, None, sure=False)
                named = self._single(last)[1]
                plain = last.lower() in self._words["plant_parts"]
                return Hit(at, end, self._label(name), named or (spaced and not plain))
        label, sure = self._single(words[at].text)
        if label is None:
            return None
        return Hit(at, at + 1, label, True) if sure else self._in_context(words, at, label)

    def _continues(self, words: Sequence[Word], at: int, stop: int) -> bool:
        following = words[stop].text
        if not (following[0].isalpha() or following == "'s" or _abbreviates(words, stop)):
            return False
        return following in ("'s", ".") or self._starts(phrase(words[at:stop]))

    def _ends_name(self, word: str) -> bool:
        return word[0].isalpha() and word.lower() not in self._words["function_words"]

    def _label(self, name: str) -> str:
        family = name.lower().endswith(tuple(self._words["family_endings"]))
        return self._family if family else self._species

    def _judge_word(self, word: str) -> tuple[str | None, bool]:
        """The label that a word may have on its own, and whether it nearly always has it."""
        key = word.lower()
        if key in self._words["names"]:
            return self._label(word), True
        if len(key) < 3 or key in self._words["other_sense"]:
            return None, False
        if key in self._words["mostly_other_sense"]:
            return self._species if self._botanical else None, False
        if key in self._words["doubtful"]:
            return self._species, False
        if self._listed(word):
            return self._label(word), self._botanical and not self._backbone.foreign(word)
        return self._judge_compound(word)

    def _judge_compound(self, word: str) -> tuple[str | None, bool]:
        return None, False

    def _modifies(self, word: Word) -> bool:
        """Whether a word can be the first of a longer name."""
        return False

    def _modified(self, words: Sequence[Word], at: int, head: Hit) -> Hit | None:
        return Hit(at, head.stop, head.label, sure=False)

    def _in_context(self, words: Sequence[Word], at: int, label: str) -> Hit | None:
        """A word that has another sense too. The guess is a plant unless that is the rarer."""
        rarer = words[at].text.lower() in self._words["mostly_other_sense"]
        return Hit(at, at + 1, None if rarer else label, sure=False)

    def _corrected(self, words: Sequence[Word], hit: Hit) -> Hit:
        return hit
