"""Tags for the words of gold sentences: from a model, or from another labelled file."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, zip_longest

import numpy as np

from kgbot.errors import InputError
from kgbot.recognize.plants import PlantRecognizer
from kgbot.text.folding import clean
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import tokenize
from kgbot.training.layout import bare
from kgbot.training.sentences import Mark, Sentence, entities, mark_tags
from kgbot.training.spacing import detokenize

Tags = list[str | None]

_CONTEXT = 30


def languages_of(sentences: Sequence[Sentence], given: str | None) -> list[str]:
    """Each sentence's language, judged with its neighbours as in a document."""
    texts = [" ".join(sentence.words) + "\n\n" for sentence in sentences]
    tokens = tokenize("".join(texts))
    found = sentence_languages(tokens, given)
    if not found:
        return [given or "und"] * len(sentences)
    firsts = np.searchsorted(tokens.starts, [0, *accumulate(map(len, texts[:-1]))])
    return [found[min(index, len(found) - 1)] for index in tokens.sentence_of(firsts).tolist()]


def predict(
    recognizer: PlantRecognizer, sentences: Sequence[Sentence], language: str | None
) -> list[Tags]:
    """Tag each sentence on its own, just as `kgbot tag` would tag its text."""
    predicted = []
    for sentence, code in zip(sentences, languages_of(sentences, language), strict=True):
        spaced = detokenize(sentence.words)
        tokens = tokenize(spaced.text)
        mentions = recognizer.find(tokens, sentence_languages(tokens, code))
        predicted.append(spaced.tags(Mark(m.start, m.end, m.label) for m in mentions))
    return predicted


def align(gold: Sequence[Sentence], other: Sequence[Sentence]) -> list[Tags]:
    """The other file's spans on the gold words. The two may split the same text differently."""
    gold_text, gold_ends = _text(gold)
    other_text, other_ends = _text(other)
    cuts = list(accumulate((len(sentence.words) for sentence in gold), initial=0))
    if gold_text != other_text:
        at = next(i for i, (a, b) in enumerate(zip_longest(gold_text, other_text)) if a != b)
        number = bisect_right(cuts, bisect_right(gold_ends, at))
        raise InputError(
            f"The two files differ in their text from sentence {number} of the gold data on: "
            f"{gold_text[at : at + _CONTEXT]!r} against {other_text[at : at + _CONTEXT]!r}."
        )
    starts = [0, *other_ends]
    spans = entities(list(chain.from_iterable(sentence.tags for sentence in other)))
    marks = [Mark(starts[start], starts[end], label) for start, end, label in spans]
    tags = mark_tags([0, *gold_ends[:-1]], gold_ends, marks)
    return [tags[start:end] for start, end in pairwise(cuts)]


def letters(word: str) -> str:
    """What stays of a word however a tokenizer has split and cleaned the text."""
    return "".join(clean(bare(word)).split()).replace("’", "'")


def _text(sentences: Sequence[Sentence]) -> tuple[str, list[int]]:
    """The text without its spaces, and where each word ends in it."""
    words = [letters(word) for sentence in sentences for word in sentence.words]
    return "".join(words), list(accumulate(map(len, words)))
