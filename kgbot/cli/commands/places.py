"""`kgbot places`: the GeoNames dumps of a workspace."""

import sys
from pathlib import Path

import click

from kgbot.cli.options import PATH, Group, workspace_option

places = Group("places", help="Add, list or remove GeoNames dumps to ground places to.")

_NEXT_STEP = "The next `kgbot build --with places` grounds the documents anew."


@places.command()
@click.argument("dump", type=PATH)
@workspace_option
def add(dump: Path, workspace: Path) -> None:
    """Add a dump to the workspace, in place of any of the same name.

    DUMP is a GeoNames dump, such as CH.zip or CH.txt.
    """
    from kgbot.errors import InputError
    from kgbot.extract.places.dumps import add_dump
    from kgbot.workspace.workspace import Workspace

    if not dump.is_file():
        raise InputError(f"There is no file at {dump}.")
    with Workspace.adding_to(workspace, "places add") as opened:
        added = add_dump(dump, opened.folder)
    print(f"Added {added.name}, with {added.places:,} places. {_NEXT_STEP}", file=sys.stderr)


@places.command(name="list")
@workspace_option
def list_(workspace: Path) -> None:
    """List the workspace's dumps: name, number of places and countries."""
    from kgbot.extract.places.dumps import list_dumps
    from kgbot.workspace.workspace import Workspace

    dumps = list_dumps(Workspace.open(workspace).folder)
    for dump in dumps:
        print(dump.name, dump.places, ",".join(dump.countries), sep="\t")
    if not dumps:
        print("No dump has been added; countries and towns are known without one.", file=sys.stderr)


@places.command()
@click.argument("name")
@workspace_option
def remove(name: str, workspace: Path) -> None:
    """Remove a dump from the workspace.

    NAME is a name that `kgbot places list` shows.
    """
    from kgbot.extract.places.dumps import remove_dump
    from kgbot.workspace.workspace import Workspace

    opened = Workspace.open(workspace)
    with opened.writing("places remove"):
        remove_dump(name, opened.folder)
    print(f"Removed {name}. {_NEXT_STEP}", file=sys.stderr)
