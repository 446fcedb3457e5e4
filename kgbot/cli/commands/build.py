"""`kgbot build`, `kgbot remove` and `kgbot status`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from kgbot.cli.options import (
    PATH,
    FloatRange,
    jobs_option,
    model_option,
    online_option,
    stages_option,
    workspace_option,
)
from kgbot.memory import keep_loaded_objects


@click.command()
# A file that cannot be read is reported with the other problems, and the rest is built.
@click.argument(
    "paths", type=click.Path(readable=False, path_type=Path), nargs=-1, metavar="[PATH]..."
)
@workspace_option
@click.option("--base", metavar="IRI", help="Where the graph's IRIs begin.")
@stages_option
@click.option(
    "--metadata",
    type=PATH,
    metavar="TABLE",
    help="A table of file, title, author, date, language and region.",
)
@click.option(
    "--licence", "--license", metavar="NAME|IRI", help="The graph's own, such as CC0 or CC-BY."
)
@model_option
@online_option
@jobs_option
@click.option(
    "--scheduler", metavar="tcp://HOST:PORT", help="Read and analyse on this Dask cluster."
)
@click.option(
    "--read-timeout",
    type=FloatRange(0.1),
    metavar="SECONDS",
    help="Give up on a file after so long.",
)
def build(
    paths: Sequence[Path],
    workspace: Path,
    base: str | None,
    stages: str | None,
    metadata: Path | None,
    licence: str | None,
    model: Path | None,
    online: bool,
    jobs: int | None,
    scheduler: str | None,
    read_timeout: float | None,
) -> None:
    """Add or update documents in a workspace, and bring its graph up to date.

    Each PATH is a file, a folder, an archive, or - for stdin.

    --base, --with, --metadata, --licence and --model are remembered; the value "none" takes back
    any but --base. Without a PATH, the stored documents are brought up to date with the checklists.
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
            licence=licence,
            online=online,
            jobs=jobs,
            scheduler=scheduler,
            read_timeout=read_timeout,
            progress=progress,
        )
    print_build(report, workspace)
    keep_loaded_objects()  # The databases are closed, so Python need not search for cycles.
    sys.exit(1 if report.problems else 0)


@contextmanager
def _with_stdin(paths: Sequence[Path]) -> Iterator[Sequence[Path]]:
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


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="DOCUMENT...")
@workspace_option
def remove(targets: Sequence[str], workspace: Path) -> None:
    """Take documents out of a workspace and its graph. Their files stay.

    Each DOCUMENT is a key, a collection, or a path once built.
    """
    from kgbot.building.build import remove
    from kgbot.cli.summary import counted, holdings

    report = remove(targets, workspace)
    print(f"Removed {counted(report.removed, 'document')}.", file=sys.stderr)
    print(f"{workspace} holds {holdings(report.contents)}.", file=sys.stderr)


@click.command()
@workspace_option
@click.option("--documents", is_flag=True, help="List the documents instead, as CSV.")
def status(workspace: Path, documents: bool) -> None:
    """Say what a workspace holds, and whether its graph is up to date."""
    from kgbot.cli.summary import print_documents, print_status
    from kgbot.workspace.workspace import Workspace

    (print_documents if documents else print_status)(Workspace.open(workspace))
