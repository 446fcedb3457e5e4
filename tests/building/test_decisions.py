import pytest
from msgspec.structs import replace

from benchmarks.workspaces import triples
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.building.snapshot import apply_decisions, has_pending_decisions
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.records import Span
from kgbot.workspace.curation import curate
from kgbot.workspace.review import review_queue


@pytest.fixture
def graph(shelf, kg):
    build(shelf, kg)
    return KnowledgeGraph(kg)


def passage(graph, file, name):
    workspace, key = graph.workspace, f"shelf/{file}.txt"
    return workspace.document(key), next(
        m for m in workspace.analysis(key).mentions if m.name == name
    )


def taxon(name):
    return open_backbone().scientific(name)[0].taxon


def plants(graph):
    apply_decisions(graph.workspace.folder)
    return {row.plant: row.mentions for row in graph.query("commonest-plants")}


def test_a_decision_shows_with_its_curator_until_it_is_undone(graph, kg):
    before, decisions = triples(kg), graph.workspace.decisions
    sage = passage(graph, "daisy", "Salvia pratensis")
    decision = decisions.relink(*sage, taxon("Salvia verbenaca"), "Ada")
    assert has_pending_decisions(graph.workspace)
    assert plants(graph)["Salvia verbenaca"] == plants(graph)["Salvia pratensis"] == 1
    query = """SELECT ?action ?who { ?m kg:match "curated"; kg:decision ?d .
               ?d kg:action ?action; prov:wasAttributedTo/rdfs:label ?who }"""
    assert graph.query(query).rows == [("relink", "Ada")]
    decisions.undo(decision.id, "Ada")
    apply_decisions(kg)
    assert triples(kg) == before
    assert not has_pending_decisions(graph.workspace)


def test_a_decision_on_all_alike_reaches_later_documents_but_spares_single_ones(graph, shelf, kg):
    decisions = graph.workspace.decisions
    decisions.confirm(*passage(graph, "yarrow", "Salvia pratensis"), "Ada")
    rejection = decisions.reject(*passage(graph, "daisy", "Salvia pratensis"), "Ada", alike=True)
    (shelf / "later.txt").write_text("In June we found Salvia pratensis by the road.")
    build(shelf, kg)
    assert plants(graph)["Salvia pratensis"] == 1
    decisions.undo(rejection.id, "Ada")
    assert plants(graph)["Salvia pratensis"] == 3


def test_an_added_name_survives_an_edit_and_is_attested(graph, shelf, kg):
    document = graph.workspace.document("shelf/daisy.txt")
    graph.workspace.decisions.add(document, Span(7, 11), "en_species", taxon("Poa annua"), "Ada")
    (shelf / "daisy.txt").write_text(f"A new first line.\n\n{document.text}")
    build(shelf, kg)
    query = """SELECT ?start ?sentence { ?m kg:text "lawn"; kg:start ?start;
               kg:sentence/kg:text ?sentence; kg:attests/kg:basis "curated" }"""
    assert graph.query(query).rows == [(26, document.text)]
    assert plants(graph)["Poa annua"] == 1


def test_a_confirmed_mention_survives_a_model_that_misses_it(graph):
    document, daisy = passage(graph, "daisy", "Bellis perennis")
    decision = graph.workspace.decisions.confirm(document, daisy, "Ada")
    analysis = graph.workspace.analysis(document.key)
    blind = replace(analysis, mentions=analysis.mentions[1:])
    found = curate(document, blind, [decision], open_backbone()).analysis.mentions[0]
    assert (found.start, found.end, found.link.taxon) == (daisy.start, daisy.end, daisy.link.taxon)


def test_a_document_stays_withheld_when_it_gets_an_identifier(graph, kg, tmp_path):
    graph.workspace.decisions.withhold_document("shelf/larch.txt", "Ada")
    (tmp_path / "catalogue.csv").write_text("file,identifier\nlarch.txt,W-1\n")
    build((), kg, metadata=tmp_path / "catalogue.csv")
    assert [entry.key for entry in graph.workspace.documents() if entry.withheld] == ["W-1"]
    assert "Larix decidua" not in plants(graph)


def test_a_document_stays_withheld_in_a_renamed_folder(graph, shelf, kg):
    ban = graph.workspace.decisions.withhold_document("shelf/larch.txt", "Ada")
    apply_decisions(kg)
    build(shelf.rename(shelf.with_name("cupboard")), kg)
    assert "Larix decidua" not in plants(graph)
    graph.workspace.decisions.undo(ban.id, "Ada")
    assert "Larix decidua" in plants(graph)


def test_the_queue_has_first_what_mends_most_and_loses_what_is_decided(shelf, kg):
    (shelf / "odd.txt").write_text(
        "Here grows Salvia inventata sp. nov. in June. We also found Salvia inventata by the road."
    )
    build(shelf, kg)
    workspace = KnowledgeGraph(kg).workspace
    first = review_queue(workspace.database)[0]
    assert first == ("Salvia inventata", "unlinked", None, 2)
    assert first.order < first._replace(status="unsure", mentions=7).order
    document, analysis = workspace.document("shelf/odd.txt"), workspace.analysis("shelf/odd.txt")
    workspace.decisions.confirm(document, analysis.mentions[0], "Ada", "queue")
    apply_decisions(kg)
    assert first.name not in {entry.name for entry in review_queue(workspace.database)}
