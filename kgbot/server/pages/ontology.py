"""The ontology and the shapes, as a page or in the RDF format that the client asks for."""

from fastapi import APIRouter, Request, Response
from pyoxigraph import RdfFormat, parse, serialize

from kgbot.graph.vocabulary import PREFIXES
from kgbot.server.corpus.vocabulary import all_terms
from kgbot.server.negotiation import HTML, RDF_FORMATS, negotiate, wanted_types
from kgbot.server.pages.rendering import render
from kgbot.server.site import SiteDependency
from kgbot.shipped import shipped

router = APIRouter()


@router.get("/ontology")
def ontology(request: Request, site: SiteDependency) -> Response:
    if _wanted(request) != HTML:
        return _as_wanted(request, "kgbot.ttl")
    properties = site.corpus.properties
    terms = all_terms(properties)
    return render(request, "vocabulary", terms=terms, properties=properties, prefixes=PREFIXES)


@router.get("/shapes")
def shapes(request: Request) -> Response:
    return _as_wanted(request, "shapes.ttl")


def _wanted(request: Request) -> str | None:
    accept = wanted_types(request.headers.get("accept"), request.query_params.get("format"))
    return negotiate(accept, [*RDF_FORMATS, HTML])


def _as_wanted(request: Request, file: str) -> Response:
    """A browser gets the Turtle as plain text, which it shows and does not download."""
    media_type = _wanted(request)
    body = (shipped("ontology") / file).read_bytes()
    if media_type not in RDF_FORMATS:
        media_type = "text/plain"
    elif (form := RDF_FORMATS[media_type]) != RdfFormat.TURTLE:
        body = serialize(parse(body, RdfFormat.TURTLE), format=form, prefixes=PREFIXES) or b""
    return Response(body, media_type=media_type, headers={"Vary": "Accept"})
