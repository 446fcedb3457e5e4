"""Vary labelled sentences as real documents vary: other names, other typography, OCR errors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from kgbot.training.layout import bare, in_layout_of
from kgbot.training.sentences import OUTSIDE, Entity, Sentence, entities, span_tags
from kgbot.training.spacing import detokenize

_OCR_CONFUSIONS = (
    *(("e", "c"), ("c", "e"), ("m", "rn"), ("rn", "m"), ("n", "u"), ("u", "n"), ("i", "l")),
    *(("l", "i"), ("l", "1"), ("s", "f"), ("h", "b"), ("o", "0"), ("t", "l"), ("u", "ii")),
    ("v", "u"),
)
_OLD_SPELLINGS = {
    language: [tuple(pair.split("/")) for pair in pairs.split()]
    for language, pairs in {
        "de": """t/th ei/ey k/c z/c ß/ss ä/ae i/ie ä/e f/ff z/tz k/ck u/w m/mb l/ll d/dt t/dt i/y
                 el/l ü/i b/p s/ß er/r n/nn""",
        "en": """i/y y/ie l/ll ll/l t/te d/de n/ne k/ke c/ck ea/e ee/ea oo/ou ow/ou or/our v/u s/ss
                 er/re""",
        "fr": "é/e è/e ai/oi i/y ê/es t/tt l/ll ô/os f/ph s/z",
        "it": "z/t i/j t/tt ll/l v/u c/cc o/uo",
        "la": "ae/e i/y i/j v/u",
    }.items()
}
_AUTHORS = [
    author.split("_")
    for author in [
        "L.",
        "L.",
        "L.",
        "L.",
        "Mill.",
        "DC.",
        "Lam.",
        "Willd.",
        "Pers.",
        "Scop.",
        "Crantz",
        "Moench",
        "Huds.",
        "Hook.f.",
        "Benth.",
        "R.Br.",
        "A.Gray",
        "Michx.",
        "Nutt.",
        "Boiss.",
        "Kuntze",
        "Thunb.",
        "Jacq.",
        "Fr.",
        "Torr._&_Gray",
        "(L.)_Mill.",
        "(Lam.)_DC.",
        "Waldst._&_Kit.",
        "Linn.",
        "Roxb.",
        "Blume",
        "Sm.",
        "W.D.J.Koch",
        "Rchb.",
        "(Vill.)_Link",
        "Small",
        "Sweet",
        "Bunge",
        "Maxim.",
        "Wall._ex_Benth.",
    ]
]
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
                    found[label, tuple(map(bare, words[start:end]))] = None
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
    def __init__(self, language: str, pool: NamePool, random: Random) -> None:
        self._language = language
        self._pool = pool
        self._random = random

    def vary(self, sentence: Sentence, swap: float) -> Sentence:
        """`swap` is the share of the names that give way to others of their label."""
        chance = self._random.random
        words, tags = list(sentence.words), list(sentence.tags)
        # A book sets all its vernacular names in one way.
        setting = chance()
        for entity in reversed(entities(tags)):
            start, end, label = entity
            if None in tags[max(start - 1, 0) : end + 1]:
                continue
            name = original = list(map(bare, words[start:end]))
            if chance() < swap and label in self._pool and name[-1][0] not in "-.":
                name = self._drawn_like(original, label)
            heads_line = not start or words[start][0] == "\t" or (start == 2 and words[1] == ".")
            if (
                heads_line
                and bare(words[end % len(words)]) in ",.("
                and label[:3] in ("de_", "en_")
                and chance() < 0.12
            ):
                name = _inverted(name, chance() < 0.5)
            name = in_layout_of(self._restyled(name, label, setting), words[start:end])
            after = self._author(words, entity) if label.startswith("lat_") else []
            words[start:end] = name + after
            tags[start:end] = [*span_tags(len(name), label), *[OUTSIDE] * len(after)]
            in_list = (
                words[start - 1] in ",/" and start > 1 and tags[start - 2] not in (None, OUTSIDE)
            )
            while swap and in_list and label in self._pool and chance() < swap:
                name = self._restyled(self._drawn_like(original, label), label, setting)
                words[start:start] = [*name, words[start - 1]]
                tags[start:start] = [*span_tags(len(name), label), OUTSIDE]
        if swap:
            self._swap_a_plain_word(words, tags)
        if chance() < 0.25:
            words = list(map(bare, words))
        style, old = chance(), _OLD_SPELLINGS[self._language]
        if style < 0.015 and len(words) < 16:
            words = [word.upper() for word in words]
        elif style < 0.03:
            words = [word.lower() for word in words]
        elif style < 0.06:
            words = [self._misspelt(w, _OCR_CONFUSIONS) if chance() < 0.15 else w for w in words]
        elif style < (0.18 if self._language == "de" else 0.1):
            words = [self._misspelt(w, old) if chance() < 0.4 else w for w in words]
        return Sentence(tuple(words), tuple(tags))

    def _drawn_like(self, original: Sequence[str], label: str) -> list[str]:
        """Another name of this label, with capitals where the original has them."""
        name = self._pool.draw(label, self._random)
        if original[0].isupper() and len(original[0]) > 2:
            return name.upper().split()
        if label.startswith(("la_", "lat_")) or (
            label.startswith("de_") and original[-1].istitle()
        ):
            return name.split()
        if label.startswith("en_") and original[-1].istitle() and original[0].istitle():
            return _title_case(name.split())
        return (name.capitalize() if original[0].istitle() else name.lower()).split()

    def _swap_a_plain_word(self, words: list[str], tags: Sequence[str | None]) -> None:
        """If only names were ever rare words, the network would take every rare word for one."""
        at = self._random.randrange(len(words))
        alone = all(tag == OUTSIDE for tag in tags[max(at - 2, 0) : at + 3])
        if alone and _is_content(words[at]) and (kind := _plain_kind(words[at])) in self._pool:
            words[at] = self._pool.draw(kind, self._random)

    def _restyled(self, name: list[str], label: str, setting: float) -> list[str]:
        chance = self._random.random()
        if chance < 0.012:
            return [word if word == "'s" else word.upper() for word in name]
        if label.startswith("lat_"):
            if chance < 0.05:
                return [self._misspelt(word, _OCR_CONFUSIONS) for word in name]
            if label == "lat_species" and len(name) == 2 and name[0].isalpha() and chance < 0.17:
                return (
                    [name[0], name[1].capitalize()] if chance < 0.11 else [name[0][0], ".", name[1]]
                )
            return name
        if chance < 0.06:
            name = [self._misspelt(word, _OLD_SPELLINGS[self._language]) for word in name]
        if label.startswith("en_") and setting < 0.12:
            return _title_case(name)
        if label.startswith(("fr_", "it_")) and setting < 0.2:
            return [name[0].upper() if setting < 0.03 else name[0].capitalize(), *name[1:]]
        # Before 1700, German printers often set nouns in lower case.
        return (
            [word.lower() for word in name] if label.startswith("de_") and setting < 0.04 else name
        )

    def _author(self, words: Sequence[str], entity: Entity) -> list[str]:
        following = bare(words[entity.end]) if entity.end < len(words) else "."
        if self._random.random() < 0.08 and not following[0].isupper() and following != "(":
            return self._random.choice(_AUTHORS)
        return []

    def _misspelt(self, word: str, confusions: Sequence[tuple[str, ...]]) -> str:
        possible = [pair for pair in confusions if pair[0] in word[1:]]
        if len(word) < 5 or not possible:
            return word
        old, new = self._random.choice(possible)
        return word[0] + word[1:].replace(old, new, 1)


def _inverted(name: list[str], capital: bool) -> list[str]:
    """As an index lists a name of two or three words."""
    if not 1 < len(name) < 4 or not all(word.replace("-", "").isalpha() for word in name):
        return name
    *modifiers, noun = name
    if not noun.isupper():
        noun, modifiers = (
            noun.capitalize(),
            _title_case(modifiers) if capital else list(map(str.lower, modifiers)),
        )
    return [noun, ",", *modifiers]


def _title_case(name: Sequence[str]) -> list[str]:
    return [word if word in ("of", "the", "'s") else word[0].upper() + word[1:] for word in name]


def _is_content(word: str) -> bool:
    return len(word) > 4 and word.isalpha()


def _plain_kind(word: str) -> str:
    return "capitalised word" if word[0].isupper() else "word"
