"""`kgbot evaluate`"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import PATH, checklists_option, language_option, model_option
from kgbot.errors import UsageError


@click.command()
@click.argument("gold", type=PATH, nargs=-1, required=True, metavar="GOLD...")
@model_option
@click.option(
    "--against", type=PATH, metavar="PATH", help="Score these labels of the same text, not a model."
)
@click.option(
    "--train",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="Train a model on this data, and score that.",
)
@click.option(
    "--folds", type=click.IntRange(2), metavar="K", help="Cross-validate on the gold data."
)
@click.option(
    "--epochs", type=click.IntRange(1), default=20, metavar="N", help="For --train and --folds."
)
@click.option(
    "--seed", type=click.IntRange(0), default=1, metavar="N", help="For --train and --folds."
)
@click.option("--errors", is_flag=True, help="List the errors too.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
@language_option
@checklists_option
def evaluate(
    gold: Sequence[Path],
    model: Path | None,
    against: Path | None,
    train: Sequence[Path],
    folds: int | None,
    epochs: int,
    seed: int,
    errors: bool,
    form: str,
    language: str | None,
    workspace: Path | None,
) -> None:
    """Score a tagger on labelled data: precision, recall and F1.

    Each GOLD is an IOB file or a brat folder.
    """
    from kgbot.api import settings, stated_language
    from kgbot.training import report
    from kgbot.training.evaluation import Evaluation
    from kgbot.training.experiments import Experiment
    from kgbot.training.labelled import read_labelled

    if sum(map(bool, (model, against, train or folds))) > 1:
        raise UsageError("Give only one of --model, --against, and --train or --folds.")
    language, workspace = stated_language(language), settings(workspace).workspace
    sentences = [sentence for path in gold for sentence in read_labelled(path)]
    extra = [sentence for path in train for sentence in read_labelled(path)]
    experiment = Experiment(sentences, language, workspace, lambda note: click.echo(note, err=True))
    parts: list[Evaluation] = []
    if against:
        result = experiment.of_labels(read_labelled(against))
    elif folds:
        result, parts = experiment.cross_validated(folds, extra, epochs, seed)
    elif train:
        result = experiment.trained_on(extra, epochs, seed)
    else:
        result = experiment.of_model(model)
    if form == "json":
        print(json.dumps(report.as_json(result, parts, errors), ensure_ascii=False, indent=2))
        return
    report.write_scores(result, sys.stdout)
    if parts:
        print()
        report.write_folds(parts, sys.stdout)
    if errors and result.mistakes:
        print()
        report.write_mistakes(result.mistakes, sys.stdout)
