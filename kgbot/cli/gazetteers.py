"""The options with which `corpus` and `annotate` choose their gazetteers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgbot.cli.options import PATH

if TYPE_CHECKING:
    from kgbot.training.distant.annotator import Annotator

lists_option = click.option(
    "--list",
    "lists",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="Your own names, one a line, or a folder of such files. A file's name is its label.",
)
backbone_option = click.option(
    "--backbone", is_flag=True, help="Use kgbot's own names as well as those of --list."
)


def open_annotator(
    lists: Sequence[Path], backbone: bool, workspace: Path | None, partial: bool = False
) -> "Annotator":
    from kgbot.api import settings
    from kgbot.backbone.lookup import open_backbone
    from kgbot.training.distant.annotator import Annotator

    workspace = settings(workspace).workspace
    wanted = backbone or workspace or not lists
    return Annotator(open_backbone(workspace) if wanted else None, lists, partial)
