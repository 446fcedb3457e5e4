"""The list of passages: a page of its own, a section of others, and a spreadsheet."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from kgbot.extract.speakers import language_name
from kgbot.extract.uses.concepts import NO_ADVICE
from kgbot.output.columns import write_csv
from kgbot.passages.quoting import shown
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.finder import by_surname
from kgbot.server.corpus.passages import Passage, passages_at
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.server.pages.charts import Timeline, by_year, timeline
from kgbot.server.pages.paging import Paged, paged
from kgbot.server.pages.rendering import absolute, render
from kgbot.server.site import CorpusDependency, CorpusRoute

_PASSAGES = 25
_CHOICES = 300
_ROWS_AT_ONCE = 2000
_NARROWINGS = ("document", "author", "since", "until", "dated", "language", "name")
_NOUNS = {None: "passage", "use": "use", "report": "report", "act": "nomenclatural act"}
_COLUMNS = (
    *("text", "name", "accepted_name", "place_or_person", "purpose", "category", "part"),
    *("passage", "language", "entry", "authors", "year", "title", "page", "scan"),
    *("document", "start", "end", "curated", "link"),
)
_USE_COLUMNS = ("denied", "hearsay", "notice")

router = APIRouter()
_pages = APIRouter(route_class=CorpusRoute)


class Choice(NamedTuple):
    """A value that the list can be narrowed to, and how many hits that would leave."""

    value: str
    title: str
    hits: int


@dataclass(frozen=True)
class PassageList:
    """What passage_list.html shows. `fixed` are the parameters that its page stands for.

    `carried` are those of the request that its form must send again. `works` are the documents
    with hits, and `undated` those that no span of years takes in.
    """

    hits: Hits
    fixed: dict[str, object]
    carried: dict[str, str]
    noun: str
    page: Paged[Passage]
    works: list[tuple[Work, int]]
    undated: list[tuple[Work, int]]
    choices: dict[str, list[Choice]]
    timeline: Timeline | None

    @property
    def is_narrowed(self) -> bool:
        return any(name in _NARROWINGS for name in self.carried.keys() - self.fixed.keys())


def passage_list(request: Request, corpus: Corpus, **fixed: object) -> PassageList:
    """The passages that these fields of a `Selection` choose, as the request narrows them."""
    hits = Hits(corpus, Selection.parse({**request.query_params, **fixed}))
    page = paged(request, range(len(hits.passages)), _PASSAGES)
    rows = hits.passages[list(page.entries)]
    quoted = list(passages_at(corpus, rows, hits.marked_in(rows).tolist()))
    works = hits.works()
    return PassageList(
        hits,
        fixed,
        {name: value for name, value in request.query_params.items() if value and name != "page"},
        _NOUNS.get(hits.selection.counted, "mention"),
        Paged(quoted, page.number, page.pages),
        works,
        [(work, count) for work, count in hits.works("time") if work.year is None],
        _choices(hits),
        timeline(by_year(works)),
    )


def _choices(hits: Hits) -> dict[str, list[Choice]]:
    """Of each kind those with the most hits. Each count heeds the other narrowings."""
    counts = {work.key: count for work, count in hits.works("document")}
    works = sorted(hits.unnarrowed_works()[:_CHOICES], key=lambda work: work.order)
    authors = sorted(hits.authors().most_common(_CHOICES), key=lambda pair: by_surname(pair[0]))
    return {
        "document": [Choice(work.key, _title(work), counts.get(work.key, 0)) for work in works],
        "author": [Choice(name, name, count) for name, count in authors],
        "language": [Choice(code, language_name(code), n) for code, n in hits.languages().items()],
        "name": [Choice(name, name, count) for name, count in hits.names(_CHOICES).items()],
    }


def _title(work: Work) -> str:
    author = work.authors[0][1] if work.authors else None
    title = shorten(work.title, 60, placeholder=" …")
    return " · ".join(filter(None, [str(work.year or "undated"), author, title]))


@_pages.get("/passages")
def passages(request: Request, corpus: CorpusDependency) -> Response:
    found = passage_list(request, corpus)
    selection = found.hits.selection
    return render(
        request,
        "passages",
        passages=found,
        taxon=corpus.tree.taxa.get(selection.taxon or ""),
        beside=corpus.tree.taxa.get(selection.beside or ""),
        labels={
            path: corpus.label(path)
            for path in (selection.place, selection.person)
            if path and corpus.concordance.subjects.target.among(path).any()
        },
    )


router.include_router(_pages)


@router.get("/passages.csv")
def spreadsheet(request: Request, corpus: CorpusDependency) -> Response:
    """A row for each hit, of all pages."""
    hits = Hits(corpus, Selection.parse(request.query_params))
    server = absolute(request, "")
    columns = (*_COLUMNS, *(_USE_COLUMNS if hits.selection.counted == "use" else ()))

    def chunks() -> Iterator[str]:
        yield "\ufeff" + ",".join(columns) + "\r\n"
        for first in range(0, len(hits.passages), _ROWS_AT_ONCE):
            stream, rows = io.StringIO(), hits.passages[first : first + _ROWS_AT_ONCE]
            for passage in passages_at(corpus, rows, hits.findings_in(rows).tolist()):
                write_csv(_rows(corpus, passage, server), stream)
            yield stream.getvalue()

    headers = {"Content-Disposition": "attachment; filename=passages.csv"}
    return StreamingResponse(chunks(), media_type="text/csv", headers=headers)


def _rows(corpus: Corpus, passage: Passage, server: str) -> Iterator[list[object]]:
    work, stored, start = passage.work, passage.stored, passage.start
    source = [
        *(passage.text, passage.language, passage.entry and passage.entry.heading),
        *("; ".join(name for _, name in work.authors), work.year, work.title),
        *(passage.pages, stored.scan, work.key),
    ]
    link = server + passage.link
    if not passage.findings:
        yield [*[None] * 7, *source, start, start + len(stored.text), None, link]
    for span, subject, curated in passage.findings:
        taxon, is_use = corpus.tree.taxa.get(subject.taxon or ""), subject.kind == "use"
        is_named = subject.kind in ("place", "person", "report")
        yield [
            shown(stored.text[span.start - start : span.end - start]),
            *(subject.name, taxon and taxon.name),
            corpus.label(subject.target or "") if is_named else None,
            *(subject.target if is_use else None, subject.category, subject.part),
            *(*source, span.start, span.end, _yes(curated), link),
            *([_yes(subject.denied), _yes(subject.hearsay), NO_ADVICE] if is_use else []),
        ]


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
