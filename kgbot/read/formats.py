"""Choose the reader for a file, and gather its documents and its failures.

A reader is a module with `read(data, key)`, which yields documents, and an `UnreadableError` for
each part that it has to skip. It is imported only when a file needs it.
"""

import importlib
import io
import os
import re
import stat
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, BinaryIO

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.inputs import Input
from kgbot.read.problems import UnreadableError, naming
from kgbot.records import Document

if TYPE_CHECKING:
    from kgbot.read.archives import Member

Result = Document | UnreadableError

_HEAD_BYTES = 1024
_BY_SIGNATURE = {
    rb"[\s\0]{0,512}%PDF-\d": "pdf",
    rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|\0\0\0\x0cjP  |BM....\0{4}": "ocr",
    rb"\{\\rtf": "rtf",
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\.text": "odt",
}
_BY_SUFFIX = {
    "plain": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml .hocr",
    "xml": ".xml .tei .nxml .jats .alto",
    "pdf": ".pdf",
    "docx": ".docx",
    "odt": ".odt",
    "rtf": ".rtf",
    "epub": ".epub",
    "jsonl": ".jsonl .ndjson .json",
    "rows": ".csv .tsv .tab .xlsx .xlsm .xls .ods",
}
_BY_OPENING = {
    rb"(?i)<!doctype html|<html": "html",
    rb"<\?xml|<!DOCTYPE|<(?:TEI|teiCorpus|article|alto|PcGts|DjVuXML)\b": "xml",
    rb'\{\s*"': "jsonl",
}
_BY_PART = {
    "word/document.xml": "docx",
    "META-INF/container.xml": "epub",
    "xl/workbook.xml": "rows",
}
_TO_CONVERT = {
    "DOCX": ".doc .pages",
    "PDF": ".ppt .pptx .odp .ps .djvu .djv",
    "a zip file": ".7z .rar .bz2 .xz",
}
_SIGNATURES = [(re.compile(s, re.DOTALL).match, reader) for s, reader in _BY_SIGNATURE.items()]
_READER_OF, _TARGET_OF = (
    {suffix: value for value, suffixes in table.items() for suffix in suffixes.split()}
    for table in (_BY_SUFFIX, _TO_CONVERT)
)


def read_input(source: Input) -> Iterator[Document]:
    """Yield a file's documents. After the last, `UnreadableError` names whatever was skipped."""
    return _raise_last(_guarded(source.key, _read_file(source)))


def read_bytes(data: bytes, name: str) -> Iterator[Document]:
    """The same for stdin and uploads. `name` is the key, and its suffix a hint of the format."""
    results = _read(io.BytesIO(data), name, name, limits.Expansion(len(data)), 0)
    return _raise_last(_guarded(name, results))


def is_plain_text(source: Input) -> bool:
    """Whether the file goes to the plain reader, which neither crashes nor hangs."""
    try:
        with _opened(source) as stream:
            return _choose(stream.read(_HEAD_BYTES), source.key) == "plain"
    except (OSError, InputError):
        return False


def _raise_last(results: Iterable[Result]) -> Iterator[Document]:
    problems: list[str] = []
    keys: set[str] = set()
    for result in results:
        if isinstance(result, UnreadableError):
            problems += result.problems
        elif result.key in keys:
            problems.append(f"{result.key}: an earlier document in the file has the same key.")
        else:
            keys.add(result.key)
            yield result
    if problems:
        raise UnreadableError(problems)


def _guarded(key: str, results: Iterable[Result]) -> Iterator[Result]:
    """Turn a failure into a result, and let no file pass in silence."""
    try:
        with naming(key):
            silent = True
            for result in results:
                if isinstance(result, UnreadableError) or _has_content(result):
                    silent = False
                    yield result
            if silent:
                raise InputError("it holds no text.")
    except UnreadableError as error:
        yield error
    except RecursionError:
        yield UnreadableError([f"{key}: its parts are nested too deeply."])
    except Exception as error:
        # Parsers fail on damaged files in more ways than they document.
        yield UnreadableError([f"{key}: its reader failed ({type(error).__name__}: {error})."])


def _has_content(document: Document) -> bool:
    """A blank page among a book's OCR files is no failure."""
    return bool(document.pages or document.text) and not document.text.isspace()


def _opened(source: Input) -> BinaryIO:
    status = os.stat(source.path)  # noqa: PTH116 (twice as fast as Path.stat)
    if stat.S_ISDIR(status.st_mode):
        raise InputError("the folder cannot be listed; check its permissions.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError("it is not a regular file; pipe it to `-` instead.")
    file = io.FileIO(source.path)
    if status.st_size > io.DEFAULT_BUFFER_SIZE:
        return io.BufferedReader(file)
    with file:  # Seeking in a short file would take longer than reading it.
        return io.BytesIO(file.readall())


def _read_file(source: Input) -> Iterator[Result]:
    with _opened(source) as stream:
        yield from _read(stream, source.key, source.key, limits.Expansion(source.size), 0)


def _read(
    stream: BinaryIO, key: str, name: str, expansion: limits.Expansion, depth: int
) -> Iterator[Result]:
    head, size = stream.read(_HEAD_BYTES), stream.seek(0, io.SEEK_END)
    stream.seek(0)
    if not size:
        raise InputError("it is empty.")
    reader = _choose(head, name)
    if reader in ("zip", "gzip", "tar"):
        yield from _unpack(reader, stream, key, name, expansion, depth)
    else:
        yield from _run(reader, stream, key)


def _run(reader: str, stream: BinaryIO, key: str) -> Iterator[Result]:
    limits.check_size(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    yield from importlib.import_module(f"kgbot.read.{reader}").read(stream.read(), key)


def _choose(head: bytes, name: str) -> str:
    """Signatures never lie; suffixes seldom do; how a text opens is the last resort."""
    stem, dot, ending = name.rpartition("/")[2].rpartition(".")
    suffix = dot + ending.lower() if stem and ending else ""
    for is_signed, reader in _SIGNATURES:
        if is_signed(head):
            return reader
    if target := _TARGET_OF.get(suffix):
        raise InputError(f"kgbot does not read {suffix} files; save it as {target}.")
    if (head[257:262] == b"ustar" and b"\0" in head) or name.lower().endswith((".tar.gz", ".tgz")):
        return "tar"
    if head.startswith(b"\x1f\x8b"):
        return "gzip"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and suffix not in (".ods", ".odt"):
        return "zip"
    if suffix in _READER_OF:
        return _READER_OF[suffix]
    opening = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    matches = (reader for pattern, reader in _BY_OPENING.items() if re.match(pattern, opening))
    return next(matches, "plain")


def _unpack(
    kind: str, stream: BinaryIO, key: str, name: str, expansion: limits.Expansion, depth: int
) -> Iterator[Result]:
    from kgbot.read import archives

    if kind == "zip":
        archive = archives.open_zip(stream)
        for part, reader in _BY_PART.items():
            if part in archive.NameToInfo:
                yield from _run(reader, stream, key)
                return
    if depth >= limits.ARCHIVE_DEPTH:
        raise InputError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep; unpack them.")
    if kind == "gzip":
        inner = io.BytesIO(archives.gunzip(stream, expansion))
        yield from _read(inner, key, re.sub(r"(?i)\.gz$", "", name), expansion, depth + 1)
        return
    if kind == "zip":
        members = archives.zip_members(archive, expansion)
    else:
        members = archives.tar_members(stream, expansion)
    for member in members:
        yield from _guarded(f"{key}/{member[0]}", _read_member(member, key, expansion, depth + 1))


def _read_member(
    member: "Member", key: str, expansion: limits.Expansion, depth: int
) -> Iterator[Result]:
    name, unpack = member
    yield from _read(io.BytesIO(unpack()), f"{key}/{name}", name, expansion, depth)
