"""Plain text. The document's text is the decoded file, untouched."""

from collections.abc import Iterator
from itertools import accumulate

from kgbot.read import transcription
from kgbot.read.decoding import decode
from kgbot.records import Document, Page, Span

_LONGEST_PAGE = 10_000


def read(data: bytes, key: str) -> Iterator[Document]:
    text = decode(data)
    yield transcription.marked(_paged(key, text) if _has_pages(text) else Document(key, text))


def _has_pages(text: str) -> bool:
    """Form feeds part the pages where pdftotext or Tesseract wrote them. A stray one does not."""
    return text.count("\f") > len(text) // _LONGEST_PAGE


def _paged(key: str, text: str) -> Document:
    from kgbot.read.furniture import find_furniture

    sheets = text.split("\f")
    lines = [sheet.splitlines(keepends=True) for sheet in sheets]
    pages, ignored, start = [], [], 0
    for index, found in enumerate(find_furniture(lines)):
        starts = list(accumulate(map(len, lines[index]), initial=start))
        kept = [i for i, line in enumerate(lines[index]) if line.strip() and i not in found.lines]
        if kept:
            pages.append(Page(start, index + 1, found.label))
            # The blank lines around furniture go with it, so that the sentence runs on.
            ignored += [Span(start, starts[kept[0]]), Span(starts[kept[-1] + 1], starts[-1])]
        ignored += [Span(starts[line], starts[line + 1]) for line in found.lines]
        start = starts[-1] + 1
    spans = tuple(span for span in ignored if span.start < span.end)
    return Document(key, text, pages=tuple(pages), ignored=spans)
