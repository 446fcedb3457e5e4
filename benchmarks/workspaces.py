"""What the benchmarks and tests of the build share: collections, and graphs to compare."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import data_folder
from kgbot.graph.knowledge import KnowledgeGraph


def triples(folder: Path) -> set[str]:
    """A workspace's graph, but for the time of the build."""
    snapshot = KnowledgeGraph(folder).hold()
    return {str(q) for q in snapshot.store if not q.predicate.value.endswith("#endedAtTime")}


def books() -> list[Path]:
    documents = data_folder() / "documents"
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
