"""Sentences with names from GeoNames and the lexicon, so that unseen names are learnt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.people.authorities import authorities
from kgbot.extract.places.defaults import default_listing, landmark_names
from kgbot.extract.places.dumps import read_dump
from kgbot.extract.places.names import read_name
from kgbot.extract.places.terms import table
from kgbot.text.wordlists import data_table, word_lists
from kgbot.training.sentences import Mark, Sentence, entities, label_text, span_tags

_SLOT = re.compile(r"\{(\w+)\}|\[(\w+)\]")
_PLAIN = re.compile(r"(?:St\. )?[^\W\d_]+(?:[ '-][^\W\d_]+){0,3}")
_COUNTRIES = {
    "de": ("DE", "AT", "CH"),
    "en": ("GB", "US", "FR", "IT", "CH", "IN", "AU", "MX"),
    "fr": ("FR", "BE", "DZ"),
    "it": ("IT",),
    "la": ("DE", "FR", "IT"),
}
_LONG_WORD = 8
_CITY = 100_000
_PEOPLE = frozenset({"person", "surname", "given", "inverted", "ruler", "namesake", "ancient"})
_CLASS_SLOTS = {
    WordClass.SURNAME: "surname",
    WordClass.GIVEN: "rare given",
    WordClass.COMMON: "noun de",
}
_LATIN_ENDINGS = ("us", "us", "ius", "ius", "o", "io", "i", "ii", "os")
_PARTICLES = ("von", "van", "de", "v.", "De", "Le", "le", "Du", "van der", "de la", "Von")
_PEAK_ADJECTIVES = ("Gross", "Groß", "Klein", "Hoh", "Ober", "Unter", "Vorder", "Hinter", "Wild")
_RULERS = {
    "de": (
        "I.",
        "II.",
        "III.",
        "IV.",
        "V.",
        "VI.",
        "XIV.",
        "des Großen",
        "dem Großen",
        "der Große",
        "dem Kühnen",
    ),
    "en": ("I.", "II.", "III.", "VIII.", "the Great", "the Second", "the Eighth"),
}
_ENGLISH = {
    "glacier": ("{} glacier", "{} Glacier", "Glacier de {}", "Glacier du {}", "glacier of {}"),
    "pass": ("{} pass", "{} Pass", "Col de {}", "Col du {}"),
    "valley": ("{} valley", "Val {}", "Val de {}", "{}thal"),
    "lake": ("Lake of {}", "Lac de {}", "{} See"),
    "hut": ("{} hut",),
}


class Inventor:
    """`dump` is a GeoNames file of an alpine country. Nouns are taken from `english` sentences."""

    def __init__(self, dump: Path, english: Iterable[Sentence], random: Random) -> None:
        self._random = random
        frames = data_table(__package__, "frames")
        self._frames = {code: frames[code].strip().split("\n") for code in frames["fillers"]}
        self._fillers, self._listed = frames["fillers"], frames["names"]
        self._names: dict[str, list[str]] = defaultdict(list)
        for entry, _ in read_dump(dump):
            if _PLAIN.fullmatch(entry.name) and entry.kind != "region":
                self._names[entry.kind or ""].append(entry.name)
        for entry, _ in default_listing():
            for language, countries in _COUNTRIES.items():
                if entry.country in countries and _PLAIN.fullmatch(entry.name):
                    self._names[f"town {language}"].append(entry.name)
            if entry.kind == "settlement" and entry.renown > _CITY and entry.name.isalpha():
                self._names["city"] += [entry.name] * (entry.country in ("GB", "US", "AU"))
        self._names["region"] = landmark_names()
        self._names["authority"] = sorted(
            {f for each in authorities().values() for f in each.forms}
        )
        self._names["state"] = [
            s for own in table("abbreviations").values() for s in own.split("|")
        ]
        for slot in ("given", "ancient"):
            self._names[slot] = sorted(word_lists(__package__, "seeds")[slot])
        # The lexicon's English half also has French and Italian words, and is less sure.
        lexicon = shipped_lexicon()
        for word in sorted(word for word in lexicon if lexicon.code(word) & 255 and word.istitle()):
            for word_class, slot in _CLASS_SLOTS.items():
                if lexicon.level(word, word_class, "de") == SURE:
                    self._names[slot].append(word)
        self._names["author"] = sorted(lexicon.authors)
        self._names["noun en"] = sorted(
            {
                word.capitalize()
                for words, _ in english
                for article, word, following in zip(words, words[1:], words[2:], strict=False)
                if article == "the" and word.islower() and following in ("of", ",", ".")
            }
        )
        self._names["common"] = [w for w in self._names["noun de"] if len(w) < _LONG_WORD]

    def framed(self, language: str) -> list[Sentence]:
        frame = self._random.choice(self._frames[language])
        text, marks, done = "", [], 0
        for slot in _SLOT.finditer(frame):
            text += frame[done : slot.start()]
            if not (name := slot[1] and self._filler(slot[1], language)):
                name = slot[2] or self.name(slot[1], language, genitive=text.endswith("des "))
                label = "person" if slot[1] in _PEOPLE else "place"
                marks.append(Mark(len(text), len(text) + len(name), label))
            text, done = text + name, slot.end()
        text += frame[done:]
        return label_text(text.upper() if self._shouts(text) else text, marks)

    def _filler(self, slot: str, language: str) -> str | None:
        """Words for a slot that holds no name."""
        random = self._random
        if slot in ("year", "page"):
            return str(random.randrange(*(1500, 2000) if slot == "year" else (1, 500)))
        if slot.lower() == "noun":
            noun = random.choice(self._names[f"noun {language}"])
            if language == "de" and random.random() < 0.4:
                return noun + random.choice(self._names["common"]).lower()
            return noun.lower() if language == "en" and slot.islower() else noun
        listed = self._fillers[language].get(slot)
        return random.choice(listed.split(", ")) if listed else None

    def swapped(self, sentence: Sentence, language: str) -> Sentence:
        """The sentence with other names for most of its one-word places and plain persons."""
        words, tags = list(sentence.words), list(sentence.tags)
        for start, end, label in reversed(entities(sentence.tags)):
            if self._random.random() < 0.3:
                continue
            if label == "place" and end == start + 1:
                kind = read_name(words[start]).kind
                slot = kind if kind in ("mountain", "valley", "lake", "river") else "place"
            elif label == "person" and end <= start + 3 and words[end - 1].isalpha():
                slot = "surname" if end == start + 1 else "person"
            else:
                continue
            name = self.name(slot, language).split()
            name = [word.upper() for word in name] if words[end - 1].isupper() else name
            words[start:end], tags[start:end] = name, span_tags(len(name), label)
        return Sentence(tuple(words), tuple(tags))

    def _shouts(self, text: str) -> bool:
        return "ß" not in text and self._random.random() < 0.08

    def _surname(self, language: str) -> str:
        """Many are also towns or common words, and only their sentence tells."""
        random = self._random
        common = "noun en" if language == "en" else "common"
        kinds = {"surname": 9, "author": 6, "authority": 2, "ancient": 1}
        kinds |= {f"town {language}": 2, common: 2}
        (kind,) = random.choices(list(kinds), list(kinds.values()))
        name, chance = random.choice(self._names[kind]), random.random()
        if kind != "authority":
            name = name.split()[-1]
            if chance < 0.07:
                return f"{random.choice(_PARTICLES)} {name}"
            if chance < 0.14:
                return name.rstrip("aeiouy") + random.choice(_LATIN_ENDINGS)
        return name

    def name(self, slot: str, language: str, genitive: bool = False) -> str:
        choose, chance = self._random.choice, self._random.random()
        if listed := self._listed.get(language, {}).get(slot):
            return str(choose(listed.split(", ")))
        if slot == "given":
            return choose(self._names["given" if chance < 0.5 else "rare given"])
        if slot == "person":
            given = [self.name("given", language) for _ in range(choose((1, 1, 1, 2)))]
            if language == "en" and chance < 0.2:
                # Many English given names are also surnames, towns or common words.
                given[-1] = choose(self._names[choose(("author", "city", "noun en"))])
            # "Johann", "J." or "Joh."
            kept = choose((0, 0, 0, 0, 0, 0, 1, 1, 1, 3))
            given = [f"{name[:kept]}." if 0 < kept < len(name) - 1 else name for name in given]
            return " ".join([*given, self._surname(language)])
        if slot == "surname":
            return self._surname(language)
        if slot == "ancient" and chance < 0.5:
            return choose(self._names["ancient"])
        if slot == "ancient":
            # The head of one name with the ending of another.
            return choose(self._names["ancient"])[:4] + choose(self._names["ancient"])[-4:].lower()
        if slot == "inverted":
            return f"{self._surname(language)}, {self.name('given', language)}"
        if slot == "ruler":
            return f"{choose(self._names['given'])} {choose(_RULERS[language])}"
        if slot == "place":
            return self.name("region" if chance < 0.4 else "town", language)
        if slot == "town" and chance > 0.96:
            return f"St. {self.name('given', language)}"
        if slot == "town":
            return choose(self._names["settlement" if chance < 0.2 else f"town {language}"])
        name = choose(self._names["mountain" if slot == "peak" else slot])
        read = read_name(name)
        if language == "en" and slot in _ENGLISH and read.specific and chance < 0.7:
            return choose(_ENGLISH[slot]).format(read.specific)
        if language == "de" and slot == "peak" and chance < 0.2 and name.isalpha():
            return f"{choose(_PEAK_ADJECTIVES)}{choose(('e', 'en', 'en'))} {name}"
        if language == "de" and slot == "hut" and chance < 0.7:
            return f"{choose(self._names['mountain']).split()[-1]}hütte"
        return name + "s" * (genitive and read.kind is not None and not read.stated)
