"""The metadata tables that a workspace remembers."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from kgbot.read.inputs import Input
from kgbot.read.metadata import Metadata, read_metadata
from kgbot.records import Document


class MetadataTables:
    """Of the tables that name a file, the last one given counts.

    The workspace keeps a copy of each, which stands in once the table itself is gone.
    """

    def __init__(self, workspace: Path, paths: Sequence[str], files: Iterable[Input]) -> None:
        self._files = {source.key: source for source in files} if paths else {}
        self._tables = [self._read(Path(path), workspace / "metadata") for path in paths]
        self._chosen: dict[str, tuple[Metadata | None, str]] = {}

    def fits_no_file(self) -> bool:
        """Whether the last table says nothing of any file."""
        return not any(map(self._tables[-1].fingerprint, self._files.values()))

    def unmatched(self, documents: Iterable[str]) -> tuple[str, ...]:
        """The last table's file names that fit neither a file nor a member of an archive."""
        members = {key.rpartition("/")[2].partition("#")[0] for key in documents}
        return tuple(n for n in self._tables[-1].unmatched if n.rpartition("/")[2] not in members)

    def fingerprint(self, file: str) -> str:
        return self._choose(file)[1] if self._tables else ""

    def apply(self, file: str, document: Document) -> Document:
        table = self._choose(file)[0] if self._tables else None
        return table.apply(self._files[file], document) if table else document

    def _choose(self, file: str) -> tuple[Metadata | None, str]:
        if file not in self._chosen:
            self._chosen[file] = None, ""
            for table in self._tables:
                if says := table.fingerprint(self._files[file]):
                    self._chosen[file] = table, _short_hash(says)
        return self._chosen[file]

    def _read(self, path: Path, copies: Path) -> Metadata:
        copy = copies / f"{_short_hash(str(path))}-{path.name}"
        if not path.exists() and copy.exists():
            return read_metadata(copy, self._files.values())
        table = read_metadata(path, self._files.values())
        copies.mkdir(exist_ok=True)
        Path(shutil.copyfile(path, copies / "partial")).replace(copy)
        return table


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
