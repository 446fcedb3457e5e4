"""Keep the sentences of a collection that name a plant, and count what it holds."""

from collections import Counter
from dataclasses import dataclass, field

from kgbot.records import Document
from kgbot.text.folding import clean
from kgbot.text.tokens import tokenize
from kgbot.training.distant.annotator import Annotator
from kgbot.training.sentences import entities, label_tokens
from kgbot.training.texts import readable_parts


@dataclass
class Statistics:
    """Tokens, word types and names are those of the sentences kept."""

    documents: int = 0
    sentences: int = 0
    kept: int = 0
    words: Counter[str] = field(default_factory=Counter)
    names: Counter[tuple[str, str]] = field(default_factory=Counter)

    def rows(self) -> list[tuple[str, int]]:
        by_label: Counter[str] = Counter()
        for (label, _), count in self.names.items():
            by_label[label] += count
        return [
            ("documents", self.documents),
            ("sentences read", self.sentences),
            ("sentences kept", self.kept),
            ("tokens", self.words.total()),
            ("word types", len(self.words)),
            ("names", self.names.total()),
            ("distinct names", len(self.names)),
            *((f"  {label}", count) for label, count in sorted(by_label.items())),
        ]


class Selection:
    """A sentence that recurs is kept once, so that it cannot land on both sides of a split."""

    def __init__(self, annotator: Annotator, language: str | None, keep_all: bool) -> None:
        self.statistics = Statistics()
        self._annotator = annotator
        self._language = language
        self._keep_all = keep_all
        self._seen: set[int] = set()

    def sentences(self, document: Document) -> list[str]:
        """The sentences to keep, each on one line."""
        self.statistics.documents += 1
        return [sentence for part in readable_parts(document) for sentence in self._select(part)]

    def _select(self, text: str) -> list[str]:
        tokens, counts = tokenize(text), self.statistics
        kept, first = [], 0
        for words, tags in label_tokens(tokens, self._annotator.marks(tokens, self._language)):
            span = tokens.span(first, first + len(words))
            first += len(words)
            counts.sentences += 1
            names = [(label, " ".join(words[start:end])) for start, end, label in entities(tags)]
            if (names or self._keep_all) and hash(words) not in self._seen:
                self._seen.add(hash(words))
                counts.kept += 1
                counts.words.update(words)
                counts.names.update(names)
                kept.append(clean(text[span.start : span.end]))
        return kept
