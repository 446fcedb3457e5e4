"""The page of a taxon."""

from collections import defaultdict
from itertools import filterfalse
from textwrap import shorten
from typing import NamedTuple

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from kgbot.graph.ntriples import lookup_form
from kgbot.graph.vocabulary import id_addresses
from kgbot.server.corpus.citations import Occurrence, occurrences
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.folk_names import folk_names
from kgbot.server.pages.mapping import draw_places
from kgbot.server.pages.paging import mention_section
from kgbot.server.pages.rendering import render

_COMPANIONS = """SELECT ?other (COUNT(DISTINCT ?sentence) AS ?sentences) {
    { SELECT DISTINCT ?sentence {
        VALUES ?mention { $mentions } LATERAL { ?mention kg:sentence ?sentence }
    } }
    LATERAL { ?beside kg:sentence ?sentence ; kg:taxon ?other }
    FILTER(?other != $taxon)
} GROUP BY ?other ORDER BY DESC(?sentences) ?other LIMIT 10"""
# Each mention costs several look-ups, so a common taxon's companions come from an even sample.
_SAMPLE = 200
_OPENING = 160
_TRAIT_FIELDS = ("structure", "partOf", "character", "value", "modifier", "negated")


class Name(NamedTuple):
    """A vernacular name that the texts attest. `users` holds the authors' IRIs and names."""

    form: str
    mentions: int
    users: list[tuple[str, str]]


class Language(NamedTuple):
    """`listed` are the further names that only the checklists give."""

    attested: list[Name]
    listed: list[str]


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
    pointing = graph.subjects("kg:taxon", iri)
    found = occurrences(corpus, filterfalse(corpus.outside_body.__contains__, pointing))
    sample = [each.iri for each in found[:: len(found) // (_SAMPLE + 1) + 1]]
    places = [corpus.places[place] for place in graph.values(iri, "kg:reportedFrom")]
    return render(
        request,
        "taxon",
        taxon=taxon,
        iri=iri,
        lineage=corpus.ancestors(taxon)[::-1],
        below=tree.below(key),
        links=id_addresses(taxon),
        languages=_names(corpus, iri, pointing),
        folk_names=folk_names(corpus, iri),
        companions=[
            (tree.taxa[tree.keys[other]], count)
            for other, count in graph.select(_COMPANIONS, taxon=iri, mentions=sample)
        ],
        sampled=len(sample),
        entries=_entries(corpus, iri),
        traits=_traits(corpus, iri),
        places=sorted(places, key=lambda place: place.name),
        map=draw_places(places),
        **mention_section(request, corpus, found),
    )


def _names(corpus: Corpus, taxon: str, pointing: list[str]) -> dict[str, Language]:
    """By language, where "" stands for scientific synonyms. Those that the texts use come first."""
    graph = corpus.graph
    spellings: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for iri in filter(corpus.names.forms.__contains__, pointing):
        [form] = graph.terms(iri, "skosxl:literalForm")
        spellings[form.language or "und", lookup_form(form.value)].append(iri)
    languages: defaultdict[str, Language] = defaultdict(lambda: Language([], []))
    names = [(code, _name(corpus, iris)) for (code, _), iris in spellings.items()]
    for code, name in sorted(names, key=lambda pair: (-pair[1].mentions, pair[1].form)):
        languages[code].attested.append(name)
    labels = sorted(graph.terms(taxon, "skos:altLabel"), key=lambda label: label.value)
    listed = {(label.language or "", lookup_form(label.value)): label.value for label in labels}
    for key in sorted(listed.keys() - spellings.keys()):
        languages[key[0]].listed.append(listed[key])
    return languages


def _name(corpus: Corpus, spellings: list[str]) -> Name:
    """Names that differ only in case or hyphens as one, in the commonest spelling."""
    graph = corpus.graph
    counts = {corpus.names.forms[iri][0]: graph.value(iri, "kg:mentionCount") for iri in spellings}
    authors = {each for iri in spellings for each in graph.subjects("kg:usesVernacularName", iri)}
    form = max(counts, key=lambda form: (not form.isupper(), counts[form]))
    users = [(author, graph.value(author, "rdfs:label")) for author in sorted(authors)]
    return Name(form, sum(counts.values()), users)


def _entries(corpus: Corpus, taxon: str) -> list[Treatment]:
    graph, stem = corpus.graph, f"{corpus.iris.base}entry/"
    found = (iri for iri in graph.subjects("kg:about", taxon) if iri.startswith(stem))
    treatments = []
    for entry in occurrences(corpus, found):
        text = graph.value(entry.iri, "kg:text")[entry.end - entry.start :][: 4 * _OPENING]
        opening = shorten(text.replace("_", "").lstrip(".,:;) "), _OPENING, placeholder=" …")
        page = graph.value(entry.iri, "kg:pageLabel") or graph.value(entry.iri, "kg:pageIndex")
        treatments.append(Treatment(graph.value(entry.iri, "kg:heading"), opening, page, entry))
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
