"""A workspace as its readers see it: the current snapshot, whatever a writer is doing."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Self, TypeVar

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.errors import WorkspaceError
from kgbot.read.inputs import WORKSPACE_MARKER
from kgbot.records import Analysis, Document, Record, Source, Taxon
from kgbot.workspace.database import Database
from kgbot.workspace.decisions import Applied, Decisions, Renaming
from kgbot.workspace.locks import WorkspaceBusyError, sole_writer
from kgbot.workspace.stored import (
    DEFAULT_BASE,
    BuildSettings,
    DocumentEntry,
    unpack,
    unpack_record,
)

FORMAT = 1
PASSAGE_INDEX = "passages.sqlite"
# The facts that hold the decisions which the current snapshot reflects.
APPLIED, APPLIED_STAMP = "decisions", "stamp of decisions"
# What a new folder or volume holds before anybody has put anything there.
_NOT_CONTENT = {".DS_Store", ".gitignore", ".gitkeep", "lost+found"}
_DATABASE_FILES = {WORKSPACE_MARKER + end for end in ("", "-wal", "-shm", "-journal")}
_BOOKKEEPING = {*_DATABASE_FILES, "writer.lock", "writer.txt"}

T = TypeVar("T")


class SnapshotInfo(Record, frozen=True):
    """A snapshot's record. `decided` is the highest id of a decision so far.

    `taxa` changes whenever a taxon could be described differently.
    """

    number: int
    base: str
    time: str
    taxa: str
    decided: int
    sources: tuple[Source, ...]
    description: bytes
    licence: str | None = None


class Workspace:
    """Safe to share between threads. Get one from `open`, `create` or `adding_to`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / WORKSPACE_MARKER)
        self.decisions = Decisions(folder, _Snapshots(self.database))

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        workspace = cls(Path(folder).resolve())
        if not workspace.database.path.is_file() or not workspace._format():
            raise WorkspaceError(f"There is no workspace at {folder}; `kgbot build` makes one.")
        return workspace

    @classmethod
    def create(cls, folder: str | os.PathLike[str]) -> Self:
        """Open a workspace, or start one in a folder that is new or empty."""
        workspace = cls(Path(folder).resolve())
        try:
            workspace.folder.mkdir(parents=True, exist_ok=True)
            names = {path.name for path in workspace.folder.iterdir()} - _NOT_CONTENT
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise WorkspaceError(f"Cannot make a workspace at {folder}: {cause}.") from error
        if WORKSPACE_MARKER in names and workspace._format():
            return workspace
        tables = "SELECT count(*) FROM sqlite_master WHERE NOT (SELECT * FROM pragma_user_version)"
        if names - _DATABASE_FILES or workspace.database.value(tables):
            raise WorkspaceError(
                f"{folder} holds other files and is not a kgbot workspace; "
                "name a new or empty folder with -w."
            )
        schema = files("kgbot.workspace").joinpath("schema.sql").read_text("utf-8")
        workspace.database.set_up(schema, FORMAT)
        return workspace

    @classmethod
    @contextmanager
    def adding_to(cls, folder: str | os.PathLike[str], job: str) -> Iterator[Self]:
        """`create` and `writing` in one. A job that fails takes back a workspace that it started.

        The workspace stays if it holds work to resume: documents, or part of a download.
        """
        path = Path(folder).resolve()
        new_folders = [place for place in (path, *path.parents) if not os.path.lexists(place)]
        new = not os.path.lexists(path / WORKSPACE_MARKER)
        try:
            workspace = cls.create(folder)
            with workspace.writing(job):
                if not workspace.database.path.exists():
                    raise WorkspaceBusyError(f"Another command has just removed {path}; try again.")
                try:
                    yield workspace
                except BaseException:
                    if new:
                        with suppress(OSError, WorkspaceError):
                            workspace._clear_if_unused()
                    raise
        except BaseException:
            for place in new_folders:
                with suppress(OSError):
                    place.rmdir()
            raise

    def _clear_if_unused(self) -> None:
        """Leave only what `create` accepts in an empty folder. The caller is the writer."""
        made = [path for path in self.folder.iterdir() if path.name not in _NOT_CONTENT]
        made += [inner for path in made for inner in path.rglob("*")]
        others = (path for path in made if path.name not in _BOOKKEEPING)
        if any(path.is_file() and path.stat().st_size for path in others):
            return
        if self.database.value("SELECT count(*) FROM documents"):
            return
        self.database.path.unlink()
        for path in sorted(made, reverse=True):
            if path.is_dir():
                path.rmdir()
            else:
                path.unlink(missing_ok=True)

    def _format(self) -> int:
        if (version := self.database.version) > FORMAT:
            raise WorkspaceError(
                f"The workspace {self.folder} has format {version}, from a later kgbot; "
                "upgrade kgbot to use it."
            )
        return version

    def writing(self, job: str) -> AbstractContextManager[None]:
        """Be the only writer, or raise `WorkspaceBusyError`. Others are told the `job`."""
        return sole_writer(self.folder, job)

    def fact(self, name: str, kind: type[T]) -> T | None:
        return _fact(self.database, name, kind)

    @property
    def settings(self) -> BuildSettings:
        return self.fact("settings", BuildSettings) or BuildSettings()

    @property
    def snapshot_info(self) -> SnapshotInfo | None:
        return self.fact("publication", SnapshotInfo)

    @property
    def base(self) -> str:
        """The IRI that the graph's data hangs under."""
        info = self.snapshot_info
        return info.base if info else self.settings.base or DEFAULT_BASE

    @property
    def snapshot(self) -> Path | None:
        """The folder of the current read-only store. It takes microseconds, so poll it."""
        number = self.fact("snapshot", int)
        return None if number is None else self.snapshot_folder(number)

    def snapshot_folder(self, number: int) -> Path:
        return self.folder / "graph" / f"{number:06}"

    def documents(self) -> list[DocumentEntry]:
        """All documents by key, withheld ones too."""
        rows = self.database.rows("SELECT entry FROM documents WHERE published ORDER BY key")
        decode = msgpack.Decoder(DocumentEntry).decode
        return [decode(entry) for (entry,) in rows]

    def document(self, key: str) -> Document:
        with self.database.reading():
            return self.document_version(self._current_version(key))

    def analysis(self, key: str) -> Analysis:
        """What the pipeline found, without curators' decisions."""
        from kgbot.parts import join  # It brings NumPy, which would slow every query and export.

        with self.database.reading():
            sql = "SELECT analysis FROM parts WHERE document = ? ORDER BY start"
            rows = self.database.all(sql, self._current_version(key))
        return join(unpack_record(packed, Analysis) for (packed,) in rows)

    def document_version(self, version: int) -> Document:
        """A stored document, with the metadata that it was last built with."""
        packed = self.database.value("SELECT entry FROM documents WHERE id = ?", version)
        entry = msgpack.decode(packed, type=DocumentEntry)
        fields = set(Document.__struct_fields__) & set(DocumentEntry.__struct_fields__)
        return replace(self.as_read(version), **{field: getattr(entry, field) for field in fields})

    def as_read(self, version: int) -> Document:
        """A stored document as its reader gave it."""
        sql = "SELECT text FROM parts WHERE document = ? ORDER BY start"
        text = _joined(self.database.all(sql, version))
        return replace(self.head(version), text=text)

    def head(self, version: int) -> Document:
        """The same without its text."""
        head = self.database.value("SELECT head FROM heads WHERE document = ?", version)
        return msgpack.decode(head, type=Document)

    def taxon(self, key: str) -> Taxon | None:
        """A taxon that is in the current snapshot."""
        record = self.database.value("SELECT record FROM taxa WHERE key = ?", key)
        return None if record is None else msgpack.decode(record, type=Taxon)

    def _current_version(self, key: str) -> int:
        version = self.database.value("SELECT id FROM documents WHERE published AND key = ?", key)
        if version is None:
            raise WorkspaceError(f"The workspace has no document {key!r}.")
        return int(version)


def _fact(database: Database, name: str, kind: type[T]) -> T | None:
    value = database.value("SELECT value FROM facts WHERE name = ?", name)
    return None if value is None else msgpack.decode(value, type=kind)


class _Snapshots:
    """What the log of decisions needs to know of the current snapshot."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._applied: tuple[str | None, Applied] = (None, Applied())

    def applied(self) -> Applied:
        """Decoded only when its stamp has changed, since there may be thousands of decisions."""
        known, applied = self._applied
        if not (stamp := _fact(self._database, APPLIED_STAMP, str)):
            info = _fact(self._database, "publication", SnapshotInfo)
            return Applied(last=info.decided if info else 0)
        if stamp != known:
            applied = _fact(self._database, APPLIED, Applied) or Applied()
            self._applied = stamp, applied
        return applied

    def renamings(self) -> list[Renaming]:
        return _fact(self._database, "renamings", list[Renaming]) or []

    def text(self, key: str) -> str:
        sql = """SELECT text FROM parts JOIN documents ON id = document
                 WHERE published AND key = ? ORDER BY start"""
        return _joined(self._database.all(sql, key))


def _joined(parts: list[tuple[bytes]]) -> str:
    return "".join(unpack(packed).decode() for (packed,) in parts)
