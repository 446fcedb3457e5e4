"""`kgbot link`"""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

import click

from kgbot.cli.options import PATH, checklists_option, language_option, online_option
from kgbot.errors import UsageError


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--file", type=PATH, metavar="PATH", help="A species list: CSV, TSV, xlsx or text.")
@click.option("--column", metavar="HEADING", help="The list's column of names, or its number.")
@language_option
@click.option(
    "--format", "form", type=click.Choice(Format), help="Default: table, and csv for --file."
)
@click.option("--explain", is_flag=True, help="Give each link's reasons.")
@checklists_option
@online_option
def link(
    names: Sequence[str],
    file: Path | None,
    column: str | None,
    language: str | None,
    form: Format | None,
    explain: bool,
    workspace: Path | None,
    online: bool,
) -> None:
    """Link names to their accepted taxa.

    Each NAME is a scientific or vernacular name, in quotes.
    """
    from kgbot.api import link_all
    from kgbot.output.links import write_links
    from kgbot.read.species_list import listed, read_species_list

    if bool(names) == bool(file):
        raise UsageError("Give either names or --file.")
    species = read_species_list(file, column) if file else listed(names or [])
    for note in species.notes:
        print(f"kgbot: {note}", file=sys.stderr)
    links = link_all(species.names, language, workspace=workspace, online=online)
    write_links(species, links, form or (Format.csv if file else Format.table), explain, sys.stdout)
