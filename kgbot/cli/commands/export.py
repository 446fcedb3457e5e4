"""`kgbot export`"""

from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import PATH, document_option, profile_option, taxon_option, workspace_option


@click.command()
@click.argument("out", type=PATH)
@workspace_option
@profile_option
@taxon_option
@document_option
@click.option(
    "--table",
    metavar="mentions|taxa|uses|ethnobotanyr",
    help="What a CSV file lists; default: what its name says, else mentions.",
)
@click.option("--format", "form", metavar="EXT", help="In place of OUT's extension.")
@click.option("--graph", metavar="IRI", help="The named graph of an N-Quads file.")
def export(
    out: Path,
    workspace: Path,
    profiles: Sequence[str],
    taxa: Sequence[str],
    documents: Sequence[str],
    table: str | None,
    form: str | None,
    graph: str | None,
) -> None:
    """Write the graph as RDF, or its mentions, taxa or uses as a table.

    OUT is a .ttl, .nt, .nq, .rdf, .jsonld, .csv or .tsv file, which .gz, .bz2 or .xz after that
    compresses; - is standard output.
    """
    from kgbot.extract.uses.concepts import NO_ADVICE
    from kgbot.publish import dumps

    dumps.export(
        workspace,
        out,
        form=form,
        profiles=profiles,
        taxa=taxa,
        documents=documents,
        table=table,
        graph=graph,
    )
    if table in ("uses", "ethnobotanyr"):
        click.echo(NO_ADVICE, err=True)
