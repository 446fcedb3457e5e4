"""The review queue as a curator walks through it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kgbot.records import Mention
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.curating.namesakes import namesakes_in
from kgbot.workspace.decisions import Decision
from kgbot.workspace.review import QueueEntry, mentions_by_name, review_queue
from kgbot.workspace.stored import ReviewStatus
from kgbot.workspace.workspace import Workspace


class Item(NamedTuple):
    """A mention as it is now, in a stored version of a document."""

    document: str
    version: int
    mention: Mention
    decision: Decision | None


class Queue:
    """The entries that have a status and some typed letters, less those just decided on.

    A place in it is an entry's `order`, not a number, so it stays true while the queue shrinks.
    """

    def __init__(self, corpus: Corpus, status: ReviewStatus | None, typed: str) -> None:
        self._corpus, self._typed = corpus, " ".join(typed.casefold().split())
        self._letters = " ".join(typed.lower().split())
        workspace = corpus.workspace
        pending = [each for each in workspace.decisions.pending() if each.is_everywhere]
        names = {decision.name for decision in pending}
        self.entries = [
            entry
            for entry in _stored_queue(workspace, workspace.snapshot)
            if status in (None, entry.status) and self._typed in entry.name.casefold()
            if entry.name not in names or not any(_settles(each, entry) for each in pending)
        ]

    def position(self, entry: QueueEntry) -> int:
        """The number of entries before it, whether or not it is still there itself."""
        return bisect_left(self.entries, entry.order, key=lambda each: each.order)

    def following(self, entry: QueueEntry | None) -> Iterator[QueueEntry]:
        first = bisect_right(self.entries, entry.order, key=lambda each: each.order) if entry else 0
        return (each for each in self.entries[first:] if not entry or each[:3] != entry[:3])

    def preceding(self, entry: QueueEntry) -> Iterator[QueueEntry]:
        return reversed(self.entries[: self.position(entry)])

    def other_names(self) -> list[tuple[str, int]]:
        """The names with the typed letters, in the queue or not; exact ones, then the commonest."""
        if not self._typed:
            return []
        found = mentions_by_name(self._corpus.workspace.database, self._letters).items()
        return sorted(
            found, key=lambda pair: (pair[0].casefold() != self._typed, -pair[1], pair[0])
        )

    def items(self, name: str, entry: QueueEntry | None = None) -> list[Item]:
        """The mentions of a name, or those that the pipeline put into an entry, decided or not."""
        items = []
        for key, own in namesakes_in(self._corpus, name).items():
            for mention in own.mentions:
                seen = own.desk.as_found(mention)
                if not entry or (seen and seen.key == (entry.taxon, entry.status)):
                    items.append(
                        Item(key, own.version, mention, own.desk.decided.get(mention.start))
                    )
        return items


@lru_cache(maxsize=1)
def _stored_queue(workspace: Workspace, _snapshot: Path | None) -> list[QueueEntry]:
    return review_queue(workspace.database)


def _settles(decision: Decision, entry: QueueEntry) -> bool:
    if decision.name != entry.name:
        return False
    if decision.queued:
        return decision.queued.key == (entry.taxon, entry.status)
    spares_links = decision.action == "confirm" and decision.taxon is not None
    return not spares_links or entry.taxon in (None, decision.taxon and decision.taxon.key)
