"""The page of a document: one part of its text at a time, with the names marked."""

from bisect import bisect_right
from collections import Counter

from fastapi import Request, Response

from kgbot.server import marking
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.paging import Paged, paged
from kgbot.server.pages.rendering import render

_RANKED = 15


def document_page(request: Request, corpus: Corpus, key: str) -> Response:
    """`?at=` asks for the part that holds an offset, `?page=` for a part by its number."""
    curated = corpus.curated(key)
    document, analysis = curated.document, curated.analysis
    parts = marking.parts(document.text)
    page, at = paged(request, parts, 1), -1
    if (asked := request.query_params.get("at", "")[:12]).isdecimal():
        at = int(asked)
        number = bisect_right(parts, at, key=lambda part: part.start)
        page = Paged([parts[number - 1]], number, len(parts))
    [part] = page.entries
    marks = marking.marks_in(document, analysis, part)
    body = [mention for mention in analysis.mentions if mention.section == "body"]
    taxa = Counter(mention.link.taxon.key for mention in body if mention.link.taxon)
    languages = Counter(mention.language for mention in analysis.mentions)
    return render(
        request,
        "document",
        work=corpus.work(key),
        document=document,
        page=page,
        at=at,
        paragraphs=marking.paragraphs(document, part, marks, at),
        kinds={mark.kind.split()[-1] for mark in marks},
        mentions=len(body),
        taxon_count=len(taxa),
        commonest=[
            (taxon, n) for key, n in taxa.most_common(_RANKED) if (taxon := corpus.taxon(key))
        ],
        language=document.declared_language
        or max(languages, key=languages.__getitem__, default="en"),
    )
