"""The pages of uses: all purposes, one with its plants, and the uses of a taxon or passage."""

from collections import Counter, defaultdict
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from kgbot.extract.uses.concepts import concepts
from kgbot.extract.uses.spelling import LANGUAGES
from kgbot.records import CATEGORIES, Span, Taxon
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.server.curating.uses import possible_plants, uses_in
from kgbot.server.pages.paging import paged
from kgbot.server.pages.passage_list import passage_list
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute
from kgbot.workspace.curation import Curated

# By the first step of a concept's IRI, the field of a `Selection` that chooses its uses.
CONCEPT_FIELDS = {"purpose": "purpose", "category": "category", "plant-part": "part"}
_PLANTS = 200

router = APIRouter(route_class=CorpusRoute)


class Category(NamedTuple):
    """`purposes` are the commonest first, each with its uses and those of narrower purposes."""

    name: str
    uses: int
    purposes: list[tuple[str, int]]


class UsedPlant(NamedTuple):
    taxon: Taxon
    uses: int
    parts: list[str]
    works: list[Work]


@router.get("/uses")
def all_uses(request: Request, corpus: CorpusDependency) -> Response:
    return render(request, "uses", categories=categories_of(corpus))


def categories_of(corpus: Corpus, taxon: str | None = None) -> list[Category]:
    """The uses of a taxon and all below it, or of any plant. Denied ones do not count."""
    totals, purposes, known = Counter[str | None](), Counter[str](), concepts("purposes")
    for use, _, count in Hits(corpus, Selection(taxon, kind="use", denied="no")).by_document():
        totals[use.category] += count
        term = use.target
        while term in known:
            purposes[term] += count
            term = known[term].broader
    ranked = sorted(purposes.items(), key=lambda pair: (-pair[1], pair[0]))
    return [
        Category(name, totals[name], [pair for pair in ranked if known[pair[0]].category == name])
        for name in CATEGORIES
        if totals[name]
    ]


def concept_page(request: Request, corpus: Corpus, iri: str, kind: str) -> Response:
    """A purpose, category or plant part, with the plants that the books give for it."""
    graph, field = corpus.graph, CONCEPT_FIELDS[kind]
    term = graph.value(iri, "rdfs:label")
    labels = {label.language: label.value for label in graph.terms(iri, "skos:prefLabel")}
    given = Hits(corpus, Selection.parse({**request.query_params, field: term, "denied": "no"}))
    plants = _plants(corpus, given)
    matches = graph.values(iri, "skos:broadMatch") + graph.values(iri, "skos:narrowMatch")
    return render(
        request,
        "purpose",
        term=term,
        field=field,
        labels=[(code, labels[code]) for code in LANGUAGES[1:] if code in labels],
        note=graph.value(iri, "skos:scopeNote"),
        above=_labelled(corpus, graph.values(iri, "skos:broader"), "rdfs:label"),
        below=_labelled(corpus, graph.subjects("skos:broader", iri), "rdfs:label"),
        matches=[
            (graph.value(match, "skos:notation"), label)
            for label, match in _labelled(corpus, matches, "skos:prefLabel")
        ],
        given=given,
        total=len(plants),
        plants=paged(request, plants, _PLANTS, "sheet"),
        passages=passage_list(request, corpus, **{field: term}),
    )


def passage_uses(shown: Curated, passage: Span, asked: str | None) -> dict[str, object]:
    """The values for passage_uses.html. `asked` is the id of the use to correct, if any."""
    uses, known = uses_in(shown, passage), sorted(concepts("purposes").values())
    chosen = next((each for each in uses if each.id == asked), None)
    return {
        "uses": uses,
        "is_curating": asked is not None,
        "chosen": chosen,
        "plants": possible_plants(shown, chosen) if chosen else [],
        "purposes": {name: [c.term for c in known if c.category == name] for name in CATEGORIES},
        "plant_parts": [(term, term) for term in sorted(concepts("parts"))],
    }


def _labelled(corpus: Corpus, iris: list[str], label: str) -> list[tuple[str, str]]:
    return sorted((corpus.graph.value(iri, label), iri) for iri in iris)


def _plants(corpus: Corpus, uses: Hits) -> list[UsedPlant]:
    """Those on which the most documents agree come first."""
    parts = defaultdict[str, Counter[str | None]](Counter)
    works = defaultdict[str, set[str]](set)
    for use, document, count in uses.by_document():
        if use.taxon:
            parts[use.taxon][use.part] += count
            works[use.taxon].add(document)
    plants = [
        UsedPlant(
            corpus.tree.taxa[key],
            own.total(),
            [part for part, _ in own.most_common() if part],
            sorted(map(corpus.documents.__getitem__, works[key]), key=lambda work: work.order),
        )
        for key, own in parts.items()
    ]
    return sorted(plants, key=lambda each: (-len(each.works), -each.uses, each.taxon.name))
