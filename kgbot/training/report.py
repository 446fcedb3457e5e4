"""Evaluations as tables for people, and as JSON for programs."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from kgbot.output.columns import write_columns
from kgbot.training.evaluation import Evaluation, Mistake, Score, mean_and_standard_error
from kgbot.training.passage_scores import FIGURES, PassageScores
from kgbot.training.passages import Books, Passage
from kgbot.training.sentences import Entity
from kgbot.training.spacing import detokenize

SCORE_COLUMNS = ("precision", "recall", "f1", "right", "found", "wanted")

_CONTEXT_WORDS = 7


def score_cells(score: Score) -> list[str]:
    return [
        *(f"{rate:.2f}" for rate in (score.precision, score.recall, score.f1)),
        *map(str, score),
    ]


def _scores(evaluation: Evaluation) -> dict[str, Score]:
    groups = {"scientific": evaluation.scientific, "vernacular": evaluation.vernacular}
    return {name: score for name, score in groups.items() if any(score)} | {
        "all": evaluation.overall
    }


def write_scores(evaluation: Evaluation, stream: TextIO) -> None:
    groups = [(f"({name})", score) for name, score in _scores(evaluation).items()]
    rows = [[name, *score_cells(score)] for name, score in [*evaluation.by_label.items(), *groups]]
    write_columns(["label", *SCORE_COLUMNS], rows, stream)
    stream.write(f"\nToken accuracy: {evaluation.token_accuracy:.2f} of {evaluation.tokens}\n")


def write_folds(folds: Sequence[Evaluation], stream: TextIO) -> None:
    rows = [[str(n), *score_cells(fold.overall)] for n, fold in enumerate(folds, 1)]
    means, errors = zip(*_spread(folds).values(), strict=True)
    for name, rates in (("mean", means), ("standard error", errors)):
        rows.append([name, *(f"{rate:.2f}" for rate in rates), "", "", ""])
    write_columns(["fold", *SCORE_COLUMNS], rows, stream)


def _spread(folds: Sequence[Evaluation]) -> dict[str, tuple[float, float]]:
    return {
        rate: mean_and_standard_error([getattr(fold.overall, rate) for fold in folds])
        for rate in SCORE_COLUMNS[:3]
    }


def mistake_row(mistake: Mistake) -> dict[str, str]:
    def shown(entity: Entity | None) -> str:
        if entity is None:
            return ""
        return f"{detokenize(mistake.words[entity.start : entity.end]).text} [{entity.label}]"

    spans = [entity for entity in (mistake.wanted, mistake.found) if entity]
    start = max(min(span.start for span in spans) - _CONTEXT_WORDS, 0)
    end = max(span.end for span in spans) + _CONTEXT_WORDS
    return {
        "error": mistake.kind,
        "wanted": shown(mistake.wanted),
        "found": shown(mistake.found),
        "context": detokenize(mistake.words[start:end]).text,
    }


def write_mistakes(mistakes: Sequence[Mistake], stream: TextIO) -> None:
    rows = (mistake_row(mistake).values() for mistake in mistakes)
    write_columns(["error", "wanted", "found", "context"], rows, stream)


def as_json(evaluation: Evaluation, folds: Sequence[Evaluation], errors: bool) -> dict[str, Any]:
    def fields(score: Score) -> dict[str, float]:
        return {column: round(getattr(score, column), 2) for column in SCORE_COLUMNS}

    report: dict[str, Any] = {name: fields(score) for name, score in _scores(evaluation).items()}
    report["labels"] = {label: fields(score) for label, score in evaluation.by_label.items()}
    report["token_accuracy"] = round(evaluation.token_accuracy, 2)
    if folds:
        report["folds"] = [fields(fold.overall) for fold in folds]
        for index, name in enumerate(("mean", "standard_error")):
            report[name] = {rate: round(pair[index], 2) for rate, pair in _spread(folds).items()}
    if errors:
        report["errors"] = [mistake_row(mistake) for mistake in evaluation.mistakes]
    return report


def passage_errors(
    scores: PassageScores, passages: Sequence[Passage], books: Books
) -> list[dict[str, str]]:
    texts = {passage.book: books.document(passage).text for passage in passages}

    def context(text: str, start: int, end: int) -> str:
        marked = f"{text[max(start - 40, 0) : start]}[{text[start:end]}]{text[end : end + 30]}"
        return " ".join(marked.split())

    return [
        {
            "error": kind,
            "book": Path(book).stem,
            "taxon": remark,
            "context": context(texts[book], span.start, span.end),
        }
        for kind, book, span, remark in scores.errors
    ]


def write_passage_scores(
    scores: PassageScores, errors: Sequence[dict[str, str]], form: str, stream: TextIO
) -> None:
    if form == "json":
        json.dump(
            {"scores": dict(scores.rows()), "errors": errors}, stream, ensure_ascii=False, indent=2
        )
        stream.write("\n")
        return
    write_columns(
        ["language", *FIGURES], ([group, *row.values()] for group, row in scores.rows()), stream
    )
    if errors:
        stream.write("\n")
        write_columns(list(errors[0]), (list(error.values()) for error in errors), stream)
