"""`kgbot decisions`: what curators have decided."""

import sys
from pathlib import Path

import click

from kgbot.cli.options import PATH, Group, workspace_option
from kgbot.errors import InputError

decisions = Group("decisions", help="Withhold, list, undo, export and import curators' decisions.")
curator_option = click.option("--curator", default="anonymous", help="Who decides.")


@decisions.command()
@click.argument("subject", metavar="NAME")
@click.option("--document", is_flag=True, help="NAME is the key of a document.")
@click.option("--word-only", is_flag=True, help="Let the plant stay under its other names.")
@click.option("--yes", is_flag=True, help="Do it without saying first how much will go.")
@curator_option
@workspace_option
def withhold(
    subject: str, document: bool, word_only: bool, yes: bool, curator: str, workspace: Path
) -> None:
    """Keep a plant, place, person, word or document out of all that is served or exported."""
    from kgbot.building.reach import extent_of
    from kgbot.output.columns import one_line
    from kgbot.workspace.workspace import Workspace

    opened = Workspace.open(workspace)
    if document:
        opened.document(subject)  # A mistyped key must not pass for a withheld document.
        decision = opened.decisions.document_withholding(subject, curator)
    else:
        decision = opened.decisions.name_withholding(subject, curator, word_only)
    if not yes:
        print(one_line(extent_of(opened, decision)), file=sys.stderr)
        click.confirm("Withhold it?", abort=True, err=True)
    _apply(f"Stored as decision {opened.decisions.append(decision).id}.", workspace)


@decisions.command("list")
@workspace_option
def list_decisions(workspace: Path) -> None:
    """List the decisions in force, with the names and documents that are withheld."""
    from kgbot.building.following import lapsed_decisions
    from kgbot.output.columns import write_columns
    from kgbot.workspace.ledger import Ledger
    from kgbot.workspace.workspace import Workspace

    opened = Workspace.open(workspace)
    states = {each.id: "pending" for each in opened.decisions.pending()}
    states |= {each.id: "lapsed" for each in lapsed_decisions(Ledger(opened))}
    rows = (
        (d.id, d.action, d.name, d.taxon and d.taxon.name, d.document, d.curator, states.get(d.id))
        for d in opened.decisions.active()
    )
    write_columns(
        ("id", "action", "name", "taxon", "document", "curator", "state"), rows, sys.stdout
    )


@decisions.command()
@click.argument("decision", type=int, metavar="ID")
@curator_option
@workspace_option
def undo(decision: int, curator: str, workspace: Path) -> None:
    """Take a decision back."""
    from kgbot.workspace.workspace import Workspace

    Workspace.open(workspace).decisions.undo(decision, curator)
    _apply(f"Decision {decision} is undone.", workspace)


@decisions.command()
@click.argument("out", type=PATH, default="-", metavar="[FILE]")
@workspace_option
def export(out: Path, workspace: Path) -> None:
    """Write all decisions as JSON lines, to keep in git or give to a colleague.

    The file names what is withheld, so it is not for the public.
    """
    from kgbot.publish.files import check_output, whole_text
    from kgbot.workspace.workspace import Workspace

    lines = Workspace.open(workspace).decisions.export()
    check_output(out, workspace)
    with whole_text(out) as text:
        text.writelines(lines)


@decisions.command("import")
@click.argument("path", type=PATH, metavar="FILE")
@workspace_option
def import_decisions(path: Path, workspace: Path) -> None:
    """Add the decisions of an exported file that the workspace lacks.

    They may come before the first build, so that nothing withheld is ever in its graph.
    """
    from kgbot.cli.summary import counted
    from kgbot.workspace.decisions import parse_decisions
    from kgbot.workspace.workspace import Workspace

    data = sys.stdin.buffer.read() if path == Path("-") else path.read_bytes()
    try:
        entries = parse_decisions(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    added = Workspace.create(workspace).decisions.merge(entries)
    _apply(f"Added {counted(added, 'decision')}.", workspace)


def _apply(done: str, workspace: Path) -> None:
    from kgbot.building.snapshot import apply_decisions
    from kgbot.workspace.locks import WorkspaceBusyError
    from kgbot.workspace.workspace import Workspace

    print(done, file=sys.stderr)
    try:
        if Workspace.open(workspace).snapshot:
            apply_decisions(workspace)
    except WorkspaceBusyError:
        print("The workspace is busy; the graph follows with its next snapshot.", file=sys.stderr)
