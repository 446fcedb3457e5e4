"""`kgbot validate`"""

import sys
from pathlib import Path

import click

from kgbot.cli.options import PATH, workspace_option


@click.command()
@click.argument("dump", type=PATH, required=False)
@workspace_option
def validate(dump: Path | None, workspace: Path) -> None:
    """Check the graph against the SHACL shapes and SKOS's rules.

    DUMP is an RDF file; without it, the workspace's graph is checked.
    """
    from kgbot.output.columns import one_line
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
        sys.exit(1)
    print(f"The graph conforms: {report.triples:,} triples.")
