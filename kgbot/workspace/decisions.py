"""Curators' decisions: an append-only log in a file of its own, writable during a build."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec import json
from msgspec.structs import replace

from kgbot.errors import UsageError
from kgbot.records import Document, Mention, Record, Span, Taxon
from kgbot.workspace.anchors import Anchor, anchor_at
from kgbot.workspace.database import Database

Action = Literal["confirm", "reject", "relink", "add", "withhold", "undo"]

_SCHEMA = "CREATE TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT, decision TEXT NOT NULL)"


class Decision(Record, frozen=True):
    """One entry of the log.

    `document` and `anchor` say which passage the curator looked at. With `alike`, the decision
    holds for that name in every document. To withhold, there is either a `name` or a `document`;
    the latter's `text_digest` finds it again under any other key.
    """

    action: Action
    curator: str
    time: str = ""
    id: int = 0
    name: str | None = None
    label: str | None = None
    taxon: Taxon | None = None
    document: str | None = None
    anchor: Anchor | None = None
    alike: bool = False
    undoes: int | None = None
    text_digest: str | None = None

    def covers(self, mention: Mention) -> bool:
        """Whether a mention is alike. To confirm a link says nothing of other links."""
        taxon = mention.link.taxon
        agrees = taxon is None or self.taxon is None or taxon.key == self.taxon.key
        return mention.name == self.name and (self.action != "confirm" or agrees)


class Renaming(Record, frozen=True):
    """A metadata table gave a document another key, after the decision with the id `after`."""

    after: int
    old: str
    new: str


class Decisions:
    """Each method that writes returns the new entry. The next snapshot shows it."""

    def __init__(
        self,
        path: Path,
        renamings: Callable[[], Sequence[Renaming]],
        text_of: Callable[[str], str],
    ) -> None:
        self._text_of = text_of
        self._renamings = renamings
        self._database = Database(path)

    def confirm(
        self, document: Document, mention: Mention, curator: str, alike: bool = False
    ) -> Decision:
        """The mention is a plant name, and its link, if it has one, is right."""
        return self._judge("confirm", document, mention, mention.link.taxon, curator, alike)

    def reject(
        self, document: Document, mention: Mention, curator: str, alike: bool = False
    ) -> Decision:
        """The mention is no plant name."""
        return self._judge("reject", document, mention, None, curator, alike)

    def relink(
        self,
        document: Document,
        mention: Mention,
        taxon: Taxon | None,
        curator: str,
        alike: bool = False,
    ) -> Decision:
        """The mention means this taxon; with None, it is a plant name that stays unlinked."""
        return self._judge("relink", document, mention, taxon, curator, alike)

    def add(
        self,
        document: Document,
        span: Span,
        label: str,
        taxon: Taxon | None,
        curator: str,
        alike: bool = False,
    ) -> Decision:
        """The span is a plant name that the tagger missed."""
        quote = document.text[span.start : span.end]
        if span.start < 0 or span.end > len(document.text) or not quote.strip():
            raise UsageError("The passage to add is empty or lies outside the document.")
        start = span.start + len(quote) - len(quote.lstrip())
        anchor = anchor_at(document, Span(start, start + len(quote.strip())))
        added = Decision("add", curator, name=" ".join(quote.split()), label=label, taxon=taxon)
        return self._append(replace(added, document=document.key, anchor=anchor, alike=alike))

    def withhold_name(self, name: str, curator: str) -> Decision:
        if not name.strip():
            raise UsageError("The name to withhold is empty.")
        return self._append(Decision("withhold", curator, name=" ".join(name.split()), alike=True))

    def withhold_document(self, key: str, curator: str) -> Decision:
        """The document with this key, and every other with the same text."""
        digest = text_digest(text) if (text := self._text_of(key)) else None
        ban = Decision("withhold", curator, document=key, alike=bool(digest), text_digest=digest)
        return self._append(ban)

    def undo(self, decision: int, curator: str) -> Decision:
        if decision not in {active.id for active in self.active()}:
            raise UsageError(f"There is no decision {decision} to undo.")
        return self._append(Decision("undo", curator, undoes=decision))

    def log(self) -> list[Decision]:
        """Every entry, oldest first, under the key that its document has now."""
        if not self._begun:
            return []
        rows = self._database.rows("SELECT id, decision FROM log ORDER BY id")
        log = [replace(json.decode(entry, type=Decision), id=number) for number, entry in rows]
        for renaming in self._renamings():
            for index, entry in enumerate(log):
                if entry.document == renaming.old and entry.id <= renaming.after:
                    log[index] = replace(entry, document=renaming.new)
        return log

    def active(self) -> list[Decision]:
        return in_force(self.log())

    @property
    def _begun(self) -> bool:
        return self._database.path.exists() and self._database.version > 0

    def _judge(
        self,
        action: Action,
        document: Document,
        mention: Mention,
        taxon: Taxon | None,
        curator: str,
        alike: bool,
    ) -> Decision:
        decision = Decision(action, curator, name=mention.name, label=mention.label, taxon=taxon)
        anchor = anchor_at(document, mention)
        return self._append(replace(decision, document=document.key, anchor=anchor, alike=alike))

    def _append(self, decision: Decision) -> Decision:
        if not self._begun:
            self._database.set_up(_SCHEMA, 1)
        decision = replace(decision, time=timestamp())
        entry = json.encode(decision).decode()
        return replace(decision, id=self._database.run("INSERT INTO log VALUES (NULL, ?)", entry))


def in_force(log: Sequence[Decision]) -> list[Decision]:
    """The decisions that were not undone, oldest first. A later one overrules an earlier one."""
    undone = {entry.undoes for entry in log}
    return [entry for entry in log if entry.action != "undo" and entry.id not in undone]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.replace("\r", "").encode(errors="surrogatepass")).hexdigest()


def timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
