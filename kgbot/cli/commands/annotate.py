"""`kgbot annotate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.gazetteers import BackboneOption, ListsOption, open_annotator
from kgbot.cli.options import ChecklistsOption, LanguageOption

app = typer.Typer()


@app.command()
def annotate(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Documents or IOB files; - is stdin.")
    ],
    language: LanguageOption = None,
    lists: ListsOption = None,
    backbone: BackboneOption = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Tag doubtful words as unknown (?), with no guess.")
    ] = False,
    spacy: Annotated[
        str | None,
        typer.Option(
            metavar="PIPELINE", help="Add lemma and POS columns from this spaCy pipeline."
        ),
    ] = None,
    workspace: ChecklistsOption = None,
) -> None:
    """Label text with gazetteers, as CoNLL columns to train on."""
    from kgbot.api import stated_language
    from kgbot.training.annotation import annotate_files
    from kgbot.training.labelled import write_rows
    from kgbot.training.morphology import Morphology

    annotator = open_annotator(lists, backbone, workspace, partial)
    morphology = Morphology(spacy) if spacy else None
    for words, tags in annotate_files(paths, annotator, stated_language(language)):
        write_rows([words, *(morphology.columns(words) if morphology else [])], tags, sys.stdout)
