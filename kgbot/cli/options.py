"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path("kg")

WorkspaceOption = Annotated[
    Path, typer.Option("--workspace", "-w", metavar="DIR", help="The workspace folder.")
]
ChecklistsOption = Annotated[
    Path | None,
    typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's checklists."),
]
LanguageOption = Annotated[
    str | None,
    typer.Option("--lang", metavar="CODE", help="The language, such as de; else it is detected."),
]
StagesOption = Annotated[
    str | None,
    typer.Option("--with", metavar="STAGES", help="Also find any of people,places,traits."),
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="PATH", help="A model from `kgbot train`.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Worker processes; default: all cores."),
]
OnlineOption = Annotated[
    bool, typer.Option("--online", help="Also match names through the ChecklistBank API.")
]
