"""A build of scans on Dask workers: the driver's share of the CPU time, and the same graph.

    KGBOT_DATA=... python -m benchmarks cluster [--pages 12]

The scans are pictures of a real book's pages, two to a file. The scheduler and two workers are
separate processes on loopback.
"""

import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import distributed
import psutil
import pypdfium2

from benchmarks.data import data_folder
from benchmarks.timing import measure
from benchmarks.workspaces import triples

_FIRST_PAGE, _DPI = 50, 300


@contextmanager
def dask_cluster(folder: Path) -> Iterator[distributed.Client]:
    """A scheduler and two workers. Dask restarts one of them if it dies, but not the other."""
    dask, contact = [sys.executable, "-m", "dask"], folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", "--nthreads", "1", "--local-directory", folder]
    calls = [[*dask, "scheduler", "--port", "0"], [*worker, "--no-nanny"], worker]
    processes = [
        psutil.Popen([*call, *local, "--scheduler-file", contact], stderr=subprocess.DEVNULL)
        for call in calls
    ]
    try:
        with distributed.Client(scheduler_file=str(contact), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()  # Their own children end with them.
            process.wait()


def scan_pages(folder: Path, pages: int) -> Path:
    folder.mkdir()
    book = pypdfium2.PdfDocument(data_folder() / "documents/formats/riviera.pdf")
    for page in range(_FIRST_PAGE, _FIRST_PAGE + pages, 2):
        left, right = (book[at].render(scale=_DPI / 72).to_pil() for at in (page, page + 1))
        left.save(folder / f"{page}.pdf", save_all=True, append_images=[right], resolution=_DPI)
    return folder


def cluster_cpu() -> float:
    """Of this process's running descendants, with their children that have ended."""
    return sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=12)
    pages = parser.parse_args().pages
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        scans = scan_pages(folder / "scans", pages)
        with dask_cluster(folder) as client:
            before, address = cluster_cpu(), client.scheduler.address
            driver = measure("build", scans, "-w", folder / "far", "--scheduler", address).cpu
            cluster = cluster_cpu() - before
        local = measure("build", scans, "-w", folder / "near").cpu
        far, near = triples(folder / "far"), triples(folder / "near")
    print(f"{pages} scanned pages, in CPU seconds: {local:.1f} on one machine")
    print(f"Cluster {cluster:.1f}, driver {driver:.1f} ({driver / (driver + cluster):.0%})")
    print(f"{len(near):,} triples, of which {len(far ^ near)} differ")
    sys.exit(far != near)
