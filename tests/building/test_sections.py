"""Only a book's body counts, and its region and date reach the pipeline."""

import kgbot
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.graph.iris import Iris
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.parts import split
from kgbot.publish.names.attestations import attestations
from kgbot.publish.selection import Selection
from kgbot.publish.validation import validate_workspace
from kgbot.records import Span
from kgbot.workspace.curation import curated
from kgbot.workspace.stored import DEFAULT_BASE
from kgbot.workspace.workspace import Workspace

TEXT = (
    "The daisy (Bellis perennis) grows with Poa annua near Zürich.\n\nINDEX\n\n"
    "Achillea millefolium (yarrow), 7\nBellis perennis and Trifolium repens, 3\nZürich, 2\n"
)


def test_a_mention_has_its_section():
    analysis = kgbot.analyse(TEXT, stages="places")
    assert [(m.text, m.section) for m in analysis.mentions if m.text.startswith("Bellis")] == [
        ("Bellis perennis", "body"),
        ("Bellis perennis", "index"),
    ]
    assert [place.start for place in analysis.places] == [TEXT.index("Zürich")]


def test_only_the_body_counts(tmp_path, kg):
    (tmp_path / "herbal.txt").write_text(TEXT, "utf-8")
    (tmp_path / "books.csv").write_text("file,date\nherbal.txt,1850\n")
    build(tmp_path / "herbal.txt", kg, metadata=tmp_path / "books.csv")
    graph = KnowledgeGraph(kg)
    counts = {row.plant: row.mentions for row in graph.query("commonest-plants")}
    assert counts == {"Bellis perennis": 2, "Poa annua": 1}
    assert graph.query("documents")[0].mentions == 3
    assert [row.companion for row in graph.query("mentioned-together", plant="daisy")] == [
        "Poa annua"
    ]
    for name in ("passages", "who-wrote-of", "mentions-by-year", "names-of-plant"):
        assert graph.query(name, plant="daisy").rows
        assert not graph.query(name, plant="Achillea millefolium").rows
    in_index = graph.query('SELECT ?name { [] kg:section "index" ; kg:taxon/skos:prefLabel ?name }')
    assert ("Trifolium repens",) in in_index.rows
    found = attestations(graph.workspace, open_backbone(), None, unpaired=True)
    assert [each.mention.text for each in found] == ["daisy"]
    selection = Selection(graph.hold().store, Iris(DEFAULT_BASE), ["Bellis"], [])
    assert {r.text("kg:mentionCount") for r in selection.resources()} == {None, "1", "2"}
    assert not validate_workspace(kg).counts


def test_a_mention_that_a_curator_adds_has_its_section_too(tmp_path, kg):
    (tmp_path / "herbal.txt").write_text(TEXT + "zorble, 9\n", "utf-8")
    build(tmp_path / "herbal.txt", kg)
    workspace = Workspace.open(kg)
    [key] = (entry.key for entry in workspace.documents())
    span, daisy = Span(len(TEXT), len(TEXT) + 6), open_backbone().scientific("Bellis")[0].taxon
    workspace.decisions.add(workspace.document(key), span, "en_species", daisy, "Ada")
    assert curated(workspace, key).analysis.mentions[-1].section == "index"


def test_a_new_region_or_date_has_the_document_analysed_again(shelf, kg, tmp_path):
    table = tmp_path / "books.csv"
    build(shelf, kg)
    for region, date in [("GB", "1850"), ("New Zealand", "1850"), ("New Zealand", "1950")]:
        table.write_text(f"file,date,region\ndaisy.txt,{date},{region}\n")
        assert build((), kg, metadata=table).updated == 1
        [part] = split(Workspace.open(kg).document("shelf/daisy.txt"))
        assert (part.region, part.date) == (region, date)
    assert Workspace.open(kg).document("shelf/larch.txt").region is None
    assert KnowledgeGraph(kg).query("SELECT ?r { ?d dcterms:coverage ?r }").rows == [(region,)]
