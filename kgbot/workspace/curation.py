"""Lay curators' decisions over what the pipeline found."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Sequence

from msgspec import field
from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.records import Analysis, BookEntry, Document, Mention, Record, Span
from kgbot.workspace.anchors import whole_words
from kgbot.workspace.blocks import FINDINGS, spans_of
from kgbot.workspace.decisions import Decision, text_digest
from kgbot.workspace.desk import Desk, overlapping
from kgbot.workspace.ledger import Version
from kgbot.workspace.stored import Effect, Outcome
from kgbot.workspace.use_curation import decided_uses
from kgbot.workspace.withholding import Hidden, blacked_out, touches, withheld_names
from kgbot.workspace.workspace import Workspace

_QUOTED = re.compile("“.*?”")
_EVERYTHING = Span(0, 1 << 62)
MENTION_KINDS = ("mentions", "people", "places")


class Curated(Record, frozen=True):
    """A document and its analysis as they may be published.

    The `hidden` passages are blacked out in the text, which keeps its length. `decided` has the
    decision on each remaining mention, by its start. `applied` lists the decisions that found their
    passage or name here. `unauthored` are its scientific names whose authors may not be shown.
    `overruled` and `anchored` are as on a `Desk`.
    """

    document: Document
    analysis: Analysis
    decided: dict[int, Decision]
    rejected: tuple[tuple[Mention, Decision], ...] = ()
    applied: tuple[int, ...] = ()
    withheld: bool = False
    hidden: tuple[Span, ...] = ()
    unauthored: frozenset[str] = frozenset()
    overruled: dict[int, list[int]] = field(default_factory=dict)
    anchored: dict[int, int] = field(default_factory=dict)

    @property
    def outcome(self) -> Outcome:
        """What the decisions come to, outside the hidden passages."""
        if self.withheld:
            return Outcome(hidden=(_EVERYTHING,))
        holders = self.decided | {mention.start: each for mention, each in self.rejected}
        held, lost = (
            Counter(each.id for each in holders.values()),
            defaultdict[int, Counter[int]](Counter),
        )
        for start in holders.keys() & self.overruled.keys():
            for number in self.overruled[start]:
                lost[number][holders[start].id] += 1
        mentions = (*self.analysis.mentions, *(mention for mention, _ in self.rejected))
        shown = {mention.start: mention for mention in mentions if mention.start in holders}
        effects = []
        for number in sorted(held.keys() | lost.keys()):
            effect = Effect(number, held[number], tuple(sorted(lost[number].items())))
            if mention := shown.get(self.anchored.get(number, -1)):
                passage = Span(mention.start, mention.end)
                effect = replace(effect, passage=passage, sentence=mention.sentence)
            effects.append(effect)
        return Outcome(tuple(effects), self.hidden)


def curated(workspace: Workspace, key: str, backbone: Backbone | None = None) -> Curated:
    """A document of the current snapshot with all decisions so far, pending ones too."""
    with workspace.database.reading():
        document, analysis = workspace.document(key), workspace.analysis(key)
    decisions = workspace.decisions.active()
    if not decisions:
        return Curated(document, analysis, {})
    return curate(document, analysis, decisions, backbone or open_backbone(workspace.folder))


def stored_outcome(workspace: Workspace, version: Version, backbone: Backbone) -> Outcome:
    """A version's outcome in the current snapshot. kgbot 0.1 did not store one."""
    if version.recipe.outcome or not version.recipe.decisions:
        return version.recipe.outcome or Outcome()
    return curated(workspace, version.key, backbone).outcome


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
    desk, own_ids = Desk(document, analysis, backbone), {each.id for each in own}
    for decision in decisions:
        if decision.is_on_mention:
            desk.apply(decision, decision.id in own_ids)
    result = _from_desk(desk, analysis) if desk.applied else Curated(document, analysis, {})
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


def _from_desk(desk: Desk, analysis: Analysis) -> Curated:
    kept, rejected = [], []
    for mention in desk.mentions:
        decision = desk.decided.get(mention.start)
        if decision and decision.action == "reject":
            rejected.append((mention, decision))
        else:
            kept.append(mention)
    return Curated(
        desk.document,
        replace(analysis, mentions=tuple(kept)),
        {m.start: desk.decided[m.start] for m in kept if m.start in desk.decided},
        tuple(rejected),
        tuple(sorted(desk.applied)),
        overruled=desk.overruled,
        anchored=desk.anchored,
    )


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
    return replace(
        result,
        document=replace(hidden.document, text=blacked_out(result.document.text, passages)),
        analysis=analysis,
        decided={start: decision for start, decision in result.decided.items() if start in left},
        rejected=tuple(entry for entry in result.rejected if shows(entry[0])),
        applied=tuple(sorted(hidden.decisions.union(result.applied))),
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
            names = [mentions[at] for at in overlapping(mentions, entry.name)[:1]]
            in_heading = (mentions[at] for at in overlapping(mentions, entry.heading))
            names += [mention for mention in in_heading if mention.start in decided]
        if names:
            name = next((name for name in names if name.link.taxon), names[0])
            span = Span(name.start, name.end)
            kept.append(replace(entry, name=span, taxon=name.link.taxon, parent=parent))
        else:
            instead[entry.heading] = parent
    return tuple(kept)


def vouches_for(partner: Mention, name: Mention) -> bool:
    """Whether the `partner` that a text pairs a name with is a scientific name of its taxon.

    One that is linked only through its surroundings may owe its taxon to that very name.
    """
    link = partner.link
    is_its_own = partner.scientific and link.match not in ("pair", "context")
    return is_its_own and link.taxon is not None and link.taxon == name.link.taxon
