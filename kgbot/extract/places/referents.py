"""Join the mentions of one place: its inflected forms, translations and short forms."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.landmarks import Landmark, landmarks
from kgbot.extract.places.names import Name, generic_term, name_key, read_name
from kgbot.extract.places.terms import kinds_of, small_words
from kgbot.recognize.tagger import Tagged

# "The Furka" is the Furka pass, but "Zermatt" is not the Zermatt valley.
_SHORTENED_KINDS = frozenset({"mountain", "pass", "lake", "river", "island"})
_CONTAINERS = frozenset({"country", "region"})


@dataclass(eq=False)
class Referent:
    """The mentions that mean one place, as numbers in the list of all mentions.

    `kind` is certain where `stated`. `container` is the name in "Portland, Maine".
    """

    kind: str | None
    stated: bool
    landmark: Landmark | None = None
    container: "Referent | None" = None
    names: Counter[Name] = field(default_factory=Counter)
    mentions: list[int] = field(default_factory=list)
    with_article: int = 0

    @property
    def name(self) -> str:
        """The commonest of the full forms."""
        return max(self.names, key=lambda name: (bool(name.kind), self.names[name])).base

    @property
    def takes_article(self) -> bool:
        return 2 * self.with_article > len(self.mentions)

    def absorb(self, other: "Referent") -> None:
        self.mentions = sorted(self.mentions + other.mentions)
        self.with_article += other.with_article


def join_mentions(reading: Reading, places: list[Tagged], gazetteer: Gazetteer) -> list[Referent]:
    spellings = [reading.spelling(place.first, place.stop) for place in places]
    bases = _Bases(set(spellings), gazetteer)
    referents: dict[tuple[object, ...], Referent] = {}
    following: Referent | None = None
    for number in reversed(range(len(places))):
        first, stop = places[number][:2]
        name = bases.read(spellings[number], reading.language(first))
        apposed = None if name.stated else _apposed_kind(reading, first)
        landmark = landmarks().get(name_key(name.base))
        if landmark and apposed not in (None, landmark.kind):
            landmark = None
        kind = landmark.kind if landmark else apposed or name.kind
        container = None
        if following and places[number + 1].first == stop + 1 and reading.words[stop] in ",(":
            inner = landmark or bases.is_area(name.base)
            container = following if not inner and bases.is_area(following.name) else None
        identity = landmark or (name.core if kind == name.kind else None) or name_key(name.base)
        key = (identity, None if landmark else apposed, container)
        if key not in referents:
            referents[key] = Referent(kind, bool(landmark or apposed), landmark, container)
        following = referents[key]
        following.stated |= name.stated
        following.names[name] += 1
        following.mentions.append(number)
        following.with_article += reading.word(first - 1).lower() in small_words("articles")
    for referent in referents.values():
        referent.mentions.reverse()
    return _with_short_forms(list(referents.values())[::-1], bases)


def _with_short_forms(referents: list[Referent], bases: "_Bases") -> list[Referent]:
    """A bare name goes to the one fuller or better described name that it can stand for."""
    fuller: dict[str, list[Referent]] = defaultdict(list)
    for referent in referents:
        for short in _short_forms(referent, bases):
            fuller[name_key(short)].append(referent)
    kept = []
    for referent in referents:
        bare = not (referent.stated or referent.container)
        options = [r for r in fuller[name_key(referent.name)] if r is not referent] if bare else []
        options = [r for r in options if _fits(referent, r)]
        if len(options) == 1:
            options[0].absorb(referent)
        else:
            kept.append(referent)
    return kept


def _short_forms(referent: Referent, bases: "_Bases") -> set[str]:
    forms = set()
    for name in referent.names:
        words = name.base.split()
        if name.specific and name.kind in _SHORTENED_KINDS and not bases.is_known(name.specific):
            forms.add(name.specific)
        elif referent.container or (referent.stated and not name.stated):
            forms.add(name.base)
        elif len(words) == 2 and words[0] == "Bad":
            forms.add(words[1])
        elif len(words) > 2 and words[1] in ("am", "im", "an", "ob", "upon", "a."):
            forms.add(words[0])
    return forms if referent.stated or referent.container or " " in referent.name else set()


def _fits(short: Referent, full: Referent) -> bool:
    """The town of Visp takes no article, and the river Visp does."""
    if full.kind in ("river", "pass"):
        return short.takes_article
    return full.kind != "settlement" or not short.takes_article


def _apposed_kind(reading: Reading, first: int) -> str | None:
    """The village of Randa, der Fluss Reuss."""
    before = reading.word(first - 1)
    linked = before == "of"
    noun = reading.word(first - 1 - linked)
    if linked:
        kind = kinds_of("nouns", "before").get(noun.lower())
        return (
            kind
            if kind in ("settlement", "island", "region") and noun.lower() != "district"
            else None
        )
    kind = kinds_of("nouns", "before").get(noun.lower())
    if not kind and (term := generic_term(noun)):
        kind = kinds_of("after").get(term)
    article = reading.word(first - 2).lower() in small_words("articles")
    return kind if article and reading.joined(first) else None


class _Bases:
    """Base forms, worked out once a spelling."""

    def __init__(self, spellings: set[str], gazetteer: Gazetteer) -> None:
        self._spellings, self._gazetteer = spellings, gazetteer
        self._names: dict[tuple[str, str], Name] = {}
        self._kinds: dict[str, dict[str | None, int]] = {}

    def read(self, spelling: str, language: str) -> Name:
        if (spelling, language) not in self._names:
            self._names[spelling, language] = read_name(self._base(spelling, language))
        return self._names[spelling, language]

    def is_area(self, name: str) -> bool:
        """Whether it is a country, state or province, and no town."""
        if landmark := landmarks().get(name_key(name)):
            return landmark.kind in _CONTAINERS and landmark.country is not None
        return not _CONTAINERS.isdisjoint(self._listed(name))

    def is_known(self, name: str) -> bool:
        sizes = self._listed(name)
        return self.is_area(name) or sizes.get("settlement", 0) > 5000

    def _listed(self, name: str) -> dict[str | None, int]:
        """The kinds of the entries of this name, each with its largest population."""
        if name not in self._kinds:
            entries = sorted(self._gazetteer.find(name_key(name)), key=lambda e: e[0].population)
            kinds = {e.kind: e.population for e, _ in entries if e.code != "ADM2"}
            self._kinds[name] = kinds
        return self._kinds[name]

    def _exists(self, name: str) -> bool:
        return name_key(name) in landmarks() or bool(self._listed(name))

    def _base(self, spelling: str, language: str) -> str:
        name = spelling.title() if spelling.isupper() and len(spelling) > 4 else spelling
        if self._exists(name) and not (
            language == "de" and name[-1] == "s" and name[:-1] in self._spellings
        ):
            return name
        first, _, rest = name.partition(" ")
        if rest and first in small_words("bearings"):
            return self._base(rest.removeprefix("of "), language)
        if language != "de":
            return name
        for stem in (name.removesuffix("s"), name.removesuffix("es")):
            if stem != name and (stem in self._spellings or self._exists(stem)):
                return stem
        return self._nominative(first, read_name(rest).base) if rest else name

    def _nominative(self, adjective: str, noun: str) -> str:
        """Kleinen Ruchen is listed as Kleiner Ruchen, or as Klein Ruchen."""
        endings = sorted(
            small_words("adjective_endings"), key=lambda ending: (ending == "en", ending)
        )
        for stem in (adjective.removesuffix(ending) for ending in endings):
            if stem != adjective and stem in small_words("adjectives"):
                forms = [f"{stem}{ending} {noun}" for ending in (*endings, "")]
                known = [form for form in forms if self._exists(form)]
                return (
                    known or [f for f in forms if f in self._spellings] or [f"{adjective} {noun}"]
                )[0]
        return f"{adjective} {noun}"
