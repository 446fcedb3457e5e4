"""What has changed since the last build: which files to read, and which documents to analyse."""

import hashlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import chain, islice
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.errors import InputError
from kgbot.read.inputs import Input, find_inputs, has_digest
from kgbot.read.metadata import Metadata, read_metadata
from kgbot.records import Document, Record, StrPath
from kgbot.workers.documents import File, FileEnd, Read
from kgbot.workspace.decisions import text_digest
from kgbot.workspace.ledger import KnownFile, Ledger, Version
from kgbot.workspace.stored import Recipe, StoredPart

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


Step = Pending | FileDone


class Changes:
    """Compares the files under `paths` with the workspace, and stores what is new.

    `tables` are the paths of the metadata tables. `goal` is the recipe that every document is to
    have, but for its content, its metadata, and the fingerprint that `pipeline_for` gives its key.
    `counts` and `problems` are for the build's report.
    """

    def __init__(
        self,
        ledger: Ledger,
        paths: Sequence[StrPath],
        tables: Sequence[str],
        goal: Recipe,
        pipeline_for: Callable[[str], str],
    ) -> None:
        self._ledger = ledger
        self._workspace = ledger.workspace
        self._goal, self._pipeline_for = goal, pipeline_for
        self._files = ledger.files()
        self._versions = {version.key: version for version in ledger.wanted()}
        self._settled: dict[str, tuple[str, str]] = {}
        self._gone: set[int] = set()
        self._failed_files: set[str] = set()
        self.counts = Counter[str]()
        self.problems: list[str] = []
        self._inputs = self._find(paths, exclude=[str(self._workspace.folder), *tables])
        earlier = (Input(key, file.path, 0, 0) for key, file in self._files.items())
        self.tables = MetadataTables(self._workspace.folder, tables, chain(earlier, self._inputs))
        self._reading = {source.key for source in self._inputs if not self._unchanged(source)}
        self._unread = set(self._reading)
        # By their size, the files that this build was not given. They may have been renamed.
        self._absent: defaultdict[int, list[KnownFile]] = defaultdict(list)
        for key in sorted(self._files.keys() - {source.key for source in self._inputs}):
            self._absent[self._files[key].size].append(self._files[key])
        self._former: dict[str, defaultdict[str, list[Version]]] = {}
        # Progress counts the files to read, and the stored documents to analyse again.
        self.total = len(self._reading) + sum(v.file not in self._reading for v in self._outdated())

    def note_moved_files(self) -> None:
        for source in self._inputs:
            if source.key not in self._reading and self._files[source.key].path != source.path:
                self._ledger.note_file(_known(source))

    def to_read(self) -> Iterator[File]:
        """A file that was only touched is read, since the build may not need it analysed."""
        for source in (source for source in self._inputs if source.key in self._reading):
            is_known = source.key in self._files
            is_same = is_known and has_digest(source.path, self._ledger.digest_of(source.key))
            yield File(source, None if is_same else self.tables.describer(source.key))

    def steps(
        self, events: Iterable[Read[StoredPart] | FileEnd]
    ) -> Iterator[tuple[Step, Document | None, Sequence[StoredPart]]]:
        """Each step with its document and its parts so far: of files first, then stored texts."""
        by_file = defaultdict(list)
        for version in self._versions.values():
            by_file[version.file].append(version)
        is_whole = True
        for event in events:
            if isinstance(event, FileEnd):
                yield self._end_file(event, by_file[event.source.key], is_whole), None, ()
                is_whole = True
                continue
            pending = self._pending(replace(_known(event.source), modified=None), event.document)
            if not self._may_have_key(pending):
                is_whole = False
            elif not self._is_stored(pending):
                former = self._before_renaming(event.source, pending.recipe.text, by_file)
                yield replace(pending, replaces=former), pending.document, event.results
        for version in self._outdated():
            pending = self._pending(self._files[version.file], self._workspace.as_read(version.id))
            if self._may_have_key(pending):
                yield replace(pending, replaces=(version.id,)), pending.document, ()

    def store(self, step: Step, parts: Iterable[StoredPart | InputError]) -> None:
        """Write down a step, with what the workers made of its document."""
        ledger, file = self._ledger, step.file
        if isinstance(step, FileDone):
            failed = file.key in self._failed_files
            ledger.note_file(replace(file, modified=None) if failed else file)
            ledger.retire(step.gone)
            self.problems += step.problems
            self.counts["removed"] += len(step.gone)
            return
        recipe = ledger.stage(step.as_read, step.document, file.key, step.recipe, parts)
        if isinstance(recipe, InputError):
            self.problems.append(str(recipe))
            self._failed_files.add(file.key)
        else:
            ledger.retire(step.replaces)
            if file.key in self._reading:
                ledger.note_file(file)
            self.counts["linked_offline"] += recipe.online < step.recipe.online
            self.counts["added" if step.is_new and not step.replaces else "updated"] += 1

    def is_counted(self, step: Step) -> bool:
        """Whether the step completes one of the `total`."""
        return isinstance(step, FileDone) or step.file.key not in self._reading

    def _find(self, paths: Sequence[StrPath], exclude: Sequence[str]) -> list[Input]:
        known = {file.path: key for key, file in self._files.items()}
        sizes = {key: file.size for key, file in self._files.items()}
        found = find_inputs(
            paths, known=known, sizes=sizes, digest_of=self._ledger.digest_of, exclude=exclude
        )
        if not (inputs := list(found)) and paths:
            raise InputError(f"There are no documents in {', '.join(map(str, paths))}.")
        return inputs

    def _outdated(self) -> list[Version]:
        """The stored documents that another model, checklist or metadata table would change."""
        return [
            version
            for key, version in self._versions.items()
            if key not in self._settled and version.id not in self._gone
            if not self._is_current(version, version.recipe.content, version.file)
        ]

    def _before_renaming(
        self, source: Input, text: str, by_file: Mapping[str, list[Version]]
    ) -> tuple[int, ...]:
        """The version with this text, of a file that has gone and had the bytes of `source`."""
        if source.key not in self._former:
            self._former = {source.key: defaultdict(list)}
            for file in self._absent.get(source.size, ()):
                digest = self._ledger.digest_of(file.key)
                if not Path(file.path).exists() and has_digest(source.path, digest):
                    for version in by_file[file.key]:
                        self._former[source.key][self._ledger.text_digest(version)].append(version)
        versions = self._former[source.key].get(text, ())
        former = tuple(islice((v.id for v in versions if v.id not in self._gone), 1))
        self._gone.update(former)
        return former

    def _unchanged(self, source: Input) -> bool:
        known = self._files.get(source.key)
        return known is not None and (known.size, known.modified) == (source.size, source.modified)

    def _pending(self, file: KnownFile, as_read: Document) -> Pending:
        document = self.tables.describer(file.key)(as_read)
        metadata = self.tables.fingerprint(file.key)
        recipe = replace(self._goal, content=_content_hash(as_read), metadata=metadata)
        pipeline = self._pipeline_for(document.key)
        recipe = replace(recipe, text=text_digest(as_read.text), pipeline=pipeline)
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
            (version.file, recipe.content) == (file, content)
            and recipe.pipeline == self._pipeline_for(version.key)
            and recipe.metadata == self.tables.fingerprint(file)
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
    return KnownFile(source.key, source.path, source.size, source.modified)


def _content_hash(document: Document) -> str:
    digest = hashlib.sha256(msgpack.encode(replace(document, text="")))
    for start in range(0, len(document.text), _HASH_STEP):
        digest.update(document.text[start : start + _HASH_STEP].encode(errors="surrogatepass"))
    return digest.hexdigest()[:32]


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

    def describer(self, file: str) -> Callable[[Document], Document]:
        """Gives a document of the file what the table says. Small enough to send to a worker."""
        rows = self._choose(file)[0] if self._tables else None
        return partial(rows.apply, self._files[file]) if rows else copy

    def _choose(self, file: str) -> tuple[Metadata | None, str]:
        if file not in self._chosen:
            self._chosen[file] = None, ""
            for table in self._tables:
                if says := table.fingerprint(self._files[file]):
                    self._chosen[file] = table.only(self._files[file]), _short_hash(says)
        return self._chosen[file]

    def _read(self, path: Path, copies: Path) -> Metadata:
        kept = copies / f"{_short_hash(str(path))}-{path.name}"
        if not path.exists() and kept.exists():
            return read_metadata(kept, self._files.values())
        table = read_metadata(path, self._files.values())
        copies.mkdir(exist_ok=True)
        Path(shutil.copyfile(path, copies / "partial")).replace(kept)
        return table


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
