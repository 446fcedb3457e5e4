import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.building.snapshot import apply_decisions
from kgbot.workspace import blocks
from kgbot.workspace.workspace import Workspace

GENUS = "1. Salvia L.\n\nHerbs with square stems, which are grown in many gardens."
MEADOW = (
    "1. Salvia pratensis L.\n\nLeaves wrinkled; flowers blue.\n\n"
    "It grows with Poa annua, and there is much of it behind the old mill at Visp.\n\n"
    "The roots are dug in the autumn, and they are then dried in the shade."
)
GARDEN = (
    "2. Salvia officinalis L.\n\nLeaves grey; flowers violet.\n\n"
    "In one quarry it stands beside Cypripedium calceolus, which is picked too often.\n\n"
    "A tea of the leaves is good for the throat, and it is drunk in the winter."
)
DAISY = "2. Bellis perennis L.\n\nLeaves spatulate; rays white."
FLORA = "\n\n".join(
    ["This is a preface, and it names Urtica dioica.", GENUS, MEADOW, GARDEN, DAISY]
)
KEY = "flora.txt"
ENTRIES = """SELECT ?heading ?plant ?parent ?text {
    ?entry a kg:Entry ; kg:heading ?heading ; kg:text ?text ; kg:start ?start .
    OPTIONAL { ?entry kg:about/skos:prefLabel ?plant }
    OPTIONAL { ?entry kg:parentEntry/kg:heading ?parent }
} ORDER BY ?start"""


@pytest.fixture(params=[150_000, 40], ids=["one block", "many blocks"])
def flora(request, tmp_path, kg, monkeypatch):
    (tmp_path / KEY).write_text(FLORA, "utf-8")
    (tmp_path / "books.csv").write_text(f"file,title,author\n{KEY},A Flora,Ann Walker\n", "utf-8")
    monkeypatch.setattr(blocks, "BLOCK_LENGTH", request.param)
    build(tmp_path / KEY, kg, metadata=tmp_path / "books.csv", jobs=1)
    workspace = Workspace.open(kg)
    assert (workspace.database.value("SELECT count(*) FROM parts") > 4) == (request.param == 40)
    return workspace


def entries(kg):
    apply_decisions(kg)
    return kgbot.open(kg).query(ENTRIES).rows


def named(workspace, name):
    return next(mention for mention in workspace.analysis(KEY).mentions if mention.name == name)


def test_each_text_stands_once_and_each_mention_has_its_innermost_entry(flora, kg, cli):
    assert entries(kg) == [
        ("1. Salvia L.", "Salvia", None, GENUS),
        ("1. Salvia pratensis L.", "Salvia pratensis", "1. Salvia L.", MEADOW),
        ("2. Salvia officinalis L.", "Salvia officinalis", "1. Salvia L.", GARDEN),
        ("2. Bellis perennis L.", "Bellis perennis", None, DAISY),
    ]
    query = "SELECT ?n ?h { ?m a kg:Mention ; kg:text ?n OPTIONAL { ?m kg:entry/kg:heading ?h } }"
    headings = dict(kgbot.open(kg).query(query).rows)
    assert [headings[name] for name in ("Urtica dioica", "Salvia", "Poa annua")] == [
        None,
        "1. Salvia L.",
        "1. Salvia pratensis L.",
    ]
    assert cli("validate", "-w", kg).returncode == 0


def test_the_saved_query_gives_an_authors_whole_entry(flora, kg):
    def texts(**values):
        return [row.text for row in kgbot.open(kg).query("entries-on-plant", **values)]

    assert texts(plant="daisy") == texts(plant="daisy", source="walker") == [DAISY]
    assert texts(plant="Salvia", source="a flora") == [GENUS, MEADOW, GARDEN]
    assert texts(plant="daisy", source="Culpeper") == texts(plant="daisy", source="herbal") == []
    assert texts(plant="Poa annua") == []


def test_an_entry_follows_the_decisions_on_its_name(flora, kg):
    before, document, decisions = triples(kg), flora.document(KEY), flora.decisions
    other = open_backbone().scientific("Salvia verbenaca")[0].taxon
    made = [decisions.relink(document, named(flora, "Salvia pratensis"), other, "Ada")]
    assert entries(kg)[1][:2] == ("1. Salvia pratensis L.", "Salvia verbenaca")
    made.append(decisions.reject(document, named(flora, "Salvia officinalis"), "Ada"))
    assert [row[3] for row in entries(kg)] == [f"{GENUS}\n\n{GARDEN}", MEADOW, DAISY]
    made.append(decisions.reject(document, named(flora, "Salvia"), "Ada"))
    assert [row[1:3] for row in entries(kg)] == [
        ("Salvia verbenaca", None),
        ("Bellis perennis", None),
    ]
    assert not kgbot.open(kg).query("ASK { ?m kg:entry ?e FILTER NOT EXISTS { ?e a kg:Entry } }")
    for decision in made:
        decisions.undo(decision.id, "Ada")
    apply_decisions(kg)
    assert triples(kg) == before


@pytest.mark.parametrize(
    ("name", "secrets", "left"),
    [
        ("Salvia pratensis", ["wrinkled", "Visp", "annua", "autumn"], ["square", "throat"]),
        ("Salvia", ["square", "Visp", "autumn", "quarry", "throat"], ["spatulate", "preface"]),
        ("Cypripedium", ["quarry", "calceolus"], ["violet", "throat"]),
        ("Visp", ["mill", "Visp"], ["wrinkled", "autumn"]),
    ],
)
def test_no_entry_shows_what_is_withheld(flora, kg, name, secrets, left):
    before = triples(kg)
    assert all(secret in "\n".join(before) for secret in secrets)
    decision = flora.decisions.withhold_name(name, "Ada")
    apply_decisions(kg)
    shown = "\n".join(triples(kg))
    assert [word for word in [*secrets, *left] if word in shown] == left
    flora.decisions.undo(decision.id, "Ada")
    apply_decisions(kg)
    assert triples(kg) == before


def test_a_dump_takes_the_entries_on_its_taxa(flora, kg, cli, tmp_path):
    def dumped(*options):
        assert cli("export", tmp_path / "part.nt", "-w", kg, *options).returncode == 0
        text = (tmp_path / "part.nt").read_text("utf-8")
        (tmp_path / "part.nt").unlink()
        return text

    sage = dumped("--taxon", "Salvia pratensis")
    assert "autumn" in sage
    assert not any(word in sage for word in ("square", "throat", "parentEntry"))
    assert "/entry/" not in dumped("--taxon", "Poa annua")
    unquoted = dumped("--profile", "no-text")
    assert "#Entry>" in unquoted
    assert not any(word in unquoted for word in ("autumn", "#heading>"))
