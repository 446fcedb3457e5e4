import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from kgbot.parts import split
from kgbot.read.formats import read_bytes
from kgbot.read.problems import UnreadableError


@pytest.fixture(scope="session")
def read():
    """The one document in a file with this content and name."""

    def read(content, name):
        (document,) = read_bytes(content.encode() if isinstance(content, str) else content, name)
        return document

    return read


@pytest.fixture(scope="session")
def outcome():
    """The documents by key, and the problems."""

    def outcome(content, name):
        documents = {}
        try:
            for found in read_bytes(
                content.encode() if isinstance(content, str) else content, name
            ):
                documents[found.key] = found
        except UnreadableError as error:
            return documents, list(error.problems)
        return documents, []

    return outcome


@pytest.fixture(scope="session")
def readable():
    """The paragraphs that the taggers see, each on one line."""

    def readable(document):
        text = "".join(part.readable() for part in split(document))
        text = "\n".join(line.strip() for line in re.split(r"\r\n|\r|\n", text))
        return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]

    return readable


@pytest.fixture(scope="session")
def page_of():
    def page_of(document, words):
        page = document.page_at(document.text.index(words))
        return page.index, page.label

    return page_of


@pytest.fixture(scope="session")
def zipped():
    def zipped(files):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return stream.getvalue()

    return zipped


@pytest.fixture(scope="session")
def case_files():
    return Path(__file__).parents[1] / "cases" / "files"


@pytest.fixture
def workbook(tmp_path):
    """The path of a new workbook, with the rows of each sheet."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.fixture(scope="session")
def sections():
    """Each section's kind and text."""
    return lambda document: [(s.kind, document.text[s.start : s.end]) for s in document.sections]
