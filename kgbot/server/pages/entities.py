"""The pages of a place and of a person."""

from fastapi import Request, Response

from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.server.pages.mapping import surroundings
from kgbot.server.pages.passage_list import passage_list
from kgbot.server.pages.rendering import render

_RELATIONS = """SELECT DISTINCT ?relation ?other {
    ?fact kg:about $place .
    LATERAL { ?fact kg:relation ?relation ; kg:location ?other }
} ORDER BY ?relation ?other"""


def place_page(request: Request, corpus: Corpus, iri: str) -> Response:
    graph, place, path = corpus.graph, corpus.places[iri], iri.removeprefix(corpus.iris.base)
    reported = Hits(corpus, Selection(place=path, kind="report")).taxa()
    return render(
        request,
        "place",
        place=place,
        own=Hits(corpus, Selection(place=path)),
        country=graph.value(iri, "dwc:countryCode"),
        elevation=graph.value(iri, "geo:alt"),
        position_source=graph.value(iri, "dwc:georeferenceSources"),
        geonames=graph.value(iri, "owl:sameAs"),
        map=surroundings(corpus, place),
        plants=corpus.tree.with_taxa(reported),
        relations=[
            (kind, corpus.places[other]) for kind, other in graph.select(_RELATIONS, place=iri)
        ],
        passages=passage_list(request, corpus, place=path),
    )


def person_page(request: Request, corpus: Corpus, iri: str) -> Response:
    graph, path = corpus.graph, iri.removeprefix(corpus.iris.base)
    keys = map(corpus.iris.key, graph.subjects("dcterms:creator", iri))
    names = [corpus.names.forms[name] for name in graph.values(iri, "kg:usesVernacularName")]
    return render(
        request,
        "person",
        name=graph.value(iri, "rdfs:label"),
        scope=corpus.scope(iri),
        own=Hits(corpus, Selection(person=path)),
        written=sorted((corpus.documents[key] for key in keys), key=lambda work: work.order),
        names=sorted(names, key=lambda pair: pair[0].casefold()),
        passages=passage_list(request, corpus, person=path),
    )
