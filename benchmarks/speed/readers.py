"""The section on reading formats."""

import csv
import html
import importlib
import json
import pkgutil
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pypdfium2
from openpyxl import Workbook

import kgbot.read
from benchmarks.checks.formats import EDITIONS
from benchmarks.data import data_folder
from benchmarks.speed.calls import new_server
from benchmarks.speed.figures import CLI, HTTP, PYTHON, Figure
from benchmarks.speed.inputs import Inputs, megabytes, pieces
from benchmarks.timing import in_new_process, measure, timed
from kgbot.read import ocr
from kgbot.read.formats import read_input
from kgbot.read.inputs import find_inputs

_REAL = {
    **EDITIONS,
    "JATS": "phytokeys-taxpub/10.3897_phytokeys.83.13490.xml",
    "ABBYY": "formats/biofid.abbyy.xml",
    "ALTO": "formats/sample.alto2.xml",
    "DjVu XML": "formats/bhl.djvu.xml",
    "hOCR": "formats/grenzboten-1841.hocr",
}
_PARAGRAPHS = 2000
_SCANNED_PAGE, _SCAN_DPI = 50, 300
_PAGE_REGION = "<TextRegion><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextRegion>"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(inputs: Inputs) -> Iterator[Figure]:
    real = {name: data_folder() / "documents" / path for name, path in _REAL.items()}
    paragraphs = pieces(inputs.book.text, inputs.scaled(_PARAGRAPHS))
    files = real | dict(_written(inputs, paragraphs))
    if ocr.available():
        files["image"] = inputs.new_path("page.png")
        page = pypdfium2.PdfDocument(real["PDF"])[_SCANNED_PAGE]
        page.render(scale=_SCAN_DPI / 72).to_pil().save(files["image"])
    figures = in_new_process(_reading, files)
    yield from figures.values()
    size = figures["PDF"].amount
    case = "Read and tag the PDF"
    yield Figure(case, CLI, measure("tag", "--format", "jsonl", real["PDF"]), size, "MB")
    with new_server(inputs.empty_workspace()) as server:
        yield Figure(case, HTTP, server.upload(real["PDF"]), size, "MB")


def _reading(files: dict[str, Path]) -> dict[str, Figure]:
    for reader in pkgutil.iter_modules(kgbot.read.__path__):
        importlib.import_module(f"kgbot.read.{reader.name}")
    figures = {}
    for name, path in files.items():
        texts, cost = timed(partial(_texts, path))
        figures[name] = Figure(f"Read {name}", PYTHON, cost, megabytes(texts), "MB")
    return figures


def _texts(path: Path) -> list[str]:
    return [document.text for source in find_inputs([path]) for document in read_input(source)]


def _written(inputs: Inputs, paragraphs: Sequence[str]) -> Iterator[tuple[str, Path]]:
    yield "Markdown", inputs.file("book.md", "\n\n".join(paragraphs))
    regions = "".join(map(_PAGE_REGION.format, map(html.escape, paragraphs)))
    yield "PAGE", inputs.file("book.xml", f"<PcGts><Page>{regions}</Page></PcGts>")
    lines = (json.dumps({"text": paragraph}) for paragraph in paragraphs)
    yield "JSON Lines", inputs.file("book.jsonl", "\n".join(lines))
    rows = [[cell] for cell in ("text", *paragraphs)]
    with (path := inputs.new_path("book.csv")).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    yield "CSV", path
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path := inputs.new_path("book.xlsx"))
    yield "xlsx", path
    for name, members in _packages(paragraphs).items():
        path = inputs.new_path(f"book.{name.lower()}")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
            for member, content in members.items():
                package.writestr(member, content)
        yield name, path


def _packages(paragraphs: Sequence[str]) -> dict[str, dict[str, str]]:
    escaped = list(map(html.escape, paragraphs))
    runs = "".join(f"<p><r><t>{text}</t></r></p>" for text in escaped)
    return {
        "DOCX": {"word/document.xml": f'<document xmlns="{_WORD}"><body>{runs}</body></document>'},
        "EPUB": {
            "META-INF/container.xml": '<container><rootfile full-path="content.opf"/></container>',
            "content.opf": '<package><manifest><item id="a" href="a.html"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
            "a.html": "".join(f"<p>{text}</p>" for text in escaped),
        },
        "zip": {f"{number}.txt": text for number, text in enumerate(paragraphs)},
    }
