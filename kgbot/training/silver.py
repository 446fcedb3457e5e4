"""Whole books, labelled where two recognizers agree: the rest of the shelf as a teacher.

A recognizer weighs each name in its whole book, so it knows more than its network does. From such
labels the shipped network meets most words of the training books, names and others.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from kgbot.recognize.plants import PlantRecognizer
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import tokenize
from kgbot.training.layout import laid_out
from kgbot.training.passages import Passage
from kgbot.training.sentences import Mark, Sentence

_SURE, _POSSIBLE = 0.8, 0.25


def agreed_sentences(
    text: str, labelled: Sequence[Passage], recognizers: Sequence[PlantRecognizer]
) -> Iterator[Sentence]:
    """A span is a name if all are sure of it, and unknown if any thinks it possible.

    The `labelled` passages are unknown too, since they have better labels.
    """
    tokens = tokenize(text)
    languages = sentence_languages(tokens)
    found = [
        {
            Mark(mention.start, mention.end, mention.label): mention.confidence
            for mention in recognizer.settle(
                tokens, languages, recognizer.propose(tokens, [languages]), _POSSIBLE
            )
        }
        for recognizer in recognizers
    ]
    sure = {mark for mark in found[0] if all(each.get(mark, 0) >= _SURE for each in found)}
    unknown = [mark._replace(label=None) for each in found for mark in each if mark not in sure]
    unknown += [Mark(passage.start, passage.end, None) for passage in labelled]
    is_labelled = np.zeros(len(text), np.bool_)
    for passage in labelled:
        is_labelled[passage.start : passage.end] = True
    sure = {mark for mark in sure if not is_labelled[mark.start : mark.end].any()}
    for sentence in laid_out(tokens, [*sorted(sure), *unknown]):
        if sum(tag is None for tag in sentence.tags) * 3 < len(sentence.tags):
            yield sentence
