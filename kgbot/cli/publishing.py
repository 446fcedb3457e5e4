"""Options that the commands which publish a graph share."""

from typing import Annotated

import typer

ProfileOption = Annotated[
    list[str] | None,
    typer.Option(
        "--profile",
        metavar="NAME",
        help="full (the default), skos, annotations or no-text; no-text can join another.",
    ),
]
TaxonOption = Annotated[
    list[str] | None,
    typer.Option(
        "--taxon", metavar="NAME", help="Only this taxon and its descendants; repeatable."
    ),
]
DocumentOption = Annotated[
    list[str] | None,
    typer.Option(
        "--document", metavar="KEY", help="Only this document, folder or wildcard; repeatable."
    ),
]
