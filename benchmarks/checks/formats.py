"""One book in four formats: do they give the same taxa, and the right pages?

python -m benchmarks formats      (KGBOT_DATA names the folder of outside data)
"""

import html
import re
import tempfile
import time
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import pypdfium2

from benchmarks.data import data_folder
from kgbot.pipeline import Settings, load_pipeline
from kgbot.read.formats import read_input
from kgbot.read.inputs import find_inputs
from kgbot.records import Document, Mention

EDITIONS = {
    "text": "botany-de/30042-streifzuege-riviera.txt",
    "HTML": "formats/riviera.html",
    "TEI": "formats/riviera.tei",
    "PDF": "formats/riviera.pdf",
}
CONTEXT = 20


def main() -> None:
    folder = data_folder() / "documents"
    print(f"Finding 10,000 files: {finding_seconds():.2f} CPU seconds")
    pipeline = load_pipeline(Settings())
    books, mentions, taxa = {}, {}, {}
    for name, path in EDITIONS.items():
        began = time.process_time()
        (books[name],) = read_input(next(find_inputs([folder / path])))
        seconds = time.process_time() - began
        mentions[name] = pipeline.analyse(books[name]).mentions
        taxa[name] = {m.link.taxon.key for m in mentions[name] if m.link.taxon}
        found = f"{len(mentions[name])} mentions, {len(taxa[name])} taxa"
        print(f"{name}: read in {seconds:.2f} CPU seconds, {found}")
    for one, other in combinations(taxa, 2):
        jaccard = len(taxa[one] & taxa[other]) / len(taxa[one] | taxa[other])
        print(f"Jaccard {one}/{other}: {jaccard:.3f}")
    checks = (
        ("PDF", "index", pdf_pages(folder / EDITIONS["PDF"])),
        ("TEI", "label", tei_pages(folder / EDITIONS["TEI"])),
    )
    for name, field, pages in checks:
        right = on_their_page(books[name], mentions[name], field, pages)
        print(f"{name} page {field}: right for {right} of {len(mentions[name])} mentions")


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)


def pdf_pages(path: Path) -> dict[object, str]:
    """Each page's letters, straight from the PDF library."""
    pages = enumerate(pypdfium2.PdfDocument(path), 1)
    return {index: letters(page.get_textpage().get_text_range()) for index, page in pages}


def tei_pages(path: Path) -> dict[object, str]:
    """The letters between each two page breaks, cut from the source without an XML parser."""
    source = path.read_bytes()
    declared = re.search(rb"encoding=.([\w-]+)", source)
    text = source.decode(declared[1].decode() if declared else "utf-8")
    parts = [None, *re.split(r"<pb n=.([^'\"]+). ?/>", text)]
    return {
        label: letters(html.unescape(re.sub(r"<[^>]*>", "", content or "")))
        for label, content in zip(parts[::2], parts[1::2], strict=True)
    }


def on_their_page(
    book: Document, mentions: Sequence[Mention], field: str, pages: dict[object, str]
) -> int:
    """How many mentions begin, with the text before or after, on the page that kgbot gives."""
    right = 0
    for mention in mentions:
        page = pages.get(getattr(book.page_at(mention.start), field, None), "")
        before = book.text[max(0, mention.start - CONTEXT) : mention.start + 2]
        after = book.text[mention.start : mention.start + CONTEXT]
        right += letters(before) in page or letters(after) in page
    return right


def finding_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(10_000):
            path = Path(folder, str(number % 100), f"{number}.txt")
            path.parent.mkdir(exist_ok=True)
            path.touch()
        known = {source.path: source.key for source in find_inputs([folder])}
        began = time.process_time()
        list(find_inputs([folder], known=known))
        return time.process_time() - began
