"""`kgbot backbone`: the checklists that names are linked to."""

import sys
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgbot.cli.options import (
    DEFAULT_WORKSPACE,
    PATH,
    Group,
    taxon_option,
    wikidata_options,
    workspace_option,
)
from kgbot.errors import UsageError

if TYPE_CHECKING:
    from kgbot.backbone.importing.report import Imported

_JOB = "`kgbot backbone`"

backbone = Group("backbone", help="Install, add, list and remove checklists.")
install = Group("install", help="Download a checklist, and add it.")


def _mirror_option(variable: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--url",
        "mirror",
        envvar=variable,
        show_envvar=True,
        metavar="URL",
        help="A mirror of the download host, or the address of the zip file.",
    )


@install.command("col")
@click.option(
    "--release",
    default="xr",
    metavar="RELEASE",
    help="xr (extended), base, a year, or a key such as COL25.10.",
)
@_mirror_option("KGBOT_COL_URL")
@workspace_option
def install_col(release: str, mirror: str | None, workspace: Path) -> None:
    """Download the Catalogue of Life (over 1 GB) as the authority."""
    from kgbot.backbone.importing.download import release_url

    _install("col", release_url(release, mirror), release, workspace)


@install.command("wcvp")
@_mirror_option("KGBOT_WCVP_URL")
@workspace_option
def install_wcvp(mirror: str | None, workspace: Path) -> None:
    """Download Kew's World Checklist of Vascular Plants as the authority."""
    from kgbot.backbone.importing.download import WCVP_URL, mirrored

    _install("wcvp", mirrored(WCVP_URL, mirror), f"downloaded {date.today()}", workspace)


@install.command("wfo")
@_mirror_option("KGBOT_WFO_URL")
@workspace_option
def install_wfo(mirror: str | None, workspace: Path) -> None:
    """Download World Flora Online's Plant List as the authority."""
    from kgbot.backbone.importing.download import WFO_RELEASE, WFO_URL, mirrored

    version = f"downloaded {date.today()}" if mirror else WFO_RELEASE
    _install("wfo", mirrored(WFO_URL, mirror), version, workspace)


def _install(key: str, url: str, version: str, workspace: Path) -> None:
    from kgbot.backbone.checklists import install_checklist
    from kgbot.cli.summary import build_progress
    from kgbot.workspace.workspace import Workspace

    with Workspace.adding_to(workspace, _JOB), build_progress() as progress:
        imported = install_checklist(workspace, key, url, version, progress)
    if imported.source.key != key:
        print("This is not the Catalogue of Life, so it gives no CoL ids.", file=sys.stderr)
    _print_import(imported, "Installed", workspace)


@install.command("wikidata")
@click.option(
    "--lang",
    "languages",
    multiple=True,
    default=["de,en"],
    metavar="CODES",
    help="The names' languages: de,fr,it.",
)
@taxon_option
@wikidata_options
@workspace_option
def install_wikidata(
    languages: Sequence[str],
    taxa: Sequence[str],
    contact: str | None,
    endpoint: str | None,
    timeout: int,
    workspace: Path,
) -> None:
    """Fetch vernacular names and CoL, GBIF and IPNI ids from Wikidata."""
    from kgbot.cli.summary import build_progress
    from kgbot.publish.names.proposals import parse_languages
    from kgbot.publish.wikidata import checklist
    from kgbot.publish.wikidata.service import QueryService
    from kgbot.workspace.workspace import Workspace

    codes, service = parse_languages(languages), QueryService(endpoint, contact, timeout)
    with Workspace.adding_to(workspace, _JOB), build_progress() as progress:
        counts = checklist.install_wikidata(workspace, service, codes, taxa, progress).counts
    taxa_found = counts.get("identifier", 0)
    names = sum(counts.values()) - taxa_found
    print(f"Installed wikidata: {names:,} vernacular names, and the ids of {taxa_found:,} taxa.")
    _print_next_step(workspace)


@backbone.command()
@click.argument("path", type=PATH, metavar="FILE")
@click.option("--name", metavar="NAME", help="What to call it; default: the file's name.")
@click.option(
    "--lang", "language", metavar="CODE", help="The language of a table's vernacular names."
)
@click.option(
    "--documents",
    multiple=True,
    metavar="PATTERN",
    help="Let a name table hold only for this document, folder or glob. Repeatable.",
)
@workspace_option
def add(
    path: Path, name: str | None, language: str | None, documents: Sequence[str], workspace: Path
) -> None:
    """Add a ColDP, Darwin Core archive, WCVP or WFO file, or your own table of names.

    FILE is a file, zip file or folder.
    """
    from kgbot.backbone.checklists import read_file, store
    from kgbot.backbone.importing.listing import language_tag
    from kgbot.backbone.installed import document_patterns, installed_checklists, is_chosen
    from kgbot.cli.summary import build_progress
    from kgbot.workspace.workspace import Workspace

    if language and not language_tag(language):
        raise UsageError(f"'{language}' is no language code; give one such as de or en.")
    patterns = document_patterns(documents)
    before = {checklist.manifest.source.key for checklist in installed_checklists(workspace)}
    with build_progress() as progress:
        code = language_tag(language or "")
        imported = read_file(path, workspace, progress, name=name, language=code)
        if patterns and imported.taxonomy:
            raise UsageError(f"{path} is a checklist; --documents is for tables of names.")
        with Workspace.adding_to(workspace, _JOB) as opened:
            store(imported, workspace, patterns)
            keys = [document.key for document in opened.documents()] if patterns else []
    _print_import(imported, "Replaced" if imported.source.key in before else "Added", workspace)
    for pattern in patterns:
        fitting = sum(is_chosen(key, pattern) for key in keys)
        print(
            f"It holds for {pattern}, which fits {fitting:,} of the {len(keys):,} stored documents."
        )


@backbone.command("list")
@workspace_option
def list_checklists(workspace: Path) -> None:
    """List the checklists, in order of precedence."""
    from kgbot.backbone.installed import installed_checklists
    from kgbot.backbone.precedence import load_precedence
    from kgbot.workspace.workspace import Workspace

    if workspace != DEFAULT_WORKSPACE:
        Workspace.open(workspace)
    manifests = [checklist.manifest for checklist in installed_checklists(workspace)]
    manifests.sort(key=lambda manifest: (manifest.taxonomy, not manifest.documents))
    rows: list[tuple[str, ...]] = [("name", "kind", "names", "licence", "title")]
    listed = [
        ([m.source], "checklist" if m.taxonomy else "name table", m.counts) for m in manifests
    ]
    shipped = (table.header for table in load_precedence(None).taxonomic if table.header.counts)
    for sources, kind, counts in [*listed, *((h.sources, "shipped", h.counts) for h in shipped)]:
        for source in sources:
            names = f"{sum(counts.values()):,}" if source is sources[0] else "(above)"
            title = f"{source.title}, {source.version}" if source.version else source.title
            rows.append((source.key, kind, names, source.licence, " ".join(title.split())))
    if patterns := {m.source.key: ", ".join(m.documents) for m in manifests if m.documents}:
        rows = [(*row[:2], patterns.get(row[0], "all"), *row[2:]) for row in rows]
        rows[0] = (*rows[0][:2], "documents", *rows[0][3:])
    widths = [max(len(row[place]) for row in rows) for place in range(len(rows[0]))]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@backbone.command()
@click.argument("name")
@workspace_option
def remove(name: str, workspace: Path) -> None:
    """Remove a checklist that was installed or added.

    NAME is the name that `kgbot backbone list` shows.
    """
    from kgbot.backbone.installed import remove_checklist
    from kgbot.workspace.workspace import Workspace

    with Workspace.open(workspace).writing(_JOB):
        remove_checklist(workspace, name)
    print(f"Removed {name}.")
    _print_next_step(workspace)


backbone.add_command(install)


def _print_next_step(workspace: Path) -> None:
    option = "" if workspace == DEFAULT_WORKSPACE else f" -w {workspace}"
    print(
        f"`kgbot build{option}` links the stored documents again; "
        f"`tag` and `link` use these checklists when given -w {workspace}.",
        file=sys.stderr,
    )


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
    _print_next_step(workspace)
