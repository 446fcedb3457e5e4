"""Reading the query operation of the SPARQL 1.1 Protocol from a request."""

from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import Request

from kgbot.server.sparql.evaluation import Query


async def read_parameters(request: Request) -> dict[str, list[str]]:
    """The parameters of the URL and the body; a directly posted query counts as one."""
    parameters = _parse_form(request.scope["query_string"])
    if request.method == "POST":
        for name, values in _parse_body(request, await request.body()).items():
            parameters.setdefault(name, []).extend(values)
    return parameters


def read_query(parameters: dict[str, list[str]]) -> Query:
    if "update" in parameters:
        raise HTTPException(403, "This endpoint is read-only: it takes no updates.")
    if len(parameters.get("query", ())) != 1:
        raise HTTPException(400, "Give exactly one query parameter.")
    return Query(
        parameters["query"][0].removeprefix("\ufeff"),
        tuple(parameters.get("default-graph-uri", ())),
        tuple(parameters.get("named-graph-uri", ())),
    )


def _parse_body(request: Request, body: bytes) -> dict[str, list[str]]:
    media_type, _, options = request.headers.get("content-type", "").lower().partition(";")
    if "charset" in options and "utf-8" not in options:
        raise HTTPException(415, "A query must be sent in UTF-8.")
    match media_type.strip():
        case "application/x-www-form-urlencoded":
            return _parse_form(body)
        case "application/sparql-query":
            return {"query": [_decode(body)]}
        case "application/sparql-update":
            return {"update": [_decode(body)]}
    raise HTTPException(
        415, "Post a query as application/sparql-query or application/x-www-form-urlencoded."
    )


def _parse_form(form: bytes) -> dict[str, list[str]]:
    try:
        return parse_qs(_decode(form), errors="strict")
    except UnicodeDecodeError:
        raise _not_utf8() from None


def _decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise _not_utf8() from None


def _not_utf8() -> HTTPException:
    return HTTPException(400, "The query is not valid UTF-8.")
