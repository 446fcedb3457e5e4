import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.backbone.installed import is_chosen
from kgbot.building.build import build
from kgbot.building.report import outstanding
from kgbot.workspace.workspace import Workspace

TEXT = "The zorble grows by the gate, and the children pick it in the spring."
DAISY, SAGE = "Bellis perennis", "Salvia pratensis"


@pytest.fixture
def books(tmp_path):
    for name in ("devon/a.txt", "devon/b.txt", "kent/c.txt"):
        (path := tmp_path / "books" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{TEXT} This is {name}.", "utf-8")
    return tmp_path / "books"


@pytest.fixture
def add(cli, tmp_path, kg):
    def run(name, plant, *patterns, workspace=kg):
        (table := tmp_path / f"{name}.csv").write_text(f"scientific name,en\n{plant},zorble\n")
        options = [word for pattern in patterns for word in ("--documents", pattern)]
        return cli("backbone", "add", table, "-w", workspace, *options)

    return run


def meanings(kg):
    query = """SELECT ?key ?plant {
        ?mention kg:text "zorble" ; kg:document/kg:key ?key ; kg:taxon/skos:prefLabel ?plant
    }"""
    return {key[-5]: plant for key, plant in kgbot.open(kg).query(query)}


def test_a_table_holds_for_its_documents_and_only_those_are_analysed_again(books, kg, add, cli):
    build(books, kg, jobs=1)
    assert "fits 2 of the 3 stored" in add("local", DAISY, "books/devon").stdout
    assert outstanding(Workspace.open(kg))[0].endswith(": 2")
    assert build((), kg, jobs=2).updated == 2
    assert meanings(kg) == {"a": DAISY, "b": DAISY}
    assert not outstanding(Workspace.open(kg))
    assert kgbot.link("zorble", workspace=kg).taxon is None

    add("local", DAISY, "a.txt", "*/kent/*")
    assert "a.txt, */kent/*" in cli("backbone", "list", "-w", kg).stdout
    assert build((), kg, jobs=1).updated == 2
    assert meanings(kg) == {"a": DAISY, "c": DAISY}

    add("general", SAGE)
    assert build((), kg, jobs=1).updated == 3
    assert meanings(kg) == {"a": DAISY, "b": SAGE, "c": DAISY}

    add("local", DAISY, "a.txt", "*/kent/*", workspace=(clean := kg.with_name("clean")))
    add("general", SAGE, workspace=clean)
    build(books, clean, jobs=1)
    assert triples(kg) == triples(clean)

    cli("backbone", "remove", "local", "-w", kg)
    assert build((), kg, jobs=1).updated == 2
    assert meanings(kg) == dict.fromkeys("abc", SAGE)


def test_an_empty_pattern_or_a_checklist_is_refused(add, cli, kg, tmp_path):
    assert "needs a document's key" in add("local", DAISY, "").stderr
    (checklist := tmp_path / "taxon.txt").write_text(
        "taxonID\tscientificName\ttaxonRank\ttaxonomicStatus\tkingdom\tacceptedNameUsageID\n"
        f"1\t{DAISY}\tspecies\taccepted\tPlantae\t\n"
    )
    refused = cli("backbone", "add", checklist, "-w", kg, "--documents", "a.txt")
    assert "is for tables of names" in refused.stderr
    assert not kg.exists()


@pytest.mark.parametrize(
    ("key", "pattern", "chosen"),
    [
        ("books/a.txt", "books", True),
        ("books/a.txt", "book", False),
        ("books/data.txt", "a.txt", False),
        ("books/a [1].txt", "a [1].txt", True),
        ("labels.csv#12", "labels.csv", True),
        ("labels.csv#12", "labels.csv#1", False),
    ],
)
def test_patterns(key, pattern, chosen):
    assert is_chosen(key, pattern) == chosen
