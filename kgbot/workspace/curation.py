"""Lay curators' decisions over what the pipeline found."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.names.vernacular import vernacular_key
from kgbot.records import Analysis, Document, Link, Mention, Record, Section, Span, Taxon
from kgbot.structure.sections import find_sections, section_at
from kgbot.workspace.anchors import locate, whole_words
from kgbot.workspace.decisions import Decision, text_digest
from kgbot.workspace.stored import ReviewStatus
from kgbot.workspace.workspace import Workspace

SURE_CONFIDENCE = 0.8
SURE_SCORE = 0.7
_MASK = "█"
_SENTENCE_REACH = 500
_START, _END = attrgetter("start"), attrgetter("end")


class Curated(Record, frozen=True):
    """A document and its analysis as they may be published.

    Withheld names are blacked out in the text, which keeps its length. `decided` has the decision
    on each remaining mention, by its start. `applied` lists every decision that made a difference.
    """

    document: Document
    analysis: Analysis
    decided: dict[int, Decision]
    rejected: tuple[tuple[Mention, Decision], ...] = ()
    applied: tuple[int, ...] = ()
    withheld: bool = False


def curated(workspace: Workspace, key: str, backbone: Backbone | None = None) -> Curated:
    """A published document with all decisions so far, also those not yet in the graph."""
    with workspace.database.reading():
        document, analysis = workspace.document(key), workspace.analysis(key)
    decisions = workspace.decisions.active()
    if not decisions:
        return Curated(document, analysis, {})
    return curate(document, analysis, decisions, backbone or open_backbone(workspace.folder))


def curate(
    document: Document, analysis: Analysis, decisions: Sequence[Decision], backbone: Backbone
) -> Curated:
    bans = [decision for decision in decisions if decision.action == "withhold"]
    digest = text_digest(document.text) if any(ban.text_digest for ban in bans) else ""
    if ids := tuple(b.id for b in bans if b.document == document.key or b.text_digest == digest):
        return Curated(document, Analysis(), {}, applied=ids, withheld=True)
    desk = _Desk(document, analysis.mentions)
    for decision in decisions:
        if decision.action != "withhold" and (decision.alike or decision.document == document.key):
            taxon = decision.taxon and (current_taxon(backbone, decision.taxon) or decision.taxon)
            desk.apply(replace(decision, taxon=taxon))
    for ban in bans:
        if ban.name:
            desk.withhold(ban.name, ban.id, analysis)
    if not desk.applied:
        return Curated(document, analysis, {})
    return desk.result(analysis)


def current_taxon(backbone: Backbone, taxon: Taxon) -> Taxon | None:
    """What today's checklists call a taxon of an earlier one, unless that is in doubt."""
    if successor := backbone.successor(taxon.key):
        return successor
    usages = [
        usage
        for usage in backbone.scientific(taxon.name)
        if usage.status != "misapplied" and usage.taxon.kingdom == taxon.kingdom
    ]
    by_author = [usage for usage in usages if usage.authorship == taxon.authorship]
    usages = (taxon.authorship and by_author) or usages
    taxa = {usage.taxon for usage in usages if usage.source == usages[0].source}
    return taxa.pop() if len(taxa) == 1 else None


def review_status(mention: Mention) -> ReviewStatus | None:
    """Why a mention that nobody has decided on wants a curator's eye."""
    link = mention.link
    if link.taxon is None:
        return "ambiguous" if link.candidates else "unlinked"
    doubtful = mention.confidence < SURE_CONFIDENCE or link.score < SURE_SCORE
    return "unsure" if doubtful or link.match == "fuzzy" else None


class _Desk:
    """One document's mentions while decisions are applied to them, oldest first."""

    def __init__(self, document: Document, mentions: Iterable[Mention]) -> None:
        self.document = document
        self.mentions = list(mentions)
        self.decided: dict[int, Decision] = {}
        self.applied: set[int] = set()
        self.hidden: list[Span] = []
        self._named: defaultdict[str | None, list[Span]] = defaultdict(list)
        for mention in self.mentions:
            self._named[mention.name].append(mention)

    def apply(self, decision: Decision) -> None:
        text = self.document.text
        if decision.alike:
            for span in self._named[decision.name]:
                for index in self._overlapping(span):
                    if decision.covers(self.mentions[index]) and not self._spared(index, decision):
                        self._decide(index, decision)
        if decision.alike and decision.action == "add" and decision.name:
            for span in whole_words(text, decision.name):
                if not self._overlapping(span):
                    self._insert(span, decision)
        anchor = decision.anchor if decision.document == self.document.key else None
        if anchor and (anchored := locate(anchor, text)):
            self._decide_at(anchored, decision)

    def withhold(self, name: str, decision: int, analysis: Analysis) -> None:
        found = list(whole_words(self.document.text, name, ignore_case=True))
        found += [mention for mention in self.mentions if _goes_by(mention, name)]
        folded = name.casefold()
        found += [person for person in analysis.people if person.name.casefold() == folded]
        found += [place for place in analysis.places if place.place.name.casefold() == folded]
        title = self.document.title or ""
        if in_title := list(whole_words(title, name, ignore_case=True)):
            self.document = replace(self.document, title=_masked(title, in_title))
        if found or in_title:
            self.hidden += found
            self.applied.add(decision)

    def result(self, analysis: Analysis) -> Curated:
        hidden = {index for span in self.hidden for index in self._overlapping(span)}
        kept, rejected = [], []
        for index, mention in enumerate(self.mentions):
            decision = self.decided.get(mention.start)
            if index in hidden:
                self.hidden.append(mention)
            elif decision and decision.action == "reject":
                rejected.append((mention, decision))
            else:
                kept.append(mention)
        text = _masked(self.document.text, self.hidden)
        return Curated(
            replace(self.document, text=text),
            _with_mentions(_legible(analysis, text), kept),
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
        overlapping = self._overlapping(span)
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
        replaced = self._overlapping(span)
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
            link = Link(decision.taxon, "curated", 1.0, base_form, (), ("a curator's decision",))
        self.mentions[index] = replace(mention, link=link)

    def _overlapping(self, span: Span) -> range:
        first = bisect_right(self.mentions, span.start, key=_END)
        return range(first, max(first, bisect_left(self.mentions, span.end, key=_START)))

    def _sentence_around(self, span: Span, label: str) -> tuple[Span, str]:
        from kgbot.text.language import sentence_languages
        from kgbot.text.tokens import tokenize

        at = self._overlapping(span).start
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


def _goes_by(mention: Mention, name: str) -> bool:
    """Inflected forms count, and so does every name of a taxon whose own name is withheld."""
    forms = (mention.name, mention.link.matched_name, mention.accepted_name)
    key = vernacular_key(name, mention.language)
    return any(form and vernacular_key(form, mention.language) == key for form in forms)


def _masked(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for span in sorted(spans, key=_START):
        if (start := max(span.start, done)) < span.end:
            pieces += [text[done:start], _MASK * (span.end - start)]
            done = span.end
    return "".join([*pieces, text[done:]])


def _legible(analysis: Analysis, text: str) -> Analysis:
    """The analysis without the people and places that are blacked out."""
    return replace(
        analysis,
        people=tuple(m for m in analysis.people if _MASK not in text[m.start : m.end]),
        places=tuple(m for m in analysis.places if _MASK not in text[m.start : m.end]),
    )


def _with_mentions(analysis: Analysis, mentions: list[Mention]) -> Analysis:
    """The analysis with these plant mentions, and without what it said of the others."""
    left = {(span.start, span.end) for span in (*mentions, *analysis.places)}

    def stands(span: Span) -> bool:
        return (span.start, span.end) in left

    return replace(
        analysis,
        mentions=tuple(mentions),
        pairs=tuple(pair for pair in analysis.pairs if stands(pair.name) and stands(pair.other)),
        relations=tuple(r for r in analysis.relations if all(map(stands, (r.subject, *r.places)))),
        elevations=tuple(found for found in analysis.elevations if stands(found.subject)),
        traits=tuple(found for found in analysis.traits if stands(found.subject)),
    )
