"""More sentences to learn from: those of whole texts, where kgbot and spaCy bear each other out."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import Any

from kgbot.extract.entities.features import FUNCTION, TITLE
from kgbot.extract.entities.spotting import Spotted, propose, settle
from kgbot.recognize.tagger import Tagged
from kgbot.training.corpora.held_out import HeldOut, held_out
from kgbot.training.entities.name_forests import NameForests
from kgbot.training.entities.network import Corpus
from kgbot.training.labelled import read_labelled
from kgbot.training.sentences import OUTSIDE, Sentence, span_tags
from kgbot.training.spacing import detokenize

_LABELS = {"LOC": "place", "GPE": "place", "PER": "person", "PERSON": "person"}
_MODERN_TEXTS = ("silver-wiki", "silver-textberg", "silver-plantblog")
_SHARE = 0.25
_SURE = 0.9
_SENTENCES = 800
_SHORTEST, _LONGEST = 6, 50
_PLAIN_SHARE = 0.1


def silver_corpora(names: NameForests, pipelines: Mapping[str, Path]) -> list[Corpus]:
    """Of the labelled books and some modern texts, as the folds' models and spaCy read them."""
    shelf, forests, guard = names.shelf, names.train(), held_out(names.shelf.data)
    sources = [(book.passages[0].book, book.language) for book in shelf.books]
    texts = list(zip(names.spotted, names.proposals, strict=True))
    for language, name in product(("de", "en"), _MODERN_TEXTS):
        sentences = read_labelled(shelf.data / "botanical-ner" / language / f"{name}.iob")
        text = "\n\n".join(detokenize(sentence.words).text for sentence in sentences)
        reading = shelf.read(text, language, []).reading
        proposals = propose(reading, names.taggers[0])
        sources.append((name, language))
        texts.append((settle(reading, proposals, forests), proposals))
    return [
        Corpus(source, language, _SHARE, _sentences(*text, pipelines[language], guard))
        for (source, language), text in zip(sources, texts, strict=True)
        if language in pipelines
    ]


def _sentences(
    spotted: Spotted, proposals: list[Tagged], pipeline: Path, guard: HeldOut
) -> list[Sentence]:
    """A sample, mostly of those with one of the `proposals`. What is in doubt stays unknown."""
    reading, random = spotted.reading, Random(1)
    bounds = reading.tokens.sentences.tolist()
    named = {reading.sentence(each.first) for each in proposals}
    runs = [
        (first, stop)
        for number, (first, stop) in enumerate(pairwise(bounds))
        if _SHORTEST <= stop - first <= _LONGEST
        if number in named or random.random() < _PLAIN_SHARE
    ]
    runs = random.sample(runs, min(_SENTENCES, len(runs)))
    runs = [run for run in runs if Sentence(tuple(reading.tokens.words(*run)), ()) not in guard]
    tags: list[str | None] = [OUTSIDE] * len(reading.words)
    theirs = list(_taught(spotted, runs, pipeline))
    for first, stop, *_ in (*proposals, *theirs):
        tags[first:stop] = [None] * (stop - first)
    possible = {name[:3] for name in proposals}
    ours = [name for name in (*spotted.people, *spotted.places) if name.confidence >= _SURE]
    for name in (
        *ours,
        *(name for name in theirs if name[:3] in possible or _is_titled(spotted, name)),
    ):
        if not any(tags[name.first : name.stop]):
            tags[name.first : name.stop] = span_tags(name.stop - name.first, name.label)
    return [Sentence(tuple(reading.masked.words(a, b)), tuple(tags[a:b])) for a, b in runs]


def _is_titled(spotted: Spotted, name: Tagged) -> bool:
    before = name.first - 1 - (spotted.reading.word(name.first - 1) == ".")
    return name.label == "person" and bool(spotted.reading.bits[before] & (TITLE | FUNCTION))


def _taught(spotted: Spotted, runs: list[tuple[int, int]], pipeline: Path) -> Iterator[Tagged]:
    """spaCy's people and places outside plant names, without a title or article before them."""
    from spacy.tokens import Doc

    reading, nlp = spotted.reading, _pipeline(pipeline)
    texts = (Doc(nlp.vocab, reading.tokens.words(*run)) for run in runs)
    for (start, _), doc in zip(runs, nlp.pipe(texts), strict=True):
        for entity in doc.ents:
            first, stop = start + entity.start, start + entity.end
            while first < stop and (
                reading.bits[first] & TITLE or not reading.words[first][0].isupper()
            ):
                first += 1
            outside_plants = reading.masked.words(first, stop) == reading.words[first:stop]
            if first < stop and outside_plants and entity.label_ in _LABELS:
                yield Tagged(first, stop, _LABELS[entity.label_], 1)


@cache
def _pipeline(folder: Path) -> Any:
    import spacy

    return spacy.load(next(folder.rglob("config.cfg")).parent, enable=["ner"])
