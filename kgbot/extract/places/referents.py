"""Join the mentions of one place: its inflected forms, translations and short forms."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.bases import Bases
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.names import Name, generic_term, name_key
from kgbot.extract.places.terms import abbreviations, kinds_of, small_words
from kgbot.recognize.tagger import Tagged

# "The Furka" is the Furka pass, but "Zermatt" is not the Zermatt valley.
_SHORTENED_KINDS = frozenset({"mountain", "pass", "lake", "river", "island"})
_KINDS_BEFORE_OF = frozenset({"settlement", "island", "region"})
_LONGEST_COUNTY = 3
_FEW_SHORT = 2


@dataclass(eq=False)
class Referent:
    """The mentions that mean one place, as numbers in the list of all mentions.

    `kind` is certain where `stated`. `container` is the second name in "Portland, Maine". That
    could be a list, but not where a county stands between them: then the place is `addressed`.
    """

    kind: str | None
    stated: bool
    language: str
    container: "Referent | None" = None
    names: Counter[Name] = field(default_factory=Counter)
    mentions: list[int] = field(default_factory=list)
    with_article: int = 0
    addressed: bool = False

    @property
    def name(self) -> str:
        """The commonest of the full forms."""
        return max(self.names, key=lambda name: (name.stated, self.names[name])).base

    @property
    def takes_article(self) -> bool:
        return 2 * self.with_article > len(self.mentions)

    @property
    def likely_kind(self) -> str | None:
        """Without an article, a name in -berg or -bach is as likely a village."""
        evident = self.stated or self.with_article or any(name.telling for name in self.names)
        return self.kind if evident or self.kind == "settlement" else None


def join_mentions(reading: Reading, places: list[Tagged], gazetteer: Gazetteer) -> list[Referent]:
    spellings = [_spelling(reading, place) for place in places]
    bases = Bases(set(spellings), gazetteer)
    referents: dict[tuple[object, ...], Referent] = {}
    by_first: dict[int, Referent] = {}
    for number in reversed(range(len(places))):
        first, stop = places[number][:2]
        name = bases.read(spellings[number], reading.language(first))
        apposed = None if name.stated else _apposed_kind(reading, first)
        container = None
        comma = _past_county(reading, stop)
        following = by_first.get(comma + 1)
        if following and reading.words[stop] in ",(":
            nested = bases.is_area(following.name) and not (
                bases.is_area(name.base) or bases.is_region(name.base)
            )
            container = following if nested else None
        key = name.core or name_key(name.base), apposed, container
        if key not in referents:
            kind = apposed or name.kind
            referents[key] = Referent(kind, bool(apposed), reading.language(first), container)
        referent = by_first[first] = referents[key]
        referent.stated |= name.stated
        referent.addressed |= container is not None and comma > stop
        referent.names[name] += 1
        referent.mentions.append(number)
        referent.with_article += _after_article(reading, first)
    return _with_short_forms(list(referents.values())[::-1], bases)


def _spelling(reading: Reading, place: Tagged) -> str:
    """With the full stop of an abbreviation, also where that ends the sentence."""
    spelling = reading.spelling(place.first, place.stop)
    short = f"{spelling.title()}.".replace(" ", "") in abbreviations()
    return spelling + "." * (short and reading.word(place.stop) == ".")


def _past_county(reading: Reading, comma: int) -> int:
    """The second comma of "Milano, Milam County, Texas"; without a county, the first."""
    for at in range(comma + 2, comma + 2 + _LONGEST_COUNTY):
        if not (reading.word(at - 1).istitle() or reading.word(at - 1) == "."):
            break
        if reading.word(at) in small_words("counties"):
            after = at + 1 + (reading.word(at + 1) == ".")
            return after if reading.word(after) == "," else comma
    return comma


def _after_article(reading: Reading, at: int) -> bool:
    return reading.word(at - 1).lower() in small_words("articles")


def _apposed_kind(reading: Reading, first: int) -> str | None:
    """The village of Randa, der Fluss Reuss, the Ohio."""
    if reading.words[first] in small_words("river_namesakes") and _after_article(reading, first):
        return (
            None
            if reading.word(first + 1).istitle() and reading.language(first) == "en"
            else "river"
        )
    linked = reading.word(first - 1) == "of"
    noun = reading.word(first - 1 - linked)
    kind = kinds_of("nouns", "before").get(noun.lower())
    if linked:
        return kind if kind in _KINDS_BEFORE_OF and noun.lower() != "district" else None
    kind = kind or kinds_of("after").get(generic_term(noun) or "")
    return kind if _after_article(reading, first - 1) and reading.joined(first) else None


def _with_short_forms(referents: list[Referent], bases: Bases) -> list[Referent]:
    """A bare name goes to the one fuller or better described name that it can stand for."""
    fuller: dict[str, list[Referent]] = defaultdict(list)
    for referent in referents:
        for short in {
            name_key(f) for n in referent.names if (f := _short_form(n, referent, bases))
        }:
            fuller[short].append(referent)
    kept = []
    for referent in referents:
        bare = not (referent.stated or referent.container)
        options = fuller[name_key(referent.name)] if bare else []
        options = [full for full in options if full is not referent and _fits(referent, full)]
        if len(options) == 1 and not _outweighs(referent, options[0], bases):
            options[0].mentions += referent.mentions
            options[0].with_article += referent.with_article
        else:
            kept.append(referent)
    return kept


def _outweighs(short: Referent, full: Referent, bases: Bases) -> bool:
    """One "town of Holland" does not take over a book's many mentions of the country."""
    many = len(short.mentions) > _FEW_SHORT * len(full.mentions)
    return many and full.name == short.name and bases.is_well_known(short.name)


def _short_form(name: Name, referent: Referent, bases: Bases) -> str | None:
    if name.specific and name.kind in _SHORTENED_KINDS:
        # The Col du Grand Cornier is named after a peak, and the Nordsee is not "Nord".
        borrowed = name.kind == "pass" and not name.base.startswith(name.specific)
        if name.stated and not borrowed and not bases.stands_alone(name.specific, name.kind):
            return name.specific
        return name.specific if name.kind == "pass" and not name.stated else None
    if referent.container or (referent.stated and not name.stated):
        return name.base
    words = name.base.split()
    if len(words) == 2 and words[0] == "Bad":
        return words[1]
    return words[0] if len(words) > 2 and words[1] in small_words("qualifiers") else None


def _fits(short: Referent, full: Referent) -> bool:
    """The town of Visp takes no article, and the river Visp does."""
    if full.kind in ("river", "pass"):
        return short.takes_article
    return full.kind != "settlement" or not short.takes_article
