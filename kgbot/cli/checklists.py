"""What the commands that change a workspace's checklists share."""

import sys
from pathlib import Path

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE

install = typer.Typer(no_args_is_help=True, help="Download a checklist, and add it.")


def print_next_step(workspace: Path) -> None:
    option = "" if workspace == DEFAULT_WORKSPACE else f" -w {workspace}"
    print(
        f"`kgbot build{option}` links the stored documents again; "
        f"`tag` and `link` use these checklists when given -w {workspace}.",
        file=sys.stderr,
    )
