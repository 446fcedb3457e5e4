"""The page of a taxon."""

from collections import defaultdict
from textwrap import shorten
from typing import NamedTuple

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from kgbot.graph.vocabulary import id_addresses
from kgbot.passages.quoting import quotation
from kgbot.records import Taxon
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.occurrences import Occurrence, occurrences, page_of
from kgbot.server.corpus.passages import acts_on
from kgbot.server.corpus.selection import SCIENTIFIC, Hits, Selection
from kgbot.server.pages.folk_names import folk_names
from kgbot.server.pages.mapping import Map, range_of
from kgbot.server.pages.passage_list import passage_list
from kgbot.server.pages.rendering import render
from kgbot.server.pages.taxon_names import Standing, names_of, standing
from kgbot.server.pages.uses import categories_of

_COMPANIONS = 10
_OPENING = 160
_TRAIT_FIELDS = ("structure", "partOf", "character", "value", "modifier", "negated")


class Statement(NamedTuple):
    """What one document says of one character, and where it first does."""

    character: str
    values: list[str]
    evidence: Occurrence


class Treatment(NamedTuple):
    """A book's entry on the taxon. `opening` is the start of its text after the heading."""

    heading: str
    opening: str
    page: str | None
    place: Occurrence


def taxon_page(request: Request, corpus: Corpus, key: str) -> Response:
    graph, tree, iri = corpus.graph, corpus.tree, corpus.iris.taxon(key)
    if successor := graph.value(iri, "dcterms:isReplacedBy"):
        return RedirectResponse(corpus.page(successor) or "/", 303, {"Vary": "Accept"})
    if not (taxon := corpus.taxon(key)):
        raise HTTPException(404, "There is no such taxon.")
    whole = Hits(corpus, Selection(taxon=key))
    places = range_of(corpus, key)
    return render(
        request,
        "taxon",
        taxon=taxon,
        iri=iri,
        whole=whole,
        lineage=corpus.ancestors(taxon)[::-1],
        below=tree.below(key),
        links=id_addresses(taxon),
        outdated=_outdated(corpus, taxon, request.query_params.get("via", "")[:500]),
        acts=acts_on(corpus, Selection(taxon=key, below="no")),
        languages=names_of(corpus, taxon),
        folk_names=folk_names(corpus, iri),
        companions=tree.with_taxa(whole.companions(_COMPANIONS)),
        entries=_entries(corpus, iri),
        uses=categories_of(corpus, key),
        traits=_traits(corpus, iri),
        places=places,
        map=Map(corpus, places, "report"),
        passages=passage_list(request, corpus, taxon=key),
    )


def _outdated(corpus: Corpus, taxon: Taxon, name: str) -> tuple[Standing, Hits] | None:
    """What a checklist says against the name by which the reader came, and where it is used."""
    rating = standing(corpus, name, taxon) if name else None
    if not rating or rating.status == "accepted":
        return None
    return rating, Hits(corpus, Selection(taxon.key, "no", name, SCIENTIFIC))


def _entries(corpus: Corpus, taxon: str) -> list[Treatment]:
    graph, stem = corpus.graph, f"{corpus.iris.base}entry/"
    found = (iri for iri in graph.subjects("kg:about", taxon) if iri.startswith(stem))
    treatments = []
    for entry in occurrences(corpus, found):
        text = graph.value(entry.iri, "kg:text")[entry.end - entry.start :][: 4 * _OPENING]
        opening = shorten(quotation(text).lstrip(".,:;) "), _OPENING, placeholder=" …")
        heading = quotation(graph.value(entry.iri, "kg:heading"))
        treatments.append(Treatment(heading, opening, page_of(corpus, entry), entry))
    return treatments


def _traits(corpus: Corpus, taxon: str) -> dict[str, list[Statement]]:
    """By structure, in the order of the descriptions."""
    graph, stem = corpus.graph, f"{corpus.iris.base}trait/"
    traits = (iri for iri in graph.subjects("kg:about", taxon) if iri.startswith(stem))
    structures: defaultdict[str, list[Statement]] = defaultdict(list)
    statements: dict[tuple[str, str, str], Statement] = {}
    for trait in occurrences(corpus, sorted(traits)):
        structure, whole, character, value, modifier, negated = (
            graph.value(trait.iri, f"kg:{field}") for field in _TRAIT_FIELDS
        )
        wording = " ".join(filter(None, [negated and "not", modifier, value]))
        heading = f"{whole}: {structure}" if whole else structure
        row = heading, character, trait.work.key
        if row not in statements:
            statements[row] = Statement(character, [], trait)
            structures[heading].append(statements[row])
        statements[row].values.append(wording)
    return structures
