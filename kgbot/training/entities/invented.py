"""Sentences with names from GeoNames and the lexicon, so that unseen names are learnt."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.places.defaults import default_listing
from kgbot.extract.places.dumps import read_dump
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import read_name
from kgbot.text.wordlists import data_table, word_lists
from kgbot.training.sentences import Mark, Sentence, entities, label_text, span_tags

_SLOT = re.compile(r"\{(\w+)\}|\[(\w+)\]")
_PLAIN = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,3}")
_COUNTRIES = {"de": ("DE", "AT", "CH"), "en": ("GB", "US", "FR", "IT", "CH", "IN", "AU", "MX")}
_ENGLISH = {
    "glacier": ("{} glacier", "{} Glacier", "Glacier de {}", "Glacier du {}", "glacier of {}"),
    "pass": ("{} pass", "{} Pass", "Col de {}", "Col du {}"),
    "valley": ("{} valley", "Val {}", "Val de {}", "{}thal"),
    "lake": ("Lake of {}", "Lac de {}", "{} See"),
    "hut": ("{} hut",),
}


class Inventor:
    def __init__(self, dump: Path, random: Random) -> None:
        self._random = random
        frames = data_table(__package__, "frames")
        self._frames = {key: text.strip().split("\n") for key, text in frames.items()}
        self._names: dict[str, list[str]] = defaultdict(list)
        for entry, _ in read_dump(dump):
            if _PLAIN.fullmatch(entry.name) and entry.kind != "region":
                self._names[entry.kind or ""].append(entry.name)
        for entry, _ in default_listing():
            for language, countries in _COUNTRIES.items():
                if entry.country in countries and _PLAIN.fullmatch(entry.name):
                    self._names[f"town {language}"].append(entry.name)
        self._names["region"] = sorted({n for each in landmarks().values() for n in each.names})
        self._names["given"] = sorted(word_lists(__package__, "seeds")["given"])
        lexicon = shipped_lexicon()
        self._names["surname"] = sorted(
            word for word in lexicon if lexicon.level(word, WordClass.SURNAME, "de") == SURE
        )

    def framed(self, language: str) -> list[Sentence]:
        frame = self._random.choice(self._frames[language])
        text, marks, done = "", [], 0
        for slot in _SLOT.finditer(frame):
            text += frame[done : slot.start()]
            name = slot[2] or self._name(slot[1], language, genitive=text.endswith("des "))
            label = "person" if slot[1] in ("person", "surname") else "place"
            marks.append(Mark(len(text), len(text) + len(name), label))
            text, done = text + name, slot.end()
        text += frame[done:]
        return label_text(text.upper() if self._shouts(text) else text, marks)

    def swapped(self, sentence: Sentence, language: str) -> Sentence:
        """The sentence with other names in place of its one-word places and plain persons."""
        words, tags = list(sentence.words), list(sentence.tags)
        for start, end, label in reversed(entities(sentence.tags)):
            if label == "place" and end == start + 1:
                kind = read_name(words[start]).kind
                slot = kind if kind in ("mountain", "valley", "lake", "river") else "town"
            elif label == "person" and end <= start + 2 and words[end - 1].istitle():
                slot = "surname" if end == start + 1 else "person"
            else:
                continue
            name = self._name(slot, language).split()
            words[start:end], tags[start:end] = name, span_tags(len(name), label)
        return Sentence(tuple(words), tuple(tags))

    def _shouts(self, text: str) -> bool:
        return "ß" not in text and self._random.random() < 0.04

    def _name(self, slot: str, language: str, genitive: bool = False) -> str:
        choose, chance = self._random.choice, self._random.random()
        if slot == "person":
            given = choose(self._names["given"])
            return f"{given if chance < 0.7 else given[0] + '.'} {choose(self._names['surname'])}"
        if slot == "town":
            return choose(self._names["settlement" if chance < 0.4 else f"town {language}"])
        name = choose(self._names["mountain" if slot == "peak" else slot])
        read = read_name(name)
        if language == "en" and slot in _ENGLISH and read.specific and chance < 0.7:
            return choose(_ENGLISH[slot]).format(read.specific)
        return name + "s" * (genitive and read.kind is not None and not read.stated)
