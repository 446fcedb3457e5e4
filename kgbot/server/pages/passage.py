"""The page of one passage, from which it is cited. Its address is the link that lasts."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request, Response

from kgbot.passages.index import OFFSET_BITS
from kgbot.passages.words import Term, words_of
from kgbot.records import Span
from kgbot.server import marking
from kgbot.server.citing import FILE_FORMATS, Citation
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.passages import Passage, passages_at
from kgbot.server.pages.rendering import absolute, render
from kgbot.server.pages.uses import passage_uses
from kgbot.server.site import CorpusDependency

_MOST_TWINS = 500

# It waits for every withholding: a file to download has no link by which it could be checked.
router = APIRouter()


@router.get("/passage/{key:path}")
def passage_page(
    key: str,
    request: Request,
    corpus: CorpusDependency,
    at: Annotated[int, Query(ge=0, lt=1 << OFFSET_BITS)] = 0,
    words: Annotated[str, Query(max_length=500)] = "",
) -> Response:
    """The passage that holds the offset `at`, or else the nearest that begins with the `words`."""
    opening = words_of(words)
    there = _passage_at(corpus, key, at)
    passage = there if there and _opens(there, opening) else _moved(corpus, key, at, opening)
    if not passage:
        raise HTTPException(404, "No document here has this passage; its text may have changed.")
    citation = Citation(passage.work, absolute(request, passage.link), passage)
    if download := citation_file(request, citation):
        return download
    span = Span(passage.start, passage.start + len(passage.stored.text))
    shown = corpus.curated(passage.work.key)
    return render(
        request,
        "passage",
        passage=passage,
        has_moved=passage is not there,
        citation=citation,
        meanings=marking.meanings(marking.marks_in(shown, span)),
        **passage_uses(shown, span, request.query_params.get("use")),
    )


def citation_file(request: Request, citation: Citation) -> Response | None:
    """The file that `?cite=bibtex` or `?cite=ris` asks for."""
    if (name := request.query_params.get("cite")) not in FILE_FORMATS:
        return None
    suffix, media_type = FILE_FORMATS[name]
    headers = {"Content-Disposition": f"attachment; filename=citation.{suffix}"}
    return Response(getattr(citation, name), 200, headers, f"{media_type}; charset=utf-8")


def _passage_at(corpus: Corpus, key: str, at: int) -> Passage | None:
    """An offset between two passages counts as the later one's."""
    passages = corpus.concordance.passages
    rows = np.flatnonzero(passages.document.among(key) & (passages.end > at))
    return next(passages_at(corpus, rows[:1]), None)


def _opens(passage: Passage, words: list[str]) -> bool:
    return words_of(passage.text)[: len(words)] == words


def _moved(corpus: Corpus, key: str, at: int, words: list[str]) -> Passage | None:
    """In its document the nearest counts. If that was renamed, there must be only one."""
    if not words:
        return None
    passages = corpus.concordance.passages
    rows = corpus.concordance.rows_with(corpus.index.matching(Term(tuple(words)).expression()))
    if key in corpus.documents:
        rows = rows[passages.document.among(key)[rows]]
    rows = rows[np.argsort(abs(passages.start[rows] - at))[:_MOST_TWINS]]
    found = [each for each in passages_at(corpus, rows) if _opens(each, words)]
    return found[0] if len(found) == 1 or (found and key in corpus.documents) else None
