"""How taxa stand to one another in the classification."""

from collections.abc import Iterable, Sequence

from kgbot.backbone.lookup import Backbone
from kgbot.records import Taxon, Usage


def is_species(taxon: Taxon) -> bool:
    """Whether the taxon is a species or below."""
    _, space, rest = taxon.name.removeprefix("× ").partition(" ")
    return bool(space) and not rest.startswith(("subg", "sect.", "subsect.", "ser."))


def genus_name(taxon: Taxon) -> str:
    return taxon.name.removeprefix("× ").partition(" ")[0]


def distinct(taxa: Iterable[Taxon]) -> tuple[Taxon, ...]:
    return tuple({taxon.key: taxon for taxon in taxa}.values())


def taxa_of(usages: Sequence[Usage]) -> tuple[Taxon, ...]:
    return (usages[0].taxon,) if len(usages) == 1 else distinct([usage.taxon for usage in usages])


class Lineages:
    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self._known: dict[str, dict[str, Taxon]] = {}

    def of(self, taxon: Taxon) -> dict[str, Taxon]:
        """The taxon and its ancestors by key, lowest first."""
        if taxon.key not in self._known:
            # Entered before its ancestors are known, so that a circle in a checklist ends.
            line = self._known[taxon.key] = {taxon.key: taxon}
            if taxon.parent in self._known:
                line |= self._known[taxon.parent]
            elif taxon.parent and (parent := self._backbone.taxon(taxon.parent)):
                line |= self.of(parent)
        return self._known[taxon.key]

    def contains(self, higher: Taxon, lower: Taxon) -> bool:
        return higher.key == lower.key or higher.key in self.of(lower)

    def at_rank(self, taxon: Taxon, rank: str) -> Taxon | None:
        return next((above for above in self.of(taxon).values() if above.rank == rank), None)

    def is_vascular(self, taxon: Taxon) -> bool:
        return any(above.name == "Tracheophyta" for above in self.of(taxon).values())

    def share(self, one: Taxon, other: Taxon, rank: str) -> bool:
        above = self.at_rank(one, rank)
        return above is not None and self.contains(above, other)

    def covering(self, taxa: Sequence[Taxon]) -> Taxon | None:
        """The one of the taxa, or else the species or genus, that holds them all."""
        for taxon in (*taxa, self.at_rank(taxa[0], "species"), self.at_rank(taxa[0], "genus")):
            if taxon and all(self.contains(taxon, other) for other in taxa):
                return taxon
        return None
