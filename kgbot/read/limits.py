"""The limits past which an input is refused. docs/formats.md states them."""

from kgbot.errors import InputError

MEGABYTE = 1 << 20
FILE_BYTES = 1024 * MEGABYTE
MARKUP_BYTES = 256 * MEGABYTE
MARKUP_DEPTH = 2048  # set by libxml2
ARCHIVE_BYTES = 8192 * MEGABYTE
ARCHIVE_MEMBERS = 100_000
ARCHIVE_DEPTH = 3
EXPANSION = 200
FREE_EXPANSION_BYTES = 64 * MEGABYTE
TAGS_PER_BYTE = 20
FREE_TAGS = 200_000
SHEET_CELLS = 50_000_000
IMAGE_PIXELS = 150_000_000
OCR_SECONDS = 300


def check_size(size: int, limit: int = FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"it is larger than the limit of {limit // MEGABYTE} MB; split it.")


def check_tags(tags: int, packed_size: int) -> None:
    """A tag costs time and memory however short it is, and millions alike pack to nothing."""
    if tags > max(FREE_TAGS, TAGS_PER_BYTE * packed_size):
        raise InputError(
            f"it unpacks to {tags:,} tags, past the limit of {TAGS_PER_BYTE} for each of its "
            "bytes; delete its empty paragraphs or cells."
        )


class Expansion:
    """What one file may still unpack. The archives nested in it share the allowance."""

    def __init__(self, packed_size: int) -> None:
        self.bytes = min(ARCHIVE_BYTES, max(FREE_EXPANSION_BYTES, EXPANSION * packed_size))
        self._members = ARCHIVE_MEMBERS

    def spend(self, size: int, members: int = 1) -> None:
        if members > self._members:
            raise InputError(f"it holds more than {ARCHIVE_MEMBERS:,} files; unpack it first.")
        if size > self.bytes:
            raise InputError(
                f"it unpacks to more than the limit of {EXPANSION} times its size "
                f"or {ARCHIVE_BYTES // MEGABYTE} MB; unpack it first."
            )
        self.bytes -= size
        self._members -= members
