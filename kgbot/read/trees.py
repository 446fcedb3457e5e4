"""Parse XML and HTML without touching another file or the network."""

import codecs
import re
from html.entities import html5
from itertools import islice

from lxml import etree

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.decoding import decode

Element = etree._Element

OPENING_LENGTH = 100
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_DECLARED = re.compile(rb"(?i)<(?:\?xml|meta)[^<>]{0,200}?(?:encoding|charset) ?= ?[\"']?([\w-]+)")
_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)([\w.-]+);", re.S)
_EXTERNAL = re.compile(r"<!ENTITY\s+(%\s+)?([\w.-]+)\s+(?:SYSTEM|PUBLIC)\b")
_CONTROLS = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")


class _NothingExternal(etree.Resolver):
    """libxml2 asks for the external DTD even with `load_dtd` off, once `collect_ids` is off too."""

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string(" ", context)  # type: ignore[call-arg]


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NothingExternal())
    text = _spell_out_entities(_CONTROLS.sub(" ", _text(data)).lstrip())
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(str(error.msg).split())
        raise InputError(f"it is not well-formed XML ({cause}).") from error


def parse_html(data: bytes) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # HTML has no empty-element syntax, so XHTML's <title/> would swallow the page.
    text = re.sub(r"(?i)<(title|script|style|iframe|textarea)\b[^<>]*/>", "", _text(data))
    # Browsers read on after the end tags; the parser would stop.
    text = re.sub(r"(?i)</(?:body|html)\s*>", "", text)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        raise InputError("it holds no text.")
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError(f"its elements are nested more than {limits.MARKUP_DEPTH} deep.")
    return root


def name(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def opening(element: Element) -> str:
    """How an element's text starts, at a cost that does not grow with what it holds."""
    pieces = (str(piece)[:OPENING_LENGTH] for piece in islice(element.itertext(), 8))
    return " ".join("".join(pieces).split())[:OPENING_LENGTH]


def find_all(element: Element, *paths: str) -> list[Element]:
    """What the first of the paths that matches finds, in any namespace."""
    for path in paths:
        if found := element.findall(re.sub(r"(?:^|(?<=/))(?=[A-Za-z])", "{*}", path)):
            return found
    return []


def find_text(element: Element, *paths: str) -> str | None:
    texts = (text_of(found) for path in paths for found in find_all(element, path))
    return next(filter(None, texts), None)


def _text(data: bytes) -> str:
    limits.check_size(len(data), limits.MARKUP_BYTES)
    declared = _DECLARED.search(data[:2048])
    try:
        codec = codecs.lookup(declared[1].decode()).name if declared else "ascii"
    except LookupError:
        codec = "ascii"
    western = codec.startswith("utf") or codec in ("ascii", "iso8859-1")
    return decode(data) if western else decode(data, codec.replace("-", "_"))


def _spell_out_entities(text: str) -> str:
    """Stand in for the external DTD, which is never read, with the characters of HTML."""
    external = {match[2]: bool(match[1]) for match in _EXTERNAL.finditer(text)}
    declared = set(re.findall(r"<!ENTITY\s+([\w.-]+)", text))
    has_dtd = "<!DOCTYPE" in text

    def spelled(match: re.Match[str]) -> str:
        entity = match[1]
        if entity in declared and entity in external:
            raise InputError(f"it uses the external entity &{entity}; and kgbot loads none.")
        if not entity or entity in declared:
            return match[0]
        characters = html5.get(f"{entity};", "\ufffd" if has_dtd else "")
        return "".join(f"&#{ord(character)};" for character in characters) or match[0]

    if any(external.values()):
        text = re.sub(r"%([\w.-]+);", lambda use: "" if external.get(use[1]) else use[0], text)
    return _ENTITY.sub(spelled, text)
