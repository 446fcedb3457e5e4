"""Options and types that several commands share."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from kgbot.training.distant.annotator import Annotator

DEFAULT_WORKSPACE = Path("kg")
PATH = click.Path(path_type=Path)


class Group(click.Group):
    """Its help lists the commands in the order in which they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class FloatRange(click.FloatRange):
    """Refuses "nan", which is neither below nor above any bound."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return float(number)


Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def together(*options: Decorator) -> Decorator:
    """Several options as one decorator."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


workspace_option = click.option(
    "--workspace",
    "-w",
    type=PATH,
    default=DEFAULT_WORKSPACE,
    metavar="DIR",
    help="The workspace folder.",
)
checklists_option = click.option(
    "--workspace", "-w", type=PATH, metavar="DIR", help="Use this workspace's checklists."
)
language_option = click.option(
    "--lang", "language", metavar="CODE", help="The language, such as de; else it is detected."
)
stages_option = click.option(
    "--with", "stages", metavar="STAGES", help="Also find any of people,places,traits,uses."
)
books_option = click.option(
    "--books", type=PATH, default=".", metavar="DIR", help="Where labelled passages' books are."
)
model_option = click.option(
    "--model", type=PATH, metavar="PATH", help="A model from `kgbot train`."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    metavar="N",
    help="Worker processes; default: all cores.",
)
online_option = click.option(
    "--online", is_flag=True, help="Also match names through the ChecklistBank API."
)


profile_option = click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="NAME",
    help="full (the default), skos, annotations or no-text; no-text can join another.",
)
taxon_option = click.option(
    "--taxon",
    "taxa",
    multiple=True,
    metavar="NAME",
    help="Only this taxon and those below; repeatable.",
)
document_option = click.option(
    "--document",
    "documents",
    multiple=True,
    metavar="KEY",
    help="Only this document, folder or wildcard; repeatable.",
)
contact_option = click.option(
    "--contact",
    envvar="KGBOT_CONTACT",
    show_envvar=True,
    metavar="EMAIL|URL",
    help="How Wikimedia can reach you; it is sent in the User-Agent.",
)
wikidata_options = together(
    contact_option,
    click.option(
        "--endpoint",
        envvar="KGBOT_WIKIDATA_URL",
        show_envvar=True,
        metavar="URL",
        help="A mirror of Wikidata's query service.",
    ),
    click.option(
        "--timeout",
        type=click.IntRange(1),
        default=70,
        metavar="SECONDS",
        help="How long to wait for a reply.",
    ),
)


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
