"""`kgbot train`"""

from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import ChecklistsOption, LanguageOption

app = typer.Typer()


@app.command()
def train(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="IOB files, brat folders.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="FILE", help="The model file to write.")
    ] = Path("model.kgmodel"),
    dev: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Score the result on this data.")
    ] = None,
    language: LanguageOption = None,
    epochs: Annotated[int, typer.Option(min=1, metavar="N")] = 20,
    seed: Annotated[int, typer.Option(min=0, max=2**32, metavar="N")] = 1,
    dropout: Annotated[float, typer.Option(min=0, max=0.9, metavar="P")] = 0.25,
    char_dim: Annotated[
        int, typer.Option(min=0, max=512, metavar="N", help="0 leaves characters out.")
    ] = 16,
    cap_dim: Annotated[
        int, typer.Option(min=0, max=512, metavar="N", help="0 leaves capitalisation out.")
    ] = 8,
    hidden: Annotated[
        int, typer.Option(min=1, max=1024, metavar="N", help="LSTM units each way.")
    ] = 64,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE.vec", help="Word vectors in fastText's format.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="An unlabelled word is unknown rather than O.")
    ] = False,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="Go on from a model file, or from de or en."),
    ] = None,
    characters_from: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Take only the character layers of that model."),
    ] = None,
    gazetteers: Annotated[bool, typer.Option(help="Use the backbone's names as features.")] = True,
    gate: Annotated[
        bool, typer.Option("--gate", help="Learn to skip text without names: faster tagging.")
    ] = False,
    workspace: ChecklistsOption = None,
) -> None:
    """Train a tagger of any label set. `tag` and `build` take the result as --model."""
    from kgbot.api import settings
    from kgbot.backbone.lookup import open_backbone
    from kgbot.recognize.model import Shape
    from kgbot.recognize.plants import PlantRecognizer
    from kgbot.training.evaluation import evaluate
    from kgbot.training.labelled import read_labelled
    from kgbot.training.plants import Choices, check_destination, train_model
    from kgbot.training.prediction import predict

    def report(epoch: int, loss: float) -> None:
        typer.echo(f"Epoch {epoch} of {epochs}: loss {loss:.4f}", err=True)

    check_destination(out)
    sentences = [sentence for path in data for sentence in read_labelled(path)]
    held_out = read_labelled(dev) if dev else []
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
    typer.echo(f"Wrote {out}, with the labels {', '.join(model.card.labels)}.", err=True)
    if held_out:
        predicted = predict(PlantRecognizer(backbone, model), held_out, model.card.language)
        typer.echo(f"F1 on {dev}: {evaluate(held_out, predicted).overall.f1:.2f}", err=True)
    typer.echo(f"Next: kgbot tag --model {out} FILE", err=True)
