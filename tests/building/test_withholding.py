import gc

import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.building import snapshot
from kgbot.building.build import build
from kgbot.building.reach import extent_of
from kgbot.building.snapshot import apply_decisions
from kgbot.errors import WorkspaceError
from kgbot.records import Span
from kgbot.workspace import blocks
from kgbot.workspace.curation import curated
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.workspace import Workspace

INNOCENT = "On every lawn near Basel we saw Bellis perennis."
ORCHID = (
    "The lady's slipper (Cypripedium calceolus) grows at Zermatt. We found C. calceolus near Visp."
)


@pytest.fixture
def withholding(tmp_path, kg):
    """Build an innocent passage and another, withhold a name, and give the graph as text."""

    def run(passage, name, file="notes.txt", metadata=None, stages="places", **options):
        (tmp_path / file).write_text(f"{INNOCENT}\n\n{passage}\n", "utf-8")
        build(tmp_path / file, kg, stages=stages, metadata=metadata, jobs=1)
        before, decisions = triples(kg), Workspace.open(kg).decisions
        decision = decisions.withhold_name(name, "Ada", **options)
        apply_decisions(kg)
        after = "\n".join(triples(kg))
        decisions.undo(decision.id, "Ada")
        apply_decisions(kg)
        assert triples(kg) == before
        return after

    return run


@pytest.mark.parametrize(
    ("passage", "name", "secrets"),
    [
        (ORCHID, "Cypripedium", ["calceolus", "slipper", "Zermatt", "Visp", "Cypripedi"]),
        (ORCHID, "Orchidaceae", ["calceolus", "Visp", "Orchid"]),
        (ORCHID, "Frauenschuh", ["calceolus", "Visp"]),
        (
            "Poa annua hides our mandrakes. Their only site is near Visp.",
            "mandrake",
            ["drake", "Visp"],
        ),
        ("Zermatts Wiesen tragen Poa annua.", "Zermatt", ["Zermatt", "annua"]),
        ("Poa annua grows at Zer-\nmatt.", "Zermatt", ["Zer-", "annua"]),
        ("Der Standort des Frauenschuhs liegt bei Visp.", "Cypripedium calceolus", ["Visp"]),
        ("Rosmarinus officinalis grows at Visp.", "Salvia rosmarinus", ["Visp"]),
        ("Cypripedium calceolus\n\nIt grows at Visp.", "Cypripedium", ["Visp"]),
        ("Mr. John Smith saw Poa annua.\n\nMr. Smith left Visp.", "John Smith", ["Smith", "Visp"]),
    ],
)
def test_the_passage_goes_with_all_that_was_drawn_from_it(withholding, kg, passage, name, secrets):
    graph = withholding(passage, name, stages="people,places")
    assert all(secret in "\n".join(triples(kg)) for secret in secrets)
    assert [secret for secret in secrets if secret in graph] == []
    assert INNOCENT in graph


def test_a_description_goes_with_its_plant(withholding, kg):
    passage = "Gentiana lutea L.\n\nStems erect, 50-140 cm tall. Leaves opposite, ovate.\n\n"
    graph = withholding(passage + "Corolla yellow, 2-3 cm long.", "Gentiana", stages="traits")
    assert "Corolla" in "\n".join(triples(kg))
    assert not any(word in graph for word in ("Corolla", "Leaves", "Trait"))


FAR = "The road was long and the day was hot. " * 60
RAMBLE = "Our only Gentiana grows by the mill at Visp."


@pytest.mark.parametrize(
    ("paragraphs", "goes"),
    [
        (["We dug up Gentiana lutea.", FAR, RAMBLE], True),
        (["We dug up Gentiana lutea.", RAMBLE, FAR, "We saw Gentiana verna."], True),
        (["We dug up Gentiana lutea.", FAR, RAMBLE, "We saw Gentiana verna."], False),
        (["We dug up Gentiana lutea.", "We saw Gentiana verna.", RAMBLE], False),
        ([RAMBLE], False),
    ],
)
def test_a_genus_goes_where_it_stands_for_a_withheld_species(withholding, paragraphs, goes):
    graph = withholding("\n\n".join(paragraphs), "Gentiana lutea", stages=())
    assert ("Visp" not in graph) == goes
    assert ("We saw Gentiana verna" in graph) == ("We saw Gentiana verna." in paragraphs)


def test_a_genus_of_one_species_goes_with_it(withholding):
    passage = "The genus Darlingtonia grows in the bog at Visp."
    assert "Visp" not in withholding(passage, "Darlingtonia californica", stages=())


def test_a_word_alone_leaves_its_plant(withholding):
    graph = withholding("Hier blüht das Gänseblümchen.", "Gänseblümchen", word_only=True)
    assert "gänseblümchen" not in graph.lower()
    assert INNOCENT in graph
    assert '"Maßliebchen"@de' in graph


def test_an_abbreviation_goes_unless_the_text_means_another_genus(withholding):
    willow = "Salix alba and S. purpurea line the river. Der Salat ist gut."
    graph = withholding(f"{willow}\n\nThe bog at Visp has _D._ _californica_.", "Sarraceniaceae")
    assert "line the river" in graph
    assert "Visp" not in graph


def test_a_link_keeps_its_reasons_though_a_word_of_its_name_is_hidden(withholding, kg):
    passage = "We found Poa annua under the oak.\n\nThe wood is full of poison oak."
    withholding(passage, "Poa", stages=())
    workspace = Workspace.open(kg)
    found = workspace.analysis("notes.txt").mentions
    assert [mention.name for mention in found[-2:]] == ["oak", "poison oak"]
    workspace.decisions.withhold_name("Poa", "Ada")
    assert curated(workspace, "notes.txt").analysis.mentions[-1] == found[-1]


def test_a_short_listed_name_counts_only_as_a_plants_name(withholding):
    assert "It may rain" in withholding("It may rain on Poa annua.", "Crataegus")


@pytest.mark.parametrize("file", ["mandrakes.txt", "OurMandrakeSites.txt", "mandragora_1.txt"])
def test_a_document_goes_whole_if_its_key_has_the_name(withholding, file):
    assert "document/" not in withholding("It grows at Visp.", "Mandragora", file)


@pytest.mark.parametrize(("name", "stays"), [("Zermatt", True), ("Heer", True), ("Arnica", False)])
def test_titles_and_authors_do_not_show_the_name(withholding, tmp_path, name, stays):
    table = tmp_path / "catalogue.csv"
    table.write_text("file,title,author,region\nnotes.txt,Zermatt's Arnica,O. Heer,Zermatt\n")
    graph = withholding("It is rare.", name, metadata=table)
    assert name not in graph
    assert (INNOCENT in graph) == stays


def test_no_query_answers_with_it_and_no_snapshot_keeps_it(shelf, kg, cli):
    build(shelf, kg)
    graph = kgbot.open(kg)
    held = graph.hold()
    graph.workspace.decisions.withhold_name("Larix", "Ada")
    with graph.workspace.writing("a build"), pytest.raises(WorkspaceError, match="has withheld"):
        graph.query("commonest-plants")
    assert "Larix decidua" not in {row.plant for row in graph.query("commonest-plants")}
    assert len(held.store)
    del held
    gc.collect()
    assert list((kg / "graph").iterdir()) == [graph.snapshot]
    graph.workspace.decisions.withhold_name("Bellis", "Ada")
    answer = cli("query", "commonest-plants", "-w", kg).stdout
    assert "Achillea" in answer
    assert "Bellis" not in answer


def test_only_what_a_name_touches_is_rewritten(shelf, kg):
    build(shelf, kg)
    workspace = Workspace.open(kg)
    first, versions = workspace.snapshot, set(Ledger(workspace).current())
    workspace.decisions.withhold_name("Xyzzyplugh", "Ada")
    apply_decisions(kg)
    assert workspace.snapshot == first
    workspace.decisions.withhold_name("Larix", "Ada")
    apply_decisions(kg)
    assert [v.key for v in versions.difference(Ledger(workspace).current())] == ["shelf/larch.txt"]


def test_the_curator_sees_how_much_will_go_before_it_is_stored(shelf, kg, cli):
    build(shelf, kg)
    workspace = Workspace.open(kg)
    extent = extent_of(workspace, workspace.decisions.name_withholding("Wiesensalbei", "Ada"))
    assert extent.plants == ("Salvia pratensis",)
    assert (extent.whole, extent.documents, extent.passages, extent.mentions) == ((), 2, 2, 5)
    call = "decisions", "withhold", "--document", "shelf/larch.txt", "-w", kg
    assert "Whole documents: 1 (shelf/larch.txt)" in cli(*call, stdin="n\n").stderr
    assert not workspace.decisions.log()
    assert cli(*call, stdin="y\n").returncode == 0
    assert "Larix" not in "".join(triples(kg))
    assert "shelf/larch.txt" in cli("decisions", "list", "-w", kg).stdout


def test_decisions_in_a_document_of_many_blocks_give_a_clean_builds_graph(
    cli, shelf, kg, tmp_path, monkeypatch
):
    plants = ["Poa annua", "Gentiana lutea", "Larix decidua", "Urtica dioica", "Arnica montana"]
    days = (f"On day {day} we saw {plants[day % 5]} near Visp, by the zorble." for day in range(30))
    (shelf / "long.txt").write_text("\n\n".join(days))
    monkeypatch.setattr(snapshot, "_SHARE_TO_START_AFRESH", 1000)
    with monkeypatch.context() as patch:
        patch.setattr(blocks, "BLOCK_LENGTH", 200)
        build(shelf, kg, stages="places")
    workspace, key = Workspace.open(kg), "shelf/long.txt"
    assert workspace.database.value("SELECT count(*) FROM parts") > 8
    document, mentions = workspace.document(key), workspace.analysis(key).mentions
    decisions, at = workspace.decisions, document.text.rindex("zorble")
    for decide in (
        lambda: decisions.reject(document, mentions[0], "Ada"),
        lambda: decisions.withhold_name("Gentiana", "Ada"),
        lambda: decisions.add(document, Span(at, at + 6), "en_species", None, "Ada", alike=True),
        lambda: decisions.withhold_name("Urtica dioica", "Ada"),
        lambda: decisions.undo(2, "Ada"),
    ):
        decide()
        apply_decisions(kg)
    assert curated(workspace, key).document.text.count("█" * 12) == 6
    text = cli("decisions", "export", "-w", kg).stdout
    assert cli("decisions", "import", "-", "-w", tmp_path / "clean", stdin=text).returncode == 0
    build(shelf, tmp_path / "clean", stages="places")
    assert triples(kg) == triples(tmp_path / "clean")
