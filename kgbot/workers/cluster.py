"""Workers on a Dask cluster. They get the files, checklists and models over the network."""

import io
import multiprocessing
import os
import shutil
import uuid
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from kgbot.errors import ServiceError, UsageError
from kgbot.memory import collect_seldom
from kgbot.pipeline import Settings
from kgbot.read.limits import FILE_BYTES
from kgbot.workers.documents import File, Task, Wait, Workers, spooled, unpickled
from kgbot.workers.pool import Pool, WorkerLostError

try:
    import dask
    import distributed
except ImportError as error:
    raise UsageError('--scheduler needs Dask: pip install "dask[distributed]".') from error

R = TypeVar("R")

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120
_OCR_LANGUAGES = "KGBOT_OCR_LANGUAGES"
# Dask takes a task that carries a book for a mistake.
_LARGE_TASKS = {"distributed.admin.large-graph-warning-threshold": 2 * FILE_BYTES}


class ClusterWorkers(Workers):
    """The `count` processes on this machine read only what cannot be sent."""

    def __init__(self, address: str, settings: Settings, count: int | None, scratch: Path) -> None:
        super().__init__(settings, count, scratch)
        self._address = address
        self._name = f"kgbot-{uuid.uuid4().hex}"

    def __enter__(self) -> Self:
        connect: Any = distributed.Client
        try:
            self._client = connect(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            self._folder.cleanup()
            raise ServiceError(f"No Dask scheduler answers at {self._address}.") from error
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            self._client.register_plugin(_Outpost(self._name, self._settings, self._fingerprint))
        except (OSError, ImportError) as error:
            self.__exit__()
            raise ServiceError(
                f"The Dask cluster at {self._address} has no worker with kgbot installed."
            ) from error
        self.slots = sum(self._client.nthreads().values()) or 1
        return self

    def __exit__(self, *error: object) -> None:
        super().__exit__()
        with self._client, suppress(Exception):
            self._client.unregister_worker_plugin(self._name)

    def run(self, task: Task[R]) -> Wait[R]:
        self.is_used = True
        # As one callable, or Dask would search the arguments for tasks and keys.
        call, key = partial(_run, self._name, task), f"kgbot-{uuid.uuid4().hex}"
        with dask.config.set(_LARGE_TASKS):
            future = self._client.submit(call, key=key)

        def wait() -> Iterator[R]:
            try:
                return unpickled(io.BytesIO(future.result()))
            except distributed.KilledWorker as error:
                raise WorkerLostError("crashed", -1) from error
            except (CancelledError, OSError) as error:
                raise ServiceError(
                    f"The Dask scheduler at {self._address} was lost; `kgbot build` carries on."
                ) from error

        return wait

    def read(self, task: Callable[..., Iterable[R]], files: Sequence[File]) -> Wait[R]:
        """A huge archive is read here, and so is a file that cannot be, which finds the cause."""
        if all(
            file.source.size <= FILE_BYTES and Path(file.source.path).is_file() for file in files
        ):
            try:
                sent = [replace(file, data=Path(file.source.path).read_bytes()) for file in files]
            except OSError:
                return super().read(task, files)
            return self.run(partial(task, sent))
        return super().read(task, files)


class _Outpost(distributed.WorkerPlugin):
    """A pool beside each Dask worker, also beside one that joins or restarts later.

    So a parser that crashes or hangs costs one file there too, and no Dask worker.
    """

    def __init__(self, name: str, settings: Settings, fingerprint: str) -> None:
        self.name = name
        self._settings, self._fingerprint = settings, fingerprint
        self._bundle = _bundle(settings)
        self._prepare = partial(_prepare, os.environ.get(_OCR_LANGUAGES))

    def setup(self, worker: Any) -> None:
        self._folder = Path(worker.local_directory) / self.name
        self._folder.mkdir()
        with zipfile.ZipFile(io.BytesIO(self._bundle)) as archive:
            archive.extractall(self._folder)
        # Dask starts its workers as daemons, which may have no children. These end by themselves.
        multiprocessing.current_process().daemon = False
        self._pool = Pool(worker.state.nthreads, self._prepare, fresh=True)

    def teardown(self, worker: Any) -> None:
        self._pool.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, task: Task[R]) -> bytes:
        """The task's pickled results."""
        model = self._settings.model and self._folder / "model" / self._settings.model.name
        here = replace(self._settings, workspace=self._folder / "workspace", model=model)
        spool = self._pool.start(spooled, here, self._fingerprint, task, self._folder)()
        results = spool.read_bytes()
        spool.unlink()
        return results


def _prepare(ocr_languages: str | None) -> None:
    collect_seldom()
    if ocr_languages:
        os.environ[_OCR_LANGUAGES] = ocr_languages


def _run(name: str, task: Task[R]) -> bytes:
    outpost: Any = distributed.get_worker().plugins[name]
    return bytes(outpost.run(task))


def _bundle(settings: Settings) -> bytes:
    roots = {}
    if settings.workspace:
        roots = {f"workspace/{n}": settings.workspace / n for n in ("checklists", "places")}
    if settings.model:
        roots[f"model/{settings.model.name}"] = settings.model
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for name, root in roots.items():
            for path in filter(Path.is_file, [root, *root.rglob("*")]):
                archive.write(path, Path(name) / path.relative_to(root))
    return buffer.getvalue()
