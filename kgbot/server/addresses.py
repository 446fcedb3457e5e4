"""The paths of pages. A data IRI less its base is the path of its page."""

from textwrap import shorten
from urllib.parse import urlencode

from kgbot.graph.iris import Iris
from kgbot.passages.words import words_of
from kgbot.records import Taxon

_LOCAL = Iris("/")
_QUOTED_WORDS, _LONGEST_QUOTE = 8, 200

taxon_page = _LOCAL.taxon
document_page = _LOCAL.document
place_page = _LOCAL.place
person_page = _LOCAL.person_named


def found_taxon_page(taxon: Taxon, name: str) -> str:
    """A taxon's page for a reader who looked for it by this name."""
    query = "" if name == taxon.name else "?" + urlencode({"via": name})
    return taxon_page(taxon.key) + query


def name_page(form: str, language: str | None) -> str:
    return _LOCAL.name(form, language, None)


def passages_page(**selection: object) -> str:
    """The list of the passages that these fields of a `Selection` choose."""
    return "/passages?" + urlencode({name: value for name, value in selection.items() if value})


def passage_page(document: str, start: int) -> str:
    """The part of a document that holds this offset, scrolled to the name there."""
    return f"{document_page(document)}?at={start}#m{start}"


def cited_page(document: str, at: int, quotation: str = "") -> str:
    """The page of a passage. Its first words find it again when an edit has moved it."""
    page = f"{_LOCAL.within('passage', document).removesuffix('/')}?at={at}"
    words = shorten(" ".join(words_of(quotation)[:_QUOTED_WORDS]), _LONGEST_QUOTE, placeholder="")
    return f"{page}&{urlencode({'words': words})}" if words else page
