"""What the labelled texts mean by their names, and where each well-known plant is at home."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import msgspec
from marisa_trie import BytesTrie

from kgbot.shipped import shipped

USAGE = shipped("models") / "usage.trie"

# Where a plant is native or long at home, as bits. "cult" marks one that is widely cultivated.
HOMES = {code: 1 << bit for bit, code in enumerate(("eu", "na", "sa", "af", "as", "au", "cult"))}


# The weight of the books that use a name, and of those in which each taxon is right for it.
Shares = tuple[int, dict[str, float]]


class BookSense(NamedTuple):
    """How one book uses a name: for each taxon, the share of the mentions that mean it."""

    book: int
    weight: int
    region: str | None
    shares: Mapping[str, float]


class Renown(NamedTuple):
    """A taxon's `HOMES`, and the books that speak of it."""

    homes: int = 0
    books: tuple[int, ...] = ()


class BookUsage:
    """`without` is the number of a book to leave out, so that training does not see its answers."""

    def __init__(self, trie: BytesTrie, without: int | None = None) -> None:
        self.trie = trie
        self._without = without

    @classmethod
    def of(
        cls, senses: Mapping[tuple[str, str], Iterable[BookSense]], taxa: Mapping[str, Renown]
    ) -> "BookUsage":
        """`senses` are keyed by language and name key, and `taxa` by accepted name."""
        items = [(f"{language} {key}", list(books)) for (language, key), books in senses.items()]
        return cls(BytesTrie((k, msgspec.msgpack.encode(v)) for k, v in [*items, *taxa.items()]))

    def shares(self, language: str, key: str, region: str | None) -> tuple[Shares, Shares]:
        """Those of all books, and those of the books from the region."""
        packed = self.trie.get(f"{language} {key}")
        if not packed:
            return _UNUSED, _UNUSED
        senses = [sense for sense in _decode_senses(packed[0]) if sense.book != self._without]
        near = [sense for sense in senses if region and sense.region == region]
        return _summed(senses), _summed(near)

    def renown(self, accepted_name: str) -> tuple[int, int]:
        """The taxon's `HOMES`, and in how many books it occurs."""
        if not (packed := self.trie.get(accepted_name)):
            return 0, 0
        homes, books = _decode_renown(packed[0])
        return homes, len(books) - (self._without in books)


def _summed(senses: Iterable[BookSense]) -> Shares:
    books = 0
    shares: dict[str, float] = {}
    for _, weight, _, own in senses:
        books += weight
        for name, share in own.items():
            shares[name] = shares.get(name, 0.0) + share * weight
    return books, shares


_UNUSED: Shares = 0, {}
_decode_senses = msgspec.msgpack.Decoder(list[BookSense]).decode
_decode_renown = msgspec.msgpack.Decoder(Renown).decode


@cache
def shipped_usage() -> BookUsage:
    return BookUsage(BytesTrie().mmap(str(USAGE)))
