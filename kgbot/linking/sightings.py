"""Where in a document taxa are named."""

from bisect import bisect_left
from functools import cached_property

from kgbot.linking.lineage import distinct
from kgbot.records import Taxon

# Characters over which a passage can be taken to keep to one plant: about a printed page.
PASSAGE = 3_000
# Characters over which an author keeps to one sense of a word. A book may use several.
ARTICLE = 60_000
_NEAREST = 8


class Sightings:
    """Taxa by position. All are added, in text order, before any is asked for."""

    def __init__(self) -> None:
        self._positions: list[int] = []
        self._taxa: list[Taxon] = []

    def add(self, position: int, taxon: Taxon) -> None:
        self._positions.append(position)
        self._taxa.append(taxon)

    @cached_property
    def different(self) -> tuple[Taxon, ...]:
        return distinct(self._taxa)

    def around(self, position: int, reach: int = PASSAGE) -> tuple[Taxon, ...]:
        """Those within reach; in a dense list, the nearest few of them."""
        positions = self._positions
        at = bisect_left(positions, position)
        first = bisect_left(positions, position - reach, max(0, at - _NEAREST), at)
        last = bisect_left(positions, position + reach, at, min(len(positions), at + _NEAREST))
        return distinct(self._taxa[first:last]) if first < last else ()
