"""The records that the workspace stores beside documents and analyses, and how they are packed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypeVar

from isal import isal_zlib as zlib  # The same format, several times as fast.
from msgspec import msgpack

from kgbot.records import Record, Span, Taxon

DEFAULT_BASE = "https://kgbot.example/"
_LINES_AT_ONCE = 500
_PACKED_AT_ONCE = 100_000

ReviewStatus = Literal["unlinked", "ambiguous", "unsure"]
T = TypeVar("T")


class BuildSettings(Record, frozen=True):
    """The options that later builds take over. `metadata` holds the paths of the tables."""

    base: str | None = None
    stages: tuple[str, ...] = ()
    model: str | None = None
    metadata: tuple[str, ...] = ()
    licence: str | None = None

    @property
    def model_path(self) -> Path | None:
        return Path(self.model) if self.model else None


class DocumentEntry(Record, frozen=True):
    """A document in a listing. The counts are of plant mentions, after curators' decisions."""

    key: str
    characters: int
    mentions: int
    linked: int
    title: str | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None
    identifier: str | None = None
    declared_language: str | None = None
    withheld: bool = False
    region: str | None = None


class Effect(Record, frozen=True):
    """What one decision comes to in one document.

    It holds for so many `mentions`. `overruled_by` has the id of each decision that holds in its
    place, with the number of mentions. `passage` is the mention that it was made on, if here.
    """

    decision: int
    mentions: int
    overruled_by: tuple[tuple[int, int], ...] = ()
    passage: Span | None = None
    sentence: Span | None = None


class Outcome(Record, frozen=True):
    """What all decisions come to in one document. The `hidden` passages are withheld."""

    effects: tuple[Effect, ...] = ()
    hidden: tuple[Span, ...] = ()


class Recipe(Record, frozen=True):
    """What a stored version was made from; it is current while all of this is.

    `decided_blocks` has the start and a hash of each block that the `decisions` have changed.
    `text` is the text's hash, by which decisions find it; kgbot 0.1 stored neither that nor the
    `outcome` of the decisions.
    """

    content: str
    metadata: str
    pipeline: str
    online: bool
    graph: str
    decisions: tuple[int, ...] = ()
    decided_blocks: tuple[tuple[int, str], ...] = ()
    text: str = ""
    outcome: Outcome | None = None


class NameCount(Record, frozen=True, array_like=True):
    """The mentions of one name with one link.

    A name that curators took out counts 0. So does a last "name", which joins all the words that
    the graph may add to the text, such as links' reasons and the full names of people and places.
    """

    name: str
    taxon: str | None
    status: ReviewStatus | None
    mentions: int
    example: bytes | None


class DescribedTaxon(Taxon, frozen=True):
    """A taxon as it is stored. `labels` are the other names and the authorship in its triples."""

    labels: tuple[str, ...] = ()


class Block(Record, frozen=True):
    """A stretch of a document as it is stored. schema.sql says what each field holds."""

    start: int
    end: int
    shared: bytes
    counts: bytes
    text: bytes
    analysis: bytes
    own: bytes


class StoredPart(Record, frozen=True):
    """All that a worker makes of one part of a document, ready to be written."""

    blocks: list[Block]
    triples: int
    names: list[NameCount]
    linked_offline: bool = False


def pack(data: bytes) -> bytes:
    return zlib.compress(data, 1)


def pack_lines(lines: Sequence[str]) -> bytes:
    """A few at a time: as one string, a book's triples would take hundreds of megabytes."""
    if len(lines) <= _LINES_AT_ONCE:
        return pack("\n".join([*lines, ""]).encode())
    packer, packed = zlib.compressobj(1), []
    for start in range(0, len(lines), _LINES_AT_ONCE):
        packed.append(
            packer.compress("\n".join([*lines[start : start + _LINES_AT_ONCE], ""]).encode())
        )
    return b"".join([*packed, packer.flush()])


def unpack(packed: bytes) -> bytes:
    return zlib.decompress(packed)


def unpack_lines(packed: bytes) -> Iterator[bytes]:
    """Chunks of whole lines, a few megabytes each."""
    unpacker, rest = zlib.decompressobj(), b""
    for start in range(0, len(packed), _PACKED_AT_ONCE):
        chunk = rest + unpacker.decompress(packed[start : start + _PACKED_AT_ONCE])
        end = chunk.rfind(b"\n") + 1
        yield chunk[:end]
        rest = chunk[end:]


def pack_record(record: object) -> bytes:
    return pack(msgpack.encode(record))


def unpack_record(packed: bytes, kind: type[T]) -> T:
    return msgpack.decode(unpack(packed), type=kind)
