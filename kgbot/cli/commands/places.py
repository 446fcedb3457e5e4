"""`kgbot places`: the GeoNames dumps of a workspace."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

app = typer.Typer()
places = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(places, name="places", help="Add, list or remove GeoNames dumps to ground places to.")

_NEXT_STEP = "The next `kgbot build --with places` grounds the documents anew."


@places.command()
def add(
    dump: Annotated[Path, typer.Argument(help="A GeoNames dump, such as CH.zip or CH.txt.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add a dump to the workspace, in place of any of the same name."""
    from kgbot.errors import InputError
    from kgbot.extract.places.dumps import add_dump
    from kgbot.workspace.workspace import Workspace

    if not dump.is_file():
        raise InputError(f"There is no file at {dump}.")
    opened = Workspace.create(workspace)
    with opened.writing("places add"):
        added = add_dump(dump, opened.folder)
    print(f"Added {added.name}, with {added.places:,} places. {_NEXT_STEP}", file=sys.stderr)


@places.command(name="list")
def list_(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """List the workspace's dumps: name, number of places and countries."""
    from kgbot.extract.places.dumps import list_dumps
    from kgbot.workspace.workspace import Workspace

    dumps = list_dumps(Workspace.open(workspace).folder)
    for dump in dumps:
        print(dump.name, dump.places, ",".join(dump.countries), sep="\t")
    if not dumps:
        print("No dump has been added; countries and towns are known without one.", file=sys.stderr)


@places.command()
def remove(
    name: Annotated[str, typer.Argument(help="A name that `kgbot places list` shows.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Remove a dump from the workspace."""
    from kgbot.extract.places.dumps import remove_dump
    from kgbot.workspace.workspace import Workspace

    opened = Workspace.open(workspace)
    with opened.writing("places remove"):
        remove_dump(name, opened.folder)
    print(f"Removed {name}. {_NEXT_STEP}", file=sys.stderr)
