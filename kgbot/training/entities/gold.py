"""The labelled corpora, with the labels "person" and "place"."""

from pathlib import Path

from kgbot.training.labelled import read_labelled
from kgbot.training.passages import Passage
from kgbot.training.sentences import OUTSIDE, Sentence
from kgbot.training.spacing import marked_text

LANGUAGES = {"biofid": "de", "germeval": "de", "copious": "en"}

LABELS = {"LOC": "place", "GeographicalLocation": "place", "PER": "person", "Person": "person"}
_HELD_OUT_BLOCK = 40


def read_split(data: Path, corpus: str, split: str) -> list[Sentence]:
    """A published split. Every other label becomes "outside"."""
    folder = data / "labelled"
    if corpus == "germeval":
        sentences = read_labelled(folder / "germeval2014" / f"NER-de-{split}.tsv")
    elif corpus == "biofid":
        sentences = read_labelled(folder / "biofid" / f"{split}.conll")
    else:
        sentences = read_labelled(folder / "copious" / split)
    return [Sentence(s.words, tuple(map(_relabelled, s.tags))) for s in sentences]


def training_parts(data: Path, corpus: str) -> tuple[list[Sentence], list[Sentence]]:
    """What to learn from, and what to choose on. The German sets come without their train split."""
    if corpus == "copious":
        return read_split(data, corpus, "train"), read_split(data, corpus, "dev")
    parts: tuple[list[Sentence], list[Sentence]] = ([], [])
    for index, sentence in enumerate(read_split(data, corpus, "dev")):
        parts[index // _HELD_OUT_BLOCK % 5 == 2].append(sentence)
    return parts


def as_passages(sentences: list[Sentence]) -> tuple[str, list[Passage]]:
    """One text in which each sentence is a passage."""
    text, passages = "", []
    for own, marks in map(marked_text, sentences):
        people, places = (
            tuple((len(text) + a, len(text) + b) for a, b, label in marks if label == wanted)
            for wanted in ("person", "place")
        )
        passages.append(Passage(len(text), len(text) + len(own), "", people=people, places=places))
        text += f"{own}\n\n"
    return text, passages


def _relabelled(tag: str | None) -> str | None:
    if tag is None:
        return None
    return tag[:2] + LABELS[tag[2:]] if tag[2:] in LABELS else OUTSIDE
