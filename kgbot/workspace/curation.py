"""Lay curators' decisions over what the pipeline found."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property
from operator import attrgetter

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.records import Analysis, BookEntry, Document, Link, Mention, Record, Section, Span
from kgbot.structure.sections import find_sections, section_at
from kgbot.workspace.anchors import locate, whole_words
from kgbot.workspace.blocks import FINDINGS, spans_of
from kgbot.workspace.decisions import Decision, text_digest
from kgbot.workspace.stored import ReviewStatus
from kgbot.workspace.use_curation import decided_uses
from kgbot.workspace.withholding import Hidden, blacked_out, touches, withheld_names
from kgbot.workspace.workspace import Workspace

SURE_CONFIDENCE = 0.8
# A link's score is the chance that it is right, and the linker leaves most under 0.7 unlinked.
SURE_SCORE = 0.8
_SENTENCE_REACH = 500
_QUOTED = re.compile("“.*?”")
MENTION_KINDS = ("mentions", "people", "places")
_START, _END = attrgetter("start"), attrgetter("end")


class Curated(Record, frozen=True):
    """A document and its analysis as they may be published.

    The `hidden` passages are blacked out in the text, which keeps its length. `decided` has the
    decision on each remaining mention, by its start. `applied` lists the decisions that found their
    passage or name here. `unauthored` are its scientific names whose authors may not be shown.
    """

    document: Document
    analysis: Analysis
    decided: dict[int, Decision]
    rejected: tuple[tuple[Mention, Decision], ...] = ()
    applied: tuple[int, ...] = ()
    withheld: bool = False
    hidden: tuple[Span, ...] = ()
    unauthored: frozenset[str] = frozenset()


def curated(workspace: Workspace, key: str, backbone: Backbone | None = None) -> Curated:
    """A document of the current snapshot with all decisions so far, pending ones too."""
    with workspace.database.reading():
        document, analysis = workspace.document(key), workspace.analysis(key)
    decisions = workspace.decisions.active()
    if not decisions:
        return Curated(document, analysis, {})
    return curate(document, analysis, decisions, backbone or open_backbone(workspace.folder))


def curate(
    document: Document, analysis: Analysis, decisions: Sequence[Decision], backbone: Backbone
) -> Curated:
    """`decisions` are those in force, oldest first."""
    result = curate_mentions(document, analysis, decisions, backbone)
    return without_lost_facts(result, analysis) if result.applied else result


def curate_mentions(
    document: Document, analysis: Analysis, decisions: Sequence[Decision], backbone: Backbone
) -> Curated:
    """The first half of `curate`, which leaves the facts that rest on a lost mention."""
    digest = text_digest(document.text) if any(each.digests for each in decisions) else ""
    own = [each for each in decisions if each.is_about(document.key, digest)]
    if withholdings := tuple(each.id for each in own if each.action == "withhold"):
        return _withheld(document, withholdings)
    desk, own_ids = _Desk(document, analysis.mentions), {each.id for each in own}
    for decision in decisions:
        is_on_mention = decision.action != "withhold" and not decision.use
        if is_on_mention and (decision.alike or decision.id in own_ids):
            taxon = decision.taxon and (backbone.current(decision.taxon) or decision.taxon)
            desk.apply(replace(decision, taxon=taxon), decision.id in own_ids)
    result = desk.result(analysis) if desk.applied else Curated(document, analysis, {})
    names = withheld_names(decisions, backbone)
    if names:
        result = _without(result, names.in_document(document, result.analysis))
    if result.withheld:
        return result
    if verdicts := [(each.id, each.anchor, each.use) for each in own if each.use and each.anchor]:
        uses, met = decided_uses(document.text, analysis, result.analysis, verdicts)
        applied = tuple(sorted(met.union(result.applied)))
        result = replace(result, analysis=replace(result.analysis, uses=uses), applied=applied)
    if not result.applied or not result.analysis.entries:
        return result
    entries = _following_names(analysis.entries, result.analysis.mentions, result.decided)
    return replace(result, analysis=replace(result.analysis, entries=entries))


def without_lost_facts(result: Curated, before: Analysis) -> Curated:
    """Take out the facts that rest on a hidden passage, or on a mention that only `before` has."""

    def places(analysis: Analysis) -> set[tuple[int, int]]:
        return {(span.start, span.end) for span in (*analysis.mentions, *analysis.places)}

    def holds(fact: object) -> bool:
        for span in spans_of(fact):
            if (span.start, span.end) in gone or touches(span, result.hidden):
                return False
        return True

    if not (gone := places(before) - places(result.analysis)) and not result.hidden:
        return result
    kinds = (kind for kind in FINDINGS if kind not in MENTION_KINDS)
    facts = {kind: tuple(filter(holds, getattr(result.analysis, kind))) for kind in kinds}
    return replace(result, analysis=replace(result.analysis, **facts))


def _withheld(document: Document, decisions: Iterable[int]) -> Curated:
    return Curated(Document(document.key, ""), Analysis(), {}, (), tuple(decisions), withheld=True)


def _without(result: Curated, hidden: Hidden) -> Curated:
    """Take out the hidden passages, with every mention whose sentence is in one."""
    if hidden.whole:
        return _withheld(result.document, sorted(hidden.decisions))
    if not hidden.decisions:
        return result
    passages = hidden.passages

    def shows(mention: Mention) -> bool:
        return not (touches(mention.sentence, passages) or touches(mention, passages))

    kinds = {kind: tuple(filter(shows, getattr(result.analysis, kind))) for kind in MENTION_KINDS}
    gone = {each.name for each in result.analysis.mentions} - {m.name for m in kinds["mentions"]}
    reasons = {reason for mention in kinds["mentions"] for reason in mention.link.reasons}
    if untold := (reasons & hidden.reasons) | _naming(reasons, gone):
        kinds["mentions"] = tuple(_without_reasons(each, untold) for each in kinds["mentions"])
    analysis = replace(result.analysis, **kinds)
    left = {mention.start for mention in analysis.mentions}
    return Curated(
        replace(hidden.document, text=blacked_out(result.document.text, passages)),
        analysis,
        {start: decision for start, decision in result.decided.items() if start in left},
        tuple(entry for entry in result.rejected if shows(entry[0])),
        tuple(sorted(hidden.decisions.union(result.applied))),
        hidden=passages,
        unauthored=hidden.unauthored,
    )


def _naming(reasons: Collection[str], names: Iterable[str]) -> set[str]:
    """The reasons that refer to one of these names. What one quotes is its own mention's name."""
    return {
        reason
        for name in names
        for reason in reasons
        if name in reason and any(whole_words(_QUOTED.sub("", reason), name))
    }


def _without_reasons(mention: Mention, untold: set[str]) -> Mention:
    if untold.isdisjoint(mention.link.reasons):
        return mention
    reasons = tuple(reason for reason in mention.link.reasons if reason not in untold)
    return replace(mention, link=replace(mention.link, reasons=reasons))


def _following_names(
    entries: Sequence[BookEntry], mentions: Sequence[Mention], decided: Container[int]
) -> tuple[BookEntry, ...]:
    """The entries with the plants that their headings' names have now.

    `decided` has the starts of the mentions on which a curator has decided. One of those stands in
    for a name that is unlinked or gone. An entry that is left without a name is no entry any more,
    and its text belongs to its parent.
    """
    kept: list[BookEntry] = []
    # The heading of each entry that went, and that of the nearest one around it that stays.
    instead: dict[Span | None, Span | None] = {}
    by_start = {mention.start: mention for mention in mentions}
    for entry in entries:
        parent = instead.get(entry.parent, entry.parent)
        own = by_start.get(entry.name.start)
        if own and own.end == entry.name.end and own.link.taxon:
            names = [own]  # As nearly always, which spares the searches below.
        else:
            names = [mentions[at] for at in _overlapping(mentions, entry.name)[:1]]
            in_heading = (mentions[at] for at in _overlapping(mentions, entry.heading))
            names += [mention for mention in in_heading if mention.start in decided]
        if names:
            name = next((name for name in names if name.link.taxon), names[0])
            span = Span(name.start, name.end)
            kept.append(replace(entry, name=span, taxon=name.link.taxon, parent=parent))
        else:
            instead[entry.heading] = parent
    return tuple(kept)


def _overlapping(mentions: Sequence[Mention], span: Span) -> range:
    first = bisect_right(mentions, span.start, key=_END)
    return range(first, max(first, bisect_left(mentions, span.end, key=_START)))


def review_status(mention: Mention) -> ReviewStatus | None:
    """Why a mention that nobody has decided on wants a curator's eye."""
    link = mention.link
    if link.taxon is None:
        return "ambiguous" if link.candidates else "unlinked"
    doubtful = mention.confidence < SURE_CONFIDENCE or link.score < SURE_SCORE
    return "unsure" if doubtful or link.match == "fuzzy" else None


def vouches_for(partner: Mention, name: Mention) -> bool:
    """Whether the `partner` that a text pairs a name with is a scientific name of its taxon.

    One that is linked only through its surroundings may owe its taxon to that very name.
    """
    link = partner.link
    is_its_own = partner.scientific and link.match not in ("pair", "context")
    return is_its_own and link.taxon is not None and link.taxon == name.link.taxon


class _Desk:
    """One document's mentions while decisions are applied to them, oldest first."""

    def __init__(self, document: Document, mentions: Iterable[Mention]) -> None:
        self.document = document
        self.mentions = list(mentions)
        self.decided: dict[int, Decision] = {}
        self.applied: set[int] = set()
        self._named: defaultdict[str | None, list[Span]] = defaultdict(list)
        for mention in self.mentions:
            self._named[mention.name].append(mention)

    def apply(self, decision: Decision, is_own: bool) -> None:
        """`is_own` says that the decision was made on this document."""
        text = self.document.text
        if decision.alike:
            for span in self._named[decision.name]:
                for index in _overlapping(self.mentions, span):
                    if decision.covers(self.mentions[index]) and not self._spared(index, decision):
                        self._decide(index, decision)
        if decision.alike and decision.action == "add" and decision.name:
            for span in whole_words(text, decision.name):
                if not _overlapping(self.mentions, span):
                    self._insert(span, decision)
        if is_own and decision.anchor and (anchored := locate(decision.anchor, text)):
            self.applied.add(decision.id)
            self._decide_at(anchored, decision)

    def result(self, analysis: Analysis) -> Curated:
        kept, rejected = [], []
        for mention in self.mentions:
            decision = self.decided.get(mention.start)
            if decision and decision.action == "reject":
                rejected.append((mention, decision))
            else:
                kept.append(mention)
        return Curated(
            self.document,
            replace(analysis, mentions=tuple(kept)),
            {m.start: self.decided[m.start] for m in kept if m.start in self.decided},
            tuple(rejected),
            tuple(sorted(self.applied)),
        )

    def _spared(self, index: int, decision: Decision) -> bool:
        """A decision on all alike leaves alone what was decided for a single mention."""
        earlier = self.decided.get(self.mentions[index].start)
        return decision.alike and earlier is not None and not earlier.alike

    def _decide_at(self, span: Span, decision: Decision) -> None:
        """The curator's span holds, also where a later model draws another or none."""
        overlapping = _overlapping(self.mentions, span)
        for index in overlapping:
            if (self.mentions[index].start, self.mentions[index].end) == (span.start, span.end):
                self._decide(index, decision)
                return
        if decision.action != "reject":
            self._insert(span, decision)

    def _insert(self, span: Span, decision: Decision) -> None:
        text = self.document.text[span.start : span.end]
        label = decision.label or "lat_species"
        sentence, language = self._sentence_around(span, label)
        name = decision.name or text
        mention = Mention(span.start, span.end, text, name, label, 1.0, language, sentence)
        mention = replace(mention, section=section_at(self._sections, span.start))
        replaced = _overlapping(self.mentions, span)
        self.mentions[replaced.start : replaced.stop] = [mention]
        self._named[name].append(span)
        self._decide(replaced.start, decision)

    @cached_property
    def _sections(self) -> tuple[Section, ...]:
        return find_sections(self.document)

    def _decide(self, index: int, decision: Decision) -> None:
        mention, link = self.mentions[index], self.mentions[index].link
        self.decided[mention.start] = decision
        self.applied.add(decision.id)
        if decision.action == "reject":
            return
        if decision.taxon is None:
            link = link if decision.action == "confirm" else Link(candidates=link.candidates)
        elif link.taxon is None or link.taxon.key != decision.taxon.key:
            base_form = None if mention.scientific else link.matched_name
            link = Link(decision.taxon, "curated", 1.0, base_form, (), ("A curator decided so.",))
        self.mentions[index] = replace(mention, link=link)

    def _sentence_around(self, span: Span, label: str) -> tuple[Span, str]:
        from kgbot.text.language import sentence_languages
        from kgbot.text.tokens import tokenize

        at = _overlapping(self.mentions, span).start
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
