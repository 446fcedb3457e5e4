"""`kgbot build`, `kgbot remove` and `kgbot status`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import (
    DEFAULT_WORKSPACE,
    JobsOption,
    ModelOption,
    OnlineOption,
    StagesOption,
    WorkspaceOption,
)

app = typer.Typer()


@app.command()
def build(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders, archives, or -.", readable=False),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    base: Annotated[
        str | None, typer.Option(metavar="IRI", help="Where the graph's IRIs begin.")
    ] = None,
    stages: StagesOption = None,
    metadata: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="A table of file, title, author, date and language."),
    ] = None,
    model: ModelOption = None,
    online: OnlineOption = False,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="tcp://HOST:PORT", help="Analyse on this Dask cluster.")
    ] = None,
    read_timeout: Annotated[
        float | None,
        typer.Option(min=0.1, metavar="SECONDS", help="Give up on a file after so long."),
    ] = None,
) -> None:
    """Add or update documents in a workspace, and publish its graph.

    --base, --with, --metadata and --model are remembered; the value "none" takes the last three
    back. Without a PATH, the stored documents are brought up to date with the checklists.
    """
    from kgbot.building.build import build
    from kgbot.cli.summary import build_progress, print_build

    with _with_stdin(paths or []) as files, build_progress() as progress:
        report = build(
            files,
            workspace,
            base=base,
            stages=stages,
            model=model,
            metadata=metadata,
            online=online,
            jobs=jobs,
            scheduler=scheduler,
            read_timeout=read_timeout,
            progress=progress,
        )
    print_build(report, workspace)
    raise typer.Exit(1 if report.problems else 0)


@contextmanager
def _with_stdin(paths: list[Path]) -> Iterator[list[Path]]:
    """Standard input becomes a file named by its content, so that it replaces no earlier one."""
    if Path("-") not in paths:
        yield paths
        return
    import hashlib
    import tempfile

    from kgbot.read.limits import FILE_BYTES

    data = sys.stdin.buffer.read(FILE_BYTES + 1)
    with tempfile.TemporaryDirectory() as folder:
        piped = Path(folder, f"stdin-{hashlib.sha256(data).hexdigest()[:12]}")
        piped.write_bytes(data)
        del data
        yield [piped if path == Path("-") else path for path in paths]


@app.command()
def remove(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="DOCUMENT...", help="Keys, collections, or the paths once built."),
    ],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Take documents out of a workspace and its graph. Their files stay."""
    from kgbot.building.removal import remove
    from kgbot.cli.summary import counted, holdings

    report = remove(targets, workspace)
    print(f"Removed {counted(report.removed, 'document')}.", file=sys.stderr)
    print(f"{workspace} holds {holdings(report.contents)}.", file=sys.stderr)


@app.command()
def status(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    documents: Annotated[
        bool, typer.Option("--documents", help="List the documents instead, as CSV.")
    ] = False,
) -> None:
    """Say what a workspace holds, and whether its graph is up to date."""
    from kgbot.cli.summary import print_documents, print_status
    from kgbot.workspace.workspace import Workspace

    (print_documents if documents else print_status)(Workspace.open(workspace))
