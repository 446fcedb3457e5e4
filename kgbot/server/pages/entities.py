"""The pages of a place and of a person."""

from fastapi import Request, Response

from kgbot.server.corpus.citations import Occurrence, occurrences
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.mapping import draw_surroundings
from kgbot.server.pages.paging import mention_section
from kgbot.server.pages.rendering import render

_REPORTS = """SELECT ?taxon ?mention {
    ?report kg:location $place .
    LATERAL { ?report a kg:Report ; kg:about ?taxon ; kg:mention ?mention }
}"""
_RELATIONS = """SELECT DISTINCT ?relation ?other {
    ?fact kg:about $place .
    LATERAL { ?fact kg:relation ?relation ; kg:location ?other }
} ORDER BY ?relation ?other"""


def place_page(request: Request, corpus: Corpus, iri: str) -> Response:
    graph, tree, place = corpus.graph, corpus.tree, corpus.places[iri]
    reports = {mention: tree.keys[taxon] for taxon, mention in graph.select(_REPORTS, place=iri)}
    plants: dict[str, list[Occurrence]] = {}
    for report in occurrences(corpus, reports):
        plants.setdefault(reports[report.iri], []).append(report)
    return render(
        request,
        "place",
        place=place,
        country=graph.value(iri, "dwc:countryCode"),
        elevation=graph.value(iri, "geo:alt"),
        geonames=graph.value(iri, "owl:sameAs"),
        map=draw_surroundings(place, corpus.places.values()),
        plants=sorted(
            ((tree.taxa[key], found) for key, found in plants.items()),
            key=lambda pair: pair[0].name,
        ),
        relations=[
            (kind, corpus.places[other]) for kind, other in graph.select(_RELATIONS, place=iri)
        ],
        **mention_section(request, corpus, occurrences(corpus, graph.subjects("kg:place", iri))),
    )


def person_page(request: Request, corpus: Corpus, iri: str) -> Response:
    graph = corpus.graph
    written = [
        corpus.documents[corpus.iris.key(each)] for each in graph.subjects("dcterms:creator", iri)
    ]
    names = [corpus.names.forms[name] for name in graph.values(iri, "kg:usesVernacularName")]
    return render(
        request,
        "person",
        iri=iri,
        name=graph.value(iri, "rdfs:label"),
        written=sorted(written, key=lambda work: work.order),
        names=sorted(names, key=lambda pair: pair[0].casefold()),
        **mention_section(request, corpus, occurrences(corpus, graph.subjects("kg:person", iri))),
    )
