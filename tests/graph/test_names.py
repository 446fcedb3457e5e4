"""Names, the grounds of links, and how documents and the dataset are cited."""

import re

import pytest
import rdflib
from lxml import etree
from rdflib import RDFS

import kgbot
from benchmarks.workspaces import triples
from kgbot.building.snapshot import apply_decisions
from kgbot.errors import UsageError
from kgbot.graph.vocabulary import PREFIXES
from kgbot.publish.dumps import export
from kgbot.publish.validation import validate_dump, validate_workspace
from kgbot.shipped import shipped
from kgbot.workspace.workspace import Workspace

PAPER = """\
Allium fictissimum Y.H.Tan & Bo Li, sp. nov.

The bulbs of A. fictissimum lie deep. It grows with the yarrow (Achillea millefolium L.).

Gardeners plant Rosmarinus officinalis L. near it, and also Poa annua auct. non L.

Another bulb, Gagea sp. nov., is yet to be described.
"""
TABLE = """\
file,author,doi,url
paper.txt,Zeno Young; Ada Berg; Mia Lund,10.1234/a<b>#c,
note.txt,,,https://example.org/a note
"""


@pytest.fixture
def kg(tmp_path):
    (tmp_path / "paper.txt").write_text(PAPER)
    (tmp_path / "note.txt").write_text("On the lawn grows Bellis perennis.")
    (tmp_path / "table.csv").write_text(TABLE)
    paths = [tmp_path / "paper.txt", tmp_path / "note.txt"]
    kgbot.build(paths, tmp_path / "kg", metadata=tmp_path / "table.csv", jobs=1)
    return tmp_path / "kg"


def facts(kg, name):
    """The values of each property of a name, by the ends of their IRIs."""
    query = "SELECT ?p ?o { ?n a kg:Name ; rdfs:label ?l ; ?p ?o FILTER (STR(?l) = $name) }"
    found = {}
    for row in kgbot.open(kg).query(query, name=name):
        found.setdefault(re.split("[#/]", row.p)[-1], set()).add(str(row.o).rpartition("/")[2])
    return found


def test_a_new_species_is_a_name_with_its_authors_act_and_mentions(kg):
    new = facts(kg, "Allium fictissimum")
    assert new["taxonomicStatus"] == {"unlisted"}
    assert new["citedAuthorship"] == {"Y.H.Tan & Bo Li"}
    assert (new["nomenclaturalAct"], new["actIn"]) == ({"sp. nov."}, {"paper.txt"})
    assert new["mentionCount"] == {"2"}
    assert "taxon" not in new
    assert "nomenclaturalAct" not in facts(kg, "Gagea")
    uses = 'SELECT ?t { ?m kg:usesName/rdfs:label "Allium fictissimum" ; kg:text ?t }'
    assert {row.t for row in kgbot.open(kg).query(uses)} == {"Allium fictissimum", "A. fictissimum"}


def test_a_name_has_the_status_that_its_source_gives_it(kg):
    synonym = facts(kg, "Rosmarinus officinalis")
    assert (synonym["taxonomicStatus"], synonym["taxon"]) == ({"synonym"}, {"Salvia_rosmarinus"})
    assert len(synonym["source"]) == 1
    assert facts(kg, "Bellis perennis")["scientificNameAuthorship"] == {"L."}
    assert facts(kg, "Poa annua")["taxonomicStatus"] == {"unresolved"}
    assert facts(kg, "yarrow")["taxonomicStatus"] == {"vernacular"}
    assert not validate_workspace(kg).counts


def test_only_vernacular_names_are_labels_and_they_hang_on_their_concept(kg):
    graph = kgbot.open(kg)
    hung = "SELECT ?p ?f { ?t dwc:scientificName ?p ; skosxl:altLabel/skosxl:literalForm ?f }"
    assert graph.query(hung).rows == [("Achillea millefolium", "yarrow")]
    assert len(graph.query("SELECT * { ?n a skosxl:Label }")) == 1
    assert len(graph.query("SELECT * { ?m kg:attests ?n }")) == 1


def test_links_carry_their_reasons_and_candidates(kg, tmp_path):
    graph = kgbot.open(kg)
    assert not graph.query("ASK { ?m a kg:Mention FILTER NOT EXISTS { ?m kg:reason ?r } }")
    query = "SELECT ?why ?plant { ?m kg:candidate/dwc:scientificName ?plant ; kg:reason ?why "
    query += 'FILTER CONTAINS(?why, "auct.") }'
    [(why, plant)] = graph.query(query)
    assert ("misapplied" in why, plant) == (True, "Poa annua")
    assert not graph.query('ASK { ?t skos:prefLabel "Poa annua" }')
    export(kg, tmp_path / "part.ttl", documents=["paper.txt"])
    assert not validate_dump(tmp_path / "part.ttl").counts
    assert len(rdflib.Graph().parse(tmp_path / "part.ttl").query(query, initNs=PREFIXES)) == 1


def test_a_document_has_its_address_and_its_authors_in_order(kg):
    graph = kgbot.open(kg)
    addresses = graph.query("SELECT ?s { ?d a kg:Document ; dcterms:source ?s FILTER isIRI(?s) }")
    assert {row.s for row in addresses} == {
        "https://doi.org/10.1234/a%3Cb%3E%23c",
        "https://example.org/a%20note",
    }
    authors = graph.query(
        "SELECT ?n { ?d bibo:authorList [ ?place [ rdfs:label ?n ] ] } "
        "ORDER BY STRLEN(STR(?place)) ?place"
    )
    assert [row.n for row in authors] == ["Zeno Young", "Ada Berg", "Mia Lund"]


def test_the_licence_is_remembered_until_it_is_taken_back(kg):
    def licences(**options):
        kgbot.build((), kg, **options)
        return kgbot.open(kg).query("SELECT ?l { <dataset> dcterms:license ?l }").rows

    by_sa = [("https://creativecommons.org/licenses/by-sa/4.0/",)]
    assert licences(licence="CC BY-SA 4.0") == licences() == by_sa
    with pytest.raises(UsageError, match="CC0"):
        licences(licence="CC BY 3.0")
    assert licences(licence="https://example.org/terms") == [("https://example.org/terms",)]
    assert licences(licence="none") == []


@pytest.mark.parametrize(
    ("withheld", "secrets", "stays"),
    [
        ("Allium fictissimum", ["fictissimum", "Bo Li", "#actIn"], "Rosmarinus"),
        ("Poa", ["Poa"], "fictissimum"),
        ("Salvia", ["Salvia", "Rosmarinus"], "fictissimum"),
    ],
)
def test_a_withheld_plant_is_no_name_candidate_or_reason(kg, withheld, secrets, stays):
    before, decisions = triples(kg), Workspace.open(kg).decisions
    assert all(secret in "".join(before) for secret in secrets)
    decision = decisions.withhold_name(withheld, "Ada")
    apply_decisions(kg)
    graph = "".join(triples(kg))
    assert [secret for secret in secrets if secret in graph] == []
    assert stays in graph
    decisions.undo(decision.id, "Ada")
    apply_decisions(kg)
    assert triples(kg) == before


def test_a_withheld_word_goes_where_only_a_checklist_or_a_reason_has_it(tmp_path):
    """The text has neither the author of the larch, nor the title of the checklist."""
    (tmp_path / "a.txt").write_text("Larix decidua grows at the timber line.")
    kgbot.build(tmp_path / "a.txt", kg := tmp_path / "kg", jobs=1)
    [author] = facts(kg, "Larix decidua")["scientificNameAuthorship"]
    [(reason,)] = kgbot.open(kg).query("SELECT ?r { ?m kg:reason ?r }")
    for word, secret in ((author.rstrip("."), author), (reason.split()[0], reason)):
        Workspace.open(kg).decisions.withhold_name(word, "Ada")
        apply_decisions(kg)
        assert secret not in "".join(triples(kg))
        assert facts(kg, "Larix decidua")["mentionCount"] == {"1"}


def test_our_terms_lead_to_the_standards():
    ontology = rdflib.Graph().parse(shipped("ontology") / "kgbot.ttl")
    above = {str(term) for term in ontology.objects(None, RDFS.subPropertyOf)}
    for prefix in ("skos", "dwc", "dcterms"):
        assert any(term.startswith(PREFIXES[prefix]) for term in above)


def test_each_species_that_phytokeys_marks_as_new_is_a_name_with_its_act(data, tmp_path):
    articles = sorted((data / "documents/phytokeys-taxpub").glob("*.xml"))
    kgbot.build(articles, tmp_path / "kg", jobs=1)
    marked = set()
    for article in articles:
        for treatment in etree.parse(article, etree.XMLParser(recover=True)).iter(
            "{*}nomenclature"
        ):
            if treatment.findtext("{*}taxon-status") == "sp. nov." and "-99-" not in article.name:
                parts = treatment.find("{*}taxon-name").iter("{*}taxon-name-part")
                words = [part.text.strip() for part in parts]
                marked.add(f"{words[0]} {words[-1]}")
    query = 'SELECT ?name { ?n kg:nomenclaturalAct "sp. nov." ; rdfs:label ?name }'
    assert len(marked) > 50
    assert marked - {row.name for row in kgbot.open(tmp_path / "kg").query(query)} == set()
