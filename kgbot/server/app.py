"""The web application: its routes in order, and how failures are answered."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from kgbot import __version__
from kgbot.errors import KgbotError
from kgbot.memory import keep_loaded_objects
from kgbot.server.api import curation, names, reconciliation
from kgbot.server.failures import explain
from kgbot.server.guard import Guard
from kgbot.server.negotiation import HTML, negotiate
from kgbot.server.pages import (
    decisions,
    listings,
    mapping,
    ontology,
    overview,
    passage,
    passage_list,
    querying,
    reference,
    resources,
    review,
    search,
    trying,
    uses,
)
from kgbot.server.pages.rendering import compile_templates, render
from kgbot.server.site import Site
from kgbot.server.sparql import endpoint
from kgbot.shipped import libraries

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_API = (names, curation, reconciliation)
# The resources come last: they take every path that is left.
_UNLISTED = (
    *(endpoint, decisions, mapping, ontology, querying, reference, review),
    *(overview, search, listings, passage_list, passage, trying, uses, resources),
)


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        compile_templates()
        if site.corpus.places:
            mapping.towns()
        keep_loaded_objects()  # Else each full collection would stall a page.
        with site.running():
            yield

    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="kgbot", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.site = site
    app.add_middleware(Guard, access=site.access, upload=site.limits.upload)
    # Windows' registry may call scripts text/plain, and browsers then refuse to run them.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.mount("/libraries", StaticFiles(directory=libraries()))
    for module in _API:
        app.include_router(module.router)
    for module in _UNLISTED:
        app.include_router(module.router, include_in_schema=False)
    for failure in (HTTPException, KgbotError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(failure, _answer_failure)
    return app


def _answer_failure(request: Request, error: Exception) -> Response:
    failure = explain(error)
    status, reason = failure.status_code, failure.detail
    response: Response
    if request.url.path.startswith(("/api/", "/reconcile")):
        response = JSONResponse({"detail": reason}, status)
    elif negotiate(request.headers.get("accept"), ["text/plain", HTML]) == HTML:
        response = render(request, "failure", status, reason=reason)
    else:
        response = PlainTextResponse(f"{reason}\n", status)
    response.headers.update(failure.headers or {})
    return response
