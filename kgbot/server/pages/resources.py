"""Data IRIs: a page for people, and the same resource's triples for programs."""

from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pyoxigraph import NamedNode, serialize

from kgbot.graph.vocabulary import PREFIXES
from kgbot.server.addresses import passage_page
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.negotiation import HTML, RDF_FORMATS, negotiate, wanted_types
from kgbot.server.pages.document import document_page
from kgbot.server.pages.entities import person_page, place_page
from kgbot.server.pages.name import name_page
from kgbot.server.pages.rendering import render
from kgbot.server.pages.taxon import taxon_page
from kgbot.server.pages.uses import CONCEPT_FIELDS, concept_page
from kgbot.server.site import CorpusDependency, CorpusRoute

router = APIRouter(route_class=CorpusRoute)


@router.get("/{path:path}")
def resource(path: str, request: Request, corpus: CorpusDependency) -> Response:
    kind, _, key = path.partition("/")
    if kind == "api":
        raise HTTPException(404, "The API has no such GET operation; /api lists them all.")
    iri = _iri(corpus, request, kind, key)
    accept = wanted_types(request.headers.get("accept"), request.query_params.get("format"))
    media_type = negotiate(accept, [*RDF_FORMATS, HTML])
    if media_type is None:
        raise HTTPException(406, f"This is available as {', '.join([HTML, *RDF_FORMATS])}.")
    if media_type == HTML and kind == "taxon":
        return taxon_page(request, corpus, key)
    if media_type == HTML and kind == "name":
        return name_page(request, corpus, iri)
    if not (triples := corpus.graph.about(iri)):
        raise HTTPException(404, "The graph has nothing at this address.")
    if media_type != HTML:
        body = serialize(triples, format=RDF_FORMATS[media_type], prefixes=PREFIXES)
        return Response(body, media_type=media_type, headers={"Vary": "Accept"})
    if kind == "document":
        return document_page(request, corpus, key)
    if kind == "place":
        return place_page(request, corpus, iri)
    if kind == "person":
        return person_page(request, corpus, iri)
    if kind in CONCEPT_FIELDS:
        return concept_page(request, corpus, iri, kind)
    if passage := corpus.iris.passage(iri):
        return RedirectResponse(passage_page(passage[0], passage[1].start), 303, {"Vary": "Accept"})
    return render(request, "resource", iri=iri, kind=kind, triples=sorted(triples, key=str))


def _iri(corpus: Corpus, request: Request, kind: str, key: str) -> str:
    """Clients escape keys each in their own way; other paths are only ever followed as given."""
    if kind == "taxon":
        return corpus.iris.taxon(key)
    if kind == "document":
        return corpus.iris.document(key)
    iri = corpus.iris.base + quote(request.scope["raw_path"][1:], safe="/%,")
    try:
        return NamedNode(iri).value
    except ValueError:
        raise HTTPException(404, "This address is not an IRI.") from None
