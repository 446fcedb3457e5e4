"""The entries of a book as triples. Each stretch of text is stated once, by its innermost entry."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgbot.graph.emission import Emission
from kgbot.graph.ntriples import integer, literal, node, term
from kgbot.records import Analysis, BookEntry, Span

_ENTRY = term("kg:entry")
# A withheld passage keeps its length in the document, as spaces after its mark.
_AFTER_MARK = re.compile("(?<=█) +")


def emit_entries(out: Emission, analysis: Analysis, end: int | None = None) -> None:
    """The entries that begin between `out.offset` and `end`, and the entry of each mention."""
    if not analysis.entries:
        return
    stretches = [(span, e) for span, e in _stretches(analysis.entries) if span.start < span.end]
    own = defaultdict(list)
    for span, entry in stretches:
        own[entry.start].append(span)
    # By its heading, each entry with all that it is nested in.
    lines: dict[Span | None, list[str]] = {None: []}
    for entry in analysis.entries:
        lines[entry.heading] = [_node(out, entry.heading), *lines[entry.parent]]
        if out.offset <= entry.start and (end is None or entry.start < end):
            _describe(out, entry, own[entry.start], lines[entry.parent])
    starts = [span.start for span, _ in stretches]
    nodes = [_node(out, entry.heading) for _, entry in stretches]
    for kind, mentions in (
        ("mention", analysis.mentions),
        ("person-mention", analysis.people),
        ("place-mention", analysis.places),
    ):
        stem = out.iris.within(kind, out.document.key)
        for mention in mentions:
            at = bisect_right(starts, mention.start) - 1
            if at >= 0 and mention.start < stretches[at][0].end:
                out.own.append(f"<{stem}{mention.start}-{mention.end}> {_ENTRY} {nodes[at]} .")


def _stretches(entries: Sequence[BookEntry]) -> Iterator[tuple[Span, BookEntry]]:
    """The text within entries, in order and cut where its innermost entry changes."""
    around: list[BookEntry] = []
    done = 0
    for entry in [*entries, None]:
        while around and (entry is None or around[-1].end <= entry.start):
            yield Span(done, around[-1].end), around[-1]
            done = around.pop().end
        if entry:
            if around:
                yield Span(done, entry.start), around[-1]
            around.append(entry)
            done = entry.start


def _describe(
    out: Emission, entry: BookEntry, stretches: Sequence[Span], around: Sequence[str]
) -> None:
    subject = _node(out, entry.heading)
    text = "\n\n".join(filter(None, (out.text_of(span).strip() for span in stretches)))
    out.own.say(
        subject,
        ("a", term("kg:Entry")),
        ("kg:document", out.node),
        ("kg:mention", out.mention_node(entry.name)),
        ("kg:about", node(out.iris.taxon(entry.taxon.key)) if entry.taxon else None),
        ("kg:parentEntry", around[0] if around else None),
        *(("kg:withinEntry", outer) for outer in around),
        ("kg:heading", literal(" ".join(out.text_of(entry.heading).split()))),
        ("kg:text", literal(_AFTER_MARK.sub("", text) if "█" in text else text)),
        ("kg:start", integer(entry.start)),
        ("kg:end", integer(entry.end)),
    )
    out.page(subject, entry)


def _node(out: Emission, heading: Span) -> str:
    return node(out.iris.mention(out.document.key, heading, "entry"))
