"""The history of curators' decisions, newest first."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from kgbot.server.api.names import LONGEST_NAME
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.curating.history import Fate, History
from kgbot.server.pages.paging import paged
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency

_DECISIONS = 25

router = APIRouter()


@router.get("/decisions")
def decisions_page(
    request: Request,
    corpus: CorpusDependency,
    q: Annotated[str, Query(max_length=LONGEST_NAME)] = "",
    curator: str = "",
    state: Literal["", "holds", "overruled", "lapsed", "undone"] = "",
    number: int | None = None,
) -> Response:
    """With a `number`, the page has that decision and those that it met."""
    with corpus.workspace.database.reading():
        history = History(corpus)
        fates = [
            fate
            for fate in reversed(history.fates.values())
            if curator in ("", fate.decision.curator) and _is_in(fate, state)
            if number is None or number in (fate.decision.id, *fate.overrules, *fate.overruled_by)
            if all(word in _words(corpus, fate) for word in q.casefold().split())
        ]
        page = paged(request, fates, _DECISIONS)
        quotations = history.quotations(page.entries)
    return render(
        request,
        "decisions",
        page=page,
        total=len(fates),
        fates=history.fates,
        quotations=quotations,
        curators=sorted({fate.decision.curator for fate in history.fates.values()}),
        asked={"q": q, "curator": curator, "state": state, "number": number},
    )


def _is_in(fate: Fate, state: str) -> bool:
    """One that is overruled in part is found both as holding and as overruled."""
    return state in ("", fate.state) or (state == "overruled" and bool(fate.overruled_by))


def _words(corpus: Corpus, fate: Fate) -> str:
    """Only what the page shows, or a search would tell what is withheld."""
    work = None if fate.secret else corpus.documents[fate.decision.document or ""]
    book = [work.title, *(name for _, name in work.authors)] if work else []
    return " ".join([fate.decision.curator, fate.deed, *book]).casefold()
