"""The PPR corpus: abstracts on medicinal plants."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kgbot.training.corpora.layers import layered, scientific, unknown
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.vouched import Passage, plant_name
from kgbot.training.sentences import OUTSIDE, Mark, MarkedText, Sentence, label_tokens


def read_ppr(data: Path, split: str) -> list[list[MarkedText]]:
    """Each abstract's sentences, with their spans of the type Plant."""
    abstracts: dict[str, list[MarkedText]] = {}
    path = data / f"labelled/ppr/PPR_{split}_corpus.txt"
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        (key, text), *lines = (line.split("\t") for line in block.strip("\n").split("\n"))
        plants = [line for line in lines if len(line) == 5 and line[4] == "Plant"]
        marks = [Mark(int(line[1]), int(line[2]), "Plant") for line in plants]
        abstracts.setdefault(key.partition("_")[0], []).append(MarkedText(text, marks))
    return list(abstracts.values())


def is_acronym(name: str) -> bool:
    """PPR counts an extract's code, such as "GBE" or "EGb 761", as a plant."""
    return re.match(r"[^\s.]*[A-Z][^\s.]*[A-Z]", name) is not None


def ppr(sources: Sources) -> Iterator[Sentence]:
    for text, plants in chain.from_iterable(read_ppr(sources.data, "train")):
        passage = Passage(text)
        marks = [
            Mark(start, end, OUTSIDE if end - start < 8 else None)
            if is_acronym(text[start:end])
            else plant_name(sources, passage, start, end, "en")
            for start, end, _ in plants
        ]
        distant = sources.distant_marks(passage.tokens, "en")
        layers = marks, scientific(distant), unknown(distant)
        yield from label_tokens(passage.tokens, layered(len(text), *layers))
