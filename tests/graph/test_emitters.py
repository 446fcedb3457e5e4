import re
from functools import partial
from urllib.parse import urljoin

import pyshacl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import DefaultGraph, RdfFormat, Store

from kgbot.backbone.lookup import open_backbone
from kgbot.backbone.precedence import RECALLED, RECALLED_FURTHER, UNVETTED
from kgbot.graph.description import describe_dataset
from kgbot.graph.documents import document_graph, emit
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import address
from kgbot.graph.result import Result
from kgbot.graph.saved import find_query, saved_queries
from kgbot.graph.taxa import outside_matches
from kgbot.graph.vocabulary import KG, PREFIXES
from kgbot.records import (
    Analysis,
    Document,
    Elevation,
    Link,
    Mention,
    NamePair,
    Page,
    PersonMention,
    Place,
    PlaceMention,
    Relation,
    Span,
    Taxon,
    Trait,
)
from kgbot.shipped import shipped
from kgbot.workspace.curation import Curated

IRIS = Iris("https://kgbot.example/")
TEXT = (
    "Dr. Imhof found mountain tobaccos (Arnica montana L.) on the Hörnli at 2500 m, below the "
    "Matterhorn, and Bellis perennis at Bern, far from the Gornergletscher and Salvia pratensis: "
    "petals yellow, leaves 4-9 cm."
)
WHOLE = Span(0, len(TEXT))


def at(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def plant(words, accepted, label="lat_species", match="exact", base=None, **fields):
    link = Link(open_backbone().scientific(accepted)[0].taxon, match, 0.95, base)
    return Mention(*at(words), words, words, label, 0.99, "en", WHOLE, link=link, **fields)


def place(name, kind, number, latitude, longitude):
    grounded = Place(name, kind, number, latitude, longitude, "CH")
    return PlaceMention(*at(name), name, grounded, 0.9, "en", WHOLE)


def load(triples):
    store = Store()
    store.load(triples, RdfFormat.N_TRIPLES)
    return store


def ask(store, query, **values):
    return Result(lambda: store.query(find_query(query).bind(values), prefixes=PREFIXES))


@pytest.fixture(scope="module")
def triples():
    tobacco = plant("mountain tobaccos", "Arnica montana", "en_species", "pair", "mountain tobacco")
    arnica = plant("Arnica montana", "Arnica montana", authorship="L.", qualifier="cf.")
    daisy, sage = (plant(name, name) for name in ("Bellis perennis", "Salvia pratensis"))
    ridge = place("Hörnli", "mountain", 1, 45.99, 7.76)
    peak = place("Matterhorn", "mountain", 2, 45.976, 7.658)
    town = place("Bern", "settlement", 3, 46.95, 7.45)
    glacier = place("Gornergletscher", "glacier", 4, 45.97, 7.8)
    analysis = Analysis(
        (tobacco, arnica, daisy, sage),
        (NamePair(tobacco, arnica, "parenthesis", WHOLE),),
        (PersonMention(*at("Imhof"), "Imhof", "Imhof", 0.9, "en", WHOLE, "Dr."),),
        (ridge, peak, town, glacier),
        (
            Relation(arnica, "reported_from", (ridge,), WHOLE),
            Relation(daisy, "reported_from", (town,), WHOLE),
            Relation(ridge, "below", (peak,), WHOLE),
        ),
        (Elevation(*at("2500 m"), arnica, 2500, WHOLE),),
        (
            Trait(*at("petals yellow"), arnica, "petal", "colour", "yellow"),
            Trait(*at("leaves 4-9 cm"), arnica, "leaf", "length", "4-9 cm", None, False, 40, 90),
            Trait(*at("petals yellow"), sage, "petal", "colour", "yellow", negated=True),
            Trait(*at("leaves 4-9 cm"), sage, "leaf", "length", "4-9 cm", None, False, 40, 90),
        ),
    )
    pages = Page(0, 7, "V"), Page(at("Bellis")[0], 8)
    document = Document("alps/tour.txt", TEXT, "A tour", ("A. Walker",), "May 1871", pages=pages)
    dataset = describe_dataset(IRIS, open_backbone().sources, {})
    dataset.say(f"<{IRIS.build}>", ("a", f"<{PREFIXES['prov']}Activity>"))
    return document_graph(document, analysis, open_backbone()) + dataset.encoded()


def test_everything_emitted_fits_the_shapes_and_a_broken_graph_does_not(triples):
    graph = rdflib.Graph().parse(data=triples, format="nt")
    shapes = rdflib.Graph().parse(shipped("ontology") / "shapes.ttl")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    graph.remove((None, rdflib.URIRef(KG + "sentence"), None))
    assert not pyshacl.validate(graph, shacl_graph=shapes)[0]


def test_the_ontology_defines_every_term_in_the_source_and_the_queries():
    ontology = rdflib.Graph().parse(shipped("ontology") / "kgbot.ttl")
    texts = [path.read_text() for path in (shipped("ontology").parent / "kgbot").rglob("*.py")]
    texts += [query.text for query in saved_queries().values()]
    texts += [(shipped("ontology") / "shapes.ttl").read_text()]
    used = set(re.findall(r"\bkg:(\w+)", " ".join(texts)))
    assert len(used) > 50
    assert {
        term for term in used if (rdflib.URIRef(KG + term), None, None) not in ontology
    } == set()


def test_a_mention_has_its_own_page_whatever_name_is_asked_for(triples):
    store = load(triples)
    by_vernacular = ask(store, "who-wrote-of", plant="Mountain-Tobacco")
    assert {row[:6] for row in by_vernacular} == {
        (1871, "A. Walker", "A tour", "V", "Arnica montana", 2)
    }
    assert [row.page for row in ask(store, "who-wrote-of", plant="Bellis")] == ["8"]
    assert not ask(store, "who-wrote-of", plant="Bellis", before=1871)


def test_a_paired_name_is_attested_in_its_base_form(triples):
    store = load(triples)
    assert [row[:4] for row in ask(store, "names-by-author", plant="Arnica montana")] == [
        ("Arnica montana", "A. Walker", "mountain tobacco", "en")
    ]
    assert ask(store, 'SELECT ?t { ?n kg:basis "paired"; kg:evidence/kg:text ?t }').rows == [
        (TEXT,)
    ]


def test_only_a_report_puts_a_plant_near_a_peak(triples):
    store = load(triples)
    near = partial(ask, store, "plants-near-place", place="Matterhorn")
    assert [row[:2] for row in near()] == [("Arnica montana", "Hörnli")]
    # The ridge is 8.0 km away, and would be 11.4 without the cosine.
    assert not near(km=7.9)
    assert len(near(km=120)) == 2


def test_glaciers_and_traits_answer_their_questions(triples):
    store = load(triples)
    assert ask(store, "glaciers-in-country", country="ch")[0][:3] == ("Gornergletscher", 1871, 1)
    assert not ask(store, "glaciers-in-country", country="FR")
    assert [row[:2] for row in ask(store, "plants-by-traits")] == [("Arnica montana", 90)]
    assert not ask(store, "plants-by-traits", mm=90)


def test_only_the_defining_checklist_matches_exactly():
    ids = ("col", "5WHGN"), ("wikidata", "Q26158")
    defined = Taxon("k", "Bellis perennis", "species", "Plantae", ids=ids, source="col")
    assert list(outside_matches(defined)) == [
        ("skos:exactMatch", "<https://www.catalogueoflife.org/data/taxon/5WHGN>"),
        ("skos:closeMatch", "<http://www.wikidata.org/entity/Q26158>"),
    ]


def test_a_copyleft_name_enters_only_where_the_text_has_it():
    backbone = open_backbone()
    copyleft = {source.key for source in backbone.sources if source.copyleft}
    mention = plant("Bellis perennis", "Taraxacum officinale")
    usages = backbone.names(mention.link.taxon)
    free = {
        usage.name
        for usage in usages
        if usage.source not in {*copyleft, UNVETTED, RECALLED, RECALLED_FURTHER}
    }
    bound = min({usage.name for usage in usages if usage.source in copyleft} - free)
    attesting = plant("Bellis perennis", "Taraxacum officinale", "de_species", "vernacular", bound)

    def labels(found):
        graph = document_graph(Document("d", TEXT), Analysis((found,)), backbone)
        query = 'SELECT ?n { ?t skos:prefLabel "Taraxacum officinale"; skos:altLabel ?n }'
        return {row.n for row in ask(load(graph), query)}

    assert labels(mention) == free - {"Taraxacum officinale"}
    assert labels(attesting) - labels(mention) == {bound}


def test_a_listed_name_finds_only_the_plant_that_it_usually_means():
    found = Analysis((plant("Bellis perennis", "Achillea millefolium"),))
    store = load(document_graph(Document("d", TEXT), found, open_backbone()))
    for name, rows in {"yarrow": 1, "Gemeine Schafgarbe": 1, "arrowroot": 0, "soldier": 0}.items():
        assert len(ask(store, "passages", plant=name)) == rows, name


PIECES = ['"', "\\", "> <a:b> <a:c> .\n", "\r", "..", "/", "%", "%2F", "#", "?", " ", "ü", "\u2028"]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


@given(HOSTILE)
def test_users_text_stays_text(text):
    span = Span(0, len(text))
    link = Link(Taxon(text, text, text, text, ids=(("col", text),)), "vernacular", 1, f"{text}n")
    mention = Mention(0, len(text), text, text, f"{text}_species", 1, text, span, text, link=link)
    document = Document(text, text, text, (text,), text, text, text, pages=(Page(0, 1, text),))
    out = emit(Curated(document, Analysis((mention,)), {}), open_backbone(), IRIS)
    store = load(out.own.encoded() + out.shared.encoded())
    assert len(store) == len({*out.own, *out.shared})
    [row] = ask(
        store, "SELECT * { ?m a kg:Mention; kg:text ?text; kg:document ?d. ?d kg:key ?key }"
    )
    assert row.text == row.key == IRIS.key(row.d) == text
    assert IRIS.passage(row.m) == (text, span)
    assert urljoin(IRIS.base, row.d.removeprefix(IRIS.base)) == row.d
    assert len(load(f"<a:s> <a:p> {address(f'https://example.org/{text}') or '<a:o>'} .")) == 1


def test_control_characters_do_not_break_xml():
    out = emit(Curated(Document("d", "", "a\x0cb\x00c"), Analysis(), {}), open_backbone(), IRIS)
    xml = load(out.shared.encoded()).dump(format=RdfFormat.RDF_XML, from_graph=DefaultGraph())
    assert rdflib.Literal("a b c") in rdflib.Graph().parse(data=xml, format="xml").objects()
