"""Plain text. The document's text is the decoded file, untouched."""

from collections.abc import Iterator

from kgbot.read.decoding import decode
from kgbot.records import Document


def read(data: bytes, key: str) -> Iterator[Document]:
    yield Document(key, decode(data))
