"""The ontology and the shapes, in the RDF format that the client asks for."""

from fastapi import APIRouter, Request, Response
from pyoxigraph import RdfFormat, parse, serialize

from kgbot.graph.vocabulary import PREFIXES
from kgbot.server.negotiation import HTML, RDF_FORMATS, negotiate, wanted_types
from kgbot.shipped import shipped

router = APIRouter()


@router.get("/ontology")
def ontology(request: Request) -> Response:
    return _as_wanted(request, "kgbot.ttl")


@router.get("/shapes")
def shapes(request: Request) -> Response:
    return _as_wanted(request, "shapes.ttl")


def _as_wanted(request: Request, file: str) -> Response:
    """A browser gets the Turtle as plain text, which it shows and does not download."""
    accept = wanted_types(request.headers.get("accept"), request.query_params.get("format"))
    media_type = negotiate(accept, [*RDF_FORMATS, HTML])
    body = (shipped("ontology") / file).read_bytes()
    if media_type not in RDF_FORMATS:
        media_type = "text/plain"
    elif (form := RDF_FORMATS[media_type]) != RdfFormat.TURTLE:
        body = serialize(parse(body, RdfFormat.TURTLE), format=form, prefixes=PREFIXES) or b""
    return Response(body, media_type=media_type, headers={"Vary": "Accept"})
