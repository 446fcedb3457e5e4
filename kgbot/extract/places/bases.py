"""From a name as the text has it to the form in which lists have it."""

import re

from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.index import ANY_KIND, Entry
from kgbot.extract.places.names import Name, core_key, name_key, read_name
from kgbot.extract.places.terms import abbreviations, small_words

_TOWN, _WELL_KNOWN = 5000, 100_000
_LONGEST_ACRONYM = 3
_FRAKTUR_I = re.compile("^J(?=[nrst])")
_BEARING = "|".join(sorted(small_words("bearings"), key=len, reverse=True))
_BEARINGS = re.compile(
    rf"^(?:(?:{_BEARING}|[NSEW]\.)[ -]?)+|(?: (?:{_BEARING})\.?)+$", re.IGNORECASE
)


class Bases:
    """Base forms for the `spellings` of one text, which bear each other out."""

    def __init__(self, spellings: set[str], gazetteer: Gazetteer) -> None:
        self._spellings, self._gazetteer = spellings, gazetteer
        self._names: dict[tuple[str, str], Name] = {}
        self._entries: dict[str, list[Entry]] = {}
        # "Ind." is Indiana only beside "Minn." or the like.
        self._american = not small_words("american_abbreviations").isdisjoint(spellings)

    def read(self, spelling: str, language: str) -> Name:
        if (spelling, language) not in self._names:
            shouted = spelling.isupper() and len(spelling) > _LONGEST_ACRONYM
            name = _FRAKTUR_I.sub("I", spelling.title() if shouted else spelling)
            self._names[spelling, language] = read_name(self._base(name, language))
        return self._names[spelling, language]

    def is_area(self, name: str) -> bool:
        """Whether it is a state, province or well-known region, or a country."""
        return any(
            entry.country and (entry.is_area or (entry.kind == "region" and entry.division))
            for entry in self._listed(name)[:1]
        )

    def stands_alone(self, name: str, kind: str | None) -> bool:
        """Whether the specific part of a name of this kind is another place's whole name."""
        return any(
            entry.renown > _TOWN if entry.kind == "settlement" else entry.kind not in (kind, "hut")
            for entry in self._listed(name)
        )

    def _listed(self, name: str) -> list[Entry]:
        """The best known first."""
        if name not in self._entries:
            entries = (entry for entry, _ in self._gazetteer.find(name_key(name)))
            self._entries[name] = sorted(entries, key=lambda entry: -entry.renown)
        return self._entries[name]

    def _exists(self, name: str) -> bool:
        return bool(self._listed(name))

    def _base(self, name: str, language: str) -> str:
        if full := abbreviations().get(name.replace(" ", "")):
            doubtful = small_words("doubtful_in_america" if self._american else "doubtful_states")
            return name if name in doubtful else full
        german = language == "de"
        if german and name[-1] == "s" and name[:-1] in self._spellings and " " not in name:
            return self._base(name[:-1], language)
        if self._exists(name):
            return name
        if german:
            for stem in (name.removesuffix(ending) for ending in ("s", "es", "n")):
                if stem != name and (stem in self._spellings or self.is_region(stem)):
                    return stem
                if stem != name and name[-1] == "s" and self._exists(stem):
                    return stem
            first, _, rest = name.partition(" ")
            name = (
                self._nominative(first[0].upper() + first[1:], read_name(rest).base)
                if rest
                else name
            )
        if self._exists(name):
            return name
        if respelt := self._gazetteer.find(core_key(ANY_KIND, name)):
            return max((entry for entry, _ in respelt), key=lambda entry: entry.renown).name
        if (whole := _BEARINGS.sub("", name)) and whole != name:
            whole = self._base(whole[0].upper() + whole[1:], language)
            return whole if self.is_region(whole) else name
        return name

    def is_well_known(self, name: str) -> bool:
        return any(entry.renown >= _WELL_KNOWN for entry in self._listed(name)[:1])

    def is_region(self, name: str) -> bool:
        """Whether it is a well-known place of any kind but a town."""
        return any(
            e.renown >= _WELL_KNOWN and e.kind != "settlement" for e in self._listed(name)[:1]
        )

    def _nominative(self, adjective: str, noun: str) -> str:
        """Kleinen Ruchen is listed as Kleiner Ruchen, or as Klein Ruchen."""
        endings = sorted(small_words("adjective_endings"), key=lambda end: (end.endswith("n"), end))
        for stem in (adjective.removesuffix(ending) for ending in endings):
            if stem != adjective and stem in small_words("adjectives"):
                forms = [f"{stem}{ending} {noun}" for ending in (*endings, "")]
                for known in (self._exists, self._spellings.__contains__):
                    if form := next(filter(known, forms), None):
                        return form
        return f"{adjective} {noun}"
