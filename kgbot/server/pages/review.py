"""The review page: names that want a curator's eye, commonest first."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pyoxigraph import Literal

from kgbot.building.snapshot import has_pending_decisions
from kgbot.server.corpus.citations import Occurrence, cite, occurrences
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency
from kgbot.workspace.decisions import Decision
from kgbot.workspace.stored import ReviewStatus
from kgbot.workspace.workspace import ReviewGroup

_QUEUE = 20
_OCCURRENCES = 40

router = APIRouter()


@router.get("/review")
def review(
    request: Request,
    corpus: CorpusDependency,
    status: ReviewStatus | None = None,
    position: Annotated[int, Query(ge=0, le=10_000_000)] = 0,
    name: str | None = None,
    undone: bool = False,
) -> Response:
    """The queue shifts as it is worked through, so a `name` there counts before its `position`."""
    workspace = corpus.workspace
    pending = workspace.decisions.pending()
    first = max(position - _QUEUE // 4, 0)
    groups = workspace.review_groups(status, _QUEUE + len(pending), first)
    queue = {
        number: group
        for number, group in enumerate(groups, first)
        if not any(_settles(decision, group) for decision in pending)
    }
    current = min(
        queue,
        key=lambda at: (queue[at].name != name, at < position, abs(at - position)),
        default=None,
    )
    named = [] if current is None else _named(corpus, queue[current].name)
    found = () if current is None else _undecided(corpus, queue[current], named)
    citations = [cite(corpus, occurrence) for occurrence in islice(found, _OCCURRENCES)]
    behind = has_pending_decisions(workspace) or workspace.snapshot != corpus.snapshot.folder
    is_back = current is not None and queue[current].name == name and bool(citations)
    return render(
        request,
        "review",
        queue=queue,
        current=current,
        chosen=status,
        behind=behind,
        awaited=name if undone and behind and not is_back else None,
        alike=len(named),
        citations=citations,
    )


def _settles(decision: Decision, group: ReviewGroup) -> bool:
    return decision.alike and decision.covers(group.example)


def _named(corpus: Corpus, name: str) -> list[str]:
    """A mention states its name only where that differs from its text."""
    found = (corpus.graph.subjects(field, Literal(name)) for field in ("kg:name", "kg:text"))
    return [iri for iris in found for iri in iris if iri.startswith(f"{corpus.iris.base}mention/")]


def _undecided(corpus: Corpus, group: ReviewGroup, named: list[str]) -> Iterator[Occurrence]:
    graph, taxon = corpus.graph, group.example.link.taxon
    linked_to = corpus.iris.taxon(taxon.key) if taxon else None
    for found in occurrences(corpus, named):
        is_open = graph.value(found.iri, "kg:reviewStatus") == group.status
        if is_open and graph.value(found.iri, "kg:taxon") == linked_to:
            yield found
