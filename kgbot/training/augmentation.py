"""Vary labelled sentences as real documents vary: other names, other typography, OCR errors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from kgbot.training.sentences import OUTSIDE, Entity, Sentence, entities, span_tags
from kgbot.training.spacing import detokenize

_OCR_CONFUSIONS = (
    *(("e", "c"), ("c", "e"), ("m", "rn"), ("rn", "m"), ("n", "u"), ("u", "n"), ("i", "l")),
    *(("l", "i"), ("l", "1"), ("s", "f"), ("h", "b"), ("o", "0"), ("t", "l"), ("u", "ii")),
    ("v", "u"),
)
_OLD_GERMAN = (
    ("t", "th"),
    ("ei", "ey"),
    ("k", "c"),
    ("z", "c"),
    ("ß", "ss"),
    ("ä", "ae"),
    ("i", "ie"),
)
_PLAIN_NAME = re.compile(r"[^\W\d]{2}[\w' -]*")


class NamePool:
    """Distinct names by label, and the distinct words that are never in a name."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        found: dict[tuple[str, tuple[str, ...]], None] = {}
        tagged: set[tuple[str, str | None]] = set()
        for words, tags in sentences:
            tagged.update(zip(words, tags, strict=True))
            for start, end, label in entities(tags):
                if None not in tags[max(start - 1, 0) : end + 1]:
                    found[label, words[start:end]] = None
        for label, words in found:
            self.add(label, [detokenize(words).text if len(words) > 1 else words[0]])
        doubtful = {word for word, tag in tagged if tag != OUTSIDE}
        for word in sorted({word for word, _ in tagged} - doubtful):
            if _is_content(word):
                self._names[_plain_kind(word)].append(word)

    def add(self, label: str, names: Iterable[str]) -> None:
        self._names[label] += [n for n in names if _PLAIN_NAME.fullmatch(n) and not n.isupper()]

    def draw(self, label: str, random: Random) -> str:
        return random.choice(self._names[label])

    def __contains__(self, label: str) -> bool:
        return bool(self._names.get(label))


class Augmenter:
    def __init__(
        self, language: str, pool: NamePool, authors: Sequence[str], random: Random
    ) -> None:
        self._language = language
        self._pool = pool
        self._authors = authors
        self._random = random

    def vary(self, sentence: Sentence, swap: float) -> Sentence:
        """`swap` is the share of the names that give way to others of their label."""
        chance = self._random.random
        words, tags = list(sentence.words), list(sentence.tags)
        # A book sets all its vernacular names in one way.
        title_case = self._language == "en" and chance() < 0.15
        for entity in reversed(entities(tags)):
            start, end, label = entity
            if None in tags[max(start - 1, 0) : end + 1]:
                continue
            name = words[start:end]
            if chance() < swap and label in self._pool:
                name = self._pool.draw(label, self._random).split()
            name = self._restyled(name, label, title_case)
            after = self._author(words, entity) if label.startswith("lat_") else []
            words[start:end] = name + after
            tags[start:end] = [*span_tags(len(name), label), *[OUTSIDE] * len(after)]
            in_list = (
                words[start - 1] == "," and start > 1 and tags[start - 2] not in (None, OUTSIDE)
            )
            while swap and in_list and label in self._pool and chance() < swap:
                name = self._restyled(
                    self._pool.draw(label, self._random).split(), label, title_case
                )
                words[start:start] = [*name, ","]
                tags[start:start] = [*span_tags(len(name), label), OUTSIDE]
        if swap:
            self._swap_a_plain_word(words, tags)
        style = chance()
        if style < 0.015 and len(words) < 16:
            words = [word.upper() for word in words]
        elif style < 0.025 and self._language == "en":
            words = [word.lower() for word in words]
        elif style < 0.06:
            words = [self._misspelt(w, _OCR_CONFUSIONS) if chance() < 0.15 else w for w in words]
        elif style < 0.14 and self._language == "de":
            words = [self._misspelt(w, _OLD_GERMAN) if chance() < 0.4 else w for w in words]
        return Sentence(tuple(words), tuple(tags))

    def _swap_a_plain_word(self, words: list[str], tags: Sequence[str | None]) -> None:
        """If only names were ever rare words, the network would take every rare word for one."""
        at = self._random.randrange(len(words))
        alone = all(tag == OUTSIDE for tag in tags[max(at - 2, 0) : at + 3])
        if alone and _is_content(words[at]) and (kind := _plain_kind(words[at])) in self._pool:
            words[at] = self._pool.draw(kind, self._random)

    def _restyled(self, name: list[str], label: str, title_case: bool) -> list[str]:
        chance = self._random.random()
        if chance < 0.012:
            return [word if word == "'s" else word.upper() for word in name]
        if chance < 0.05 and label.startswith("lat_"):
            return [self._misspelt(word, _OCR_CONFUSIONS) for word in name]
        if label == "lat_species" and len(name) == 2 and name[0].isalpha():
            if chance < 0.11:
                return [name[0], name[1].capitalize()]
            return [name[0][0], ".", name[1]] if chance < 0.17 else name
        if label.startswith("en_") and title_case:
            return [word if word in ("of", "the") else word[0].upper() + word[1:] for word in name]
        return name

    def _author(self, words: Sequence[str], entity: Entity) -> list[str]:
        following = words[entity.end] if entity.end < len(words) else "."
        if self._random.random() < 0.08 and not following[0].isupper() and following != "(":
            return self._random.choice(self._authors).split()
        return []

    def _misspelt(self, word: str, confusions: Sequence[tuple[str, str]]) -> str:
        possible = [pair for pair in confusions if pair[0] in word[1:]]
        if len(word) < 5 or not possible:
            return word
        return word[0] + word[1:].replace(*self._random.choice(possible), 1)


def _is_content(word: str) -> bool:
    return len(word) > 4 and word.isalpha()


def _plain_kind(word: str) -> str:
    return "capitalised word" if word[0].isupper() else "word"
