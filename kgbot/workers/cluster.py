"""Workers on a Dask cluster. They get the texts, checklists and models over the network."""

import io
import shutil
import threading
import uuid
import zipfile
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from kgbot.errors import ServiceError, UsageError
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.workers.analysing import with_pipeline
from kgbot.workers.pool import WorkerLostError

try:
    import distributed
except ImportError as error:
    raise UsageError('--scheduler needs Dask: pip install "dask[distributed]".') from error

T = TypeVar("T")

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120
# A pipeline's caches are not made for threads, and Python would run only one at a time anyway.
_ONE_AT_A_TIME = threading.Lock()


class ClusterWorkers:
    def __init__(self, scheduler: str, settings: Settings) -> None:
        self._address = scheduler
        self._settings = settings
        self._fingerprint = load_pipeline(settings).fingerprint
        self._name = f"kgbot-{uuid.uuid4().hex}"

    def __enter__(self) -> Self:
        connect: Any = distributed.Client
        try:
            self._client = connect(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ServiceError(f"No Dask scheduler answers at {self._address}.") from error
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            self._client.register_plugin(_Supplies(self._name, _bundle(self._settings)))
        except (OSError, ImportError) as error:
            self._client.close()
            raise ServiceError(
                f"The Dask cluster at {self._address} has no worker with kgbot installed."
            ) from error
        self.count: int = sum(self._client.nthreads().values()) or 1
        return self

    def __exit__(self, *error: object) -> None:
        with self._client, suppress(Exception):
            self._client.unregister_worker_plugin(self._name)

    def analyse(self, function: Callable[[Pipeline, Any], T], batch: object) -> Callable[[], T]:
        # As one callable, or Dask would search the batch for tasks and keys.
        task = partial(_run, self._name, self._settings, self._fingerprint, function, batch)
        future = self._client.submit(task, key=f"kgbot-{uuid.uuid4().hex}")

        def wait() -> T:
            try:
                result: T = future.result()
            except distributed.KilledWorker as error:
                raise WorkerLostError("crashed", 1) from error
            except (CancelledError, OSError) as error:
                raise ServiceError(
                    f"The Dask scheduler at {self._address} was lost; `kgbot build` carries on."
                ) from error
            return result

        return wait


class _Supplies(distributed.WorkerPlugin):
    """Unpacked on every worker, also on one that joins or restarts later."""

    def __init__(self, name: str, bundle: bytes) -> None:
        self.name = name
        self._bundle = bundle

    def setup(self, worker: Any) -> None:
        with zipfile.ZipFile(io.BytesIO(self._bundle)) as archive:
            archive.extractall(Path(worker.local_directory) / self.name)

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(Path(worker.local_directory) / self.name, ignore_errors=True)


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


def _run(
    name: str,
    settings: Settings,
    fingerprint: str,
    function: Callable[[Pipeline, Any], T],
    batch: object,
) -> T:
    supplies = Path(distributed.get_worker().local_directory) / name
    model = settings.model and supplies / "model" / settings.model.name
    here = replace(settings, workspace=supplies / "workspace", model=model)
    with _ONE_AT_A_TIME:
        return with_pipeline(here, fingerprint, function, batch)
