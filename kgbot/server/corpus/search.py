"""One search for plants, names, documents, people, places and purposes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kgbot.linking.abbreviations import ABBREVIATED
from kgbot.linking.bare import parse
from kgbot.linking.linker import Linker
from kgbot.read.fields import find_doi
from kgbot.records import Taxon
from kgbot.server.corpus.catalogue import Locality, Person, Purpose, UnlinkedName, Work
from kgbot.server.corpus.corpus import Corpus

_FROM_CHECKLISTS = 12


class Plant(NamedTuple):
    """A taxon, and the name by which it was found."""

    name: str
    taxon: Taxon


@dataclass(frozen=True)
class Results:
    """`is_guess` says that nothing has the typed name, and that these have a similar one."""

    plants: list[Plant]
    names: list[UnlinkedName]
    documents: list[Work]
    people: list[Person]
    places: list[Locality]
    purposes: list[Purpose]
    is_guess: bool = False

    def __bool__(self) -> bool:
        lists = self.plants, self.names, self.documents, self.people, self.places, self.purposes
        return any(lists)


def search(corpus: Corpus, typed: str) -> Results:
    if not (typed := " ".join(typed.split())):
        return Results([], [], [], [], [], [])
    finders, parsed = corpus.finders, parse(typed)
    found = Results(
        _once([*meant_by(corpus, typed), *map(Plant._make, corpus.names.search(typed))]),
        finders.names.find(typed) or finders.names.find(_without_authors(typed) if parsed else ""),
        works_called(corpus, typed),
        finders.people.find(typed),
        finders.places.find(typed),
        finders.purposes.find(typed),
    )
    return found or Results(
        _once([*map(Plant._make, corpus.names.similar(typed)), *_completed(corpus, typed)]),
        finders.names.similar(typed),
        [],
        finders.people.similar(typed),
        finders.places.similar(typed),
        finders.purposes.similar(typed),
        is_guess=True,
    )


def meant_by(corpus: Corpus, typed: str) -> list[Plant]:
    """The plants that the whole of a name means, to the linker or in these documents.

    The linker's choice comes first, unless the documents have only the others.
    """
    link = _linker(corpus.backbone).link_offline(typed)
    plants = [Plant(link.matched_name or link.taxon.name, link.taxon)] if link.taxon else []
    totals, others = corpus.tree.totals, list(_spelt_out(corpus, typed))
    others += [Plant(typed, taxon) for taxon in corpus.names.attested(typed)]
    others += [] if link.taxon else [Plant(typed, taxon) for taxon in link.candidates]
    plants += sorted(others, key=lambda plant: -totals[plant.taxon.key])
    withheld = corpus.withheld
    hidden = withheld.among(plant.name for plant in plants) if withheld else {}
    plants = [each for each in plants if each.name not in hidden and corpus.taxon(each.taxon.key)]
    return sorted(_once(plants), key=lambda plant: not totals[plant.taxon.key])


def works_called(corpus: Corpus, typed: str) -> list[Work]:
    """By a DOI, or by words of their titles, authors, years and file names."""
    if doi := find_doi(typed):
        works = corpus.documents.values()
        return [w for w in works if (find_doi(w.identifier) or "").lower() == doi.lower()]
    return corpus.finders.works.find(typed)


_linker = lru_cache(maxsize=1)(Linker)


def _spelt_out(corpus: Corpus, typed: str) -> Iterator[Plant]:
    """What "A. millefolium" can be, in any genus with that initial."""
    if short := ABBREVIATED(_without_authors(typed[:1].upper() + typed[1:])):
        for genus in corpus.backbone.genera_with(short[2].split()[0].lower()):
            if genus.lower().startswith(short[1].lower()):
                name = f"{genus.capitalize()} {short[2]}"
                if taxon := _linker(corpus.backbone).link_offline(name).taxon:
                    yield Plant(name, taxon)


def _without_authors(typed: str) -> str:
    return parsed.name if (parsed := parse(typed)) and " " in parsed.name else typed


def _completed(corpus: Corpus, typed: str) -> list[Plant]:
    return [Plant(usage.name, usage.taxon) for usage in corpus.complete(typed, _FROM_CHECKLISTS)]


def _once(plants: list[Plant]) -> list[Plant]:
    found: dict[str, Plant] = {}
    for plant in plants:
        found.setdefault(plant.taxon.key, plant)
    return list(found.values())
