"""The query page: an editor, the saved queries, and results as a table."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from kgbot.errors import KgbotError
from kgbot.graph.saved import SavedQuery, saved_queries
from kgbot.graph.vocabulary import PREFIXES
from kgbot.server.failures import explain
from kgbot.server.pages.rendering import render
from kgbot.server.site import SiteDependency
from kgbot.server.sparql import evaluation

ROWS_SHOWN = 500
_FIRST_QUERY = "commonest-plants"

router = APIRouter()


@router.get("/query")
async def query_page(
    request: Request, site: SiteDependency, query: str | None = None, saved: str = _FIRST_QUERY
) -> Response:
    """The address holds the whole query, so that it is the link to share."""
    example = _saved(saved) if query is None else None
    values = _values(request, example) if example else {}
    text, preview, problem, status = example.text if example else query or "", None, None, 200
    try:
        if all(values.values()):
            text = example.bind(values) if example else text
            preview = await site.query(
                request, evaluation.preview, evaluation.Query(text), ROWS_SHOWN
            )
    except (KgbotError, HTTPException) as error:
        problem, status = explain(error).detail, explain(error).status_code
    return render(
        request,
        "query",
        status,
        examples=saved_queries().values(),
        example=example,
        values=values,
        text=text,
        encoded=urlencode({"query": text}),
        preview=preview,
        problem=problem,
        prefixes=PREFIXES,
    )


@router.get("/query.csv")
async def query_for_spreadsheet(request: Request, site: SiteDependency, query: str) -> Response:
    body = await site.query(request, evaluation.spreadsheet, evaluation.Query(query))
    return Response(body, media_type="text/csv")


def _saved(name: str) -> SavedQuery:
    if name not in saved_queries():
        raise HTTPException(404, f"There is no saved query {name!r}.")
    return saved_queries()[name]


def _values(request: Request, example: SavedQuery) -> dict[str, str]:
    given = request.query_params
    return {p.name: given.get(f"_{p.name}") or p.default or "" for p in example.parameters}
