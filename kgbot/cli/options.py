"""Options and types that several commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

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
