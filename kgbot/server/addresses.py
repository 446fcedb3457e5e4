"""The paths of pages. A data IRI less its base is the path of its page."""

from kgbot.graph.iris import Iris

_LOCAL = Iris("/")

taxon_page = _LOCAL.taxon
document_page = _LOCAL.document
place_page = _LOCAL.place


def person_page(name: str, document: str) -> str:
    return _LOCAL.person(name, None if " " in name else document)


def passage_page(document: str, start: int) -> str:
    """The part of a document that holds this offset, scrolled to the name there."""
    return f"{document_page(document)}?at={start}#m{start}"
