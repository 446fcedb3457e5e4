"""The pages of a document: its text a part at a time, its plants, its entries and its citation."""

import re
from bisect import bisect_right

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from kgbot.passages.contents import Entry
from kgbot.read.fields import find_doi
from kgbot.records import Document, Page, Taxon
from kgbot.server import addresses, marking
from kgbot.server.citing import Citation
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.finder import Finder
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.server.pages.paging import Paged, paged
from kgbot.server.pages.passage import citation_file
from kgbot.server.pages.rendering import absolute, render
from kgbot.workspace.curation import Curated

_ROWS = 300
_LONGEST_TYPED = 500
_NOT_SPACE = re.compile(r"\S")
_TYPED_PAGE = re.compile(r"(?:(scan) *|pp?\. *|s\. *)?(.*)", re.DOTALL)

Values = dict[str, object]


def document_page(request: Request, corpus: Corpus, key: str) -> Response:
    """`?page=` asks for a printed page, `?entry=` for an entry, and `?at=` for an offset."""
    work, curated = corpus.work(key), corpus.curated(key)
    asked = {name: value[:_LONGEST_TYPED].strip() for name, value in request.query_params.items()}
    document, view = curated.document, asked.get("view")
    citation = Citation(work, absolute(request, addresses.document_page(key)))
    if download := citation_file(request, citation):
        return download
    hits, problem = Hits(corpus, Selection(document=key)), None
    values: Values = {"citation": citation}
    if view == "plants":
        values = _plants(request, corpus, hits, asked)
    elif view == "entries" or asked.get("entry"):
        entries = _entries(corpus, work, asked.get("entry", ""))
        if len(entries) == 1 and not view:
            return _go_to(document, entries[0].start)
        view, values = "entries", {"entries": paged(request, entries, _ROWS), "total": len(entries)}
    elif view != "cite":
        pages = _pages_called(document, typed) if (typed := asked.get("page")) else []
        if len(pages) == 1:
            return _go_to(document, pages[0].start)
        problem = typed and not pages and f"This document has no page “{typed}”."
        view, values = "text", {**_text(request, curated, asked.get("at", "")), "twins": pages}
    return render(
        request,
        f"document_{view}",
        work=work,
        document=document,
        doi=find_doi(work.identifier),
        view=view,
        asked=asked,
        problem=problem,
        taxa=hits.taxa(),
        entry_count=len(corpus.concordance.entries_of.get(key, ())),
        **values,
    )


def _text(request: Request, curated: Curated, asked: str) -> Values:
    document, parts = curated.document, marking.parts(curated.document.text)
    page, at = paged(request, parts, 1, "part"), -1
    if asked[:12].isdecimal():
        at = int(asked[:12])
        number = bisect_right(parts, at, key=lambda part: part.start)
        page = Paged([parts[number - 1]], number, len(parts), "part")
    [part] = page.entries
    marks = marking.marks_in(curated, part)
    mentions = curated.analysis.mentions
    languages = [mention.language for mention in mentions[:: len(mentions) // 100 + 1]]
    return {
        "page": page,
        "at": at,
        "start": part.start,
        "paragraphs": marking.paragraphs(document, part, marks, at),
        "meanings": marking.meanings(marks),
        "language": document.declared_language or max(languages, key=languages.count, default="en"),
    }


def _plants(request: Request, corpus: Corpus, hits: Hits, asked: dict[str, str]) -> Values:
    """Each taxon with its family and its mentions."""
    taxa = corpus.tree.with_taxa(hits.taxa())
    rows = [(taxon, corpus.family(taxon) or "", count) for taxon, count in taxa]
    if typed := asked.get("q"):
        called = {taxon for _, taxon in corpus.names.search(typed)}
        rows = [row for row in rows if not called.isdisjoint(corpus.tree.lineage(row[0].key))]

    def order(row: tuple[Taxon, str, int]) -> tuple[object, ...]:
        taxon, family, count = row
        orders = {"name": (taxon.name,), "family": (not family, family, taxon.name)}
        return orders.get(asked.get("sort", ""), (-count, taxon.name))

    return {"plants": paged(request, sorted(rows, key=order), _ROWS), "total": len(rows)}


def _entries(corpus: Corpus, work: Work, typed: str) -> list[Entry]:
    """Those with these words in their heading, or in the name of their plant."""
    entries, taxa = corpus.concordance.entries_of.get(work.key, []), corpus.tree.taxa
    if not typed:
        return entries
    names = ([e.heading, taxa[e.taxon].name if e.taxon in taxa else ""] for e in entries)
    return Finder(zip(entries, names, strict=True)).find(typed)


def _pages_called(document: Document, typed: str) -> list[Page]:
    """By the printed number, or as "scan 9". Brackets mark a number that is only counted."""
    is_scan, number = _TYPED_PAGE.findall(typed.lower())[0]
    if is_scan:
        return [page for page in document.pages if str(page.index) == number]
    labelled = (page for page in document.pages if page.label)
    return [p for p in labelled if (p.label or "").lower().strip("[]") == number.strip("[]")]


def _go_to(document: Document, offset: int) -> Response:
    start = found.start() if (found := _NOT_SPACE.search(document.text, offset)) else offset
    return RedirectResponse(addresses.passage_page(document.key, start), 303, {"Vary": "Accept"})
