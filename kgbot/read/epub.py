"""EPUB 2 and 3: the chapters in reading order, as one document."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from kgbot.errors import InputError
from kgbot.read import fields, limits, transcription
from kgbot.read.archives import open_package, unzip
from kgbot.read.html import HtmlWalker
from kgbot.read.markup import section_kinds
from kgbot.read.trees import Element, find_all, find_text, parse_html, parse_xml, text_of
from kgbot.records import Document

_OPF = "{http://www.idpf.org/2007/opf}"


def read(data: bytes, key: str) -> Iterator[Document]:
    package = open_package(data)
    roots = find_all(parse_xml(unzip(package, "META-INF/container.xml")), ".//rootfile")
    path = roots[0].get("full-path", "") if roots else "content.opf"
    contents = parse_xml(unzip(package, path))
    folder = posixpath.dirname(path)
    chapters = _chapters(contents, folder)
    if _encrypted(package).intersection(chapters):
        raise InputError("it is encrypted (DRM).")
    # A reference to a place within a file fits no chapter, and says nothing of where its part ends.
    guide = {
        _path(folder, reference): section_kinds("html_sections").get(reference.get("type", ""))
        for reference in find_all(contents, "guide/reference")
    }
    walker, tags = HtmlWalker(), 0
    for chapter in chapters:
        if markup := unzip(package, chapter).strip():
            tags += markup.count(b"<")
            limits.check_tags(tags, len(data))
            walker.out.section = guide.get(chapter) or "body"
            walker.write_page(parse_html(markup))
    yield transcription.marked(_describe(walker.out.document(key), contents))


def _path(folder: str, link: Element) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(link.get("href", ""))))


def _chapters(contents: Element, folder: str) -> list[str]:
    files = {
        item.get("id"): _path(folder, item)
        for item in find_all(contents, "manifest/item")
        if "html" in item.get("media-type", "html")
    }
    spine = (reference.get("idref") for reference in find_all(contents, "spine/itemref"))
    return list(dict.fromkeys(files[item] for item in spine if item in files))


def _encrypted(package: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in package.NameToInfo:
        return set()
    listing = parse_xml(unzip(package, "META-INF/encryption.xml"))
    return {unquote(file.get("URI", "")) for file in find_all(listing, ".//CipherReference")}


def _describe(document: Document, contents: Element) -> Document:
    identifiers = " ".join(map(text_of, find_all(contents, "metadata//identifier")))
    creators = find_all(contents, "metadata//creator")
    dates = [
        fields.iso_date(text_of(date))
        for date in find_all(contents, "metadata//date")
        if "publication" in date.get(f"{_OPF}event", "publication")
        and not transcription.is_gutenberg(identifiers)
    ]
    return fields.described(
        document,
        title=find_text(contents, "metadata//title"),
        authors=[text_of(c) for c in creators if c.get(f"{_OPF}role", "aut") == "aut"],
        date=min(filter(None, dates), default=None),
        language=find_text(contents, "metadata//language"),
        identifier=fields.find_doi(identifiers),
    )
