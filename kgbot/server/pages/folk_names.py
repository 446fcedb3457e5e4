"""The folk names on a taxon's page."""

from typing import NamedTuple

from kgbot.graph.ntriples import lookup_form
from kgbot.passages.quoting import quotation
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.occurrences import Occurrence, occurrences, page_of


class GivenName(NamedTuple):
    """A name that one document gives for one region, where it first does."""

    name: str
    language: str
    region: str | None
    quotation: str
    page: str | None
    evidence: Occurrence


def folk_names(corpus: Corpus, taxon: str) -> list[GivenName]:
    """By language and name, and then the oldest document first."""
    graph, stem = corpus.graph, f"{corpus.iris.base}folk-name/"
    records = (iri for iri in graph.subjects("kg:about", taxon) if iri.startswith(stem))
    found: dict[tuple[str, str, str | None, str], GivenName] = {}
    for record in occurrences(corpus, records):
        [name] = graph.terms(record.iri, "kg:vernacularName")
        language, region = name.language or "", graph.value(record.iri, "kg:region")
        key = language, lookup_form(name.value), region, record.work.key
        if key not in found:
            text, page = quotation(graph.value(record.iri, "kg:text")), page_of(corpus, record)
            found[key] = GivenName(name.value, language, region, text, page, record)
    return [found[key] for key in sorted(found, key=lambda key: key[:2])]
