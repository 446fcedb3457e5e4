"""Add documents to a workspace, update them, and take them out."""

import os
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from kgbot.backbone.lookup import open_backbone
from kgbot.building.changes import Changes
from kgbot.building.following import lapsed_decisions
from kgbot.building.report import BuildReport, contents, moved_names
from kgbot.building.shared_triples import TaxaAhead
from kgbot.building.snapshot import write_snapshot
from kgbot.building.triples import graph_stamp, process_part
from kgbot.errors import InputError, UsageError
from kgbot.graph.description import licence_address
from kgbot.graph.iris import Iris, check_base
from kgbot.pipeline import Settings, load_pipeline, parse_stages
from kgbot.records import StrPath
from kgbot.workers.documents import Workers, analyse_the_rest, read_files
from kgbot.workspace.ledger import KnownFile, Ledger, Version
from kgbot.workspace.stored import DEFAULT_BASE, BuildSettings, Recipe
from kgbot.workspace.workspace import Workspace

# Called with what is going on, and how much of it is done of how much (0 where that is unknown).
Progress = Callable[[str, int, int], None]

_COMMIT_SECONDS = 0.5
NONE = "none"


def build(
    paths: StrPath | Iterable[StrPath] = (),
    folder: StrPath = "kg",
    *,
    base: str | None = None,
    stages: str | Iterable[str] | None = None,
    model: StrPath | None = None,
    metadata: StrPath | None = None,
    licence: str | None = None,
    online: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    read_timeout: float | None = None,
    progress: Progress | None = None,
) -> BuildReport:
    """Add or update the documents under `paths`, and write the workspace's next snapshot.

    For example, `build("books", "kg", stages="places").added` counts the new documents.

    Args:
        paths: Files, folders or archives. Without any, the stored documents only catch up with
            new checklists, options and decisions.
        folder: The workspace. It is started if the folder is new or empty.
        base: Where the graph's IRIs begin, such as "https://example.org/flora/".
        stages: Any of "people", "places", "traits" and "uses".
        model: A tagger from `kgbot train`, in place of the shipped one.
        metadata: A table with each file's title, author, date, language and region.
        licence: The graph's own licence: its address, or "CC0", "CC-BY" and the like.
        online: Whether to ask ChecklistBank about scientific names.
        jobs: The number of worker processes; by default, one a core.
        scheduler: The address of a Dask scheduler whose workers are to read and analyse.
        read_timeout: The seconds after which the reading of a file is given up.
        progress: Called with what is going on, and how much of it is done of how much.

    `base`, `stages`, `model`, `metadata` and `licence` are remembered; "none" takes back any of
    them but `base`.
    Files that cannot be used are named in the report's `problems`, and the rest is built.
    """
    paths, progress = _listed(paths), progress or (lambda *_: None)
    choose = partial(
        _options, base=base, stages=stages, model=model, metadata=metadata, licence=licence
    )
    choose(BuildSettings())  # A wrong call must not leave a new workspace behind.
    if paths and not any(map(os.path.exists, paths)):
        raise InputError(f"There is no file or folder {paths[0]}.")
    if not paths:
        Workspace.open(folder)  # Without paths, there must be one already.

    with Workspace.adding_to(folder, "`kgbot build`") as workspace, closing(workspace.database):
        # 1. Settle the options. By the offline pipeline's fingerprint, a plain build leaves what
        # was linked online as it is.
        ledger, options = Ledger(workspace), choose(workspace.settings)
        base = options.base or DEFAULT_BASE
        offline = Settings(workspace.folder, options.model_path, options.stages)
        pipeline, settings = load_pipeline(offline), replace(offline, online=online)
        goal = Recipe("", "", "", online, graph_stamp(base, pipeline.backbone))

        # 2. Find the files and documents that are new, changed or outdated.
        changes = Changes(ledger, paths, options.metadata, goal, pipeline.fingerprint_for)
        has_new_table = metadata is not None and bool(options.metadata)
        if has_new_table and changes.tables.fits_no_file():
            table = options.metadata[-1]
            raise InputError(f'{table}: its column "file" names none of the documents.')
        with workspace.database.writing():
            changes.note_moved_files()
            ledger.set_fact("settings", options)
            ledger.set_fact("model", pipeline.recognizer.fingerprint)

        # 3. Workers read the files, analyse the documents and make their triples. Each document
        # is stored as it comes back, so that an interrupted build can carry on.
        with _workers(settings, jobs, scheduler if changes.total else None, workspace) as workers:
            if changes.total:
                progress("Analysing", 0, changes.total)
            work, done = partial(process_part, base), 0
            ahead = TaxaAhead(ledger, pipeline.backbone, Iris(base), workers)
            steps = changes.steps(read_files(changes.to_read(), work, workers, read_timeout))
            with workspace.database.writing():
                for step, parts in analyse_the_rest(steps, work, workers):
                    changes.store(step, parts)
                    workspace.database.commit_every(_COMMIT_SECONDS)
                    if changes.is_counted(step):
                        progress("Analysing", done := done + 1, changes.total)
                        # The last files leave some workers with nothing to do.
                        if changes.total - done == workers.slots:
                            ahead.start()

            # 4. Apply curators' decisions, load the triples, and switch readers to the snapshot.
            progress("Writing the graph", 0, 0)
            moved = moved_names(ledger)
            write_snapshot(ledger, pipeline.backbone, ahead)

        keys = (entry.key for entry in workspace.documents()) if has_new_table else ()
        return BuildReport(
            workspace.folder,
            contents(workspace),
            problems=tuple(changes.problems),
            moved=moved,
            lapsed=tuple(lapsed_decisions(ledger)),
            unmatched=changes.tables.unmatched(keys) if has_new_table else (),
            **changes.counts,
        )


def remove(targets: StrPath | Iterable[StrPath], folder: StrPath = "kg") -> BuildReport:
    """Each target is a document's key, a key's leading folders, or the path of a file or folder.

    If one names no document, nothing is removed. The files themselves are never touched.
    """
    workspace = Workspace.open(folder)
    with workspace.writing("`kgbot remove`"):
        ledger, backbone = Ledger(workspace), open_backbone(workspace.folder)
        # Those that an interrupted removal left in the graph count, so that it can be repeated.
        versions, files = [*ledger.wanted(), *ledger.retired()], ledger.files()
        chosen = {
            v for target in _listed(targets) for v in _named(os.fspath(target), versions, files)
        }
        with workspace.database.writing():
            ledger.retire(version.id for version in chosen)
            for file in {version.file for version in chosen}:
                ledger.note_file(replace(files[file], modified=None))
        write_snapshot(ledger, backbone)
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


def _options(
    earlier: BuildSettings,
    base: str | None,
    stages: str | Iterable[str] | None,
    model: StrPath | None,
    metadata: StrPath | None,
    licence: str | None,
) -> BuildSettings:
    """An option that is not given stays as it was, and "none" takes it back."""
    if stages is not None:
        stages = () if stages == NONE else parse_stages(stages)
    tables = earlier.metadata
    if metadata is not None:
        table = _existing(metadata, "metadata table")
        tables = (*(path for path in tables if path != table), table) if table else ()
    if model is None and earlier.model and not Path(earlier.model).exists():
        raise UsageError(
            f"The workspace was built with the model {earlier.model}, which is gone; "
            "say where it is with --model, or go back to the shipped one with --model none."
        )
    return BuildSettings(
        earlier.base if base is None else check_base(base),
        earlier.stages if stages is None else tuple(stages),
        earlier.model if model is None else _existing(model, "model"),
        tables,
        earlier.licence
        if licence is None
        else None
        if licence == NONE
        else licence_address(licence),
    )


def _existing(path: StrPath, what: str) -> str | None:
    if str(path) == NONE:
        return None
    if not Path(path).exists():
        raise UsageError(f"There is no {what} at {path}.")
    return str(Path(path).resolve())


def _listed(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _workers(
    settings: Settings, jobs: int | None, scheduler: str | None, workspace: Workspace
) -> Workers:
    shutil.rmtree(scratch := workspace.folder / "scratch", ignore_errors=True)
    scratch.mkdir(exist_ok=True)
    if not scheduler:
        return Workers(settings, jobs, scratch)
    from kgbot.workers.cluster import ClusterWorkers  # Dask is optional, and slow to import.

    return ClusterWorkers(scheduler, settings, jobs, scratch)
