"""Long lists, a page at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from fastapi import Request

from kgbot.server.corpus.citations import Occurrence, by_year, cite_by_sentence
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.charts import timeline

T = TypeVar("T")

_CITATIONS = 25


@dataclass(frozen=True)
class Paged(Generic[T]):
    """`number` counts from 1."""

    entries: Sequence[T]
    number: int
    pages: int


def paged(request: Request, entries: Sequence[T], size: int) -> Paged[T]:
    """The page that the request asks for, or the nearest that there is."""
    asked, pages = request.query_params.get("page", "")[:9], max(-(-len(entries) // size), 1)
    number = min(max(int(asked), 1), pages) if asked.isdecimal() else 1
    return Paged(entries[(number - 1) * size : number * size], number, pages)


def mention_section(request: Request, corpus: Corpus, found: list[Occurrence]) -> dict[str, object]:
    """What taxon, place and person pages all show of their mentions."""
    only = request.query_params.get("document")
    page = paged(request, [each for each in found if only in (None, each.work.key)], _CITATIONS)
    counts = Counter(each.work.key for each in found)
    return {
        "mentions": len(found),
        "works": [(corpus.documents[key], count) for key, count in counts.most_common()],
        "only": only,
        "timeline": timeline(by_year(found)),
        "citations": Paged(cite_by_sentence(corpus, page.entries), page.number, page.pages),
    }
