"""The options with which `corpus` and `annotate` choose their gazetteers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from kgbot.training.distant.annotator import Annotator

ListsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--list",
        metavar="PATH",
        help="Your own names, one a line, or a folder of such files. A file's name is its label.",
    ),
]
BackboneOption = Annotated[
    bool, typer.Option("--backbone", help="Use kgbot's own names as well as those of --list.")
]


def open_annotator(
    lists: list[Path] | None, backbone: bool, workspace: Path | None, partial: bool = False
) -> "Annotator":
    from kgbot.api import settings
    from kgbot.backbone.lookup import open_backbone
    from kgbot.training.distant.annotator import Annotator

    workspace = settings(workspace).workspace
    wanted = backbone or workspace or not lists
    return Annotator(open_backbone(workspace) if wanted else None, lists or (), partial)
