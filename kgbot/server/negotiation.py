"""Choosing a media type by the Accept header."""

from collections.abc import Iterable

from pyoxigraph import QueryResultsFormat, RdfFormat

HTML = "text/html"
# The first of each table is the default. Aliases are what SPARQLWrapper and older clients send.
RESULT_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
RDF_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/n-quads": RdfFormat.N_QUADS,
    "application/trig": RdfFormat.TRIG,
    "text/n3": RdfFormat.N3,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}
# A link cannot set Accept, so a parameter may name the format.
_NAMED_FORMATS = {
    "json": "application/sparql-results+json, application/ld+json",
    "xml": "application/sparql-results+xml, application/rdf+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "turtle": "text/turtle",
    "json-ld": "application/ld+json",
}


def wanted_types(accept: str | None, named_format: str | None) -> str | None:
    """The Accept header, or what a `format` parameter stands for."""
    return _NAMED_FORMATS.get(named_format or "", accept)


def negotiate(accept: str | None, offered: Iterable[str]) -> str | None:
    """The offered type that the client likes best, or None if it takes none of them."""
    qualities = dict(_parse_range(part) for part in (accept or "*/*").lower().split(","))

    def liking(media_type: str) -> tuple[float, int]:
        ranges = (media_type, media_type.partition("/")[0] + "/*", "*/*")
        matches = (
            (qualities[name], -rank) for rank, name in enumerate(ranges) if name in qualities
        )
        return next(matches, (0, 0))

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None


def _parse_range(part: str) -> tuple[str, float]:
    name, *parameters = (piece.strip() for piece in part.split(";"))
    quality = next((piece[2:] for piece in parameters if piece.startswith("q=")), "1")
    try:
        return name, float(quality)
    except ValueError:
        return name, 0
