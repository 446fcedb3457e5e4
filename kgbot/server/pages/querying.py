"""The query page: an editor, the saved queries, and results as a table."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from kgbot.errors import KgbotError
from kgbot.graph.saved import SavedQuery, saved_queries
from kgbot.graph.vocabulary import KG, PREFIXES
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.hints import Hint, hint
from kgbot.server.corpus.questions import outline_of
from kgbot.server.corpus.vocabulary import all_terms, own_terms
from kgbot.server.failures import explain
from kgbot.server.pages.paging import Paged
from kgbot.server.pages.query_rows import shown_rows
from kgbot.server.pages.rendering import render
from kgbot.server.site import Site, SiteDependency
from kgbot.server.sparql import evaluation
from kgbot.server.sparql.syntax import Mistake

_ROWS = 100
_DIRECTIVE = re.compile(r"^ *# @.*\n", re.M)
_FIRST_QUERY = "commonest-plants"

router = APIRouter()


@dataclass
class Outcome:
    """What came of running the SPARQL in `text`: a preview, a mistake in it, or a problem."""

    text: str
    preview: evaluation.Preview | None = None
    mistake: Mistake | None = None
    problem: str | None = None
    status: int = 200
    hints: list[Hint] = field(default_factory=list)


@router.get("/query")
async def query_page(
    request: Request,
    site: SiteDependency,
    query: str | None = None,
    saved: str = _FIRST_QUERY,
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
) -> Response:
    """The address holds the whole query, so that it is the link to share."""
    example = _saved(saved) if query is None else None
    values = _values(request, example) if example else {}
    outcome = await _run(request, site, example or query or "", values, page)
    # A default that this corpus has nothing on gives way to its commonest value.
    others = {
        each.parameter: each.offers[0]
        for each in outcome.hints
        if each.offers and not request.query_params.get(f"_{each.parameter}")
    }
    if example and others:
        values |= others
        outcome = await _run(request, site, example, values, page)
    corpus = await site.public_corpus()
    return await run_in_threadpool(_page, request, corpus, example, values, outcome)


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
    return {
        each.name: given.get(f"_{each.name}", "")[:500].strip() or each.default or ""
        for each in example.parameters
    }


async def _run(
    request: Request, site: Site, query: SavedQuery | str, values: dict[str, str], page: int
) -> Outcome:
    text = query if isinstance(query, str) else query.text
    try:
        text = query if isinstance(query, str) else _DIRECTIVE.sub("", query.bind(values))
        found: evaluation.Preview | Mistake | None = None
        if isinstance(query, SavedQuery) and query.is_outlined:
            found = await _by_outline(request, site, query, values, page)
        if not found:
            whole = evaluation.Query(text)
            found = await site.query(request, evaluation.preview, whole, page, _ROWS)
    except (KgbotError, HTTPException) as error:
        return Outcome(text, problem=explain(error).detail, status=explain(error).status_code)
    if isinstance(found, Mistake):
        return Outcome(text, mistake=found, status=400)
    if found.total or isinstance(query, str):
        return Outcome(text, found)
    corpus = await site.public_corpus()
    hints = [await run_in_threadpool(hint, corpus, p, values[p.name]) for p in query.parameters]
    return Outcome(text, found, hints=[each for each in hints if each])


async def _by_outline(
    request: Request, site: Site, query: SavedQuery, values: dict[str, str], page: int
) -> evaluation.Preview | None:
    """One page, from the part of the query's work that gives its rows.

    None if the graph has other rows than the outline counts, so that no row is lost or repeated.
    """
    corpus = await site.public_corpus()
    outline = await run_in_threadpool(outline_of, corpus, query, values)
    total = min(outline.total, int(values.get("limit", outline.total)))
    if total <= 0:
        return evaluation.Preview([], [], page=1, total=0, more=False, graph=False)
    page = min(page, -(-total // _ROWS))
    start, stop = (page - 1) * _ROWS, min(page * _ROWS, total)
    window = outline.window(start, stop)
    part = evaluation.Query(query.bind(values, window.solutions))
    found = await site.query(request, evaluation.preview, part, 1, window.rows + 1, corpus=corpus)
    if isinstance(found, Mistake) or found.total != min(window.rows, total):
        return None
    return replace(found, rows=found.rows[window.skipped :][: stop - start], page=page, total=total)


def _page(
    request: Request,
    corpus: Corpus,
    example: SavedQuery | None,
    values: dict[str, str],
    outcome: Outcome,
) -> Response:
    rows = None
    if preview := outcome.preview:
        shown = shown_rows(corpus, preview, example, values)
        rows = Paged(shown, preview.page, max(-(-preview.total // _ROWS), 1))
    return render(
        request,
        "query",
        outcome.status,
        examples=saved_queries().values(),
        example=example,
        values=values,
        outcome=outcome,
        rows=rows,
        encoded=urlencode({"query": outcome.text}),
        unknown_terms=_unknown_terms(outcome.text) if preview else {},
        undated=[work for work in corpus.documents.values() if work.year is None],
        terms=all_terms(corpus.properties).values(),
        prefixes=PREFIXES,
    )


def _unknown_terms(text: str) -> dict[str, list[str]]:
    """The first `kg:` terms of a query that the ontology lacks, each with any that is like it."""
    known = [iri.removeprefix(KG) for iri in own_terms()]
    unknown = [term for term in dict.fromkeys(re.findall(r"\bkg:(\w+)", text)) if term not in known]
    return {term: get_close_matches(term[:50], known, n=1) for term in unknown[:5]}
