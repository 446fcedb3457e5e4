"""`kgbot evaluate`"""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import ChecklistsOption, LanguageOption, ModelOption
from kgbot.errors import UsageError

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    json = "json"


@app.command()
def evaluate(
    gold: Annotated[
        list[Path], typer.Argument(metavar="GOLD...", help="IOB files or brat folders.")
    ],
    model: ModelOption = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Score these labels of the same text, not a model."),
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Train a model on this data, and score that."),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, metavar="K", help="Cross-validate on the gold data.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, metavar="N", help="For --train and --folds.")] = 20,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For --train and --folds.")] = 1,
    errors: Annotated[bool, typer.Option("--errors", help="List the errors too.")] = False,
    form: Annotated[Format, typer.Option("--format")] = Format.table,
    language: LanguageOption = None,
    workspace: ChecklistsOption = None,
) -> None:
    """Score a tagger on labelled data: precision, recall and F1."""
    from kgbot.api import settings, stated_language
    from kgbot.training import report
    from kgbot.training.evaluation import Evaluation
    from kgbot.training.experiments import Experiment
    from kgbot.training.labelled import read_labelled

    if sum(map(bool, (model, against, train or folds))) > 1:
        raise UsageError("Give only one of --model, --against, and --train or --folds.")
    language, workspace = stated_language(language), settings(workspace).workspace
    sentences = [sentence for path in gold for sentence in read_labelled(path)]
    extra = [sentence for path in train or () for sentence in read_labelled(path)]
    experiment = Experiment(sentences, language, workspace, lambda note: typer.echo(note, err=True))
    parts: list[Evaluation] = []
    if against:
        result = experiment.of_labels(read_labelled(against))
    elif folds:
        result, parts = experiment.cross_validated(folds, extra, epochs, seed)
    elif train:
        result = experiment.trained_on(extra, epochs, seed)
    else:
        result = experiment.of_model(model)
    if form is Format.json:
        print(json.dumps(report.as_json(result, parts, errors), ensure_ascii=False, indent=2))
        return
    report.write_scores(result, sys.stdout)
    if parts:
        print()
        report.write_folds(parts, sys.stdout)
    if errors and result.mistakes:
        print()
        report.write_mistakes(result.mistakes, sys.stdout)
