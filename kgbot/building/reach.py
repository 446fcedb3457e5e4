"""Which documents a decision bears on, so that only those are rewritten, and only they wait."""

from collections.abc import Iterator, Sequence

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.parts import batched, join
from kgbot.records import Analysis, Document, Record
from kgbot.workspace.anchors import whole_words
from kgbot.workspace.curation import Curated, curate_mentions
from kgbot.workspace.decisions import Decision
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.withholding import WithheldNames, identifying_words, touches, withheld_names
from kgbot.workspace.workspace import Workspace

_KEYS_SHOWN = 5


class Extent(Record, frozen=True):
    """How much a withholding takes from the current snapshot.

    `whole` are the keys of the documents that go altogether. `passages` go from `documents` others.
    `mentions` are of plants, in both. `plants` are the taxa that a name was taken to mean, and
    `taxa` counts them with their descendants, mentioned or not.
    """

    plants: tuple[str, ...]
    whole: tuple[str, ...]
    documents: int
    passages: int
    mentions: int
    taxa: int

    def __str__(self) -> str:
        listed = ", ".join(self.whole[:_KEYS_SHOWN]) + ", ..." * (len(self.whole) > _KEYS_SHOWN)
        parts = {
            "Plants": ", ".join(self.plants),
            "Taxa, with all below them": self.taxa,
            "Whole documents": listed and f"{len(self.whole):,} ({listed})",
            "Passages": self.passages and f"{self.passages:,}",
            "Documents that lose passages or words": self.documents,
            "Plant mentions": self.mentions and f"{self.mentions:,}",
        }
        lead = "This will go." if self.whole or self.documents else "No document has it now."
        return " ".join([lead, *(f"{what}: {value}." for what, value in parts.items() if value)])


def extent_of(workspace: Workspace, decision: Decision) -> Extent:
    """What a withholding would hide, before it is stored."""
    backbone, whole, passages, mentions = open_backbone(workspace.folder), [], [], 0
    with workspace.database.reading():
        for key, found, left in losses(workspace, [decision], backbone):
            if left.withheld:
                whole.append(key)
            else:
                passages.append(len(left.hidden))
            mentions += sum(left.withheld or touches(each, left.hidden) for each in found.mentions)
    names = withheld_names([decision], backbone)
    taxa = len(names.taxon_keys) if names else 0
    plants = tuple(taxon.name for taxon in decision.taxa)
    return Extent(plants, tuple(sorted(whole)), len(passages), sum(passages), mentions, taxa)


def losses(
    workspace: Workspace, withholdings: Sequence[Decision], backbone: Backbone
) -> Iterator[tuple[str, Analysis, Curated]]:
    """Each document that loses something to them: its key, its analysis, and what is left of it."""
    ledger, ids = Ledger(workspace), {decision.id for decision in withholdings}
    # A curator may have linked a mention to the plant that is withheld.
    others = [each for each in workspace.decisions.applied() if each.action != "withhold"]
    for version in reached(ledger, withholdings, ledger.current(), backbone):
        document = workspace.document_version(version.id)
        found = join(analysis for _, _, analysis in ledger.analyses(version.id))
        left = curate_mentions(document, found, [*others, *withholdings], backbone)
        if not ids.isdisjoint(left.applied):
            yield version.key, found, left


def reached(
    ledger: Ledger, decisions: Sequence[Decision], versions: Sequence[Version], backbone: Backbone
) -> list[Version]:
    """Those of the current snapshot's `versions` on which the decisions may bear."""
    if not decisions or not versions:
        return []
    keys = {decision.document for decision in decisions}
    digests = {digest for decision in decisions for digest in decision.digests}
    found = {v.id for v in versions if v.key in keys or ledger.text_digest(v) in digests}
    ids = {decision.id for decision in decisions}
    found |= {v.id for v in versions if not ids.isdisjoint(v.recipe.decisions)}
    alike = [each for each in decisions if each.is_everywhere and each.is_on_mention]
    found |= ledger.naming(each.name or "" for each in alike) if alike else set()
    if added := [each.name or "" for each in alike if each.action == "add"]:
        for version in versions:
            texts = ledger.texts(version.id)
            if any(next(whole_words(text, name), None) for text in texts for name in added):
                found.add(version.id)
    if names := withheld_names(decisions, backbone):
        keys = {*_by_head(ledger.workspace, names)}
        # kgbot 0.1, which stored no hash of the text, did not list people and places either.
        found |= {v.id for v in versions if v.key in keys or not v.recipe.text}
        found |= ledger.mentioning(names.taxon_keys) if names.taxon_keys else set()
        for texts_of, plant_names in ((ledger.names, True), (ledger.texts, False)):
            rest = [version.id for version in versions if version.id not in found]
            owned = ((version, text) for version in rest for text in texts_of(version))
            for batch in batched(owned, lambda each: len(each[1])):
                holding = names.among((text for _, text in batch), plant_names)
                found.update(version for version, text in batch if text in holding)
    return [version for version in versions if version.id in found]


def _by_head(workspace: Workspace, names: WithheldNames) -> Iterator[str]:
    words = {
        entry.key: [
            *identifying_words(Document(entry.key, "", identifier=entry.identifier)),
            *(entry.title or "", entry.region or "", *entry.authors),
        ]
        for entry in workspace.documents()
    }
    holding = names.among(word for own in words.values() for word in own)
    return (key for key, own in words.items() if any(word in holding for word in own))
