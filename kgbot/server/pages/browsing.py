"""The overview, the search page, and the lists of documents and people."""

from collections import Counter

from fastapi import APIRouter, Request, Response

from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages import charts
from kgbot.server.pages.paging import paged
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute

_FLORETS = 377
_HUES = 8
_RANKED = 12
_FOUND = 100

router = APIRouter(route_class=CorpusRoute)


@router.get("/")
def overview(request: Request, corpus: CorpusDependency) -> Response:
    works, commonest = corpus.documents.values(), corpus.tree.commonest()
    families = corpus.tree.commonest("family")
    by_year: Counter[int] = Counter()
    for work in works:
        if work.year is not None:
            by_year[work.year] += work.mentions
    head = [(taxon, count, corpus.family(taxon)) for taxon, count in commonest[:_FLORETS]]
    largest = Counter(family for _, _, family in head if family).most_common(_HUES)
    hues = {family: hue for hue, (family, _) in enumerate(largest)}
    florets = charts.capitulum([count for _, count, _ in head])
    return render(
        request,
        "overview",
        mentions=sum(work.mentions for work in works),
        commonest=commonest[:_RANKED],
        families=families[:_RANKED],
        family_count=len(families),
        works=sorted(works, key=lambda work: -work.mentions)[: _RANKED - 4],
        timeline=charts.timeline(by_year),
        hues=hues,
        florets=[
            (floret, taxon, count, hues.get(family or taxon.name, ""))
            for floret, (taxon, count, family) in zip(florets, head, strict=True)
        ],
        sources=_sources(corpus),
    )


@router.get("/search")
def search(request: Request, corpus: CorpusDependency, q: str = "") -> Response:
    typed = q.strip().casefold()

    def matches(*names: str) -> bool:
        return bool(typed) and any(typed in name.casefold() for name in names)

    taxa = corpus.names.search(q, _FOUND)
    works = [w for w in corpus.documents.values() if matches(w.title, *(n for _, n in w.authors))]
    return render(
        request,
        "search",
        typed=q,
        taxa=taxa,
        listed=[] if taxa or not typed else corpus.complete(q, _RANKED),
        works=works[:_FOUND],
        places=[place for place in corpus.places.values() if matches(place.name)][:_FOUND],
        people=[person for person in corpus.people if matches(person.name)][:_FOUND],
    )


@router.get("/documents")
def documents(request: Request, corpus: CorpusDependency) -> Response:
    return render(request, "documents", works=paged(request, list(corpus.documents.values()), 100))


@router.get("/people")
def people(request: Request, corpus: CorpusDependency) -> Response:
    return render(request, "people", people=paged(request, corpus.people, 150))


def _sources(corpus: Corpus) -> list[tuple[str, str]]:
    graph = corpus.graph
    sources = graph.values(corpus.iris.dataset, "dcterms:source")
    return sorted((graph.value(source, "dcterms:title"), source) for source in sources)
