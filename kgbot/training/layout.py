"""Keep a book's italics and short lines on the words of a training sentence.

A word carries them as the characters from which the tagger's features read them again: an
underscore for a typeface mark, and a tab for the start of a line.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from kgbot.recognize.features import MARK_AFTER, MARK_BEFORE, NEW_LINE, layout_bits
from kgbot.text.tokens import Tokens
from kgbot.training.sentences import Mark, Sentence, label_tokens

_MARKS = "\t_"


def with_layout(tokens: Tokens) -> list[str]:
    # Training joins a hyphen to its neighbours, unless it has a space as in "Berg- und Talwiese".
    spaced = np.append(tokens.gaps[1:] % 2 == 1, True) | (tokens.gaps > 0)
    return [
        "\t" * bool(bits & NEW_LINE)
        + "_" * bool(bits & MARK_BEFORE)
        + word
        + "_" * bool(bits & MARK_AFTER)
        + " " * (word == "-" and apart)
        for word, bits, apart in zip(
            tokens.spelt, layout_bits(tokens).tolist(), spaced.tolist(), strict=False
        )
    ]


def laid_out(tokens: Tokens, marks: Iterable[Mark]) -> Iterator[Sentence]:
    """A text with marked spans as tagged sentences, whose words keep their layout."""
    words = iter(with_layout(tokens))
    for sentence in label_tokens(tokens, marks):
        yield Sentence(tuple(islice(words, len(sentence.words))), sentence.tags)


def bare(word: str) -> str:
    return word.strip(_MARKS) or word


def in_layout_of(words: list[str], original: list[str]) -> list[str]:
    """Bare words that take the place of others, with what those had at their start and end."""
    first, last = original[0], original[-1]
    words = [first[: len(first) - len(first.lstrip(_MARKS))] + words[0], *words[1:]]
    return [*words[:-1], words[-1] + last[len(last.rstrip(_MARKS)) :]]
