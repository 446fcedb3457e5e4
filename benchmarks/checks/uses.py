"""Measure the stage `uses`: its accuracy on labelled passages, and the time that it adds.

python -m benchmarks uses score LABELS BOOKS     one item for each plant and category in a passage
python -m benchmarks uses time FILE...           CPU seconds without and with the stage
"""

import time
from argparse import ArgumentParser
from collections import Counter
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from kgbot.pipeline import Settings, load_pipeline
from kgbot.training.passage_scores import accepted_names
from kgbot.training.passages import Books, read_passages
from kgbot.training.texts import read_documents
from kgbot.training.uses.scores import figures, tally

_RUNS = 3


def tallies(labels: Path, folder: Path) -> dict[str, Counter[str]]:
    """For each book, which is tagged whole. Indexes do not count."""
    pipeline, books, found = load_pipeline(Settings(stages=("uses",))), Books(folder), {}
    accepted, book_of = accepted_names(pipeline.linker), attrgetter("book")
    passages = (each for each in read_passages(labels) if each.section != "index")
    for book, group in groupby(sorted(passages, key=book_of), book_of):
        own, found[book] = list(group), Counter[str]()
        uses = pipeline.analyse(books.document(own[0])).uses_with_taxa()
        for passage in own:
            inside = ((use, t) for use, t in uses if t and passage.start <= use.start < passage.end)
            found[book] += tally(((t.name, use.category) for use, t in inside), passage, accepted)
    return found


def print_times(files: list[Path]) -> None:
    """The least of several runs, so that loading the models does not count."""
    pipelines = [load_pipeline(Settings(stages=stages)) for stages in ((), ("uses",))]
    for document in read_documents(files):
        least = [float("inf")] * 2
        for _ in range(_RUNS):
            for at, pipeline in enumerate(pipelines):
                start, analysis = time.process_time(), pipeline.analyse(document)
                least[at] = min(least[at], time.process_time() - start)
        plain, full = least
        times = f"{plain:.2f} s, with uses {full:.2f} s ({full / plain - 1:+.0%})"
        print(f"{document.key}: {times}, {len(analysis.uses):,} uses")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("score", "time"))
    parser.add_argument("paths", type=Path, nargs="+")
    arguments = parser.parse_args()
    if arguments.what == "time":
        print_times(arguments.paths)
    elif len(arguments.paths) != 2:
        parser.error("score takes the labels and the folder of their books.")
    else:
        found = tallies(*arguments.paths)
        for book, counts in (*found.items(), ("all", sum(found.values(), Counter[str]()))):
            print(f"{book}: {figures(counts)}, {counts['found']} found")
