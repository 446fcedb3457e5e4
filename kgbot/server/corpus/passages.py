"""Passages as they are quoted and cited."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.passages.contents import Entry, Subject
from kgbot.passages.index import StoredPassage
from kgbot.passages.quoting import shown
from kgbot.passages.words import Words
from kgbot.records import Span
from kgbot.server.addresses import cited_page
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.concordance import Numbers
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.workspace.withholding import merged

# Of a long sentence, so many characters are quoted on either side of a mark.
_CONTEXT = 220
_MOST_ACTS = 100


class Finding(NamedTuple):
    span: Span
    subject: Subject
    curated: bool


@dataclass(frozen=True)
class Passage:
    """A sentence. `findings` are those that were asked for, in text order."""

    work: Work
    start: int
    language: str
    entry: Entry | None
    stored: StoredPassage
    findings: list[Finding]

    @property
    def text(self) -> str:
        return shown(self.stored.text).strip()

    @property
    def focus(self) -> int:
        """The offset that a reader is taken to."""
        return self.findings[0].span.start if self.findings else self.start

    @property
    def pages(self) -> str | None:
        """As printed: "12", or "12–13"."""
        labels = dict.fromkeys(filter(None, [self.stored.page, self.stored.last_page]))
        return "–".join(labels) or None

    @property
    def locator(self) -> str | None:
        return locator(self.pages, self.stored.scan)

    @property
    def link(self) -> str:
        return cited_page(self.work.key, self.start, self.text)

    def pieces(self, words: Words | None = None) -> list[tuple[str, bool]]:
        """The quotation in runs, each with whether it is marked. Long unmarked ones are cut."""
        text, spans, done = "", [], 0
        for span in merged(finding.span for finding in self.findings):
            start, end = span.start - self.start, span.end - self.start
            text += shown(self.stored.text[done:start])
            before, text, done = len(text), text + shown(self.stored.text[start:end]), end
            spans.append(Span(before, len(text)))
        text += shown(self.stored.text[done:])
        spans = merged([*spans, *(words.find(text) if words else ())])
        cuts = [0, *(at for span in spans for at in (span.start, span.end)), len(text)]
        runs = [text[start:end] for start, end in pairwise(cuts)]
        return [
            (run, True) if at % 2 else (_shortened(run, at > 0, at < len(runs) - 1), False)
            for at, run in enumerate(runs)
        ]


def locator(pages: str | None, scan: int | None) -> str | None:
    """A page's place in the file is never passed off as its printed number."""
    if pages:
        return f"{'pp.' if '–' in pages else 'p.'} {pages}"
    return f"scan {scan}" if scan else None


def passages_at(corpus: Corpus, rows: Numbers, findings: Iterable[int] = ()) -> Iterator[Passage]:
    """Both are rows of the concordance."""
    concordance = corpus.concordance
    found, table = concordance.found, concordance.passages
    within = defaultdict(list)
    for at in sorted(set(findings), key=found.start.item):
        span = Span(found.start.item(at), found.end.item(at))
        subject = concordance.subjects.records[found.subject.item(at)]
        within[found.passage.item(at)].append(Finding(span, subject, found.curated.item(at)))
    stored = corpus.index.passages(table.id[rows].tolist())
    for row in rows.tolist():
        if text := stored.get(table.id.item(row)):
            yield Passage(
                corpus.documents[table.document[row]],
                table.start.item(row),
                table.language[row],
                concordance.entries[table.entry.item(row)],
                text,
                within[row],
            )


def acts_on(corpus: Corpus, selection: Selection) -> list[Passage]:
    """The first passage of each document in which the chosen names are published as new."""
    hits = Hits(corpus, replace(selection, kind="act"))
    found = passages_at(corpus, hits.passages[:_MOST_ACTS], hits.findings.tolist())
    return [next(own) for _, own in groupby(found, lambda passage: passage.work)]


def _shortened(run: str, follows_mark: bool, precedes_mark: bool) -> str:
    if len(run) <= 2.5 * _CONTEXT:
        return run
    head = run[:_CONTEXT].rsplit(" ", 1)[0] if follows_mark or not precedes_mark else ""
    tail = run[-_CONTEXT:].split(" ", 1)[-1] if precedes_mark else ""
    return f"{head} … {tail}"
