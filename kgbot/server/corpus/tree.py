"""The taxa of a snapshot as a tree, with their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from kgbot.graph.iris import Iris
from kgbot.records import Taxon
from kgbot.server.corpus.reader import Reader


class Tree:
    """All by key. `mentions` counts a taxon's own, `totals` also those of all below it.

    `walk` has the taxa by their `position`.
    """

    def __init__(self, graph: Reader, iris: Iris) -> None:
        names, parents = graph.column("skos:prefLabel"), graph.column("skos:broader")
        ranks, counts = graph.column("dwc:taxonRank"), graph.column("kg:mentionCount")
        self.keys = {iri: iris.key(iri) for iri in ranks}
        self.taxa: dict[str, Taxon] = {}
        self.mentions: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self._children: defaultdict[str | None, list[Taxon]] = defaultdict(list)
        for iri, key in sorted(self.keys.items()):
            parent = self.keys.get(parents.get(iri, ""))
            taxon = Taxon(key, names[iri], ranks[iri], key.partition("/")[0], parent=parent)
            self.taxa[key] = taxon
            self._children[parent].append(taxon)
            if iri in counts:
                self.mentions[key] = counts[iri]
        for key, count in self.mentions.items():
            for taxon in self.lineage(key):
                self.totals[taxon.key] += count
        self._positions: dict[str, range] = {}
        self.walk: list[Taxon] = []
        self._walk_below(None)

    def _walk_below(self, key: str | None) -> None:
        for child in self._children.get(key, ()):
            first = len(self.walk)
            self.walk.append(child)
            self._walk_below(child.key)
            self._positions[child.key] = range(first, len(self.walk))

    def positions(self, key: str) -> range:
        """Those of a taxon and all below it, in a walk through the tree. The first is its own."""
        return self._positions.get(key, range(0))

    def position(self, key: str | None) -> int:
        return self._positions[key].start if key in self._positions else -1

    def lineage(self, key: str | None) -> Iterator[Taxon]:
        """The taxon itself, then its ancestors."""
        while key and (taxon := self.taxa.get(key)):
            yield taxon
            key = taxon.parent

    def with_taxa(self, counts: Mapping[str | None, int]) -> list[tuple[Taxon, int]]:
        """Counts by key as counts by taxon, in their order."""
        return [(self.taxa[key], count) for key, count in counts.items() if key in self.taxa]

    def below(self, key: str | None) -> list[tuple[Taxon, int]]:
        """A taxon's children, or the roots, by their totals."""
        children = ((child, self.totals[child.key]) for child in self._children.get(key, ()))
        return sorted(children, key=lambda pair: -pair[1])

    def commonest(self, rank: str | None = None) -> list[tuple[Taxon, int]]:
        """Taxa by their own mentions, or those of one rank by their totals."""
        counts = self.totals if rank else self.mentions
        ranked = ((self.taxa[key], count) for key, count in counts.most_common())
        return [(taxon, count) for taxon, count in ranked if rank in (None, taxon.rank)]
