"""The folk names on a taxon's page."""

from typing import NamedTuple

from kgbot.graph.ntriples import lookup_form
from kgbot.server.corpus.citations import Occurrence, occurrences, without_emphasis
from kgbot.server.corpus.corpus import Corpus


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
            quotation = without_emphasis(graph.value(record.iri, "kg:text"))
            page = graph.value(record.iri, "kg:pageLabel") or graph.value(
                record.iri, "kg:pageIndex"
            )
            found[key] = GivenName(name.value, language, region, quotation, page, record)
    return [found[key] for key in sorted(found, key=lambda key: key[:2])]
