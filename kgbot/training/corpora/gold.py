"""BotanicalNER's corrected sentences, with the fixed part on which models are chosen."""

from pathlib import Path

from kgbot.training.corpora.sources import Sources
from kgbot.training.labelled import read_labelled
from kgbot.training.sentences import OUTSIDE, Sentence, entities

_DEV_EVERY = 6


def botanical_ner(data: Path, language: str, name: str) -> list[Sentence]:
    """A file's sentences as published."""
    return read_labelled(data / "botanical-ner" / language / f"{name}.iob")


def gold_part(data: Path, language: str, dev: bool) -> list[Sentence]:
    """Every sixth sentence of gold-train, or the rest."""
    sentences = botanical_ner(data, language, "gold-train")
    return [each for index, each in enumerate(sentences) if (index % _DEV_EVERY == 0) == dev]


def without_animals(sentence: Sentence, sources: Sources) -> Sentence:
    """A few articles on animals got into BotanicalNER, and their names were labelled too."""
    heads = [
        sentence.words[a] for a, _, label in entities(sentence.tags) if label.startswith("lat_")
    ]
    if any(map(sources.foreign_only, heads)) and not any(
        map(sources.backbone.is_scientific, heads)
    ):
        return Sentence(sentence.words, (OUTSIDE,) * len(sentence.words))
    return sentence


def without_trailing_authors(sentence: Sentence) -> Sentence:
    """End a scientific name with its last epithet, not with "L.", "Aiton" or "agg."."""
    tags = list(sentence.tags)
    for start, end, label in entities(tags):
        epithets = [
            index
            for index in range(start + 1, end)
            if sentence.words[index].islower() and sentence.words[index][-1].isalpha()
        ]
        if label.startswith("lat_"):
            stop = epithets[-1] + 1 if epithets else end - sentence.words[end - 1].endswith(".")
            stop = max(stop, start + 1)
            tags[stop:end] = [OUTSIDE] * (end - stop)
    return Sentence(sentence.words, tuple(tags))
