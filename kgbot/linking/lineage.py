"""How taxa stand to one another in the classification."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from kgbot.backbone.lookup import Backbone
from kgbot.records import Taxon, Usage

# Past the second rank of a pair, a line holds no more of the first.
_ABOVE = {"species": "genus", "genus": "family", "family": "order"}
_CACHED = 1 << 16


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
        self._above = lru_cache(_CACHED)(self._from_parent)

    def contains(self, higher: Taxon, lower: Taxon) -> bool:
        for above in self._backbone.line(lower):
            if above.key == higher.key:
                return True
            if above.rank == _ABOVE.get(higher.rank):
                break
        return False

    def at_rank(self, taxon: Taxon, rank: str) -> Taxon | None:
        if taxon.rank == rank:
            return taxon
        return self._above(taxon.parent, rank) if taxon.parent else None

    def _from_parent(self, key: str, rank: str) -> Taxon | None:
        parent = self._backbone.taxon(key)
        for above in self._backbone.line(parent) if parent else ():
            if above.rank == rank:
                return above
        return None

    def is_vascular(self, taxon: Taxon) -> bool:
        return any(above.name == "Tracheophyta" for above in self._backbone.line(taxon))

    def share(self, one: Taxon, other: Taxon, rank: str) -> bool:
        above = self.at_rank(one, rank)
        return above is not None and self.contains(above, other)

    def covering(self, taxa: Sequence[Taxon]) -> Taxon | None:
        """The one of the taxa, or else the species or genus, that holds them all."""
        above = (self.at_rank(taxa[0], rank) for rank in ("species", "genus"))
        for taxon in chain(taxa, above):
            if taxon and all(self.contains(taxon, other) for other in taxa):
                return taxon
        return None
