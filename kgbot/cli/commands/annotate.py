"""`kgbot annotate`"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import (
    PATH,
    backbone_option,
    checklists_option,
    language_option,
    lists_option,
    open_annotator,
)


@click.command()
@click.argument("paths", type=PATH, nargs=-1, required=True, metavar="PATH...")
@language_option
@lists_option
@backbone_option
@click.option("--partial", is_flag=True, help="Tag doubtful words as unknown (?), with no guess.")
@click.option(
    "--spacy", metavar="PIPELINE", help="Add lemma and POS columns from this spaCy pipeline."
)
@checklists_option
def annotate(
    paths: Sequence[Path],
    language: str | None,
    lists: Sequence[Path],
    backbone: bool,
    partial: bool,
    spacy: str | None,
    workspace: Path | None,
) -> None:
    """Label text with gazetteers, as CoNLL columns to train on.

    Each PATH is a document or an IOB file; - is stdin.
    """
    from kgbot.api import stated_language
    from kgbot.training.annotation import annotate_files
    from kgbot.training.labelled import write_rows
    from kgbot.training.morphology import Morphology

    annotator = open_annotator(lists, backbone, workspace, partial)
    morphology = Morphology(spacy) if spacy else None
    for words, tags in annotate_files(paths, annotator, stated_language(language)):
        write_rows([words, *(morphology.columns(words) if morphology else [])], tags, sys.stdout)
