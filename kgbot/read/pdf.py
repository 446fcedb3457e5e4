"""PDF: the text layer, and OCR for the pages that have none."""

import math
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from kgbot.errors import InputError
from kgbot.read import fields, ocr, transcription
from kgbot.read.paging import Sheet, bind
from kgbot.read.pdf_layout import read_page
from kgbot.read.problems import UnreadableError
from kgbot.records import Document

# A scan may carry a page number or a library's stamp as text.
_NUMBER_LENGTH = 10
_STAMP_LENGTH = 200
_OCR_SCALE = 300 / 72
# Some scanners make a point of each pixel, which gives pages of several metres.
_OCR_PIXELS = 40_000_000
_FILE_NAME = re.compile(r"(?i)^Microsoft Word - |\.(?:docx?|pdf|indd|qxd|qxp|tex|dvi|tiff?|rtf)$")


def read(data: bytes, key: str) -> Iterator[Document | UnreadableError]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            sheets, unread = _sheets(pdf)
            stated = pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("it is protected by a password.") from error
        raise InputError("it is not a readable PDF; it may be damaged or cut short.") from error
    document = bind(sheets, key)
    if unread and (len(unread) == len(sheets) or not document.text):
        raise InputError(ocr.missing("it is a scan without a text layer"))
    if not document.text:
        raise InputError("no page holds text, in a text layer or for OCR to find.")
    yield transcription.marked(_describe(document, stated, data, sheets))
    if unread:
        pages = ", ".join(map(str, unread[:10])) + (", …" if unread[10:] else "")
        yield UnreadableError([f"{key}: " + ocr.missing(f"page {pages} has no text layer")])


def _sheets(pdf: pypdfium2.PdfDocument) -> tuple[list[Sheet], list[int]]:
    """The pages, and the numbers of the scanned ones that could not be read."""
    sheets, bare, stamped = list[Sheet](), list[int](), list[int]()
    for place in range(len(pdf)):
        with closing(pdf[place]) as page, closing(page.get_textpage()) as layer:
            text = layer.get_text_range()
            sheet, length = read_page(layer, text, page.get_height()), len(text.strip())
            if length < _STAMP_LENGTH and _is_scan(page, has_text=length > 0):
                if not ocr.available():
                    (bare if length < _NUMBER_LENGTH else stamped).append(place + 1)
                elif len(seen := _recognize(page)) > 1.5 * length:
                    sheet = Sheet(seen.splitlines())
        sheets.append(sheet._replace(label=pdf.get_page_label(place) or None))
    # A few pictures with short captions are plates; a book of them is a stamped scan.
    return sheets, sorted(bare + stamped) if 2 * len(stamped) > len(sheets) else bare


def _is_scan(page: pypdfium2.PdfPage, has_text: bool) -> bool:
    """Without text, any picture may be one of text, and many paths may be outlined letters."""
    covered, paths = 0.0, 0
    for part in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if part.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
        else:
            left, bottom, right, top = part.get_bounds()
            covered += (right - left) * (top - bottom)
    if has_text:
        return bool(covered > 0.5 * math.prod(page.get_size()))
    return covered > 0 or paths > 100


def _recognize(page: pypdfium2.PdfPage) -> str:
    scale = min(_OCR_SCALE, math.sqrt(_OCR_PIXELS / max(1, math.prod(page.get_size()))))
    return ocr.recognize(page.render(scale=scale, grayscale=True).to_pil())


def _describe(
    document: Document, stated: dict[str, str], data: bytes, sheets: list[Sheet]
) -> Document:
    """The creation date is left out: for a scan, it is the day of scanning."""
    title = stated.get("Title", "")
    on_first_page = {fields.find_doi(line) for sheet in sheets[:1] for line in sheet.lines} - {None}
    language = re.search(rb"/Lang ?\(([a-zA-Z-]{2,8})\)", data)
    return fields.described(
        document,
        title=None if _FILE_NAME.search(title) else title,
        authors=fields.split_authors(stated.get("Author")),
        date=_prism(data, "publicationDate|coverDate"),
        language=language[1].decode() if language else None,
        identifier=fields.find_doi(f"{_prism(data, 'doi')} {stated.get('Subject')}")
        or (on_first_page.pop() if len(on_first_page) == 1 and len(sheets) > 1 else None),
    )


def _prism(data: bytes, names: str) -> str | None:
    """A field of the publisher's XMP packet, which by convention is not compressed."""
    match = re.search(rf'prism:(?:{names})(?:>|=")([^<"]{{1,200}})'.encode(), data)
    return match[1].decode(errors="replace") if match else None
