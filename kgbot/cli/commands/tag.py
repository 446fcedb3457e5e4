"""`kgbot tag`"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from kgbot.cli.options import (
    checklists_option,
    jobs_option,
    language_option,
    model_option,
    online_option,
    stages_option,
)


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@language_option
@stages_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl", "csv", "iob", "brat"]),
    default="table",
    help="How to write the mentions.",
)
@checklists_option
@model_option
@online_option
@jobs_option
def tag(
    paths: Sequence[str],
    language: str | None,
    stages: str | None,
    form: str,
    workspace: Path | None,
    model: Path | None,
    online: bool,
    jobs: int | None,
) -> None:
    """Find and link the plant names in documents, without a graph.

    Each PATH is a file, a folder, an archive, or - for stdin.
    """
    from kgbot import api
    from kgbot.errors import InputError
    from kgbot.output.columns import one_line
    from kgbot.output.mentions import write_mentions
    from kgbot.records import Analysis, Document
    from kgbot.workers.tagging import tag_paths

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
    sys.exit(1 if skipped else 0)
