"""The page of a taxon."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from kgbot.graph.vocabulary import ID_ADDRESSES
from kgbot.records import Taxon
from kgbot.server.corpus.citations import Occurrence, occurrences
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.pages.mapping import draw_places
from kgbot.server.pages.paging import mention_section
from kgbot.server.pages.rendering import render

_COMPANIONS = """SELECT ?other (COUNT(DISTINCT ?sentence) AS ?sentences) {
    ?mention kg:taxon $taxon ; kg:sentence ?sentence .
    LATERAL { ?beside kg:sentence ?sentence ; kg:taxon ?other }
    FILTER(?other != $taxon)
} GROUP BY ?other ORDER BY DESC(?sentences) ?other LIMIT 10"""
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
    character: str
    wording: str
    evidence: Occurrence


def taxon_page(request: Request, corpus: Corpus, key: str) -> Response:
    graph, tree, iri = corpus.graph, corpus.tree, corpus.iris.taxon(key)
    if successor := graph.value(iri, "dcterms:isReplacedBy"):
        return RedirectResponse(corpus.page(successor) or "/", 303, {"Vary": "Accept"})
    if not (taxon := corpus.taxon(key)):
        raise HTTPException(404, f"There is no taxon {key!r}.")
    pointing = graph.subjects("kg:taxon", iri)
    places = [corpus.places[place] for place in graph.values(iri, "kg:reportedFrom")]
    below = [(child, tree.totals[child.key]) for child in tree.children.get(key, ())]
    return render(
        request,
        "taxon",
        taxon=taxon,
        iri=iri,
        lineage=corpus.ancestors(taxon)[::-1],
        below=sorted(below, key=lambda pair: -pair[1]),
        links=_links_out(taxon),
        languages=_names(corpus, iri, pointing),
        companions=[
            (tree.taxa[tree.keys[other]], count)
            for other, count in graph.select(_COMPANIONS, taxon=iri)
        ],
        traits=_traits(corpus, iri),
        places=sorted(places, key=lambda place: place.name),
        map=draw_places(places),
        **mention_section(request, corpus, occurrences(corpus, pointing)),
    )


def _links_out(taxon: Taxon) -> list[tuple[str, str]]:
    known = ((scheme, identifier) for scheme, identifier in taxon.ids if scheme in ID_ADDRESSES)
    return [
        (scheme, ID_ADDRESSES[scheme] + quote(identifier, safe=":")) for scheme, identifier in known
    ]


def _names(corpus: Corpus, taxon: str, pointing: list[str]) -> dict[str, Language]:
    """By language, where "" stands for scientific synonyms."""
    graph, stem = corpus.graph, f"{corpus.iris.base}name/"
    languages: defaultdict[str, Language] = defaultdict(lambda: Language([], []))
    for iri in filter(lambda iri: iri.startswith(stem), pointing):
        [form] = graph.terms(iri, "skosxl:literalForm")
        authors = sorted(graph.subjects("kg:usesVernacularName", iri))
        users = [(author, graph.value(author, "rdfs:label")) for author in authors]
        name = Name(form.value, graph.value(iri, "kg:mentionCount"), users)
        languages[form.language or "und"].attested.append(name)
    for label in sorted(graph.terms(taxon, "skos:altLabel"), key=lambda label: label.value.lower()):
        language = languages[label.language or ""]
        if all(name.form != label.value for name in language.attested):
            language.listed.append(label.value)
    for language in languages.values():
        language.attested.sort(key=lambda name: (-name.mentions, name.form))
    return dict(
        sorted(languages.items(), key=lambda item: (not item[1].attested, not item[0], item[0]))
    )


def _traits(corpus: Corpus, taxon: str) -> dict[str, list[Statement]]:
    """By structure, in the order of the descriptions."""
    graph, stem = corpus.graph, f"{corpus.iris.base}trait/"
    traits = (iri for iri in graph.subjects("kg:about", taxon) if iri.startswith(stem))
    structures: defaultdict[str, list[Statement]] = defaultdict(list)
    for trait in occurrences(corpus, sorted(traits)):
        structure, whole, character, value, modifier, negated = (
            graph.value(trait.iri, f"kg:{field}") for field in _TRAIT_FIELDS
        )
        wording = " ".join(filter(None, [negated and "not", modifier, value]))
        heading = f"{whole}: {structure}" if whole else structure
        structures[heading].append(Statement(character, wording, trait))
    return structures
