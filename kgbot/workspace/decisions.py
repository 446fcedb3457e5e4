"""Curators' decisions: a log in a file of its own, which can be written during a build."""

import hashlib
import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path
from typing import Literal, Protocol

from msgspec import json
from msgspec.structs import replace

from kgbot.errors import InputError, UsageError, WorkspaceError
from kgbot.records import Document, Mention, Record, Span, Taxon
from kgbot.workspace.anchors import Anchor, anchor_at
from kgbot.workspace.database import Database
from kgbot.workspace.locks import alone, replace_durably
from kgbot.workspace.review import review_status
from kgbot.workspace.stored import ReviewStatus
from kgbot.workspace.use_curation import UseVerdict

Action = Literal["confirm", "reject", "relink", "add", "correct", "withhold", "undo"]
Scope = Literal["passage", "entry", "book", "queue", "all"]
# A scope as it is stored, and given in Python: False is the passage alone, and True is all.
Alike = bool | Literal["entry", "book", "queue"]

_HASH_STEP = 1 << 22
_MOST_IDS = 1 << 40
_TIME = "%Y-%m-%dT%H:%M:%SZ"
_SCHEMA = """CREATE TABLE IF NOT EXISTS log
    (id INTEGER PRIMARY KEY AUTOINCREMENT, decision TEXT NOT NULL)"""
# In SQLite's header, the journal mode (2 with a write-ahead log), and the count of changes.
_JOURNAL_MODE, _HEADER_BYTES = slice(18, 19), 28


class Seen(Record, frozen=True):
    """A mention's link, and why it was in the review queue, if it was."""

    taxon: Taxon | None = None
    status: ReviewStatus | None = None

    @property
    def key(self) -> tuple[str | None, ReviewStatus | None]:
        return self.taxon.key if self.taxon else None, self.status


class Decision(Record, frozen=True):
    """One entry of the log. `id` is its number there, and `uid` tells it apart in any log.

    `document` and `anchor` say which passage the curator looked at, and `seen` how it was linked.
    With `alike`, the decision also holds for that name elsewhere: in the book's "entry" around the
    passage, in its "book", in the entry of the "queue" that `queued` describes, or with True in
    every document. If it `relabels`, the mentions get its `label`.

    To withhold, there is either a `document`, or a `name` with the `taxa` that it means. A decision
    on a `use` has its clause as the anchor.

    A decision follows its text: `document` is the key that the text has now, if any. `text_digest`
    is the text's hash when the decision was made, and `later_digests` are those after each edit.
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
    alike: Alike = False
    undoes: int | None = None
    text_digest: str | None = None
    later_digests: tuple[str, ...] = ()
    taxa: tuple[Taxon, ...] = ()
    uid: str = ""
    use: UseVerdict | None = None
    seen: Seen | None = None
    queued: Seen | None = None
    relabels: bool = False

    @property
    def scope(self) -> Scope:
        return self.alike if isinstance(self.alike, str) else "all" if self.alike else "passage"

    @property
    def is_everywhere(self) -> bool:
        """Whether it may bear on any document."""
        return bool(self.name) and self.scope in ("queue", "all")

    @property
    def is_on_mention(self) -> bool:
        return self.action not in ("withhold", "undo") and not self.use

    @property
    def digests(self) -> tuple[str, ...]:
        return (self.text_digest, *self.later_digests) if self.text_digest else self.later_digests

    def is_about(self, key: str, digest: str) -> bool:
        """Whether it was made on the document with this key and this `text_digest`."""
        return key == self.document or digest in self.digests

    def covers(self, mention: Mention) -> bool:
        """Whether a mention is alike. To confirm, or to add with no taxon, spares other links."""
        taxon = mention.link.taxon
        if self.action == "add" and taxon and not self.taxon:
            return False
        agrees = taxon is None or self.taxon is None or taxon.key == self.taxon.key
        return mention.name == self.name and (self.action != "confirm" or agrees)


class Renaming(Record, frozen=True):
    """How kgbot 0.1 noted that a document got another key, after the decision with id `after`."""

    after: int
    old: str
    new: str


class Applied(Record, frozen=True):
    """The decisions in force in a snapshot, and the highest id that the workspace has seen.

    A snapshot of kgbot 0.1 has only the latter.
    """

    decisions: tuple[Decision, ...] | None = None
    last: int = 0


class Snapshots(Protocol):
    """What the log needs to know of the rest of its workspace."""

    def applied(self) -> Applied: ...

    def renamings(self) -> Sequence[Renaming]: ...

    def text(self, key: str) -> str: ...


class Decisions:
    """Each method that decides returns the new entry. The next snapshot shows it.

    The file is never changed in place, only replaced, so that a copy of it is whole at any moment.
    """

    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self._folder = folder
        self._path = folder / "decisions.sqlite"
        self._snapshots = snapshots
        # The server asks with every request, so both are kept with the state that they are of.
        self._last_read: tuple[object, list[Decision]] = (None, [])
        self._last_log: tuple[object, list[Decision]] = (None, [])

    def confirm(
        self, document: Document, mention: Mention, curator: str, alike: Alike = False
    ) -> Decision:
        """The mention is a plant name, and its link, if it has one, is right."""
        decision = judgement("confirm", mention, mention.link.taxon, curator, alike)
        return self.append_at(decision, document, mention)

    def reject(
        self, document: Document, mention: Mention, curator: str, alike: Alike = False
    ) -> Decision:
        """The mention is no plant name."""
        return self.append_at(judgement("reject", mention, None, curator, alike), document, mention)

    def relink(
        self,
        document: Document,
        mention: Mention,
        taxon: Taxon | None,
        curator: str,
        alike: Alike = False,
    ) -> Decision:
        """The mention means this taxon; with None, it is a plant name that stays unlinked."""
        return self.append_at(
            judgement("relink", mention, taxon, curator, alike), document, mention
        )

    def add(
        self,
        document: Document,
        span: Span,
        label: str,
        taxon: Taxon | None,
        curator: str,
        alike: Alike = False,
    ) -> Decision:
        """The span is a plant name that the tagger missed."""
        quote = document.text[span.start : span.end]
        if span.start < 0 or span.end > len(document.text) or not quote.strip():
            raise UsageError("The passage to add is empty or lies outside the document.")
        start = span.start + len(quote) - len(quote.lstrip())
        added = addition(quote, label, taxon, curator, alike)
        return self.append_at(added, document, Span(start, start + len(quote.strip())))

    def judge_use(
        self, document: Document, clause: Span, verdict: UseVerdict, curator: str
    ) -> Decision:
        """Reject a use, or correct it if the verdict has a correction."""
        if verdict.correction:
            verdict.correction.check()
        decision = Decision("correct" if verdict.correction else "reject", curator, use=verdict)
        return self.append_at(decision, document, clause)

    def withhold_name(self, name: str, curator: str, word_only: bool = False) -> Decision:
        """Withhold the passages with this name, in any of its forms.

        A plant's name stands for the plant: its taxon's descendants go too, under all their names.
        With `word_only`, a vernacular name does not, and the plant stays under its other names.
        """
        return self.append(self.name_withholding(name, curator, word_only))

    def withhold_document(self, key: str, curator: str) -> Decision:
        """Withhold the document with this key, and every other with the same text."""
        return self.append(self.document_withholding(key, curator))

    def name_withholding(self, name: str, curator: str, word_only: bool = False) -> Decision:
        """The decision that `withhold_name` would store."""
        from kgbot.backbone.lookup import open_backbone
        from kgbot.linking.lists import ListLinker

        if not any(map(str.isalnum, name)):
            raise UsageError("The name to withhold is empty.")
        decision = Decision("withhold", curator, name=" ".join(name.split()), alike=True)
        link = None if word_only else ListLinker(open_backbone(self._folder)).link_offline(name)
        if link is None or link.match == "fuzzy":
            return decision
        return replace(decision, taxa=(link.taxon,) if link.taxon else link.candidates)

    def document_withholding(self, key: str, curator: str) -> Decision:
        """The decision that `withhold_document` would store."""
        digest = text_digest(text) if (text := self._snapshots.text(key)) else None
        return Decision("withhold", curator, document=key, alike=bool(digest), text_digest=digest)

    def undo(self, decision: int, curator: str) -> Decision:
        if decision not in {active.id for active in self.active()}:
            raise UsageError(f"There is no decision {decision} to undo.")
        return self.append(Decision("undo", curator, undoes=decision))

    def append_at(self, decision: Decision, document: Document, passage: Span) -> Decision:
        """Store a decision as made on this passage."""
        anchor, digest = anchor_at(document, passage), text_digest(document.text)
        return self.append(
            replace(decision, document=document.key, anchor=anchor, text_digest=digest)
        )

    def append(self, decision: Decision) -> Decision:
        with self._changing() as log:
            uid = os.urandom(8).hex()
            log.append(replace(decision, id=self._last_id(log) + 1, time=timestamp(), uid=uid))
        return log[-1]

    def log(self) -> list[Decision]:
        """Every entry, oldest first, under the key that its document has now."""
        known, log = self._last_log
        if (state := (self._stamp(), self._snapshots.applied())) != known:
            if self._lost_withholdings(log := self._read()):
                with self._changing() as log:
                    pass  # That puts them back.
            self._last_log = state, (log := self._followed(log))
        return list(log)

    def active(self) -> list[Decision]:
        return in_force(self.log())

    def applied(self) -> list[Decision]:
        """The decisions that the current snapshot reflects."""
        applied = self._snapshots.applied()
        if applied.decisions is not None:
            return list(applied.decisions)
        # kgbot 0.1 hid less, so its withholdings are to be applied again.
        earlier = in_force([entry for entry in self.log() if entry.id <= applied.last])
        return [decision for decision in earlier if decision.action != "withhold"]

    def pending(self) -> list[Decision]:
        """The decisions in force that the current snapshot does not yet reflect."""
        return not_among(self.active(), self.applied())

    def save_whereabouts(self) -> None:
        """Write into the file where the snapshot has found each decision's text."""
        if self._followed(log := self._read()) != log:
            with self._changing() as log:
                log[:] = self._followed(log)

    def export(self) -> Iterator[str]:
        """The log as text, with one entry a line in JSON."""
        return (json.encode(entry).decode() + "\n" for entry in self.log())

    def merge(self, entries: Sequence[Decision]) -> int:
        """Add those entries from `parse_decisions` that this log lacks, and return their number."""
        with self._changing() as log:
            own = {entry.uid: entry.id for entry in log}
            before, last, ids = len(log), self._last_id(log), dict[int | None, int]()
            for entry in entries:
                if entry.uid not in own:
                    # An entry keeps its id where it can, since the id is in its IRI.
                    own[entry.uid] = last = max(entry.id, last + 1)
                    log.append(replace(entry, id=last, undoes=ids.get(entry.undoes)))
                ids[entry.id] = own[entry.uid]
            return len(log) - before

    def _last_id(self, log: Sequence[Decision]) -> int:
        """An older copy of the file may have been put back, but no id is used twice."""
        return max(log[-1].id if log else 0, self._snapshots.applied().last)

    def _lost_withholdings(self, log: Sequence[Decision]) -> list[Decision]:
        """Those that an older copy of the file lacks. Only an undoing may end a withholding."""
        applied = self._snapshots.applied().decisions or ()
        return not_among([each for each in applied if each.action == "withhold"], log)

    def _followed(self, log: Sequence[Decision]) -> list[Decision]:
        """Where the texts are now is for the snapshot to say, whichever copy the log is from."""
        applied = {each.uid: each for each in self._snapshots.applied().decisions or ()}
        return [
            replace(entry, document=twin.document, later_digests=twin.later_digests)
            if (twin := applied.get(entry.uid))
            else entry
            for entry in log
        ]

    def _read(self) -> list[Decision]:
        known, log = self._last_read
        if (stamp := self._stamp()) != known:
            log = self._read_file() if stamp else []
            self._last_read = stamp, log
        return list(log)

    def _stamp(self) -> tuple[bytes, int, int] | None:
        """Changes with the file, also within one tick of the clock."""
        try:
            with self._path.open("rb") as file:
                status = os.fstat(file.fileno())
                return file.read(_HEADER_BYTES), status.st_ino, status.st_mtime_ns
        except FileNotFoundError:
            return None

    def _read_file(self) -> list[Decision]:
        with suppress(WorkspaceError):  # A workspace may be read-only.
            self._end_write_ahead_log()
        with closing(Database(self._path)) as database:
            sql = "SELECT id, decision FROM log ORDER BY id"
            rows = database.all(sql) if database.version else []
        renamings, log = self._snapshots.renamings(), []
        for number, text in rows:
            entry = replace(json.decode(text, type=Decision), id=number)
            if not entry.uid:  # As kgbot 0.1 wrote it.
                entry = replace(entry, uid=text_digest(f"{number} {text}")[:16])
                for renaming in renamings:
                    if entry.document == renaming.old and number <= renaming.after:
                        entry = replace(entry, document=renaming.new)
            log.append(entry)
        return log

    def _end_write_ahead_log(self) -> None:
        """kgbot 0.1 kept the latest decisions in a second file, which a backup would miss."""
        if (stamp := self._stamp()) and stamp[0][_JOURNAL_MODE] == b"\2":
            with closing(Database(self._path)) as database:
                database.run("PRAGMA journal_mode = DELETE")

    @contextmanager
    def _changing(self) -> Iterator[list[Decision]]:
        """The log, to append to or to replace entries of. It is on disk when the block ends."""
        with alone(self._folder / "decisions.lock"):
            self._end_write_ahead_log()
            log = self._read()
            stored = list(log)
            for lost in self._lost_withholdings(log):
                is_free = not log or lost.id > log[-1].id
                log.append(lost if is_free else replace(lost, id=self._last_id(log) + 1))
            yield log
            if changed := [new for new, old in zip_longest(log, stored) if new is not old]:
                self._replace_file(changed)
                self._last_read = self._stamp(), list(log)

    def _replace_file(self, entries: Sequence[Decision]) -> None:
        path = self._path.resolve()
        draft = path.with_name(f"{path.name}.new")
        draft.unlink(missing_ok=True)
        if path.exists():
            shutil.copy(path, draft)
        with closing(Database(draft)) as database:
            database.run("PRAGMA journal_mode = OFF")
            with database.writing():
                database.run(_SCHEMA)
                database.run("PRAGMA user_version = 1")
                rows = ((entry.id, json.encode(entry).decode()) for entry in entries)
                database.run_many("INSERT OR REPLACE INTO log VALUES (?, ?)", rows)
        replace_durably(draft, path)


def judgement(
    action: Action, mention: Mention, taxon: Taxon | None, curator: str, alike: Alike
) -> Decision:
    """A decision on a mention, for `Decisions.append_at`."""
    seen = Seen(mention.link.taxon, review_status(mention))
    decision = Decision(action, curator, name=mention.name, label=mention.label, taxon=taxon)
    return replace(
        decision, alike=_checked(alike), seen=seen, queued=seen if alike == "queue" else None
    )


def addition(quote: str, label: str, taxon: Taxon | None, curator: str, alike: Alike) -> Decision:
    """The decision that these words are a plant name, for `Decisions.append_at`."""
    if alike == "queue":
        raise UsageError("A name that is added is in no entry of the queue.")
    name = " ".join(quote.split())
    return Decision("add", curator, name=name, label=label, taxon=taxon, alike=_checked(alike))


def alike_for(scope: Scope) -> Alike:
    return False if scope == "passage" else True if scope == "all" else scope


def _checked(alike: Alike) -> Alike:
    """Any other value would leave a log that cannot be read."""
    if not isinstance(alike, bool) and alike not in ("entry", "book", "queue"):
        raise UsageError(f'alike is False, "entry", "book", "queue" or True, and not {alike!r}.')
    return alike


def parse_decisions(exported: bytes) -> list[Decision]:
    """The entries in a file from `Decisions.export`, or in several that were joined."""
    entries, ids = [], set()
    for number, line in enumerate(exported.removeprefix(BOM_UTF8).splitlines(), 1):
        if not line.strip():
            continue
        try:
            entry = json.decode(line, type=Decision)
            datetime.strptime(entry.time, _TIME)
            if entry.use and entry.use.correction:
                entry.use.correction.check()
        except (ValueError, UsageError) as error:
            raise InputError(f"line {number} is no decision: {error}.") from error
        if not entry.uid or not 0 < entry.id < _MOST_IDS:
            raise InputError(f"line {number} is no decision: it lacks its uid or its id.")
        if entry.action == "undo" and entry.undoes not in ids:
            raise InputError(f"line {number} undoes a decision that no earlier line has.")
        entries.append(entry)
        ids.add(entry.id)
    return entries


def not_among(decisions: Iterable[Decision], others: Iterable[Decision]) -> list[Decision]:
    known = {other.uid for other in others}
    return [decision for decision in decisions if decision.uid not in known]


def in_force(log: Sequence[Decision]) -> list[Decision]:
    """The decisions that were not undone, oldest first."""
    undone = {entry.undoes for entry in log}
    return [entry for entry in log if entry.action != "undo" and entry.id not in undone]


def text_digest(text: str) -> str:
    """A text's hash, whatever its line ends. It is taken in steps, since a text may be huge."""
    digest = hashlib.sha256()
    for start in range(0, len(text), _HASH_STEP):
        step = text[start : start + _HASH_STEP]
        digest.update(step.replace("\r", "").encode(errors="surrogatepass"))
    return digest.hexdigest()


def timestamp() -> str:
    return datetime.now(UTC).strftime(_TIME)
