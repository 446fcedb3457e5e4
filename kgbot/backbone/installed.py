"""The checklists of a workspace, in <workspace>/checklists/.

    checklists.json              {"format": 1, "checklists": [Manifest, ...]}, newest first
    <folder>/entries.jsonl.gz    the record: one Entry a line
    <folder>/names.table         compiled from it, and again whenever its format or keys change

A change writes a new folder and then replaces checklists.json, so it happens wholly or not at all.
"""

import gzip
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import msgspec

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.table import Table, is_current
from kgbot.errors import UsageError, WorkspaceError
from kgbot.records import Record, Source

FORMAT = 1
_LIST, _ENTRIES, _TABLE = "checklists.json", "entries.jsonl.gz", "names.table"
_FOLDER_PREFIX = "checklist-"


class Manifest(Record, frozen=True):
    """`taxonomy` tells a checklist, which decides what is accepted, from a table of names.

    `origin` is the path of the file that it was read from, where that is known. A table with
    `documents` holds only for those whose keys fit one of these patterns.
    """

    source: Source
    taxonomy: bool
    folder: str
    counts: dict[str, int]
    origin: str | None = None
    documents: tuple[str, ...] = ()


class _Contents(msgspec.Struct):
    format: int
    checklists: list[Manifest] = []


class Checklist(NamedTuple):
    manifest: Manifest
    folder: Path

    def table(self) -> Table:
        path = self.folder / _TABLE
        if is_current(path):
            return Table(path)
        if not os.access(self.folder, os.W_OK):
            with tempfile.TemporaryDirectory() as elsewhere:
                return self._compile(Path(elsewhere) / _TABLE)
        with _locked(self.folder):
            return Table(path) if is_current(path) else self._compile(path)

    def _compile(self, path: Path) -> Table:
        from kgbot.backbone.compiling import compile_table

        decode = msgspec.json.Decoder(Entry).decode
        try:
            with gzip.open(self.folder / _ENTRIES) as lines:
                compile_table(map(decode, lines), [self.manifest.source], path)
        except (FileNotFoundError, EOFError, gzip.BadGzipFile, msgspec.DecodeError) as error:
            key = self.manifest.source.key
            raise WorkspaceError(
                f"The checklist '{key}' is damaged; run `kgbot backbone remove {key}`."
            ) from error
        return Table(path)


def checklists_folder(workspace: Path) -> Path:
    return workspace / "checklists"


def installed_checklists(workspace: Path) -> list[Checklist]:
    """Newest first."""
    folder = checklists_folder(workspace)
    if not (folder / _LIST).is_file():
        return []
    try:
        fields = msgspec.json.decode((folder / _LIST).read_bytes(), type=dict)
        if fields.get("format") != FORMAT:
            raise WorkspaceError(f"The checklists of {workspace} need a newer version of kgbot.")
        contents = msgspec.convert(fields, _Contents)
    except msgspec.DecodeError as error:
        raise WorkspaceError(f"{folder / _LIST} is damaged: {error}.") from error
    return [Checklist(manifest, folder / manifest.folder) for manifest in contents.checklists]


def checklist_key(title: str) -> str:
    """A name for a checklist that is easy to type and safe in an IRI."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:60]


def add_checklist(
    workspace: Path,
    source: Source,
    entries: Iterable[Entry],
    *,
    taxonomy: bool = False,
    origin: str | None = None,
    documents: tuple[str, ...] = (),
) -> Manifest:
    """Add the entries as the newest checklist, in the place of any of the same key.

    To lend ids to known taxa, give `Entry(name, "identifier", ids=(("wikidata", "Q26158"),))`; for
    a vernacular name, `Entry(name, "vernacular", language="de", target="Bellis perennis")`.
    If `entries` raises, or the process dies, the workspace stays as it was.
    """
    from kgbot.backbone.compiling import compile_table

    with _changing(workspace) as manifests:
        folder = Path(tempfile.mkdtemp(prefix=_FOLDER_PREFIX, dir=checklists_folder(workspace)))
        shutil.copymode(folder.parent, folder)
        counts = compile_table(_recorded(entries, folder / _ENTRIES), [source], folder / _TABLE)
        manifest = Manifest(source, taxonomy, folder.name, counts, origin, documents)
        manifests[:] = [manifest, *(old for old in manifests if old.source.key != source.key)]
        for path in folder.iterdir():
            _sync(path)
    return manifest


def remove_checklist(workspace: Path, key: str) -> None:
    keys = [checklist.manifest.source.key for checklist in installed_checklists(workspace)]
    if key not in keys:
        known = f"it has {', '.join(keys)}" if keys else "none was added"
        raise UsageError(f"{workspace} has no checklist '{key}'; {known}.")
    with _changing(workspace) as manifests:
        manifests[:] = [manifest for manifest in manifests if manifest.source.key != key]


def _recorded(entries: Iterable[Entry], path: Path) -> Iterator[Entry]:
    stream, encoder = iter(entries), msgspec.json.Encoder()
    with gzip.open(path, "wb", compresslevel=1) as file:
        while batch := list(islice(stream, 10_000)):
            file.write(encoder.encode_lines(batch))
            yield from batch


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(folder / "lock"):
        yield


@contextmanager
def _changing(workspace: Path) -> Iterator[list[Manifest]]:
    """Yield the manifests to change in place, write them, and delete what is no longer listed."""
    folder = checklists_folder(workspace)
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        manifests = [checklist.manifest for checklist in installed_checklists(workspace)]
        try:
            yield manifests
            unfinished = folder / f"{_LIST}.part"
            contents = msgspec.json.encode(_Contents(FORMAT, manifests))
            unfinished.write_bytes(msgspec.json.format(contents))
            _sync(unfinished)
            unfinished.replace(folder / _LIST)
        finally:
            listed = {checklist.folder for checklist in installed_checklists(workspace)}
            for path in set(folder.glob(f"{_FOLDER_PREFIX}*")) - listed:
                shutil.rmtree(path, ignore_errors=True)


def document_patterns(given: Sequence[str]) -> tuple[str, ...]:
    """Patterns as users type them, in the form of documents' keys."""
    patterns = [normalize("NFC", each).removeprefix("./").rstrip("/") for each in given]
    if not all(map(str.strip, patterns)):
        raise UsageError("--documents needs a document's key or a pattern, such as 'herbals/*'.")
    return tuple(dict.fromkeys(patterns))


def is_chosen(key: str, pattern: str) -> bool:
    """Whether the pattern fits a key, its file's name, or the file or folder that holds it."""
    file = key.partition("#")[0]
    if key.startswith(f"{pattern}/"):
        return True
    names = (key, file, file.rpartition("/")[2])
    return pattern in names or any(fnmatchcase(name, pattern) for name in names)


class ChosenDocuments:
    """Tells which of a workspace's tables do not hold for a document."""

    def __init__(self, workspace: Path | None) -> None:
        manifests = [each.manifest for each in installed_checklists(workspace)] if workspace else []
        self._patterns = {m.source.key: m.documents for m in manifests if m.documents}

    def left_out(self, key: str | None) -> frozenset[str]:
        """The keys of those tables. For a name outside any document, it is all that are limited."""
        return frozenset(
            table
            for table, patterns in self._patterns.items()
            if key is None or not any(is_chosen(key, pattern) for pattern in patterns)
        )
