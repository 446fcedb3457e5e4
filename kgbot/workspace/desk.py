"""Which mentions a decision takes, which decision holds where several meet, and what it changes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.records import Analysis, BookEntry, Document, Link, Mention, Section, Span
from kgbot.structure.sections import find_sections, section_at
from kgbot.workspace.anchors import free_standing, locate
from kgbot.workspace.decisions import Decision, Scope, Seen
from kgbot.workspace.review import review_status

_SENTENCE_REACH = 500
_START, _END = attrgetter("start"), attrgetter("end")
# A narrower decision holds against a wider one. Of two that are equally wide, the later holds.
_WIDTH: dict[Scope, int] = {"passage": 0, "entry": 1, "book": 2, "queue": 3, "all": 3}


class Reach(NamedTuple):
    """The places that a decision takes, and the mentions that it leaves to narrower decisions."""

    taken: list[Span]
    spared: list[Span]


class Desk:
    """One document's mentions while decisions are applied to them, oldest first.

    `mentions` includes the rejected ones. By a mention's start, `decided` has the decision that
    holds, and `overruled` the ids of the others that bear on it. `anchored` has the start of the
    mention on which each decision was made, and `applied` the ids of all that found anything.
    """

    def __init__(self, document: Document, analysis: Analysis, backbone: Backbone) -> None:
        self.document = document
        self.mentions = list(analysis.mentions)
        self.decided: dict[int, Decision] = {}
        self.overruled: dict[int, list[int]] = {}
        self.anchored: dict[int, int] = {}
        self.applied: set[int] = set()
        self._analysis = analysis
        self._backbone = backbone
        self._named: defaultdict[str | None, list[Span]] = defaultdict(list)
        for mention in self.mentions:
            self._named[mention.name].append(mention)

    def apply(self, decision: Decision, is_own: bool) -> None:
        """`is_own` says that the decision was made on this document."""
        if not (is_own or decision.is_everywhere):
            return
        if decision.taxon and (current := self._backbone.current(decision.taxon)):
            decision = replace(decision, taxon=current)
        anchor = decision.anchor if is_own else None
        passage = locate(anchor, self.document.text) if anchor else None
        taken, spared = self.reach(decision, passage)
        for span in spared:
            self.overruled.setdefault(span.start, []).append(decision.id)
        for span in taken:
            self._decide_at(span, decision)
        if passage:
            self.anchored[decision.id] = passage.start
        if taken or spared:
            self.applied.add(decision.id)

    def reach(self, decision: Decision, passage: Span | None) -> Reach:
        """What a decision would do now. It always takes the `passage` on which it is made."""
        found = Reach([], [])
        for span in self._alike(decision, passage):
            if not passage or span.end <= passage.start or passage.end <= span.start:
                holder = self.decided.get(span.start)
                is_spared = holder and _WIDTH[holder.scope] < _WIDTH[decision.scope]
                (found.spared if is_spared else found.taken).append(span)
        found.taken.extend([passage] if passage else ())
        return found

    def named(self, name: str | None) -> list[Mention]:
        """The mentions of a name as they are now, in text order."""
        spans = self._named.get(name, ())
        indexes = sorted({at for span in spans for at in overlapping(self.mentions, span)})
        return [self.mentions[at] for at in indexes if self.mentions[at].name == name]

    def as_found(self, span: Span) -> Seen | None:
        """What the pipeline made of a mention, which is what puts it into an entry of the queue."""
        found = mention_at(self._analysis.mentions, span)
        return Seen(found.link.taxon, review_status(found)) if found else None

    def entry_around(self, span: Span) -> BookEntry | None:
        """The innermost entry of the book."""
        around = (each for each in self._analysis.entries if each.start <= span.start < each.end)
        return max(around, key=_START, default=None)

    def _alike(self, decision: Decision, passage: Span | None) -> Iterator[Span]:
        """The places within the decision's scope where its name stands."""
        within: Span | None = None
        if decision.scope == "entry":
            within = passage and self.entry_around(passage)
        if decision.scope == "passage" or (decision.scope == "entry" and not within):
            return
        spans: list[Span] = [each for each in self.named(decision.name) if decision.covers(each)]
        if queued := decision.queued:
            taxon = queued.taxon and (self._backbone.current(queued.taxon) or queued.taxon)
            entry = replace(queued, taxon=taxon).key
            spans = [each for each in spans if (seen := self.as_found(each)) and seen.key == entry]
        if decision.action == "add" and decision.name:
            words = free_standing(self.document.text, decision.name)
            spans += [span for span in words if not overlapping(self.mentions, span)]
        yield from (span for span in spans if not within or within.start <= span.start < within.end)

    def _decide_at(self, span: Span, decision: Decision) -> None:
        """The curator's span holds, also where a later model draws another or none."""
        mention, place = mention_at(self.mentions, span), overlapping(self.mentions, span)
        if not mention and decision.action == "reject":
            return
        overruled: list[int] = []
        for former in self.mentions[place.start : place.stop]:
            overruled += self.overruled.pop(former.start, ())
            overruled += [self.decided.pop(former.start).id] if former.start in self.decided else ()
        mention = _as_decided(mention or self._new_mention(span, decision), decision)
        self.mentions[place.start : place.stop] = [mention]
        self.decided[span.start] = decision
        if overruled:
            self.overruled[span.start] = overruled

    def _new_mention(self, span: Span, decision: Decision) -> Mention:
        text = self.document.text[span.start : span.end]
        label = decision.label or "lat_species"
        sentence, language = self._sentence_around(span, label)
        name = decision.name or text
        self._named[name].append(span)
        mention = Mention(span.start, span.end, text, name, label, 1.0, language, sentence)
        return replace(mention, section=section_at(self._sections, span.start))

    @cached_property
    def _sections(self) -> tuple[Section, ...]:
        return find_sections(self.document)

    def _sentence_around(self, span: Span, label: str) -> tuple[Span, str]:
        from kgbot.text.language import sentence_languages
        from kgbot.text.tokens import tokenize

        at = overlapping(self.mentions, span).start
        for mention in self.mentions[max(at - 1, 0) : at + 1]:
            if mention.sentence.start <= span.start and span.end <= mention.sentence.end:
                return mention.sentence, mention.language
        offset = max(span.start - _SENTENCE_REACH, 0)
        tokens = tokenize(self.document.text[offset : span.end + _SENTENCE_REACH])
        start, end, language = span.start, span.end, label.partition("_")[0]
        for number, found in enumerate(sentence_languages(tokens, self.document.language)):
            sentence = tokens.sentence_span(number)
            if sentence.start + offset < span.end and sentence.end + offset > span.start:
                start, end = min(start, sentence.start + offset), max(end, sentence.end + offset)
                language = found
        return Span(start, end), language


def overlapping(mentions: Sequence[Mention], span: Span) -> range:
    """The positions of the mentions that share any text with the span."""
    first = bisect_right(mentions, span.start, key=_END)
    return range(first, max(first, bisect_left(mentions, span.end, key=_START)))


def mention_at(mentions: Sequence[Mention], span: Span) -> Mention | None:
    """The mention that has exactly this span."""
    found = (mentions[at] for at in overlapping(mentions, span))
    return next((m for m in found if (m.start, m.end) == (span.start, span.end)), None)


def _as_decided(mention: Mention, decision: Decision) -> Mention:
    if decision.action == "reject":
        return mention
    link, relabelled = mention.link, decision.relabels and decision.label != mention.label
    if relabelled and decision.label:
        mention = replace(mention, label=decision.label, foreign=None, spelt_out=None)
    if decision.taxon is None:
        link = link if decision.action == "confirm" else Link(candidates=link.candidates)
    elif relabelled or link.taxon is None or link.taxon.key != decision.taxon.key:
        base_form = None if mention.scientific or relabelled else link.matched_name
        link = Link(decision.taxon, "curated", 1.0, base_form, (), ("A curator decided so.",))
    return replace(mention, link=link)
