"""A passage that a curator is to decide on: how it stands, and what each scope would take."""

from collections import Counter
from functools import cached_property

from fastapi import HTTPException
from msgspec.structs import replace
from pydantic import BaseModel, Field

from kgbot.records import Link, Span, Taxon
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.curating.namesakes import namesakes_in
from kgbot.server.curating.wording import told
from kgbot.workspace.decisions import Action, Decision, Scope, addition, alike_for, judgement
from kgbot.workspace.desk import mention_at, overlapping
from kgbot.workspace.namesakes import Namesakes
from kgbot.workspace.withholding import touches

_MOST_CANDIDATES = 9
_LONGEST_HEADING = 60


class Sight(BaseModel):
    """What a curator had before her eyes, from a preview."""

    taxon: str | None = Field(None, description="The key of the passage's taxon.")
    decision: int | None = Field(None, description="The id of the decision that held for it.")
    mentions: int | None = Field(None, description="The count of the scope, if one was shown.")
    overrules: list[int] = Field([], description="The decisions that the scope would overrule.")


class Plant(BaseModel):
    taxon: str = Field(description="The taxon's key.")
    name: str
    note: str = Field(description="Its family, or else its rank.")


class Earlier(BaseModel):
    id: int
    summary: str
    mentions: int


class Extent(BaseModel):
    scope: Scope
    mentions: int
    confirmed: int = Field(description="Those that a confirming takes: it spares other links.")
    spared: int = Field(description="Further mentions, which keep a narrower decision.")
    overrules: list[Earlier]


class Standing(BaseModel):
    name: str
    label: str | None = Field(description="None where the words are no mention yet.")
    rejected: bool
    plant: Plant | None
    reasons: list[str]
    candidates: list[Plant]
    decision: Earlier | None = Field(description="The one that holds for the passage.")
    replaces: list[str] = Field(description="The mentions that would give way to these words.")
    heading: str | None = Field(description="That of the book's entry around the passage.")
    queued: bool = Field(description="Whether the pipeline put the mention into the queue.")
    scopes: list[Extent]


class Passage:
    """Words in a document, a mention or not, with all decisions so far."""

    def __init__(self, corpus: Corpus, key: str, span: Span, text: str) -> None:
        self._corpus, self._key, self._span = corpus, key, span
        self._shown = shown = corpus.curated(key)
        self._words = shown.document.text[span.start : span.end]
        if self._words.split() != text.split() or touches(span, shown.hidden):
            raise HTTPException(409, "The document no longer has that text there; reload the page.")
        rejected = [mention for mention, _ in shown.rejected]
        self._mention = mention_at(shown.analysis.mentions, span) or mention_at(rejected, span)
        holders = shown.decided | {mention.start: each for mention, each in shown.rejected}
        self._holder = holders.get(span.start) if self._mention else None
        self._name = self._mention.name if self._mention else " ".join(text.split())
        self._link = self._mention.link if self._mention else Link()

    def standing(self) -> Standing:
        mention, link, holder = self._mention, self._link, self._holder
        desk, text = self._namesakes[self._key].desk, self._shown.document.text
        entry, found = desk.entry_around(self._span), mention and desk.as_found(self._span)
        scopes: dict[Scope, object] = {"passage": True, "entry": entry, "book": True}
        scopes |= {"queue": found, "all": True}
        heading = entry and " ".join(text[entry.heading.start : entry.heading.end].split())
        marked = self._shown.analysis.mentions
        return Standing(
            name=self._name,
            label=mention.label if mention else None,
            rejected=bool(holder and holder.action == "reject"),
            plant=next(iter(self._plants([link.taxon] if link.taxon else [])), None),
            reasons=list(link.reasons),
            candidates=self._plants(list(link.candidates[:_MOST_CANDIDATES])),
            decision=_earlier(holder, 1) if holder else None,
            replaces=[] if mention else [marked[at].name for at in overlapping(marked, self._span)],
            heading=heading[:_LONGEST_HEADING] if heading else None,
            queued=bool(found and found.status),
            scopes=[self._extent(scope) for scope, is_offered in scopes.items() if is_offered],
        )

    def refuse_if_changed(self, seen: Sight, scope: Scope) -> None:
        if change := self._change_here(seen) or self._change_in_scope(seen, scope):
            lead = f"“{self._name}” has changed since you saw it, so nothing was recorded."
            raise HTTPException(409, f"{lead} {change}")

    def decide(
        self, action: Action, scope: Scope, curator: str, taxon: Taxon | None, label: str | None
    ) -> Decision:
        mention, workspace = self._mention, self._corpus.workspace
        if action != "add" and not mention:
            raise HTTPException(409, "The document has no mention there; reload the page.")
        if action == "add" and not label:
            raise HTTPException(422, "A name that is added needs a label, such as de_species.")
        if action == "add" and not self._name:
            raise HTTPException(422, "The passage to add is empty.")
        if action == "add" and self._link.taxon and not taxon:
            reason = f"It is linked to {self._link.taxon.name} already; confirm or relink it."
            raise HTTPException(409, reason)
        taxon = {"confirm": self._link.taxon, "reject": None}.get(action, taxon)
        decision = replace(self._draft(action, scope, taxon), curator=curator)
        if label and action in ("add", "relink"):
            relabels = mention is not None and label != mention.label
            decision = replace(decision, label=label, relabels=relabels)
        start = self._span.end - len(self._words.lstrip())
        passage = Span(start, start + len(self._words.strip()))
        # Anchors quote the stored text, in which nothing is blacked out.
        return workspace.decisions.append_at(decision, workspace.document(self._key), passage)

    @cached_property
    def _namesakes(self) -> dict[str, Namesakes]:
        return namesakes_in(self._corpus, self._name, self._key, not self._mention)

    def _draft(self, action: Action, scope: Scope, taxon: Taxon | None = None) -> Decision:
        if not self._mention:
            return addition(self._words, "", taxon, "", alike_for(scope))
        draft = judgement(action, self._mention, taxon, "", alike_for(scope))
        if scope != "queue":
            return draft
        if not (found := self._namesakes[self._key].desk.as_found(self._span)):
            raise HTTPException(422, "A name that a curator added is in no entry of the queue.")
        return replace(draft, queued=found)

    def _extent(self, scope: Scope) -> Extent:
        draft = self._draft("relink", scope)
        confirming = replace(draft, action="confirm", taxon=self._link.taxon)
        mentions, confirmed, spared, overruled = 0, 0, 0, Counter[Decision]()
        for key in self._namesakes if draft.is_everywhere else [self._key]:
            own, passage = self._namesakes[key], self._span if key == self._key else None
            reach, holders = own.reach(draft, passage), own.desk.decided
            mentions += len(reach.taken)
            spared += len(reach.spared)
            confirmed += len(own.reach(confirming, passage).taken) if self._mention else 0
            overruled.update(holders[span.start] for span in reach.taken if span.start in holders)
        earlier = [_earlier(*pair) for pair in overruled.most_common()]
        return Extent(
            scope=scope, mentions=mentions, confirmed=confirmed, spared=spared, overrules=earlier
        )

    def _change_here(self, seen: Sight) -> str | None:
        holder, taxon = self._holder, self._link.taxon
        if holder and holder.id != seen.decision:
            return told(holder)
        now = f"It is now linked to {taxon.name}." if taxon else "It is now unlinked."
        if not holder and seen.decision:
            return f"Decision {seen.decision} no longer holds for it. {now}"
        return now if (taxon and taxon.key) != seen.taxon else None

    def _change_in_scope(self, seen: Sight, scope: Scope) -> str | None:
        if scope == "passage":
            return None
        extent, known = self._extent(scope), {seen.decision, *seen.overrules}
        if unseen := [each.summary for each in extent.overrules if each.id not in known]:
            return f"You would overrule this: {' '.join(unseen)}"
        if seen.mentions not in (None, extent.mentions):
            return f"The count of its mentions is now {extent.mentions:,}, not {seen.mentions:,}."
        return None

    def _plants(self, taxa: list[Taxon]) -> list[Plant]:
        corpus = self._corpus
        return [
            Plant(taxon=taxon.key, name=taxon.name, note=corpus.family(taxon) or taxon.rank)
            for taxon in taxa
            if corpus.taxon(taxon.key)
        ]


def _earlier(decision: Decision, mentions: int) -> Earlier:
    return Earlier(id=decision.id, summary=told(decision), mentions=mentions)
