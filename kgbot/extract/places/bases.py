"""From a name as the text has it to the form in which lists have it."""

from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.landmarks import landmarks
from kgbot.extract.places.names import Name, name_key, read_name
from kgbot.extract.places.terms import small_words, table

_AREAS = frozenset({"country", "region"})
_TOWN = 5000
_LONGEST_ACRONYM = 3


class Bases:
    """Base forms for the `spellings` of one text, which bear each other out."""

    def __init__(self, spellings: set[str], gazetteer: Gazetteer) -> None:
        self._spellings, self._gazetteer = spellings, gazetteer
        self._names: dict[tuple[str, str], Name] = {}
        self._kinds: dict[str, dict[str | None, int]] = {}

    def read(self, spelling: str, language: str) -> Name:
        if (spelling, language) not in self._names:
            self._names[spelling, language] = read_name(self._base(spelling, language))
        return self._names[spelling, language]

    def is_area(self, name: str) -> bool:
        """Whether it is a country, state or province."""
        if landmark := landmarks().get(name_key(name)):
            return landmark.kind in _AREAS and landmark.country is not None
        return not _AREAS.isdisjoint(self._listed(name))

    def stands_alone(self, name: str, kind: str | None) -> bool:
        """Whether the specific part of a name of this kind is another place's whole name."""
        sizes = self._listed(name)
        others = sizes.keys() - {kind, "settlement", "hut"}
        return self.is_area(name) or bool(others) or sizes.get("settlement", 0) > _TOWN

    def _listed(self, name: str) -> dict[str | None, int]:
        """The kinds of the entries of this name, each with its largest population."""
        if name not in self._kinds:
            entries = [entry for entry, _ in self._gazetteer.find(name_key(name))]
            entries.sort(key=lambda entry: entry.population)
            self._kinds[name] = {e.kind: e.population for e in entries if e.code != "ADM2"}
        return self._kinds[name]

    def _exists(self, name: str) -> bool:
        return name_key(name) in landmarks() or bool(self._listed(name))

    def _base(self, spelling: str, language: str) -> str:
        name = (
            spelling.title()
            if spelling.isupper() and len(spelling) > _LONGEST_ACRONYM
            else spelling
        )
        if "." in name:
            spaced = name.replace(".", ". ").replace("  ", " ").strip()
            name = table("countries")["abbreviations"].get(spaced, name)
        german = language == "de"
        if german and name[-1] == "s" and name[:-1] in self._spellings and " " not in name:
            return name[:-1]
        if self._exists(name):
            return name
        first, _, rest = name.partition(" ")
        if rest and first in small_words("bearings"):
            return self._base(rest, language)
        if not german:
            return name
        for stem in (name.removesuffix("s"), name.removesuffix("es")):
            if stem != name and (stem in self._spellings or self._exists(stem)):
                return stem
        return self._nominative(first, read_name(rest).base) if rest else name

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
