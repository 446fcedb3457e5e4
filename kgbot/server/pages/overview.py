"""The first page: what the corpus holds."""

from collections import Counter

from fastapi import APIRouter, Request, Response

from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages import charts
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute

_FLORETS = 377
_HUES = 8
_RANKED = 12

router = APIRouter(route_class=CorpusRoute)


@router.get("/")
def overview(request: Request, corpus: CorpusDependency) -> Response:
    works, commonest = corpus.documents.values(), corpus.tree.commonest()
    families = corpus.tree.commonest("family")
    counts = [(work, work.mentions) for work in works if work.mentions]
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
        timeline=charts.timeline(charts.by_year(counts)),
        undated=[(work, count) for work, count in counts if work.year is None],
        hues=hues,
        florets=[
            (floret, taxon, count, hues.get(family or taxon.name, ""))
            for floret, (taxon, count, family) in zip(florets, head, strict=True)
        ],
        sources=_sources(corpus),
    )


def _sources(corpus: Corpus) -> list[tuple[str, str]]:
    graph = corpus.graph
    sources = graph.values(corpus.iris.dataset, "dcterms:source")
    return sorted((graph.value(source, "dcterms:title"), source) for source in sources)
