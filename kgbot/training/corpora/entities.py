"""Corpora that mark people, places and organisms of any kingdom: COPIOUS, BIOfid and GermEval.

Their people and places are the best examples of "Rose" or "Buchs" not being a plant.
"""

from collections.abc import Iterator, Sequence

from kgbot.training.corpora.layers import inside, layered, scientific, unknown
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.vouched import Passage
from kgbot.training.labelled import read_labelled, read_standoff
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_tokens
from kgbot.training.spacing import marked_text

_ORGANISMS = ("Taxon", "TAX")
_PROPER_NAMES = ("Person", "GeographicalLocation", "PER", "LOC", "ORG", "OTH")


def copious(sources: Sources) -> Iterator[Sentence]:
    for path in sorted((sources.data / "labelled/copious/train").glob("*.ann")):
        text, annotations = read_standoff(path)
        marks = [Mark(*span, each.label) for each in annotations for span in each.fragments]
        yield from _relabelled(sources, text, marks, "en", botanical=True)


def biofid(sources: Sources) -> Iterator[Sentence]:
    for sentence in read_labelled(sources.data / "labelled/biofid/dev.conll"):
        yield from _relabelled(sources, *marked_text(sentence), "de", botanical=True)


def germeval(sources: Sources) -> Iterator[Sentence]:
    for sentence in read_labelled(sources.data / "labelled/germeval2014/NER-de-dev.tsv"):
        yield from _relabelled(sources, *marked_text(sentence), "de", botanical=False)


def _relabelled(
    sources: Sources, text: str, marks: Sequence[Mark], language: str, botanical: bool
) -> list[Sentence]:
    passage = Passage(text)
    distant = sources.distant_marks(passage.tokens, language, botanical)
    organisms = [mark for mark in marks if mark.label in _ORGANISMS]
    plants, animals, unclear = [], [], []
    for mark in organisms:
        named = [each for each in inside(distant, mark.start, mark.end) if each.label]
        head = text[mark.start : mark.end].split()[0]
        if sources.foreign_only(head) and head.istitle():
            animals.append(mark._replace(label=OUTSIDE))
        elif (
            named
            and named[0].start == mark.start
            and (scientific(named) or named[0].end == mark.end)
        ):
            plants += named
        else:
            unclear.append(mark)
    if animals and not plants and not scientific(distant):
        # On a page of zoology, the names that no table has are animals' too.
        animals += [m._replace(label=OUTSIDE) for m in unclear if not inside(distant, *m[:2])]
    proper = [mark._replace(label=OUTSIDE) for mark in marks if mark.label in _PROPER_NAMES]
    rest = unknown(distant) if botanical else distant
    layers = animals, plants, unknown(unclear), proper, scientific(distant), rest
    return label_tokens(passage.tokens, layered(len(text), *layers))
