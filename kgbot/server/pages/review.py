"""The review page: an entry of the queue, or a name, with its mentions and the curator's form."""

from collections.abc import Iterable
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from kgbot.building.snapshot import has_pending_decisions
from kgbot.server.api.names import LONGEST_NAME
from kgbot.server.curating.queue import Item, Queue
from kgbot.server.curating.quotations import Quoter
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency
from kgbot.workspace.decisions import Scope
from kgbot.workspace.review import QueueEntry
from kgbot.workspace.stored import ReviewStatus

_ENTRIES_BEFORE, _ENTRIES = 3, 15
_MENTIONS = 100

router = APIRouter()


class Address(BaseModel):
    """`status` and `q` narrow the queue. `name` alone is all its mentions; with the next three it
    is an entry of the queue. `at` is the number of the chosen mention, from 0.

    `step` leads on from there, when the page is asked for, to whatever is undecided by then.
    """

    status: ReviewStatus | None = None
    q: str = Field("", max_length=LONGEST_NAME)
    name: str | None = Field(None, max_length=LONGEST_NAME)
    why: ReviewStatus | None = None
    taxon: str | None = None
    mentions: int = Field(default=0, ge=0, le=1 << 40)
    at: int | None = Field(default=None, ge=0)
    scope: Scope | None = None
    step: Literal["on", "next", "back"] | None = None

    @property
    def entry(self) -> QueueEntry | None:
        if self.name is None or self.why is None:
            return None
        return QueueEntry(self.name, self.why, self.taxon, self.mentions)

    def to(self, entry: QueueEntry | None = None, name: str | None = None) -> "Address":
        """The address of an entry or a name, in the queue as it is narrowed now."""
        narrowed = Address(status=self.status, q=self.q, name=name)
        fields = zip(("name", "why", "taxon", "mentions"), entry or (), strict=False)
        return narrowed.model_copy(update=dict(fields))

    def link(self, **changes: object) -> str:
        values = self.model_copy(update=changes).model_dump(exclude_defaults=True)
        return f"/review?{urlencode(values)}".removesuffix("?")


@router.get("/review")
def review(
    request: Request, corpus: CorpusDependency, asked: Annotated[Address, Query()]
) -> Response:
    workspace, quoter = corpus.workspace, Quoter(corpus)
    with workspace.database.reading():
        queue = Queue(corpus, asked.status, asked.q)
        here, items = _resolved(asked, queue)
        at = min(here.at, len(items) - 1) if here.at is not None else _undecided(items, 0) or 0
        first = max(at, 0) // _MENTIONS * _MENTIONS
        listed = [
            (item, quoter.quote(item.document, item.version, item.mention, item.mention.sentence))
            for item in items[first : first + _MENTIONS]
        ]
    nearby = max(queue.position(here.entry) - _ENTRIES_BEFORE, 0) if here.entry else 0
    return render(
        request,
        "review",
        here=here,
        is_at_end=asked.name is not None and here.name is None,
        items=items,
        listed=listed,
        first=first,
        at=at,
        page_size=_MENTIONS,
        entries=queue.entries[nearby : nearby + _ENTRIES],
        queued=len(queue.entries),
        other_names=queue.other_names()[:_ENTRIES],
        behind=has_pending_decisions(workspace) or workspace.snapshot != corpus.snapshot.folder,
    )


def _resolved(asked: Address, queue: Queue) -> tuple[Address, list[Item]]:
    """Where the step leads, and the mentions there."""
    entry = asked.entry
    if asked.name is None:
        return _first_undecided(asked, queue, queue.following(None))
    if entry and asked.step == "next":
        return _first_undecided(asked, queue, queue.following(entry))
    if entry and asked.step == "back":
        return _first_undecided(
            asked, queue, [*queue.preceding(entry), entry, *queue.following(entry)]
        )
    items, at = queue.items(asked.name, entry), asked.at
    if asked.step == "on":
        at = _undecided(items, at or 0)
        if entry and at is None:
            return _first_undecided(asked, queue, queue.following(entry))
    return asked.model_copy(update={"at": asked.at if at is None else at, "step": None}), items


def _first_undecided(
    asked: Address, queue: Queue, entries: Iterable[QueueEntry]
) -> tuple[Address, list[Item]]:
    for entry in entries:
        if _undecided(items := queue.items(entry.name, entry), 0) is not None:
            return asked.to(entry), items
    return asked.to(), []


def _undecided(items: list[Item], start: int) -> int | None:
    """The number of the first undecided mention from `start` on, or else of the first of all."""
    numbers = [number for number, item in enumerate(items) if not item.decision]
    return next((number for number in numbers if number >= start), numbers[0] if numbers else None)
