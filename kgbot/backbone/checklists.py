"""Add a checklist to a workspace, from a file or from its publisher."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.importing.download import download
from kgbot.backbone.importing.files import Bundle, DamagedArchiveError
from kgbot.backbone.importing.formats import read_checklist
from kgbot.backbone.importing.listing import CATALOGUE
from kgbot.backbone.importing.report import Imported
from kgbot.backbone.importing.taxonomy import Progress
from kgbot.backbone.installed import (
    add_checklist,
    checklist_key,
    checklists_folder,
    installed_checklists,
)
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import load_precedence
from kgbot.errors import InputError, ServiceError, UsageError
from kgbot.memory import collector_paused
from kgbot.read.inputs import printable
from kgbot.read.problems import naming
from kgbot.records import Source


def read_file(
    path: Path,
    workspace: Path,
    progress: Progress,
    *,
    name: str | None = None,
    language: str | None = None,
) -> Imported:
    """Read a checklist for `store`, and settle its key; the workspace is not touched yet."""
    # A name table must not lean on the taxa of another, or of its own earlier version.
    backbone = Backbone(load_precedence(workspace, name_tables=False))
    with naming(path), collector_paused():
        imported = read_checklist(path, backbone, language, progress)
    key = _key(imported.source, path, workspace, name)
    source, entries = replace(imported.source, key=key), _named(path, imported.entries)
    return imported._replace(source=source, entries=entries, origin=_origin(path))


def _named(path: Path, entries: Iterable[Entry]) -> Iterator[Entry]:
    with naming(path):
        yield from entries


def _key(source: Source, path: Path, workspace: Path, name: str | None) -> str:
    """A checklist is replaced only from its own file, or if the user names it."""
    shipped = {source.key for source in open_backbone().sources}
    if name is not None:
        if checklist_key(name) in ("", *shipped):
            raise UsageError(f"A checklist cannot be named '{name}'; choose another --name.")
        return checklist_key(name)
    taken = {each.manifest.source.key: each.manifest for each in installed_checklists(workspace)}
    if own := [key for key, manifest in taken.items() if manifest.origin == _origin(path)]:
        return own[0]
    if source.key and source.key not in taken:
        return source.key
    key = checklist_key(path.resolve().stem) or "names"
    key = f"own-{key}" if key in shipped or (key == CATALOGUE and not source.key) else key
    if key in taken and not taken[key].origin:
        raise UsageError(
            f"There is a checklist '{key}' already; replace it with --name {key}, "
            "or add this one beside it under another --name."
        )
    longer = checklist_key(f"{path.resolve().parent.name} {key}")
    keys = chain([key, longer], (f"{key[:50]}-{number}" for number in count(2)))
    return next(key for key in keys if key not in taken and key not in shipped)


def _origin(path: Path) -> str:
    return printable(str(path.resolve()))


def store(imported: Imported, workspace: Path, documents: tuple[str, ...] = ()) -> None:
    with collector_paused():
        add_checklist(
            workspace,
            imported.source,
            imported.entries,
            taxonomy=imported.taxonomy,
            origin=imported.origin,
            documents=documents,
        )


def install_checklist(
    workspace: Path, key: str, url: str, version: str, progress: Progress
) -> Imported:
    """Download the checklist of this key and make it the authority; then delete the archive.

    `version` stands in for one that the archive does not state. What was asked of the Catalogue of
    Life may turn out to be another dataset, which then keeps its own title, licence and ids.
    """
    folder = checklists_folder(workspace) / "download"
    archive = download(url, folder, progress)
    try:
        if Bundle(archive).single:
            raise DamagedArchiveError("it is not a zip file.")
        with collector_paused():
            imported = read_checklist(archive, open_backbone(), None, progress)
        source = replace(imported.source, version=imported.source.version or version)
        if not imported.taxonomy or (source.key != key and key != CATALOGUE):
            raise InputError(f"it is not the checklist {key}.")
        if not source.key:
            source = replace(source, key=checklist_key(f"dataset {source.title}"))
        imported = imported._replace(source=source)
        store(imported, workspace)
    except InputError as error:
        shutil.rmtree(folder)
        raise ServiceError(f"The download of {url} was discarded: {error}") from error
    shutil.rmtree(folder)
    return imported
