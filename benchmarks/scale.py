"""How a build's time and memory grow with its input, and what a second core gives.

    python -m benchmarks.scale growth [--megabytes 500]   a collection, and a tenth of it
    python -m benchmarks.scale file [--megabytes 100]     one large file
    python -m benchmarks.scale cores [--megabytes 40]     one core against two (Linux)

Builds have two workers. The texts are paragraphs of the botany books, repeated, so they
say nothing of throughput.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.timing import measure
from benchmarks.workspaces import generate

MEGABYTE = 1_000_000


def run(case: str, shelf: Path, jobs: int = 2) -> float:
    kg = shelf.with_name("kg")
    wall, cpu, peak = measure("build", shelf, "-w", kg, "--jobs", jobs)
    disk = sum(path.stat().st_size for path in kg.rglob("*")) / MEGABYTE
    print(
        f"{case:28} {wall:7.1f} s {cpu:7.1f} CPU s {peak:5.0f} MB memory {disk:5.0f} MB disk",
        flush=True,
    )
    shutil.rmtree(kg)
    return wall


def growth(scratch: Path, megabytes: int = 500) -> None:
    small, large = (
        run(f"{size} files of 1 MB", generate(scratch / str(size), size, MEGABYTE))
        for size in (megabytes // 10, megabytes)
    )
    print(f"ten times the input takes {large / small:.1f} times as long")


def file(scratch: Path, megabytes: int = 100) -> None:
    run(f"one file of {megabytes} MB", generate(scratch / "file", 1, megabytes * MEGABYTE))


def cores(scratch: Path, megabytes: int = 40) -> None:
    available = sorted(os.sched_getaffinity(0))
    for files in (megabytes, 1):
        shelf, seconds = generate(scratch / str(files), files, megabytes * MEGABYTE // files), []
        for count in (1, 2):
            os.sched_setaffinity(0, available[:count])
            seconds.append(run(f"{files} files, {count} cores", shelf, count))
        print(f"two cores give {seconds[0] / seconds[1]:.2f} times one")


def main() -> None:
    cases = {case.__name__: case for case in (growth, file, cores)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--megabytes", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases[options.case](Path(scratch), *filter(None, [options.megabytes]))


if __name__ == "__main__":
    main()
