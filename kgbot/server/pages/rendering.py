"""The templates, and the few functions that they call."""

from functools import partial
from urllib.parse import unquote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from kgbot import __version__
from kgbot.extract.speakers import language_name
from kgbot.extract.uses.concepts import NO_ADVICE
from kgbot.graph.vocabulary import PREFIXES
from kgbot.server import addresses
from kgbot.server.corpus.passages import locator
from kgbot.server.curating.wording import told, when


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    page = _templates.get_template(f"{template}.html").render(
        path=request.url.path,
        corpus=request.app.state.site.corpus,
        amended=partial(_amended, request),
        status=status,
        **values,
    )
    return HTMLResponse(page, status, {"Vary": "Accept", "Cache-Control": "no-cache"})


def absolute(request: Request, path: str) -> str:
    """A path as a whole address, by which the reader has reached this server."""
    return str(request.base_url).removesuffix("/") + path


def _amended(request: Request, **changes: object) -> str:
    """This page's query string with other values; None takes a parameter out."""
    parameters = {**request.query_params, **changes}
    return "?" + urlencode({name: value for name, value in parameters.items() if value is not None})


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _prefixed(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def _verbatim(text: str) -> Markup:
    """Browsers drop raw carriage returns and nulls, which would shift a selection's offsets."""
    return escape(text.replace("\0", "\ufffd")).replace("\r", Markup("&#13;"))


_templates = Environment(
    loader=PackageLoader("kgbot.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    number="{:,}".format, counted=counted, verbatim=_verbatim, prefixed=_prefixed, unquote=unquote
)
_templates.filters.update(told=told, when=when)
_templates.tests.update(digits=str.isdecimal)
_templates.globals.update(
    language_name=language_name,
    no_advice=NO_ADVICE,
    version=__version__,
    taxon_page=addresses.taxon_page,
    document_page=addresses.document_page,
    locator=locator,
    cited_page=addresses.cited_page,
    found_taxon_page=addresses.found_taxon_page,
    name_page=addresses.name_page,
    passage_page=addresses.passage_page,
    passages_page=addresses.passages_page,
)


def compile_templates() -> None:
    """Spare the first visitor of each page the wait."""
    for name in _templates.list_templates():
        _templates.get_template(name)
