"""Ask another store's SPARQL endpoint."""

import logging
import re
from collections import deque
from contextlib import suppress
from pathlib import Path

import requests
from pyoxigraph import (
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    Variable,
    parse_query_results,
)

from kgbot.errors import UsageError
from kgbot.graph.result import Raw, Result
from kgbot.graph.saved import find_query
from kgbot.graph.vocabulary import PREFIXES
from kgbot.publish.connection import Connection, RefusedError, checked_url, shown

# Where `push` gathers a graph before it replaces the one of this name.
STAGING_SUFFIX = "-kgbot-staging"

_ACCEPT = "application/sparql-results+json, application/sparql-results+xml;q=0.9, text/turtle;q=0.8"
_NOT_SYNTAX = re.compile(r"""\"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|<[^<>"\s]*>|#[^\r\n]*""")
_OWN_DATASET = re.compile(r"(?<![\w?$:])(?:FROM|GRAPH)\b(?!:)", re.IGNORECASE)
_OUR_GRAPHS = """SELECT DISTINCT ?graph { GRAPH ?graph {
    ?tool a prov:SoftwareAgent ; rdfs:label ?name FILTER (STR(?name) = "kgbot") } }"""

log = logging.getLogger(__name__)


class Endpoint:
    """Without `graph`, a query goes to the one named graph that kgbot made, if there is one."""

    def __init__(
        self, url: str, graph: str | None = None, connection: Connection | None = None
    ) -> None:
        self.url = checked_url(url)
        self._graph = graph
        self._connection = connection or Connection(timeout=300)

    def query(self, query: str | Path, /, **parameters: object) -> Result:
        """Run SPARQL, a saved query or a .rq file, as `KnowledgeGraph.query` does."""
        sparql = find_query(query).bind(parameters)
        graph = self._graph
        if graph is None and not _OWN_DATASET.search(_NOT_SYNTAX.sub(" ", sparql)):
            graph = self._only_graph()
        return self.answer(sparql, graph)

    def answer(self, sparql: str, graph: str | None = None) -> Result:
        form = {"query": _with_prefixes(sparql), "default-graph-uri": graph}
        reply = self._connection.send("POST", self.url, data=form, headers={"Accept": _ACCEPT})
        # Virtuoso cuts an answer short at its limits, and says so only in these headers.
        if "X-SPARQL-MaxRows" in reply.headers or reply.headers.get("X-SQL-State") == "S1TAT":
            log.warning("The answer may be incomplete: the server reached its row or time limit.")
        return Result(lambda: self._parsed(reply))

    def kgbot_graphs(self) -> list[str]:
        answer = self.answer(_OUR_GRAPHS)
        if answer.columns != ("graph",):
            raise RefusedError(f"{shown(self.url)} answered another question than it was asked.")
        names = (str(row["graph"]) for row in answer if row["graph"])
        return sorted(name for name in names if not name.endswith(STAGING_SUFFIX))

    def _only_graph(self) -> str | None:
        graphs = []
        # Some endpoints, such as Wikidata's, refuse any query about named graphs.
        with suppress(RefusedError):
            graphs = self.kgbot_graphs()
        if len(graphs) > 1:
            raise UsageError(
                f"Choose one of the endpoint's graphs with --graph: {' '.join(graphs)}"
            )
        return graphs[0] if graphs else None

    def _parsed(self, reply: requests.Response) -> Raw:
        kind = reply.headers.get("Content-Type", "").partition(";")[0].strip()
        with suppress(SyntaxError, ValueError):
            if "sparql-results" in kind or kind == "application/json":
                return _results(reply.content, QueryResultsFormat.from_media_type(kind))
            if kind != "text/plain" and (form := RdfFormat.from_media_type(kind)):
                store = Store()
                store.load(reply.content, form, base_iri=self.url, lenient=True)
                return store.query("CONSTRUCT WHERE { ?subject ?predicate ?object }")
        raise RefusedError(f"{shown(self.url)} gave no SPARQL results in its {kind!r} answer.")


def _results(content: bytes, form: QueryResultsFormat | None) -> Raw:
    # The parser is lazy; an answer that breaks off must fail before any of it is shown.
    if isinstance(whole := parse_query_results(content, form), QuerySolutions):
        deque(whole, maxlen=0)
    results = parse_query_results(content, form)
    # Virtuoso answers ASK with a table, which is empty for "no".
    if isinstance(results, QuerySolutions) and results.variables == [Variable("__ASK_RETVAL")]:
        return Store().query("ASK {}" if list(results) else "ASK { FILTER (false) }")
    return results


def _with_prefixes(sparql: str) -> str:
    """Declare the graph's prefixes on the first line, so that the server's line numbers hold."""
    syntax = _NOT_SYNTAX.sub(" ", sparql)
    declared = re.findall(r"\bPREFIX\s+(\w+):", syntax, re.IGNORECASE)
    used = sorted(set(re.findall(r"\b(\w+):", syntax)).intersection(PREFIXES).difference(declared))
    return "".join(f"PREFIX {prefix}: <{PREFIXES[prefix]}> " for prefix in used) + sparql
