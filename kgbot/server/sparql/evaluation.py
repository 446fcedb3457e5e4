"""Evaluating a client's query. All of this runs in a worker process."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryTriples, Store, serialize
from starlette.exceptions import HTTPException

from kgbot.errors import QueryError
from kgbot.graph.result import Raw, query_errors
from kgbot.graph.vocabulary import PREFIXES
from kgbot.output.columns import write_csv
from kgbot.server.negotiation import RDF_FORMATS, RESULT_FORMATS, negotiate
from kgbot.server.settings import MEGABYTE
from kgbot.server.sparql.federation import refuse_service
from kgbot.server.sparql.syntax import Mistake, find_mistake

_LONGEST_CELL = 2000
_ROWS_COUNTED = 100_000


@dataclass(frozen=True)
class Query:
    """A query as the protocol carries it, with the dataset that overrides its own."""

    text: str
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Context:
    """What a query is evaluated against. `size` is the largest answer, in bytes."""

    snapshot: Path
    base: str
    size: int
    federation: bool = False


@dataclass(frozen=True)
class Cell:
    text: str = ""
    iri: bool = False
    language: str | None = None


@dataclass(frozen=True)
class Preview:
    """One page of a result's rows. `graph` says that they are triples.

    Counting stops far beyond the page, and `more` says that there are more rows than `total`.
    """

    columns: list[str]
    rows: list[list[Cell]]
    page: int
    total: int
    more: bool
    graph: bool


@lru_cache(maxsize=1)
def open_store(snapshot: Path) -> Store:
    return Store.read_only(str(snapshot))


def answer(query: Query, context: Context, accept: str | None) -> tuple[str, bytes]:
    """The media type and the whole body: a failure half way must not look like an answer."""
    results = _evaluate(query, context)
    offered = RDF_FORMATS if isinstance(results, QueryTriples) else RESULT_FORMATS
    media_type = negotiate(accept, offered)
    if media_type is None:
        raise HTTPException(406, f"This result is available as {', '.join(offered)}.")
    body = _CappedBuffer(context.size)
    with query_errors():
        if isinstance(results, QueryTriples):
            serialize(results, body, RDF_FORMATS[media_type], prefixes=PREFIXES)
        else:
            results.serialize(body, RESULT_FORMATS[media_type])
    return media_type, body.getvalue()


def preview(query: Query, context: Context, page: int, size: int) -> Preview | Mistake:
    """The page of this number, counted from 1, or else the last."""
    try:
        results = _evaluate(query, context)
    except QueryError as error:
        if isinstance(error.__cause__, SyntaxError):
            return find_mistake(query.text, str(error.__cause__))
        raise
    columns, table = _as_table(results)
    rows, shown, number, total = iter(table), list[Iterable[Any]](), 0, 0
    with query_errors():
        while number < page and (further := list(islice(rows, size))):
            shown, number, total = further, number + 1, total + len(further)
        total += sum(1 for _ in islice(rows, _ROWS_COUNTED - size))
        more = next(rows, None) is not None
    cells = [[_cell(term, _LONGEST_CELL) for term in row] for row in shown]
    if sum(len(cell.text) for row in cells for cell in row) > context.size:
        raise _too_large(context.size)
    return Preview(columns, cells, max(number, 1), total, more, isinstance(results, QueryTriples))


def spreadsheet(query: Query, context: Context) -> bytes:
    """CSV in which no cell is a formula, unlike the protocol's, which must be exact."""
    columns, rows = _as_table(_evaluate(query, context))
    body = _CappedBuffer(context.size)
    stream = io.TextIOWrapper(body, encoding="utf-8-sig", newline="", write_through=True)
    with query_errors():
        write_csv(chain([columns], ([_cell(term).text for term in row] for row in rows)), stream)
    return body.getvalue()


def _evaluate(query: Query, context: Context) -> Raw:
    def run(store: Store, text: str) -> Raw:
        return store.query(text, base_iri=context.base, prefixes=PREFIXES, **_dataset(query))

    with query_errors():
        if not context.federation:
            refuse_service(query.text, lambda text: run(Store(), text))
        return run(open_store(context.snapshot), query.text)


def _dataset(query: Query) -> dict[str, Any]:
    if not query.default_graphs and not query.named_graphs:
        return {}
    try:
        return {
            "default_graph": [NamedNode(iri) for iri in query.default_graphs],
            "named_graphs": [NamedNode(iri) for iri in query.named_graphs],
        }
    except ValueError as error:
        raise QueryError(f"The name of a graph is not an IRI: {error}.") from None


def _as_table(results: Raw) -> tuple[list[str], Iterable[Iterable[Any]]]:
    if isinstance(results, QueryBoolean):
        return ["answer"], [[Literal(bool(results))]]
    if isinstance(results, QueryTriples):
        return ["subject", "predicate", "object"], results
    return [variable.value for variable in results.variables], results


def _cell(term: object, longest: int | None = None) -> Cell:
    if isinstance(term, NamedNode):
        return Cell(term.value, iri=True)
    if isinstance(term, Literal):
        cut = longest is not None and len(term.value) > longest
        return Cell(term.value[:longest] + "…" * cut, language=term.language)
    return Cell("" if term is None else str(term))


class _CappedBuffer(io.BytesIO):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > self._size:
            raise _too_large(self._size)
        return super().write(data)


def _too_large(size: int) -> HTTPException:
    reason = f"The result is larger than {size / MEGABYTE:g} MB; ask for less with LIMIT."
    return HTTPException(507, reason)
