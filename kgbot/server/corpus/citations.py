"""Mentions in their sentences."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.digest import Work

_CONTEXT = 170
# Transcribers' marks for italics and bold, which only clutter a quotation.
_EMPHASIS = re.compile(r"_|</?[ib]>")


class Occurrence(NamedTuple):
    work: Work
    start: int
    end: int
    iri: str


@dataclass(frozen=True)
class Citation:
    occurrence: Occurrence
    before: str
    text: str
    after: str
    language: str | None
    page: str | None
    curated: bool


def occurrences(corpus: Corpus, iris: Iterable[str]) -> list[Occurrence]:
    """The mentions among these IRIs, oldest document first. An IRI says where its mention is."""
    found = [
        Occurrence(corpus.documents[passage[0]], passage[1].start, passage[1].end, iri)
        for iri in iris
        if (passage := corpus.iris.passage(iri))
    ]
    return sorted(found, key=lambda each: (each.work.order, each.start))


def by_year(found: Iterable[Occurrence]) -> Counter[int]:
    return Counter(each.work.year for each in found if each.work.year is not None)


def cite(corpus: Corpus, occurrence: Occurrence) -> Citation:
    graph, iri = corpus.graph, occurrence.iri
    sentence = graph.value(iri, "kg:sentence")
    [literal], offset = graph.terms(sentence, "kg:text"), graph.value(sentence, "kg:start")
    start, end = max(occurrence.start - offset, 0), occurrence.end - offset
    before, after = (
        _EMPHASIS.sub("", side) for side in (literal.value[:start], literal.value[end:])
    )
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + " …"
    return Citation(
        occurrence,
        before,
        graph.value(iri, "kg:text"),
        after,
        literal.language,
        page=graph.value(iri, "kg:pageLabel") or graph.value(iri, "kg:pageIndex"),
        curated=graph.value(iri, "kg:decision") is not None,
    )
