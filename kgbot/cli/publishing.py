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
    typer.Option("--taxon", metavar="NAME", help="Only this taxon and those below; repeatable."),
]
DocumentOption = Annotated[
    list[str] | None,
    typer.Option(
        "--document", metavar="KEY", help="Only this document, folder or wildcard; repeatable."
    ),
]
ContactOption = Annotated[
    str | None,
    typer.Option(
        "--contact",
        envvar="KGBOT_CONTACT",
        metavar="EMAIL|URL",
        help="How Wikimedia can reach you; it is sent in the User-Agent.",
    ),
]
WikidataOption = Annotated[
    str | None,
    typer.Option(
        "--endpoint",
        envvar="KGBOT_WIKIDATA_URL",
        metavar="URL",
        help="A mirror of Wikidata's query service.",
    ),
]
TimeoutOption = Annotated[
    int, typer.Option("--timeout", min=1, metavar="SECONDS", help="How long to wait for a reply.")
]
