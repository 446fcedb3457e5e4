"""`kgbot query`"""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgbot.cli.options import workspace_option
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.graph.result import Result


@click.command()
@click.argument("query", required=False, metavar="[SPARQL|FILE.rq|NAME]")
@workspace_option
@click.option(
    "--param", "-p", "parameters", multiple=True, metavar="NAME=VALUE", help="A parameter."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "tsv", "json"]),
    default="table",
    help="How to write the answer.",
)
@click.option("--endpoint", metavar="URL", help="Ask this SPARQL endpoint, not a workspace.")
@click.option(
    "--graph", metavar="IRI", help="The endpoint's named graph; default: kgbot's, if any."
)
def query(
    query: str | None,
    workspace: Path,
    parameters: Sequence[str],
    form: str,
    endpoint: str | None,
    graph: str | None,
) -> None:
    """Ask the graph: SPARQL, a file of it, or a saved query.

    Without a query, list the saved queries.
    """
    from kgbot.building import open_graph
    from kgbot.graph.saved import parse_parameters

    values = parse_parameters(parameters)
    if query is None:
        _list_saved()
    elif endpoint is not None:
        from kgbot.publish.endpoint import Endpoint

        _write(Endpoint(endpoint, graph).query(query, **values), form)
    elif graph:
        raise UsageError("--graph goes with --endpoint; a workspace has only one graph.")
    else:
        _write(open_graph(workspace).query(query, **values), form)


def _list_saved() -> None:
    from kgbot.graph.saved import saved_queries

    for name, saved in saved_queries().items():
        print("\n    ".join([name, saved.question, *saved.notes]))
        for parameter in saved.parameters:
            value = "..." if parameter.default is None else parameter.default
            print(f"    --param {parameter.name}={value}  {parameter.description}".rstrip())


def _write(result: "Result", form: str) -> None:
    from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat

    from kgbot.graph.result import query_errors
    from kgbot.output.columns import write_columns, write_csv

    if form == "json":
        raw = result.raw()
        with query_errors():
            if isinstance(raw, QueryTriples):
                raw.serialize(sys.stdout.buffer, RdfFormat.JSON_LD)
            else:
                raw.serialize(sys.stdout.buffer, QueryResultsFormat.JSON)
        sys.stdout.buffer.write(b"\n")
    elif form == "table":
        write_columns(result.columns, result.stream(), sys.stdout)
    else:
        delimiter = "\t" if form == "tsv" else ","
        write_csv(chain([result.columns], result.stream()), sys.stdout, delimiter)
