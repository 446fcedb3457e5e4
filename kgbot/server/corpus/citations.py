"""Mentions in their sentences."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus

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
    """`names` holds each marked name, after the text that leads up to it."""

    occurrence: Occurrence
    names: list[tuple[str, str]]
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


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub("", text)


def by_year(found: Iterable[Occurrence]) -> Counter[int]:
    return Counter(each.work.year for each in found if each.work.year is not None)


def cite_by_sentence(corpus: Corpus, found: Iterable[Occurrence]) -> list[Citation]:
    sentences = groupby(found, lambda each: corpus.graph.value(each.iri, "kg:sentence"))
    return [cite(corpus, *together) for _, together in sentences]


def cite(corpus: Corpus, first: Occurrence, *others: Occurrence) -> Citation:
    """One sentence with these mentions in it."""
    graph, together = corpus.graph, (first, *others)
    sentence = graph.value(first.iri, "kg:sentence")
    [literal], offset = graph.terms(sentence, "kg:text"), graph.value(sentence, "kg:start")
    names, done = [], 0
    for each in together:
        before = without_emphasis(literal.value[done : max(each.start - offset, 0)])
        if len(before) > _CONTEXT:
            before = " … " + before[-_CONTEXT:].split(" ", 1)[-1]
        names.append((before, graph.value(each.iri, "kg:text")))
        done = each.end - offset
    after = without_emphasis(literal.value[done:])
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + " …"
    return Citation(
        first,
        names,
        after,
        literal.language,
        page=graph.value(first.iri, "kg:pageLabel") or graph.value(first.iri, "kg:pageIndex"),
        curated=all(graph.value(each.iri, "kg:decision") for each in together),
    )
