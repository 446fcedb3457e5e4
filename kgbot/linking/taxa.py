"""The taxa of some documents as numbered rows, so that many pairs can be compared at once."""

import numpy as np
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.linking.lineage import Lineages, is_species
from kgbot.linking.usage import BookUsage
from kgbot.records import Taxon
from kgbot.text.word_types import Indices

# The row that stands for no taxon.
NONE = 0
SPECIES, GENUS, FAMILY, HIGHER = range(1, 5)
_CACHED = 1 << 16

# The taxon's genus, the keys of its species, genus and family, and the numbers that `Taxa` lists.
Facts = tuple[Taxon | None, tuple[str, str, str], tuple[int, ...]]


class Kinship:
    """How a taxon stands to another. Trained forests depend on these values."""

    NO_OTHER = 0
    UNRELATED = 1
    SAME_FAMILY = 2
    SAME_GENUS = 3
    CONTAINS = 4
    WITHIN = 5
    SAME = 6


class TaxonFacts:
    """Looks up once what the choice among taxa needs to know of each."""

    def __init__(self, backbone: Backbone, lineages: Lineages, usage: BookUsage) -> None:
        self._backbone, self._lineages, self._usage = backbone, lineages, usage
        self._known: dict[str, Facts] = {}

    def __call__(self, taxon: Taxon) -> Facts:
        if (facts := self._known.get(taxon.key)) is None:
            if len(self._known) > _CACHED:
                self._known.clear()
            facts = self._known[taxon.key] = self._look_up(taxon)
        return facts

    def _renown(self, taxon: Taxon) -> tuple[int, int]:
        """The labelled books know a taxon by its name in the shipped tables."""
        return max(map(self._usage.renown, (taxon.name, *self._backbone.former_names(taxon))))

    def _look_up(self, taxon: Taxon) -> Facts:
        line: dict[str, Taxon] = {}
        for above in self._backbone.line(taxon):
            line[above.rank] = above
            if above.rank in ("family", "order"):
                break
        genus, family = line.get("genus"), line.get("family")
        level = SPECIES if is_species(taxon) else GENUS if genus else FAMILY if family else HIGHER
        species = line.get("species", taxon) if level == SPECIES else None
        keys = (
            species.key if species else "",
            genus.key if genus else "",
            family.key if family else "",
        )
        numbers = self._backbone.prior(taxon), *self._renown(species or taxon)
        return (
            genus,
            keys,
            (level, *numbers, taxon.kingdom == "Fungi", species not in (None, taxon)),
        )


class Taxa:
    """Taxa are numbered first. After `finish`, each array has a value for each number.

    `species`, `genus` and `family` number those groups, with 0 where a taxon is above them.
    Taxa and groups have another number in each `text`.
    """

    def __init__(self, facts: TaxonFacts) -> None:
        self._facts = facts
        self._numbers: dict[tuple[str, int], int] = {}
        self.all: list[Taxon | None] = [None]
        self._texts = [0]

    def number(self, taxon: Taxon | None, text: int) -> int:
        if taxon is None:
            return NONE
        if (number := self._numbers.setdefault((taxon.key, text), len(self.all))) == len(self.all):
            self.all.append(taxon)
            self._texts.append(text)
        return number

    def finish(self) -> None:
        groups: dict[tuple[str, int], int] = {("", 0): NONE}
        rows: list[tuple[int, ...]] = [(NONE,) * 11]
        for taxon, text in zip(self.all, self._texts, strict=True):  # These grow by the genera.
            if taxon:
                genus, keys, numbers = self._facts(taxon)
                places = [groups.setdefault((k, text), len(groups)) if k else NONE for k in keys]
                rows.append((text, self.number(genus, text), *places, *numbers))
        self.groups = len(groups)
        (
            self.text,
            self.genus_taxon,
            self.species,
            self.genus,
            self.family,
            self.level,
            self.observations,
            self.homes,
            self.books,
            self.fungus,
            self.below_species,
        ) = np.array(rows, np.intp).T.copy()

    def kinship(self, one: Indices, other: Indices) -> NDArray[np.int8]:
        """A variety counts as its species."""
        species, genus, family = (
            (own := group[one]) * (own == group[other]) > 0
            for group in (self.species, self.genus, self.family)
        )
        level, other_level = self.level[one], self.level[other]
        top = np.maximum(level, other_level)
        nested = np.where(top == GENUS, genus, family & (top == FAMILY))
        kinship = (other > NONE).astype(np.int8) + family + genus
        kinship[nested & (level > other_level)] = Kinship.CONTAINS
        kinship[nested & (level < other_level)] = Kinship.WITHIN
        kinship[species | ((one == other) & (other > NONE))] = Kinship.SAME
        return np.asarray(kinship)
