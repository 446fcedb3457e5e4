"""`kgbot corpus`"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgbot.cli.options import (
    PATH,
    backbone_option,
    checklists_option,
    contact_option,
    language_option,
    lists_option,
    open_annotator,
)
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.records import Document


@click.command()
@click.argument("paths", type=PATH, nargs=-1, metavar="[PATH]...")
@click.option("--category", metavar="NAME", help="Fetch this Wikipedia category instead.")
@language_option
@contact_option
@click.option(
    "--depth", type=click.IntRange(0), default=2, metavar="N", help="Levels of subcategories."
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Most articles.")
@click.option("--api", metavar="URL", help="Another wiki's api.php.")
@click.option("--all", "keep_all", is_flag=True, help="Keep sentences without a name.")
@click.option("--stats", is_flag=True, help="Print only the statistics.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "jsonl"]),
    default="text",
    help="jsonl keeps each document's title and id.",
)
@lists_option
@backbone_option
@checklists_option
def corpus(
    paths: Sequence[Path],
    category: str | None,
    language: str | None,
    contact: str | None,
    depth: int,
    limit: int | None,
    api: str | None,
    keep_all: bool,
    stats: bool,
    form: str,
    lists: Sequence[Path],
    backbone: bool,
    workspace: Path | None,
) -> None:
    """Collect sentences that name a plant, from files or Wikipedia.

    Each PATH is a file or a folder; - is stdin.
    """
    from kgbot.api import stated_language
    from kgbot.output.columns import write_columns
    from kgbot.training.selection import Selection
    from kgbot.training.texts import read_documents

    if bool(paths) == bool(category):
        raise UsageError("Give either files or --category.")
    language = stated_language(language)
    documents = (
        _introductions(category, language, contact, depth, limit, api)
        if category
        else read_documents(paths)
    )
    selection = Selection(open_annotator(lists, backbone, workspace), language, keep_all)
    try:
        for document in documents:
            text = "\n\n".join(selection.sentences(document))
            if text and not stats:
                record = {"id": document.key, "title": document.title, "text": text}
                print(json.dumps(record, ensure_ascii=False) if form == "jsonl" else f"{text}\n")
    finally:
        if selection.statistics.documents:
            rows = selection.statistics.rows()
            write_columns(["corpus", "count"], rows, sys.stdout if stats else sys.stderr)


def _introductions(
    category: str,
    language: str | None,
    contact: str | None,
    depth: int,
    limit: int | None,
    api: str | None,
) -> Iterator["Document"]:
    from kgbot.training.mediawiki import Wiki, wikipedia_api

    if not contact:
        raise UsageError("Wikimedia asks who is fetching: give your e-mail address as --contact.")
    if not (api or language):
        raise UsageError("Say which Wikipedia to read, as in --lang de.")
    return Wiki(api or wikipedia_api(language or ""), contact).introductions(category, depth, limit)
