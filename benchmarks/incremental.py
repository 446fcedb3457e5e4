"""How long a build takes in a large workspace when little has changed.

python -m benchmarks.incremental [--files 10000]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.timing import measure
from benchmarks.workspaces import generate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        shelf = generate(Path(scratch, "shelf"), files, 600)

        def report(case: str) -> None:
            wall, cpu, _ = measure("build", shelf, "-w", Path(scratch, "kg"))
            print(f"{case:32} {wall:6.2f} s {cpu:6.2f} CPU s", flush=True)

        report(f"first build of {files:,} files")
        report("nothing changed")
        for path in sorted(shelf.iterdir())[:3]:
            path.write_text("Here we found Gentiana lutea and Arnica montana.", "utf-8")
            report("one document changed")


if __name__ == "__main__":
    main()
