"""Curators' decisions as labelled sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import asdict

from kgbot.output.annotations import iob_lines
from kgbot.records import Document, Span
from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.anchors import Anchor, locate
from kgbot.workspace.curation import Curated, curated

_UNKNOWN = re.compile(r"\t[BI]-\?$")


def training_lines(corpus: Corpus, language: str | None) -> Iterator[str]:
    """Each sentence that a curator had before their eyes when deciding.

    Names there that only the tagger vouches for are tagged as unknown, so that a model does not
    learn from its own guesses.
    """
    anchors: defaultdict[str, list[Anchor]] = defaultdict(list)
    for decision in corpus.workspace.decisions.active():
        if decision.anchor and decision.document and decision.document in corpus.documents:
            anchors[decision.document].append(decision.anchor)
    for key, passages in sorted(anchors.items()):
        stored = corpus.workspace.document(key).text
        starts = {span.start for anchor in passages if (span := locate(anchor, stored))}
        result = curated(corpus.workspace, key, corpus.backbone)
        mentions = (*result.analysis.mentions, *(mention for mention, _ in result.rejected))
        seen = {
            m.sentence for m in mentions if m.start in starts and language in (None, m.language)
        }
        for sentence in sorted(seen, key=lambda span: span.start):
            yield from _sentence_lines(result, sentence)


def _sentence_lines(result: Curated, sentence: Span) -> Iterator[str]:
    def shifted(span: Span) -> Span:
        return Span(span.start - sentence.start, span.end - sentence.start)

    def inside(span: Span) -> bool:
        return sentence.start <= span.start and span.end <= sentence.end

    document = result.document
    ignored = tuple(map(shifted, filter(inside, document.ignored)))
    excerpt = Document(document.key, document.text[sentence.start : sentence.end], ignored=ignored)
    rows = (
        {**asdict(shifted(m)), "label": m.label if m.start in result.decided else "?"}
        for m in filter(inside, result.analysis.mentions)
    )
    return (_UNKNOWN.sub("\t?", line) for line in iob_lines(excerpt, rows))
