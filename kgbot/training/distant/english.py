"""Patterns for English names: hyphenated compounds, modifiers, "rose family", colour words."""

from collections.abc import Sequence

from kgbot.names.shapes import shape
from kgbot.training.distant.vernacular import VernacularNames
from kgbot.training.distant.words import Hit, Word, text_at


class EnglishNames(VernacularNames):
    def _judge_compound(self, word: str) -> tuple[str | None, bool]:
        *first, last = word.split("-")
        if last.lower().endswith(tuple(self._words["name_endings"])) and len(word) > 6:
            return self._species, self._botanical and last.lower().endswith(("wort", "worts"))
        if not first or last.lower() in self._words["colours"] or last.endswith(("ed", "like")):
            return None, False
        label, sure = self._single(last)
        if sure:
            return label, self._botanical
        return (self._species if self._single("-".join(first))[1] else None), False

    def _modifies(self, word: Word) -> bool:
        return word.text[0].isupper() or self._is_typical(word.text.lower())

    def _is_typical(self, modifier: str) -> bool:
        endings = tuple(self._words["modifier_endings"])
        return modifier in self._words["modifiers"] or modifier.endswith(endings)

    def _modified(self, words: Sequence[Word], at: int, head: Hit) -> Hit | None:
        """Capitals show that a modifier belongs to the name; in lower case it may or may not."""
        word, following = words[at], words[at + 1].text
        if not (head.sure or self._botanical):
            return None
        if head.label is None and not (word.text[0].isupper() and following[0].isupper()):
            return None
        typical = self._is_typical(word.text.lower())
        if word.initial and not typical and following.islower():
            return None
        sure = head.sure and typical and word.text[0].isupper() and following[0].isupper()
        return Hit(at, head.stop, head.label if typical else None, sure and self._botanical)

    def _in_context(self, words: Sequence[Word], at: int, label: str) -> Hit | None:
        word, following = words[at], text_at(words, at + 1)
        if following.lower() == "family" and self._botanical:
            return Hit(at, at + 1, label)
        if any(text_at(words, at + step).isdigit() for step in (1, 1 + (following == "."))):
            return None  # "Fig. 12"
        if word.text in self._words["colours"] and self._among_colours(words, at):
            return None
        if word.text.lower() in self._words["doubtful"] and self._botanical:
            # Older botanists capitalise a plant's name, which tells it from the plain word.
            named = word.text.istitle() and not word.initial and not following[:1].isupper()
            if named and text_at(words, at - 1).lower() in self._words["before_names"]:
                return Hit(at, at + 1, label)
        return super()._in_context(words, at, label)

    def _among_colours(self, words: Sequence[Word], at: int) -> bool:
        near = [text_at(words, at + step) for step in (-1, 1)]
        near += [
            text_at(words, at + 2 * step)
            for step in (-1, 1)
            if text_at(words, at + step) in (",", "or", "to", "and")
        ]
        plain = self._words["plain_colours"]
        return any(word.rpartition("-")[2] in plain or word.endswith("ish") for word in near)

    def _corrected(self, words: Sequence[Word], hit: Hit) -> Hit:
        following = text_at(words, hit.stop)
        if hit.label != self._species:
            return hit
        if following.lower() == "family":
            return Hit(hit.first, hit.stop + 1, self._family, hit.sure)
        last = words[hit.stop - 1].text
        if following == "." and shape(last) == "A":
            return hit._replace(label=None, sure=False)  # "Fern." is Fernald, too
        runs_on = following.lower() in self._words["name_heads"] or (
            following[:1].isupper() and last[0].isupper() and following.isalpha()
        )
        return hit._replace(stop=hit.stop + 1, sure=False) if runs_on else hit
