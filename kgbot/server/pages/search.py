"""The search page, and what the search field suggests."""

from itertools import islice
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Request, Response

from kgbot.server.addresses import document_page, found_taxon_page, name_page
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.search import Plant, meant_by, search
from kgbot.server.pages.paging import Paged, paged
from kgbot.server.pages.passage_list import passage_list
from kgbot.server.pages.rendering import counted, render
from kgbot.server.pages.taxon_names import standing
from kgbot.server.site import CorpusDependency, CorpusRoute

Kind = Literal["plants", "names", "documents", "people", "places", "purposes"]
Typed = Annotated[str, Query(max_length=500)]

_OF_EACH, _OF_ONE = 5, 100
_SUGGESTED_PLANTS, _SUGGESTED_OTHERS = 6, 2

router = APIRouter(route_class=CorpusRoute)


@router.get("/search")
def results(
    request: Request,
    corpus: CorpusDependency,
    q: Typed = "",
    plant: Typed = "",
    show: Kind | None = None,
) -> Response:
    """With a `plant`, only the full text is searched. `show` asks for all results of one kind."""
    q, plant = q.strip(), plant.strip()
    if plant and not q:
        q, plant = plant, ""
    found, plants = search(corpus, "" if plant else q), _plants(corpus, plant)
    pages = {
        kind: paged(request, own, _OF_ONE) if show else Paged(own[:_OF_EACH], 1, 1)
        for kind in get_args(Kind)
        if (own := getattr(found, kind)) and show in (None, kind)
    }
    # The reader may have chosen another of the plants that have this name.
    taxon = request.query_params.get("taxon") or (plants[0].taxon.key if plants else None)
    has_text = q and not show and (plants or not plant)
    words, _, of = q.rpartition(" in ")
    return render(
        request,
        "search",
        typed=q,
        plant=plant,
        plants=plants,
        taxon=taxon,
        show=show,
        totals={kind: len(getattr(found, kind)) for kind in get_args(Kind)},
        pages=pages,
        is_guess=found.is_guess,
        standing=lambda plant: standing(corpus, plant.name, plant.taxon),
        within=(words, of) if words and not plant and meant_by(corpus, of) else None,
        passages=passage_list(request, corpus, q=q, taxon=taxon) if has_text else None,
    )


@router.get("/search/suggestions")
def suggestions(q: Typed, corpus: CorpusDependency) -> list[dict[str, str | None]]:
    found, totals = search(corpus, q), corpus.tree.totals

    def about(plant: Plant) -> str:
        meaning = plant.taxon.rank if plant.name == plant.taxon.name else plant.taxon.name
        count = counted(totals[plant.taxon.key], "mention")
        return " · ".join(filter(None, [meaning, corpus.family(plant.taxon), count]))

    kinds = [
        ((p.name, about(p), found_taxon_page(p.taxon, p.name)) for p in found.plants),
        ((work.title, "document", document_page(work.key)) for work in found.documents),
        ((each.name, "person", corpus.page(each.iri)) for each in found.people),
        ((each.name, each.kind or "place", corpus.page(each.iri)) for each in found.places),
        ((each.term, "purpose", corpus.page(each.iri)) for each in found.purposes),
        ((n.form, "name without a link", name_page(n.form, n.language)) for n in found.names),
    ]
    return [
        {"name": name, "note": note, "page": page}
        for at, rows in enumerate(kinds)
        for name, note, page in islice(rows, _SUGGESTED_OTHERS if at else _SUGGESTED_PLANTS)
    ]


def _plants(corpus: Corpus, typed: str) -> list[Plant]:
    return (meant_by(corpus, typed) or search(corpus, typed).plants)[:_OF_EACH] if typed else []
