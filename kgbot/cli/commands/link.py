"""`kgbot link`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import ChecklistsOption, LanguageOption, OnlineOption
from kgbot.errors import UsageError

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


@app.command()
def link(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME...", help="Scientific or vernacular names, each in quotes."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A species list: CSV, TSV, xlsx or text.")
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="HEADING", help="The list's column of names, or its number."),
    ] = None,
    language: LanguageOption = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: table, and csv for --file.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give each link's reasons.")] = False,
    workspace: ChecklistsOption = None,
    online: OnlineOption = False,
) -> None:
    """Link names to their accepted taxa."""
    from kgbot.api import link_all
    from kgbot.output.links import write_links
    from kgbot.read.species_list import listed, read_species_list

    if bool(names) == bool(file):
        raise UsageError("Give either names or --file.")
    species = read_species_list(file, column) if file else listed(names or [])
    links = link_all(species.names, language, workspace=workspace, online=online)
    write_links(species, links, form or (Format.csv if file else Format.table), explain, sys.stdout)
