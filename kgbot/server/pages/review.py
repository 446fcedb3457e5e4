"""The review page: names that want a curator's eye, commonest first."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pyoxigraph import Literal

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
) -> Response:
    """The queue shifts as it is worked through, so a `name` there counts before its `position`."""
    workspace = corpus.workspace
    decided = workspace.publication.decided if workspace.publication else 0
    pending = [each for each in workspace.decisions.active() if each.id > decided]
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
    found = [] if current is None else _undecided(corpus, queue[current])
    return render(
        request,
        "review",
        queue=queue,
        current=current,
        chosen=status,
        citations=[cite(corpus, occurrence) for occurrence in found[:_OCCURRENCES]],
    )


def _settles(decision: Decision, group: ReviewGroup) -> bool:
    if decision.action == "withhold":
        return decision.name == group.name or decision.document == group.document
    return decision.alike and decision.covers(group.example)


def _undecided(corpus: Corpus, group: ReviewGroup) -> list[Occurrence]:
    graph, name, taxon = corpus.graph, Literal(group.name), group.example.link.taxon
    linked_to = corpus.iris.taxon(taxon.key) if taxon else None
    # A mention states its name only where that differs from its text.
    named = graph.subjects("kg:name", name)
    named += [iri for iri in graph.subjects("kg:text", name) if not graph.value(iri, "kg:name")]
    return occurrences(
        corpus,
        (
            iri
            for iri in named
            if graph.value(iri, "kg:reviewStatus") == group.status
            and graph.value(iri, "kg:taxon") == linked_to
        ),
    )
