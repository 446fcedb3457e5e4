"""Decide what a build has to do: which files to read, and which documents to analyse."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.building.reading import Event, FileEnd
from kgbot.building.tables import MetadataTables
from kgbot.read.inputs import Input
from kgbot.records import Document, Record
from kgbot.workspace.ledger import KnownFile, Ledger, Version
from kgbot.workspace.stored import Recipe

_HASH_STEP = 1 << 22


class Pending(Record, frozen=True):
    """A document to analyse and store. `replaces` is its version under an earlier key, if any."""

    file: KnownFile
    as_read: Document
    document: Document
    recipe: Recipe
    is_new: bool
    replaces: tuple[int, ...] = ()


class FileDone(Record, frozen=True):
    """Follows a file's documents. `gone` are the versions of those that it holds no more."""

    file: KnownFile
    problems: tuple[str, ...]
    gone: tuple[int, ...] = ()


class Intake:
    """`goal` is the recipe that every document is to have, but for its content and metadata."""

    def __init__(
        self, ledger: Ledger, inputs: Sequence[Input], tables: MetadataTables, goal: Recipe
    ) -> None:
        self._workspace = ledger.workspace
        self._tables = tables
        self._goal = goal
        self._files = ledger.files()
        self._versions = {version.key: version for version in ledger.wanted()}
        self._settled: dict[str, tuple[str, str]] = {}
        self._gone: set[int] = set()
        self.problems: list[str] = []
        self.to_read = [source for source in inputs if not self._unchanged(source)]
        self._unread = {source.key for source in self.to_read}
        for source in inputs:
            if source.key not in self._unread and self._files[source.key].path != str(source.path):
                ledger.note_file(_known(source))

    def outdated(self) -> list[Version]:
        """The stored documents that another model, checklist or metadata table would change."""
        return [
            version
            for key, version in self._versions.items()
            if key not in self._settled and version.id not in self._gone
            if not self._is_current(version, version.recipe.content, version.file)
        ]

    def steps(self, events: Iterable[Event]) -> Iterator[Pending | FileDone]:
        """The work on what the files hold, and then on the stored text of other documents."""
        by_file = defaultdict(list)
        for version in self._versions.values():
            by_file[version.file].append(version)
        is_whole = True
        for event in events:
            if isinstance(event, FileEnd):
                yield self._end_file(event, by_file[event.source.key], is_whole)
                is_whole = True
                continue
            source, as_read = event
            pending = self._pending(replace(_known(source), modified=None), as_read)
            if not self._may_have_key(pending):
                is_whole = False
            elif not self._is_stored(pending):
                yield pending
        for version in self.outdated():
            pending = self._pending(self._files[version.file], self._workspace.as_read(version.id))
            if self._may_have_key(pending):
                yield replace(pending, replaces=(version.id,))

    def _unchanged(self, source: Input) -> bool:
        known = self._files.get(source.key)
        return known is not None and (known.size, known.modified) == (source.size, source.modified)

    def _pending(self, file: KnownFile, as_read: Document) -> Pending:
        document = self._tables.apply(file.key, as_read)
        metadata = self._tables.fingerprint(file.key)
        recipe = replace(self._goal, content=_digest(as_read), metadata=metadata)
        return Pending(file, as_read, document, recipe, document.key not in self._versions)

    def _may_have_key(self, pending: Pending) -> bool:
        """A key that another file's document holds passes only to the same text, or once that
        file has changed too. A second copy of a document is no problem, but is not stored."""
        key, file, content = pending.document.key, pending.file.key, pending.recipe.content
        holder, version = self._settled.get(key), self._versions.get(key)
        if not holder and version and version.file != file and version.id not in self._gone:
            has_moved = not Path(self._files[version.file].path).exists()
            if version.file not in self._unread and not (
                has_moved and version.recipe.content == content
            ):
                holder = version.file, version.recipe.content
        if holder is None:
            self._settled[key] = file, content
        elif holder[1] != content:
            self.problems.append(
                f"{file}: its document {key!r} has the identifier of another in {holder[0]}; "
                "change one of the two, or `kgbot remove` the old one."
            )
        return holder is None

    def _is_stored(self, pending: Pending) -> bool:
        version = self._versions.get(pending.document.key)
        if version is None or version.id in self._gone:
            return False
        return self._is_current(version, pending.recipe.content, pending.file.key)

    def _is_current(self, version: Version, content: str, file: str) -> bool:
        recipe = version.recipe
        return (
            (version.file, recipe.content, recipe.pipeline) == (file, content, self._goal.pipeline)
            and recipe.metadata == self._tables.fingerprint(file)
            and recipe.online >= self._goal.online
        )

    def _end_file(self, end: FileEnd, earlier: list[Version], is_whole: bool) -> FileDone:
        """What a file held stays while there is trouble with it, and it is read again next time."""
        file = _known(end.source)
        self._unread.discard(file.key)
        gone = () if end.problems else tuple(v.id for v in earlier if v.key not in self._settled)
        self._gone.update(gone)
        if end.problems or not is_whole:
            file = replace(file, modified=None)
        return FileDone(file, end.problems, gone)


def _known(source: Input) -> KnownFile:
    return KnownFile(source.key, str(source.path), source.size, source.modified)


def _digest(document: Document) -> str:
    digest = hashlib.sha256(msgpack.encode(replace(document, text="")))
    for start in range(0, len(document.text), _HASH_STEP):
        digest.update(document.text[start : start + _HASH_STEP].encode(errors="surrogatepass"))
    return digest.hexdigest()[:32]
