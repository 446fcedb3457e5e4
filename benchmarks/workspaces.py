"""What the benchmarks and tests of the build share: collections, and graphs to compare."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from kgbot.graph.knowledge import KnowledgeGraph


def triples(folder: Path) -> set[str]:
    """A workspace's graph, but for the time of the build."""
    snapshot = KnowledgeGraph(folder).hold()
    return {str(q) for q in snapshot.store if not q.predicate.value.endswith("#endedAtTime")}


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "kgbot", *map(str, arguments)]


def books() -> list[Path]:
    documents = Path(os.environ["KGBOT_DATA"]) / "documents"
    return sorted(documents.glob("botany-*/*.txt"))


def paragraphs(seed: int = 0) -> Iterator[str]:
    """The paragraphs of the botany books without end, each round in a new order."""
    from kgbot.read.decoding import decode

    texts = (decode(path.read_bytes()).replace("\r\n", "\n") for path in books())
    stock = [part for text in texts for part in text.split("\n\n") if part.strip()]
    chance = random.Random(seed)
    while True:
        chance.shuffle(stock)
        yield from stock


def generate(folder: Path, files: int, size: int) -> Path:
    """A collection of `files` texts of at least `size` bytes each."""
    folder.mkdir(parents=True)
    source = paragraphs()
    for number in range(files):
        with (folder / f"{number:05}.txt").open("wb") as stream:
            while stream.tell() < size:
                stream.write(f"{next(source)}\n\n".encode())
    return folder


def measure(*arguments: object) -> tuple[float, float, float]:
    """Run kgbot: wall seconds, CPU seconds, and the peak of all its processes together in MB.

    Memory is the proportional set size, so that pages shared by workers count once.
    """
    before, start, peak = os.times(), time.perf_counter(), 0
    process = psutil.Popen(command(*arguments), stderr=subprocess.DEVNULL)
    while True:
        try:
            if status := process.wait(0.25):
                raise SystemExit(f"kgbot {arguments[0]} ended with status {status}")
            break
        except psutil.TimeoutExpired:
            peak = max(peak, _memory(process))
    wall, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return wall, cpu, peak / 1e6


def _memory(process: psutil.Process) -> int:
    try:
        return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0
