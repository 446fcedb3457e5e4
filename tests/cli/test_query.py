import json

import pytest

import kgbot

SYNONYMS = "SELECT ?used { ?m kg:matchedName ?used ; kg:taxon/skos:prefLabel $plant }"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    (folder / "notes.txt").write_text("Rosmarinus officinalis overwinters badly here.")
    return kgbot.build(folder / "notes.txt", folder / "kg", jobs=1).folder


def test_a_saved_query_as_a_table(cli, workspace):
    assert "Salvia rosmarinus" in cli("query", "commonest-plants", "-w", workspace).stdout


def test_a_file_with_a_parameter_in_each_format(cli, workspace, tmp_path):
    (tmp_path / "q.rq").write_text(SYNONYMS)
    call = ("query", tmp_path / "q.rq", "-w", workspace, "--param", "plant=Salvia rosmarinus")
    assert cli(*call, "--format", "csv").stdout == "used\nRosmarinus officinalis\n"
    [row] = json.loads(cli(*call, "--format", "json").stdout)["results"]["bindings"]
    assert row["used"]["value"] == "Rosmarinus officinalis"


@pytest.mark.parametrize("query", ["SELECT ?x {", "no-such-query", "DROP ALL", "gone.rq"])
def test_a_wrong_query_gets_one_sentence(cli, workspace, query):
    run = cli("query", query, "-w", workspace)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (1, "", 1)


def test_without_a_query_the_saved_ones_are_listed(cli):
    assert "commonest-plants" in cli("query").stdout.splitlines()
