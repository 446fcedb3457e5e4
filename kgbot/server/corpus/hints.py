"""Which values of a saved query's parameters give rows, for a question that got none.

A query names one of these lists for a parameter with `# @values`.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kgbot.graph.ntriples import lookup_form
from kgbot.graph.saved import Parameter
from kgbot.passages.contents import Kind
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.finder import misspelt
from kgbot.server.corpus.search import search, works_called
from kgbot.server.corpus.selection import Hits, Selection

_OFFERED = 5
_COLOURS = """SELECT ?colour {
    { SELECT ?trait { ?trait kg:character "colour" } }
    { SELECT ?trait ?colour { ?trait kg:value ?colour } }
} GROUP BY ?colour ORDER BY DESC(COUNT(*)) ?colour"""


class Values(NamedTuple):
    """All that give rows, the commonest first, and those of them that the typed one may mean.

    `is_known` says that the typed one is itself among them.
    """

    common: list[str]
    meant: list[str]
    is_known: bool


class Hint(NamedTuple):
    """`offers` are what the typed value may mean, if `is_guess`, and else the commonest values."""

    parameter: str
    typed: str
    offers: list[str]
    is_guess: bool


def hint(corpus: Corpus, parameter: Parameter, typed: str) -> Hint | None:
    """None if nothing is wrong with the value."""
    if not parameter.values or not typed:
        return None
    values = LISTS[parameter.values](corpus, typed)
    if values.is_known:
        return None
    return Hint(
        parameter.name, typed, (values.meant or values.common)[:_OFFERED], bool(values.meant)
    )


def _among(common: list[str], typed: str) -> Values:
    forms, wanted = [lookup_form(value) for value in common], lookup_form(typed)
    return Values(common, [common[at] for at in misspelt(wanted, forms)], wanted in forms)


def _plants(counts: dict[str | None, int], corpus: Corpus, typed: str) -> Values:
    tree, graph = corpus.tree, corpus.graph
    fitting = {above.key for key in counts for above in tree.lineage(key)}
    named = {tree.keys.get(iri) for iri in graph.named("kg:lookupName", typed)}
    # A name that the graph knows is no slip, even if the plant has nothing of this kind.
    found = [] if named - {None} else search(corpus, typed).plants
    meant = [plant.taxon.name for plant in found if plant.taxon.key in fitting]
    common = [taxon.name for taxon, _ in tree.with_taxa(counts)]
    return Values(common, list(dict.fromkeys(meant)), bool(named & fitting))


def _plants_with(kind: Kind, corpus: Corpus, typed: str) -> Values:
    return _plants(Hits(corpus, Selection(kind=kind)).taxa(), corpus, typed)


def _plants_with_entries(corpus: Corpus, typed: str) -> Values:
    counts = Counter(entry.taxon for entry in corpus.concordance.entries if entry)
    return _plants(dict(counts.most_common()), corpus, typed)


def _documents(corpus: Corpus, typed: str) -> Values:
    works = sorted(corpus.documents.values(), key=lambda work: -work.mentions)
    lines = [
        " ".join([work.title, work.key, *(name for _, name in work.authors)]) for work in works
    ]
    is_known = any(typed.lower() in line.lower() for line in lines)
    meant = [work.title for work in works_called(corpus, typed)]
    return Values([work.title for work in works], meant, is_known)


def _countries(corpus: Corpus, typed: str) -> Values:
    codes, finder = corpus.graph.column("dwc:countryCode"), corpus.finders.places
    common = [code for code, _ in Counter(codes.values()).most_common()]
    places = finder.find(typed) or finder.similar(typed)
    places.sort(key=lambda place: place.kind != "country")
    meant = [codes[place.iri] for place in places if place.iri in codes]
    return Values(common, meant[:1], typed.upper() in common)


def _place_kinds(corpus: Corpus, typed: str) -> Values:
    kinds = Counter(place.kind for place in corpus.places.values() if place.kind)
    return _among([kind for kind, _ in kinds.most_common()], typed)


def _located_places(corpus: Corpus, typed: str) -> Values:
    located = {iri: place for iri, place in corpus.places.items() if place.latitude is not None}
    reports = Hits(corpus, Selection(kind="report")).targets()
    reported = (located.get(f"{corpus.iris.base}{path}") for path in reports)
    found = corpus.finders.places.find(typed) or corpus.finders.places.similar(typed)
    return Values(
        list(dict.fromkeys(place.name for place in reported if place)),
        list(dict.fromkeys(place.name for place in found if place.iri in located)),
        any(iri in located for iri in corpus.graph.named("kg:lookupName", typed)),
    )


def _purposes(corpus: Corpus, typed: str) -> Values:
    found = corpus.finders.purposes.find(typed) or corpus.finders.purposes.similar(typed)
    return Values(
        [term for term in Hits(corpus, Selection(kind="use")).targets() if term],
        [purpose.term for purpose in found],
        bool(corpus.graph.named("kg:lookupTerm", typed)),
    )


def _colours(corpus: Corpus, typed: str) -> Values:
    return _among([colour for (colour,) in corpus.graph.select(_COLOURS)], typed)


LISTS: dict[str, Callable[[Corpus, str], Values]] = {
    "plants": partial(_plants_with, "plant"),
    "reported-plants": partial(_plants_with, "report"),
    "used-plants": partial(_plants_with, "use"),
    "plants-with-entries": _plants_with_entries,
    "documents": _documents,
    "countries": _countries,
    "place-kinds": _place_kinds,
    "located-places": _located_places,
    "purposes": _purposes,
    "colours": _colours,
}
