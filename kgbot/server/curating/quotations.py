"""Mentions in their sentences, from the stored text, since the graph lacks the rejected ones."""

from functools import cache
from typing import NamedTuple

from kgbot.passages.quoting import scrubbed, shown
from kgbot.records import Span
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.ledger import Ledger

_CONTEXT = 170


class Quotation(NamedTuple):
    work: Work
    passage: Span
    before: str
    name: str
    after: str
    page: str | None


class Quoter:
    """It quotes whatever it is asked to, so ask only for what is not withheld."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._ledger = Ledger(corpus.workspace)
        self._head = cache(corpus.workspace.head)

    def quote(self, key: str, version: int, passage: Span, sentence: Span) -> Quotation:
        text = self._ledger.excerpt(version, sentence)
        start, end = passage.start - sentence.start, passage.end - sentence.start
        clean = scrubbed(text)
        before, after = shown(clean[:start]), shown(clean[end:])
        if len(before) > _CONTEXT:
            before = "… " + before[-_CONTEXT:].split(" ", 1)[-1]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rsplit(" ", 1)[0] + " …"
        page = self._head(version).page_at(passage.start)
        work = self._corpus.documents[key]
        return Quotation(
            work, passage, before, text[start:end], after, page.label if page else None
        )
