import shutil
import zipfile
from pathlib import Path

import kgbot
from benchmarks.workspaces import triples
from kgbot.building.build import build
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.workspace.workspace import Workspace


def test_a_workspace_of_format_1_still_opens_and_builds(kg):
    """The archive was written once by kgbot 0.1. Never make it anew: migrate instead."""
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(kg)
    workspace = Workspace.open(kg)
    assert workspace.document("shelf/daisy.txt").authors == ("A. Walker",)
    assert workspace.analysis("shelf/daisy.txt").mentions[0].accepted_name == "Bellis perennis"
    assert not build((), kg).problems
    graph = KnowledgeGraph(kg)
    assert [row.plant for row in graph.query("commonest-plants")] == ["Bellis perennis"]
    assert graph.query('ASK { ?mention kg:usesName/rdfs:label "Bellis perennis" }')
    assert graph.query("who-wrote-of", plant="Bellis")[0][:3] == (1871, "A. Walker", "Lawns")


def test_a_curated_workspace_of_format_1_opens_whole(kg, tmp_path):
    """It has a checklist and places, and its decisions are still in their write-ahead log."""
    with zipfile.ZipFile(Path(__file__).with_name("format-1-curated.zip")) as archive:
        archive.extractall(kg)
    workspace = Workspace.open(kg)
    assert [each.document for each in workspace.decisions.active()] == [
        *("H-1", "shelf/walk.txt", None, "shelf/secret.txt", "shelf/walk.txt")
    ]
    copy = Workspace.create(tmp_path / "copy")
    shutil.copy(kg / "decisions.sqlite", copy.folder)
    assert len(copy.decisions.log()) == 5
    for _ in ("as it was stored", "analysed again"):
        graph = kgbot.open(kg)
        plants = {row.plant: row.mentions for row in graph.query("commonest-plants")}
        assert plants == {"Taraxacum officinale": 3, "Salvia verbenaca": 1}
        assert graph.query("places-of-plant", plant="Taraxacum officinale")[0].place == "Gornergrat"
        assert "mandrake" not in "".join(triples(kg))
        report = build((), kg)
        assert not report.problems + report.lapsed
