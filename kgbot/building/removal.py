"""Take documents out of a workspace, with all that only they supported."""

import os
import unicodedata
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from kgbot.backbone.lookup import open_backbone
from kgbot.building.pool import all_cores
from kgbot.building.publishing import publish
from kgbot.building.report import BuildReport, contents
from kgbot.errors import InputError
from kgbot.records import StrPath
from kgbot.workspace.ledger import KnownFile, Ledger, Version
from kgbot.workspace.workspace import Workspace


def remove(targets: StrPath | Iterable[StrPath], folder: StrPath = "kg") -> BuildReport:
    """Each target is a document's key, a key's leading folders, or the path of a file or folder.

    If one names no document, nothing is removed. The files themselves are never touched.
    """
    targets = [targets] if isinstance(targets, str | os.PathLike) else list(targets)
    workspace = Workspace.open(folder)
    with workspace.writing("`kgbot remove`"):
        ledger, backbone = Ledger(workspace), open_backbone(workspace.folder)
        # Those that an interrupted removal left in the graph count, so that it can be repeated.
        versions, files = [*ledger.wanted(), *ledger.retired()], ledger.files()
        chosen = {v for target in targets for v in _named(os.fspath(target), versions, files)}
        with workspace.database.writing():
            ledger.retire(version.id for version in chosen)
            for file in {version.file for version in chosen}:
                ledger.note_file(replace(files[file], modified=None))
        publish(ledger, backbone, all_cores())
        removed = len({version.key for version in chosen})
        return BuildReport(workspace.folder, contents(workspace), removed=removed)


def _named(target: str, versions: list[Version], files: Mapping[str, KnownFile]) -> list[Version]:
    key, path = unicodedata.normalize("NFC", target), os.path.realpath(target)
    found = (
        [version for version in versions if version.key == key]
        or [v for v in versions if _under(v.key, key, "/") or _under(v.file, key, "/")]
        or [v for v in versions if _under(files[v.file].path, path, os.sep)]
    )
    if not target or not found:
        raise InputError(
            f"The workspace has no document {target!r}; `kgbot status --documents` lists them."
        )
    return found


def _under(name: str, folder: str, separator: str) -> bool:
    return (name + separator).startswith(folder.rstrip(separator) + separator)
