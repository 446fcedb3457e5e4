"""Kill builds at random moments, and compare the outcome with one clean build.

    python -m benchmarks kills [--kills 20] [--files 30]

Before each kill some files change. After it the last graph must be whole, and a further build
must succeed.
"""

import argparse
import random
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.timing import command, measure
from benchmarks.workspaces import generate, paragraphs, triples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--files", type=int, default=30)
    options, chance, fresh = parser.parse_args(), random.Random(0), paragraphs(seed=1)
    with tempfile.TemporaryDirectory() as scratch:
        shelf = generate(Path(scratch, "shelf"), options.files, 10_000)
        kg, clean = Path(scratch, "kg"), Path(scratch, "clean")
        seconds, _, _ = measure("build", shelf, "-w", kg)
        kills = torn = 0
        while kills < options.kills:
            before = triples(kg)
            for path in chance.sample(sorted(shelf.iterdir()), chance.choice([2, 5, 15])):
                path.write_text("\n\n".join(islice(fresh, 30)), "utf-8")
            process = subprocess.Popen(command("build", shelf, "-w", kg), stderr=subprocess.DEVNULL)
            start = time.perf_counter()
            try:
                process.wait(chance.uniform(0.2, 1) * seconds)
                seconds = time.perf_counter() - start
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                kills += 1
            between = triples(kg)
            measure("build", shelf, "-w", kg)
            torn += between not in (before, triples(kg))
        measure("build", shelf, "-w", clean)
        differing = len(triples(kg) ^ triples(clean))
        print(f"{kills} kills left {torn} half-built graphs")
        print(f"{differing} of {len(triples(clean)):,} triples differ from a clean build")
    raise SystemExit(bool(torn or differing))
