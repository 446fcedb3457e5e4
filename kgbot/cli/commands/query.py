"""`kgbot query`"""

import sys
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.graph.result import Result

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"


@app.command()
def query(
    query: Annotated[
        str | None,
        typer.Argument(metavar="SPARQL|FILE.rq|NAME", help="Without it, list the saved queries."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    parameters: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter.")
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", help="How to write the answer.")
    ] = Format.table,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask this SPARQL endpoint, not a workspace.")
    ] = None,
    graph: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="The endpoint's named graph; default: kgbot's, if any."),
    ] = None,
) -> None:
    """Ask the graph: SPARQL, a file of it, or a saved query."""
    from kgbot.graph.knowledge import KnowledgeGraph
    from kgbot.graph.saved import parse_parameters

    values = parse_parameters(parameters or ())
    if query is None:
        _list_saved()
    elif endpoint is not None:
        from kgbot.publish.endpoint import Endpoint

        _write(Endpoint(endpoint, graph).query(query, **values), form)
    elif graph:
        raise UsageError("--graph goes with --endpoint; a workspace has only one graph.")
    else:
        _write(KnowledgeGraph(workspace).query(query, **values), form)


def _list_saved() -> None:
    from kgbot.graph.saved import saved_queries

    for name, saved in saved_queries().items():
        print(f"{name}\n    {saved.question}")
        for parameter in saved.parameters:
            value = "..." if parameter.default is None else parameter.default
            print(f"    --param {parameter.name}={value}  {parameter.description}".rstrip())


def _write(result: "Result", form: Format) -> None:
    from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat

    from kgbot.graph.result import query_errors
    from kgbot.output.tables import write_columns, write_csv

    if form == Format.json:
        raw = result.raw()
        with query_errors():
            if isinstance(raw, QueryTriples):
                raw.serialize(sys.stdout.buffer, RdfFormat.JSON_LD)
            else:
                raw.serialize(sys.stdout.buffer, QueryResultsFormat.JSON)
        sys.stdout.buffer.write(b"\n")
    elif form == Format.table:
        write_columns(result.columns, result.stream(), sys.stdout)
    else:
        delimiter = "\t" if form == Format.tsv else ","
        write_csv(chain([result.columns], result.stream()), sys.stdout, delimiter)
