"""Whether the two names of a pair mean one taxon, or one is an example, a host or a family."""

from kgbot.linking.lineage import Lineages, genus_name
from kgbot.linking.links import unlinked
from kgbot.linking.vernacular import Senses, Standing
from kgbot.records import Link, Mention, Taxon


def paired_link(senses: Senses, taxon: Taxon, score: float, reason: str) -> Link:
    own = senses.link
    if own.taxon == taxon:
        return Link(
            taxon, "pair", max(own.score, score), own.matched_name, (), (reason, *own.reasons)
        )
    return Link(taxon, "pair", score, own.matched_name, (), (reason,))


class Equivalence:
    def __init__(self, lineages: Lineages) -> None:
        self._lineages = lineages

    def link(
        self, name: Mention, senses: Senses, partner: Mention, partner_link: Link, kind: str
    ) -> Link | None:
        """The link of a vernacular name beside its partner; None if the pair says nothing."""
        own, taxon = senses.link.taxon, partner_link.taxon
        if senses.standing is Standing.UNSPECIFIC or (own and not partner.scientific):
            return None
        # "X (Y)" and "Y, also called X" define X. Other wordings also serve for lists and hosts.
        defines = kind == "also-called" or (kind == "parenthesis" and name.start < partner.start)
        # Lycopersicon was sunk in Solanum, which does not make every Solanum a tomato.
        sunk = taxon and partner_link.match == "synonym" and taxon.rank == "genus"
        if sunk and own and taxon and own != taxon and self._lineages.contains(taxon, own):
            return senses.link
        if taxon and self._can_mean(senses, taxon, kind, defines):
            reason = f"The text gives it as a name of {partner.name} ({kind})."
            return paired_link(senses, taxon, round(partner_link.score * 0.95, 2), reason)
        if own and kind != "apposition" and self._contradicts(own, partner, taxon):
            reason = f"The text gives it as a name of {partner.name}, which is not its usual sense."
            return unlinked(reason, (own, taxon) if taxon else (own,))
        # Its partner is unknown, but is what the name means here, whatever else the document names.
        return senses.link if not taxon and partner.scientific and kind != "apposition" else None

    def _can_mean(self, senses: Senses, taxon: Taxon, kind: str, defines: bool) -> bool:
        own = senses.link.taxon
        if not senses.taxa or (own and own.key == taxon.key):
            return True
        if own and self._lineages.contains(taxon, own):
            return taxon.rank == "genus" and taxon in senses.taxa
        if own and self._is_group(own):
            return defines and self._is_group(taxon)
        contains = self._lineages.contains
        if any(contains(sense, taxon) for sense in senses.taxa):
            return True
        if kind == "index" and any(contains(taxon, sense) for sense in senses.taxa):
            return True
        if all(sense.kingdom != taxon.kingdom for sense in senses.taxa):
            return False
        if kind == "apposition":
            return not own and self._share(senses, taxon, "genus")
        if senses.standing is not Standing.USUAL:
            return True
        # A lone Latin word in brackets is as often the classical name as a genus: Hirse (milium).
        return taxon.rank != "genus" and (defines or self._share(senses, taxon, "family"))

    def _contradicts(self, own: Taxon, partner: Mention, taxon: Taxon | None) -> bool:
        if self._is_group(own):
            return False
        if taxon:
            return own.kingdom == taxon.kingdom and not self._lineages.contains(taxon, own)
        # No checklist has the partner: it may still be the same plant under another genus.
        genus, _, epithet = partner.name.partition(" ")
        return bool(
            epithet
            and not genus_name(own).startswith(genus.rstrip("."))
            and epithet[:-2] not in own.name
        )

    def _is_group(self, taxon: Taxon) -> bool:
        return self._lineages.at_rank(taxon, "genus") is None

    def _share(self, senses: Senses, taxon: Taxon, rank: str) -> bool:
        return any(self._lineages.share(sense, taxon, rank) for sense in senses.taxa)
