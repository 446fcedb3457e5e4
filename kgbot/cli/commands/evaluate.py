"""`kgbot evaluate`"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import PATH, books_option, checklists_option, language_option, model_option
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
@books_option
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
    books: Path,
    language: str | None,
    workspace: Path | None,
) -> None:
    """Score a tagger on labelled data: precision, recall and F1.

    Each GOLD is an IOB file, a brat folder, or labelled passages of books (.jsonl). Passages are
    tagged within their whole books, and their links are scored too.
    """
    from kgbot.api import settings, stated_language
    from kgbot.pipeline import load_pipeline
    from kgbot.training import report
    from kgbot.training.evaluation import Evaluation
    from kgbot.training.experiments import Experiment
    from kgbot.training.passage_scores import score_passages
    from kgbot.training.passages import Books, holds_passages, read_passages, read_sentences

    if sum(map(bool, (model, against, train or folds))) > 1:
        raise UsageError("Give only one of --model, --against, and --train or --folds.")
    language, workspace = stated_language(language), settings(workspace).workspace
    shelf = Books(books, language)
    if all(map(holds_passages, gold)) and not (against or train or folds):
        passages = [passage for path in gold for passage in read_passages(path)]
        scores = score_passages(passages, shelf, load_pipeline(settings(workspace, model)))
        mistakes = report.passage_errors(scores, passages, shelf) if errors else []
        report.write_passage_scores(scores, mistakes, form, sys.stdout)
        return
    sentences, extra = read_sentences(gold, shelf), read_sentences(train, shelf)
    experiment = Experiment(sentences, language, workspace, lambda note: click.echo(note, err=True))
    parts: list[Evaluation] = []
    if against:
        result = experiment.of_labels(read_sentences([against], shelf))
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
