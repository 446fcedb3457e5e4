"""`kgbot train`"""

from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import PATH, FloatRange, books_option, checklists_option, language_option


@click.command()
@click.argument("data", type=PATH, nargs=-1, required=True)
@click.option(
    "--out",
    "-o",
    type=PATH,
    default="model.kgmodel",
    metavar="FILE",
    help="The model file to write.",
)
@click.option("--dev", type=PATH, metavar="PATH", help="Score the result on this data.")
@books_option
@language_option
@click.option("--epochs", type=click.IntRange(1), default=20, metavar="N")
@click.option("--seed", type=click.IntRange(0, 2**32), default=1, metavar="N")
@click.option("--dropout", type=FloatRange(0, 0.9), default=0.25, metavar="P")
@click.option(
    "--char-dim",
    type=click.IntRange(0, 512),
    default=16,
    metavar="N",
    help="0 leaves characters out.",
)
@click.option(
    "--cap-dim",
    type=click.IntRange(0, 512),
    default=8,
    metavar="N",
    help="0 leaves capitalisation out.",
)
@click.option(
    "--hidden", type=click.IntRange(1, 1024), default=64, metavar="N", help="LSTM units each way."
)
@click.option("--vectors", type=PATH, metavar="FILE.vec", help="Word vectors in fastText's format.")
@click.option("--partial", is_flag=True, help="An unlabelled word is unknown rather than O.")
@click.option(
    "--from", "start", metavar="MODEL", help="Go on from a model file, or from de, en, fr or it."
)
@click.option(
    "--characters-from", metavar="MODEL", help="Take only the character layers of that model."
)
@click.option(
    "--gazetteers/--no-gazetteers", default=True, help="Use the backbone's names as features."
)
@click.option("--gate", is_flag=True, help="Learn to skip text without names: faster tagging.")
@checklists_option
def train(
    data: Sequence[Path],
    out: Path,
    dev: Path | None,
    books: Path,
    language: str | None,
    epochs: int,
    seed: int,
    dropout: float,
    char_dim: int,
    cap_dim: int,
    hidden: int,
    vectors: Path | None,
    partial: bool,
    start: str | None,
    characters_from: str | None,
    gazetteers: bool,
    gate: bool,
    workspace: Path | None,
) -> None:
    """Train a tagger of any label set. `tag` and `build` take the result as --model.

    Each DATA is an IOB file, a brat folder, or labelled passages of books (.jsonl).
    """
    from kgbot.api import settings
    from kgbot.backbone.lookup import open_backbone
    from kgbot.recognize.model import Shape
    from kgbot.recognize.plants import PlantRecognizer
    from kgbot.training.evaluation import evaluate
    from kgbot.training.passages import Books, read_sentences
    from kgbot.training.plants import Choices, check_destination, train_model
    from kgbot.training.prediction import predict

    def report(epoch: int, loss: float) -> None:
        click.echo(f"Epoch {epoch} of {epochs}: loss {loss:.4f}", err=True)

    check_destination(out)
    sentences = read_sentences(data, shelf := Books(books))
    held_out = read_sentences([dev] if dev else [], shelf)
    choices = Choices(
        language=language,
        epochs=epochs,
        seed=seed,
        dropout=dropout,
        shape=Shape(character=char_dim, capitalisation=cap_dim, hidden=hidden),
        vectors=vectors,
        partial=partial,
        start=start,
        characters_from=characters_from,
        gazetteers=gazetteers,
        gate=gate,
    )
    backbone = open_backbone(settings(workspace).workspace)
    model = train_model(sentences, backbone, choices, report)
    model.save(out)
    click.echo(f"Wrote {out}, with the labels {', '.join(model.card.labels)}.", err=True)
    if held_out:
        predicted = predict(PlantRecognizer(backbone, model), held_out, model.card.language)
        click.echo(f"F1 on {dev}: {evaluate(held_out, predicted).overall.f1:.2f}", err=True)
    click.echo(f"Next: kgbot tag --model {out} FILE", err=True)
