"""`kgbot backbone`: the checklists that names are linked to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbot.cli.checklists import install, print_next_step
from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.backbone.importing.report import Imported

app = typer.Typer()
backbone = typer.Typer(no_args_is_help=True, help="Install, add, list and remove checklists.")
app.add_typer(backbone, name="backbone")
backbone.add_typer(install, name="install")

_JOB = "`kgbot backbone`"


@install.command("col")
def install_col(
    release: Annotated[
        str,
        typer.Option(
            "--release", metavar="RELEASE", help="latest, xr, a year, or a key such as COL25.10."
        ),
    ] = "latest",
    mirror: Annotated[
        str | None,
        typer.Option(
            "--url",
            envvar="KGBOT_COL_URL",
            metavar="URL",
            help="A mirror of the download host, or the address of a ColDP zip.",
        ),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Download the Catalogue of Life (hundreds of MB) as the authority."""
    from kgbot.backbone.checklists import install_catalogue
    from kgbot.backbone.importing.download import release_url
    from kgbot.cli.summary import build_progress
    from kgbot.recognize.scientific import parse_name
    from kgbot.workspace.workspace import Workspace

    url = release_url(release, mirror)
    with Workspace.create(workspace).writing(_JOB), build_progress() as progress:
        imported = install_catalogue(workspace, url, release, parse_name, progress)
    _print_import(imported, "Installed", workspace)


@backbone.command()
def add(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A file, zip file or folder.")],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="What to call it; default: the file's name."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option("--lang", metavar="CODE", help="The language of a table's vernacular names."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add a ColDP, Darwin Core archive, WCVP or WFO file, or your own table of names."""
    from kgbot.backbone.checklists import read_file, store
    from kgbot.backbone.importing.listing import language_tag
    from kgbot.backbone.installed import installed_checklists
    from kgbot.cli.summary import build_progress
    from kgbot.recognize.scientific import parse_name
    from kgbot.workspace.workspace import Workspace

    if language and not language_tag(language):
        raise UsageError(f"'{language}' is no language code; give one such as de or en.")
    before = {checklist.manifest.source.key for checklist in installed_checklists(workspace)}
    with build_progress() as progress:
        code = language_tag(language or "")
        imported = read_file(path, workspace, parse_name, progress, name=name, language=code)
        with Workspace.create(workspace).writing(_JOB):
            store(imported, workspace)
    _print_import(imported, "Replaced" if imported.source.key in before else "Added", workspace)


@backbone.command("list")
def list_checklists(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """List the checklists, in order of precedence."""
    from kgbot.backbone.installed import installed_checklists
    from kgbot.backbone.precedence import load_precedence
    from kgbot.workspace.workspace import Workspace

    if workspace != DEFAULT_WORKSPACE:
        Workspace.open(workspace)
    manifests = [checklist.manifest for checklist in installed_checklists(workspace)]
    manifests.sort(key=lambda manifest: manifest.taxonomy)
    rows = [("name", "kind", "names", "licence", "title")]
    listed = [
        ([m.source], "checklist" if m.taxonomy else "name table", m.counts) for m in manifests
    ]
    shipped = (table.header for table in load_precedence(None).taxonomic if table.header.counts)
    for sources, kind, counts in [*listed, *((h.sources, "shipped", h.counts) for h in shipped)]:
        for source in sources:
            names = f"{sum(counts.values()):,}" if source is sources[0] else "(above)"
            title = f"{source.title}, {source.version}" if source.version else source.title
            rows.append((source.key, kind, names, source.licence, " ".join(title.split())))
    widths = [max(len(row[place]) for row in rows) for place in range(len(rows[0]))]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@backbone.command()
def remove(
    name: Annotated[str, typer.Argument(help="The name that `kgbot backbone list` shows.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Remove a checklist that was installed or added."""
    from kgbot.backbone.installed import remove_checklist
    from kgbot.workspace.workspace import Workspace

    with Workspace.open(workspace).writing(_JOB):
        remove_checklist(workspace, name)
    print(f"Removed {name}.")
    print_next_step(workspace)


def _print_import(imported: "Imported", verb: str, workspace: Path) -> None:
    source, report = imported.source, imported.report
    version = f", {source.version}" if source.version else ""
    print(f"{verb} {source.key}: {source.title}{version}")
    print(f"Read {report.rows:,} rows.")
    for heading, total, lines in (
        ("Took", report.taken.total(), [f"{n:,} {kind}" for kind, n in report.taken.items()]),
        ("Skipped", report.skipped.total(), report.reasons()),
    ):
        if total:
            print(f"{heading} {total:,}:", *lines, sep="\n  ")
    for note in report.notes:
        print(note)
    print_next_step(workspace)
