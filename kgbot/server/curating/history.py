"""What became of each decision: where it was made, what it holds for, what overruled it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kgbot.building.following import lapsed_decisions
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.curating.quotations import Quotation, Quoter
from kgbot.server.curating.wording import deed, told, when
from kgbot.workspace.curation import curated, stored_outcome
from kgbot.workspace.decisions import Decision, not_among
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.stored import Effect


@dataclass
class Fate:
    """What became of one decision. Of a `secret` one, only who, when and its number may be shown.

    It holds for `mentions`; while it is `pending`, only those in its own document are counted.
    `overruled_by` and `overrules` count the mentions by the other decision's id.
    """

    decision: Decision
    secret: bool
    undoing: Decision | None
    pending: bool
    lapsed: bool
    mentions: int = 0
    overruled_by: Counter[int] = field(default_factory=Counter)
    overrules: Counter[int] = field(default_factory=Counter)
    home: tuple[Version, Effect] | None = None

    @property
    def state(self) -> str:
        if self.undoing:
            return "undone"
        if self.overruled_by and not self.mentions:
            return "overruled"
        return "lapsed" if self.lapsed else "holds"

    @property
    def deed(self) -> str:
        if self.decision.action == "withhold":
            return "withheld a name" if self.decision.name else "withheld a document"
        return "decided on something that is not shown" if self.secret else deed(self.decision)


class History:
    """`fates` has every decision by its id, oldest first, the undone ones too."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        workspace = corpus.workspace
        log, ledger = workspace.decisions.log(), Ledger(workspace)
        decisions = [each for each in log if each.action != "undo"]
        undoings = {each.undoes: each for each in log}
        secret = secret_decisions(corpus, decisions)
        with workspace.database.reading():
            pending = workspace.decisions.pending()
            ended = not_among(workspace.decisions.applied(), workspace.decisions.active())
            waiting = {each.id for each in pending}
            lapsed = {each.id for each in lapsed_decisions(ledger)}
            self.fates = {
                each.id: Fate(
                    each,
                    each.id in secret,
                    undoings.get(each.id),
                    each.id in waiting,
                    each.id in lapsed,
                )
                for each in decisions
            }
            changing = {each.document for each in (*pending, *ended)}
            for version in ledger.current():
                if version.key in changing:
                    outcome = curated(workspace, version.key, corpus.backbone).outcome
                else:
                    outcome = stored_outcome(workspace, version, corpus.backbone)
                for effect in outcome.effects:
                    self._count(version, effect)

    def quotations(self, fates: Sequence[Fate]) -> dict[int, Quotation]:
        """The passages on which these decisions were made, by id, as far as they may be shown."""
        quoter, found = Quoter(self._corpus), {}
        for fate in fates:
            if fate.home and not fate.secret:
                version, effect = fate.home
                if effect.passage and effect.sentence:
                    quotation = quoter.quote(
                        version.key, version.id, effect.passage, effect.sentence
                    )
                    found[fate.decision.id] = quotation
        return found

    def news(self, curator: str, after: int) -> list[tuple[int, str]]:
        """What others have done to a curator's decisions, each with its id, oldest first."""
        own = (fate for fate in self.fates.values() if fate.decision.curator == curator)
        return sorted(item for fate in own for item in self._news_of(fate) if item[0] > after)

    def _news_of(self, fate: Fate) -> Iterator[tuple[int, str]]:
        decision, undoing = fate.decision, fate.undoing
        yours = f"your decision {decision.id}, by which you {fate.deed}"
        if undoing and undoing.curator != decision.curator:
            yield undoing.id, f"{undoing.curator} has undone {yours} ({when(undoing)})."
        for other in map(self.fates.__getitem__, fate.overruled_by):
            later = other.decision
            if later.id > decision.id and later.curator != decision.curator and not other.secret:
                extent = "partly overruled" if fate.mentions else "overruled"
                yield later.id, f"{later.curator} has {extent} {yours}: {told(later)}"

    def _count(self, version: Version, effect: Effect) -> None:
        fate = self.fates.get(effect.decision)
        if not fate or fate.undoing:
            return
        fate.mentions += effect.mentions
        if effect.passage and version.key == fate.decision.document:
            fate.home = version, effect
        for number, mentions in effect.overruled_by:
            if (holder := self.fates.get(number)) and not holder.undoing:
                fate.overruled_by[number] += mentions
                holder.overrules[effect.decision] += mentions


def secret_decisions(corpus: Corpus, decisions: Sequence[Decision]) -> set[int]:
    """The ids of those that would show what is withheld, or a document that is not served.

    On loopback every reader is a curator, so not even curators are shown these.
    """
    pending = corpus.workspace.decisions.pending()
    served = corpus.documents.keys() - {d.document for d in pending if d.action == "withhold"}
    secret = {d.id for d in decisions if d.action == "withhold" or d.document not in served}
    if names := corpus.withheld:
        words = {
            d.id: {d.name or "", d.document or "", d.use.plant if d.use else ""} for d in decisions
        }
        withheld = names.among(set().union(*words.values()), plant_names=True)
        for decision in decisions:
            new = decision.use and decision.use.correction
            taxa = (decision.taxon, decision.seen and decision.seen.taxon, new and new.taxon)
            if any(taxon and names.of_taxon(taxon) for taxon in taxa) or any(
                word in withheld for word in words[decision.id]
            ):
                secret.add(decision.id)
    return secret
