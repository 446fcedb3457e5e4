import zipfile
from pathlib import Path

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
    assert graph.query("who-wrote-of", plant="Bellis")[0][:3] == (1871, "A. Walker", "Lawns")
