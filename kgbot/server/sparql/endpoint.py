"""The routes of the endpoint."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kgbot.server.negotiation import HTML, RDF_FORMATS, negotiate, wanted_types
from kgbot.server.site import SiteDependency
from kgbot.server.sparql import evaluation
from kgbot.server.sparql.description import describe_service
from kgbot.server.sparql.protocol import read_parameters, read_query

router = APIRouter()


@router.api_route("/sparql", methods=["GET", "POST"])
@router.api_route("/sparql/", methods=["GET", "POST"])
async def sparql(request: Request, site: SiteDependency) -> Response:
    parameters = await read_parameters(request)
    accept = wanted_types(
        request.headers.get("accept"), next(iter(parameters.get("format", ())), None)
    )
    if request.method == "GET" and not parameters.keys() & {"query", "update"}:
        if negotiate(accept, [*RDF_FORMATS, HTML]) == HTML:
            return RedirectResponse("/query", 303, {"Vary": "Accept"})
        query = describe_service(str(request.url.replace(path="/sparql", query="")), site.access)
    else:
        query = read_query(parameters)
    media_type, body = await site.query(request, evaluation.answer, query, accept)
    return Response(body, media_type=media_type, headers={"Vary": "Accept"})


@router.get("/.well-known/void")
def void() -> Response:
    """The service description includes the graph's VoID."""
    return RedirectResponse("/sparql?format=turtle", 302)
