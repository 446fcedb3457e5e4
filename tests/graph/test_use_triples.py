import pyshacl
import pytest
import rdflib
from pyoxigraph import RdfFormat, Store

from kgbot.backbone.lookup import open_backbone
from kgbot.graph.description import describe_dataset
from kgbot.graph.documents import document_graph
from kgbot.graph.iris import Iris
from kgbot.graph.result import Result
from kgbot.graph.saved import find_query
from kgbot.graph.vocabulary import PREFIXES
from kgbot.publish.selection import Selection
from kgbot.records import Analysis, Document, Link, Mention, Page, Span, Use
from kgbot.shipped import shipped

IRIS = Iris("https://kgbot.example/")
TEXT = "Inula helenium, Thymus vulgaris and Bellis perennis have their virtues."
WHOLE = Span(0, len(TEXT))
ELECAMPANE, THYME, DAISY = (
    Mention(
        *(at := TEXT.index(name), at + len(name), name, name, "lat_species", 1, "en", WHOLE),
        link=Link(open_backbone().scientific(name)[0].taxon, "exact", 1),
    )
    for name in ("Inula helenium", "Thymus vulgaris", "Bellis perennis")
)


def book(key, author, year, *statements):
    uses = tuple(
        Use(0, len(TEXT), plant, category, 0.9, number, purpose_term=purpose, **rest)
        for number, (plant, category, purpose, rest) in enumerate(statements, 1)
    )
    document = Document(key, TEXT, key.title(), (author,), year, pages=(Page(0, 3, "iii"),))
    analysis = Analysis((ELECAMPANE, THYME, DAISY), uses=uses)
    return document_graph(document, analysis, open_backbone())


@pytest.fixture(scope="module")
def triples():
    dataset = describe_dataset(IRIS, open_backbone().sources, {})
    dataset.say(f"<{IRIS.build}>", ("a", f"<{PREFIXES['prov']}Activity>"))
    old = book(
        *("herbal", "N. Elder", "1653"),
        (ELECAMPANE, "medicine", "cough", {"part": "roots", "part_term": "root"}),
        (THYME, "medicine", "whooping cough", {}),
        (DAISY, "medicine", "cough", {"denied": True}),
        (DAISY, "medicine", "king's evil", {}),
        (THYME, "food", "seasoning", {}),
    )
    new = book(
        *("simples", "W. Younger", "1897"),
        (ELECAMPANE, "medicine", "cough", {}),
        (DAISY, "medicine", "cough", {}),
    )
    return old + new + dataset.encoded()


@pytest.fixture(scope="module")
def ask(triples):
    store = Store()
    store.load(triples, RdfFormat.N_TRIPLES)
    return lambda query, **values: Result(
        lambda: store.query(find_query(query).bind(values), prefixes=PREFIXES)
    )


def test_uses_fit_the_shapes(triples):
    shapes = rdflib.Graph().parse(shipped("ontology") / "shapes.ttl")
    graph = rdflib.Graph().parse(data=triples, format="nt")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report


@pytest.mark.parametrize("purpose", ["cough", "Husten", "toux"])
def test_a_purpose_takes_in_its_narrower_ones_and_no_denied_use(ask, purpose):
    rows = ask("plants-for-purpose", purpose=purpose, source="Elder")
    assert [(row.plant, row.part, row.page) for row in rows] == [
        ("Inula helenium", "root", "iii"),
        ("Thymus vulgaris", None, "iii"),
    ]


def test_sources_are_plain_words(ask):
    assert len(ask("plants-for-purpose", source="elder, Younger")) == 4
    assert not ask("plants-for-purpose", source="(nobody")
    assert [row.plant for row in ask("plants-for-purpose", purpose="food")] == ["Thymus vulgaris"]


def test_a_genus_has_the_uses_of_its_species(ask):
    assert [(row.category, row.purpose) for row in ask("uses-of-plant", plant="Thymus")] == [
        ("food", "seasoning"),
        ("medicine", "whooping cough"),
    ]


def test_books_agree_only_on_what_both_affirm(ask):
    assert [row[:3] for row in ask("books-agree")] == [("Inula helenium", "cough", 2)]
    assert ask("books-agree", first="Elder", second="simples")
    assert not ask("books-agree", first="Elder", second="nobody")


def test_a_selection_sums_up_only_its_own_documents(triples):
    store = Store()
    store.load(triples, RdfFormat.N_TRIPLES)
    selected = Selection(store, IRIS, [], ["simples"]).resources()
    summaries = [each for each in selected if each.is_a("kg:UseSummary")]

    assert len(summaries) == 2
    assert {node.value for each in summaries for node in each.all("kg:affirmedIn")} == {
        IRIS.document("simples")
    }


def test_a_use_over_time(ask):
    assert [row[:3] for row in ask("use-over-time")] == [(1653, 1, 2), (1897, 1, 2)]


def test_an_ailment_is_mapped_and_an_old_term_is_not(ask):
    query = "SELECT ?to { ?c kg:lookupTerm $term ; skos:broadMatch/skos:prefLabel ?to }"
    assert {row.to for row in ask(query, term="cough")} == {
        "Respiratory",
        "Respiratory System Disorders",
    }
    assert not ask(query, term="king's evil")
    assert ask('ASK { ?c kg:lookupTerm "king\'s evil" ; skos:scopeNote ?note }')
