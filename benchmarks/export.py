"""Speed and memory of `kgbot export` and `kgbot validate` on a workspace.

    python -m benchmarks.export DIR [EXTENSION|no-text|validate]...

Each job is a process of its own, start-up included.
"""

import sys
import tempfile
from pathlib import Path

import kgbot
from benchmarks.timing import measure


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    folder = sys.argv[1]
    triples = len(kgbot.open(folder).store)
    print(f"{triples:,} triples")
    for job in sys.argv[2:] or (
        "nt",
        "ttl",
        "nq",
        "rdf",
        "jsonld",
        "ttl.gz",
        "no-text",
        "validate",
    ):
        with tempfile.TemporaryDirectory() as scratch:
            arguments = {
                "validate": ("validate",),
                "no-text": ("export", Path(scratch, "out.nt"), "--profile", "no-text"),
            }.get(job, ("export", Path(scratch, f"out.{job}")))
            _, cpu, memory = measure(*arguments, "-w", folder)
        print(f"{job:9}{cpu:7.1f} CPU s{triples / cpu:11,.0f} triples a CPU second{memory:6.0f} MB")


if __name__ == "__main__":
    main()
