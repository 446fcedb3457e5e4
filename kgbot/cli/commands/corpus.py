"""`kgbot corpus`"""

import json
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbot.cli.gazetteers import BackboneOption, ListsOption, open_annotator
from kgbot.cli.options import ChecklistsOption, LanguageOption
from kgbot.cli.publishing import ContactOption
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.records import Document

app = typer.Typer()


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"


@app.command()
def corpus(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Files or folders; - is stdin.")
    ] = None,
    category: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fetch this Wikipedia category instead.")
    ] = None,
    language: LanguageOption = None,
    contact: ContactOption = None,
    depth: Annotated[int, typer.Option(min=0, metavar="N", help="Levels of subcategories.")] = 2,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Most articles.")] = None,
    api: Annotated[str | None, typer.Option(metavar="URL", help="Another wiki's api.php.")] = None,
    keep_all: Annotated[bool, typer.Option("--all", help="Keep sentences without a name.")] = False,
    stats: Annotated[bool, typer.Option("--stats", help="Print only the statistics.")] = False,
    form: Annotated[
        Format, typer.Option("--format", help="jsonl keeps each document's title and id.")
    ] = Format.text,
    lists: ListsOption = None,
    backbone: BackboneOption = False,
    workspace: ChecklistsOption = None,
) -> None:
    """Collect sentences that name a plant, from files or Wikipedia."""
    from kgbot.api import stated_language
    from kgbot.output.tables import write_columns
    from kgbot.training.selection import Selection
    from kgbot.training.texts import read_documents

    if bool(paths) == bool(category):
        raise UsageError("Give either files or --category.")
    language = stated_language(language)
    documents = (
        _introductions(category, language, contact, depth, limit, api)
        if category
        else read_documents(paths or [])
    )
    selection = Selection(open_annotator(lists, backbone, workspace), language, keep_all)
    try:
        for document in documents:
            text = "\n\n".join(selection.sentences(document))
            if text and not stats:
                record = {"id": document.key, "title": document.title, "text": text}
                print(
                    json.dumps(record, ensure_ascii=False) if form is Format.jsonl else f"{text}\n"
                )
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
