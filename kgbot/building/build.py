"""Bring a workspace and its graph up to date with files."""

import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from kgbot.building.describing import Descriptions
from kgbot.building.intake import FileDone, Intake, Pending
from kgbot.building.options import updated_settings
from kgbot.building.pool import LocalWorkers, Workers
from kgbot.building.publishing import describe_ahead, publish
from kgbot.building.reading import read_files
from kgbot.building.report import BuildReport, contents, moved_names
from kgbot.building.storing import graph_stamp, process_part
from kgbot.building.stream import through_workers
from kgbot.building.tables import MetadataTables
from kgbot.errors import InputError
from kgbot.pipeline import Settings, load_pipeline
from kgbot.read.inputs import Input, find_inputs
from kgbot.records import StrPath
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.stored import DEFAULT_BASE, BuildSettings, Recipe, StoredPart
from kgbot.workspace.workspace import Workspace

# Called with what is going on, and how much of it is done of how much (0 where that is unknown).
Progress = Callable[[str, int, int], None]

_COMMIT_SECONDS = 0.5
_FEW_TRIPLES = 500_000


def build(
    paths: StrPath | Iterable[StrPath] = (),
    folder: StrPath = "kg",
    *,
    base: str | None = None,
    stages: str | Iterable[str] | None = None,
    model: StrPath | None = None,
    metadata: StrPath | None = None,
    online: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    read_timeout: float | None = None,
    progress: Progress | None = None,
) -> BuildReport:
    """Add or update the documents under `paths`, and publish the graph.

    `base`, `stages`, `model` and `metadata` are remembered; "none" takes the last three back.
    Stored documents are analysed again when these or the checklists have changed, so `paths` may
    be empty. Files that cannot be used are named in the report's `problems`.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    choose = partial(updated_settings, base=base, stages=stages, model=model, metadata=metadata)
    choose(BuildSettings())  # A wrong call must not leave a new workspace behind.
    if paths and not any(map(os.path.exists, paths)):
        raise InputError(f"There is no file or folder {paths[0]}.")
    if not paths:
        Workspace.open(folder)  # Without paths, there must be one already.
    with Workspace.adding_to(folder, "`kgbot build`") as workspace:
        run = _Run(Ledger(workspace), choose(workspace.settings), online, progress)
        run.plan(paths, new_table=metadata is not None)
        with LocalWorkers(run.settings, jobs) as workers:
            run.analyse(workers, scheduler, read_timeout)
            return run.finish(workers.count)


class _Run:
    def __init__(
        self, ledger: Ledger, options: BuildSettings, online: bool, progress: Progress | None
    ) -> None:
        self._ledger = ledger
        self._workspace = ledger.workspace
        self._options = options
        self._base = options.base or DEFAULT_BASE
        model = Path(options.model) if options.model else None
        self._offline = offline = Settings(self._workspace.folder, model, options.stages)
        self.settings = replace(offline, online=online)
        # By the offline fingerprint, a plain build leaves what was linked online as it is.
        self._pipeline = load_pipeline(offline)
        self._goal = Recipe("", "", self._pipeline.fingerprint, online, graph_stamp(self._base))
        self._progress = progress or (lambda *_: None)
        self._counts = Counter[str]()
        self._problems: list[str] = []
        self._failed_files: set[str] = set()
        self._descriptions: Descriptions | None = None

    def plan(self, paths: Sequence[StrPath], new_table: bool) -> None:
        ledger, folder = self._ledger, self._workspace.folder
        files = ledger.files()
        known = {file.path: key for key, file in files.items()}
        sizes = {key: file.size for key, file in files.items()}
        exclude = [str(folder), *self._options.metadata]
        found = find_inputs(
            paths, known=known, sizes=sizes, digest_of=ledger.digest_of, exclude=exclude
        )
        inputs = list(found)
        if paths and not inputs:
            raise InputError(f"There are no documents in {', '.join(map(str, paths))}.")
        earlier = (Input(key, Path(file.path), 0, 0) for key, file in files.items())
        tables = MetadataTables(folder, self._options.metadata, chain(earlier, inputs))
        self._new_table = tables if new_table and self._options.metadata else None
        if self._new_table and tables.fits_no_file():
            table = self._options.metadata[-1]
            raise InputError(f'{table}: its column "file" names none of the documents.')
        with self._workspace.database.writing():
            self._intake = Intake(ledger, inputs, tables, self._goal)
            ledger.set_fact("settings", self._options)
            ledger.set_fact("model", self._pipeline.recognizer.fingerprint)

    def analyse(
        self, local: LocalWorkers, scheduler: str | None, read_timeout: float | None
    ) -> None:
        intake, database = self._intake, self._workspace.database
        reading = {source.key for source in intake.to_read}
        outdated = [version for version in intake.outdated() if version.file not in reading]
        if not reading and not outdated:
            return
        total = len(reading) + len(outdated)
        self._progress("Analysing", 0, total)
        scratch = self._workspace.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(exist_ok=True)
        with ExitStack() as stack:
            workers: Workers = local
            if scheduler:
                from kgbot.building.cluster import ClusterWorkers

                workers = stack.enter_context(ClusterWorkers(scheduler, self.settings))
            events = read_files(intake.to_read, local, scratch, read_timeout)
            steps = intake.steps(stack.enter_context(closing(events)))
            items = ((s, s.document if isinstance(s, Pending) else None) for s in steps)
            stack.enter_context(database.writing())
            done, committed = 0, time.monotonic()
            work = partial(process_part, self._base)
            for step, results in through_workers(items, work, workers, scratch):
                if isinstance(step, Pending):
                    self._store(step, results)
                else:
                    self._close_file(step)
                if isinstance(step, FileDone) or step.file.key not in reading:
                    done += 1
                    self._progress("Analysing", done, total)
                if time.monotonic() > committed + _COMMIT_SECONDS:
                    database.commit_so_far()
                    committed = time.monotonic()
        self._descriptions = describe_ahead(self._ledger, self._offline, local)
        # The workers may go on while a small graph is loaded; a large one may need their memory.
        if sum(version.triples for version in self._ledger.wanted()) > _FEW_TRIPLES:
            self._descriptions.wait()

    def finish(self, threads: int) -> BuildReport:
        self._progress("Publishing", 0, 0)
        moved = moved_names(self._ledger)
        publish(self._ledger, self._pipeline.backbone, threads, self._descriptions)
        keys = (entry.key for entry in self._workspace.documents()) if self._new_table else ()
        return BuildReport(
            self._workspace.folder,
            contents(self._workspace),
            problems=(*self._intake.problems, *self._problems),
            moved=moved,
            unmatched=self._new_table.unmatched(keys) if self._new_table else (),
            **self._counts,
        )

    def _store(self, step: Pending, results: Iterable[StoredPart] | InputError) -> None:
        if isinstance(results, InputError):
            self._problems.append(str(results))
            self._failed_files.add(step.file.key)
            return
        self._ledger.retire(step.replaces)
        recipe = self._ledger.stage(
            step.as_read, step.document, step.file.key, step.recipe, results
        )
        self._counts["linked_offline"] += recipe.online < step.recipe.online
        if not step.replaces:
            self._ledger.note_file(step.file)
        self._counts["added" if step.is_new and not step.replaces else "updated"] += 1

    def _close_file(self, step: FileDone) -> None:
        failed = step.file.key in self._failed_files
        self._ledger.note_file(replace(step.file, modified=None) if failed else step.file)
        self._ledger.retire(step.gone)
        self._problems += step.problems
        self._counts["removed"] += len(step.gone)
