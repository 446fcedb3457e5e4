"""`kgbot tag`"""

import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from kgbot.cli.options import (
    ChecklistsOption,
    JobsOption,
    LanguageOption,
    ModelOption,
    OnlineOption,
    StagesOption,
)

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    iob = "iob"
    brat = "brat"


@app.command()
def tag(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders and archives; - for stdin."),
    ],
    language: LanguageOption = None,
    stages: StagesOption = None,
    form: Annotated[
        Format, typer.Option("--format", help="How to write the mentions.")
    ] = Format.table,
    workspace: ChecklistsOption = None,
    model: ModelOption = None,
    online: OnlineOption = False,
    jobs: JobsOption = None,
) -> None:
    """Find and link the plant names in documents, without a graph."""
    from kgbot import api
    from kgbot.building.tagging import tag_paths
    from kgbot.errors import InputError
    from kgbot.output.mentions import write_mentions
    from kgbot.output.tables import one_line
    from kgbot.records import Analysis, Document

    settings = api.settings(workspace, model, stages, online)
    results = tag_paths(paths, settings, api.stated_language(language), jobs)
    skipped = False

    def readable() -> Iterator[tuple[Document, Analysis]]:
        nonlocal skipped
        for result in results:
            if isinstance(result, InputError):
                skipped = True
                print(f"kgbot: {one_line(result)}", file=sys.stderr)
            else:
                yield result

    write_mentions(readable(), form, settings.stages, sys.stdout)
    raise typer.Exit(1 if skipped else 0)
