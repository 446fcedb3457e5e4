"""`kgbot validate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

app = typer.Typer()


@app.command()
def validate(
    dump: Annotated[
        Path | None, typer.Argument(help="An RDF file; without it, the workspace's graph.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Check the graph against the SHACL shapes and SKOS's rules."""
    from kgbot.output.tables import one_line
    from kgbot.publish.validation import validate_dump, validate_workspace

    if dump and not dump.is_dir():
        report = validate_dump(dump)
    else:
        report = validate_workspace(dump or workspace)
    for rule, count in report.counts.most_common():
        print(f"{count:,} × {rule}")
        for example in report.examples[rule]:
            print(f"    {one_line(example)}")
    if report.counts:
        print(f"The graph does not conform: {report.counts.total():,} violations.", file=sys.stderr)
        raise typer.Exit(1)
    print(f"The graph conforms: {report.triples:,} triples.")
