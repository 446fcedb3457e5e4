"""`kgbot export`"""

from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.cli.publishing import DocumentOption, ProfileOption, TaxonOption

app = typer.Typer()


@app.command()
def export(
    out: Annotated[
        Path,
        typer.Argument(
            help="A .ttl, .nt, .nq, .rdf, .jsonld, .csv or .tsv file, which .gz, .bz2 or .xz "
            "after that compresses; - is standard output."
        ),
    ],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    profiles: ProfileOption = None,
    taxa: TaxonOption = None,
    documents: DocumentOption = None,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="mentions|taxa",
            help="What a CSV file lists; default: taxa if its name says so, else mentions.",
        ),
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="EXT", help="In place of OUT's extension.")
    ] = None,
    graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="The named graph of an N-Quads file.")
    ] = None,
) -> None:
    """Write the graph as RDF, or its mentions or taxa as a table."""
    from kgbot.publish import dumps

    dumps.export(
        workspace,
        out,
        form=form,
        profiles=profiles or (),
        taxa=taxa or (),
        documents=documents or (),
        table=table,
        graph=graph,
    )
