"""Several texts as one run of tokens: an array operation costs as much as a few dozen words."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from kgbot.text.folding import with_line_feeds
from kgbot.text.language import detected_languages
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens, tokenize
from kgbot.text.word_types import numbered

# It makes no token, ends a paragraph, and keeps a hyphen from joining the next text's first word.
_SEPARATOR = "\u200b\n\n"


class Batch:
    """`firsts` has the first of `tokens` of each text, then their number; `sentences` likewise."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._offsets = list(accumulate((len(t) + len(_SEPARATOR) for t in texts), initial=0))
        alone = len(texts) == 1
        self.tokens = tokenize(texts[0] if alone else _SEPARATOR.join(map(with_line_feeds, texts)))
        self.firsts = self.tokens.starts.searchsorted(self._offsets)
        self.sentences = self.tokens.sentences.searchsorted(self.firsts)

    def languages(self, given: Sequence[str | None]) -> list[list[str]]:
        """For each text, that of each sentence: the text's given language, or else as detected."""
        detected = [] if all(given) else detected_languages(self.tokens, self.sentences)
        return [
            [language] * (stop - first) if language else detected[first:stop]
            for language, (first, stop) in zip(
                given, pairwise(self.sentences.tolist()), strict=True
            )
        ]

    def __iter__(self) -> Iterator[Tokens]:
        """Each text's tokens, as `tokenize` gives them."""
        tokens = self.tokens
        if len(self._texts) == 1:
            yield tokens
            return
        runs, sentences = pairwise(self.firsts.tolist()), pairwise(self.sentences.tolist())
        for text, offset, (first, stop), (opening, closing) in zip(
            self._texts, self._offsets, runs, sentences, strict=False
        ):
            gaps = np.array(tokens.gaps[first:stop])
            gaps[:1] = Gap.NONE
            yield Tokens(
                text,
                tokens.starts[first:stop] - offset,
                tokens.ends[first:stop] - offset,
                *numbered(tokens.words(first, stop)),
                gaps,
                tokens.sentences[opening : closing + 1] - first,
            )
