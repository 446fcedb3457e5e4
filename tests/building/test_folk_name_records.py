"""Folk names on their way from a text to the graph and the proposals."""

import json

import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.building.snapshot import apply_decisions
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.parts import Part, restore
from kgbot.publish.names.proposals import gather
from kgbot.publish.validation import validate_workspace
from kgbot.workspace.workspace import Workspace

TEXT = """\
In Devon the foxglove (Digitalis purpurea) is called fairy thimbles.

The coltsfoot (Tussilago farfara) is called Huflattich in German.

On the lawn we saw a daisy.
"""
RECORDS = """SELECT ?name (LANG(?name) AS ?language) ?plant ?region {
    ?folk a kg:FolkName ; kg:vernacularName ?name ; kg:about/skos:prefLabel ?plant .
    OPTIONAL { ?folk kg:region ?region }
} ORDER BY ?plant"""
THIMBLES = ("fairy thimbles", "en", "Digitalis purpurea", "Devon")
HUFLATTICH = ("Huflattich", "de", "Tussilago farfara", None)


@pytest.fixture
def built(tmp_path, kg):
    (tmp_path / "herbal.txt").write_text(TEXT, "utf-8")
    build(tmp_path / "herbal.txt", kg, jobs=1)
    return kg


def records(folder):
    apply_decisions(folder)
    return [tuple(row) for row in KnowledgeGraph(folder).query(RECORDS).rows]


def test_the_graph_has_each_record_in_its_own_language(built):
    assert records(built) == [THIMBLES, HUFLATTICH]
    assert '"Huflattich"@en' not in "\n".join(triples(built))
    assert not validate_workspace(built).counts
    rows = {
        row.name: row for row in KnowledgeGraph(built).query("names-of-plant", plant="foxglove")
    }
    given, used = rows["fairy thimbles"], rows["foxglove"]
    assert (given.mentions, given.regions, given.title) == (1, "Devon", "herbal.txt")
    assert given.quotation == TEXT.splitlines()[0]
    assert (used.mentions, used.regions, used.quotation) == (1, None, None)


def test_records_follow_decisions(built):
    workspace = Workspace.open(built)
    [key] = (entry.key for entry in workspace.documents())
    document, decisions = workspace.document(key), workspace.decisions
    [mention] = (m for m in workspace.analysis(key).mentions if m.text == "fairy thimbles")
    other = open_backbone().scientific("Campanula")[0].taxon
    decision = decisions.relink(document, mention, other, "Ada")
    assert records(built) == [("fairy thimbles", "en", "Campanula", "Devon"), HUFLATTICH]
    decisions.undo(decision.id, "Ada")
    decision = decisions.reject(document, mention, "Ada")
    assert records(built) == [HUFLATTICH]
    decisions.undo(decision.id, "Ada")
    assert records(built) == [THIMBLES, HUFLATTICH]


@pytest.mark.parametrize("name", ["Digitalis purpurea", "Devon"])
def test_a_record_is_withheld_with_its_plant_or_region(built, name):
    Workspace.open(built).decisions.withhold_name(name, "Ada")
    assert records(built) == [HUFLATTICH]
    assert not any("Devon" in triple or "thimbles" in triple for triple in triples(built))
    assert all("thimble" not in proposal.name for proposal in gather(built).fit)


def test_a_foreign_name_is_proposed_in_its_language(built):
    assert [(each.name, each.language) for each in gather(built, languages=["de"]).fit] == [
        ("Huflattich", "de")
    ]


def test_tag_shows_the_record(cli):
    result = cli("tag", "-", "--format", "jsonl", stdin=TEXT)
    rows = {row["text"]: row for row in map(json.loads, result.stdout.splitlines())}
    assert rows["fairy thimbles"]["folk_name"] == {
        "language": "en",
        "region": "Devon",
        "quotation": TEXT.splitlines()[0],
    }
    assert rows["Huflattich"]["foreign"] == "de"
    assert "folk_name" not in rows["foxglove"]


def test_a_later_part_keeps_its_offsets():
    moved = restore(kgbot.analyse(TEXT), Part(1000, TEXT))
    assert [m.start for _, m in moved.linked_folk_names()] == [
        1000 + TEXT.index(name) for name in ("fairy", "Huflattich")
    ]


def test_a_name_that_resembles_another_languages_keeps_its_own_form(tmp_path, kg):
    (tmp_path / "a.txt").write_text("Ricinus communis is commonly known as Christ's Palm.", "utf-8")
    build(tmp_path / "a.txt", kg, jobs=1)
    [row] = KnowledgeGraph(kg).query("names-of-plant", plant="Ricinus communis")
    assert (row.name.lower(), row.language) == ("christ's palm", "en")
