import csv
import io
import json

import pytest

from kgbot.errors import InputError
from kgbot.read.species_list import read_species_list


def test_names_come_back_in_order_with_reasons(cli):
    names = ["Lycopersicon esculentum Mill.", "hemlock", "Puma concolor"]
    run = cli("link", *names, "--format", "jsonl", "--explain")
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    assert [row["text"] for row in rows] == names
    assert [row["accepted_name"] for row in rows] == ["Solanum lycopersicum", None, None]
    assert "Conium maculatum" in rows[1]["candidates"]
    assert all(row["reasons"] for row in rows)


def test_a_list_keeps_its_rows_and_gains_columns(cli, tmp_path):
    table = "Aufnahme 7\n\nPlot;Art;rank\n1;Gänseblümchen;+\n2;;r\n3;Abies alba Mill.;=2\n"
    (tmp_path / "list.csv").write_bytes(table.encode("cp1252"))
    rows = csv.DictReader(io.StringIO(cli("link", "--file", tmp_path / "list.csv").stdout))
    assert [
        (r["Plot"], r["Art"], r["rank"], r["accepted_name"], r["kgbot_rank"]) for r in rows
    ] == [
        ("1", "Gänseblümchen", "+", "Bellis perennis", "species"),
        ("2", "", "r", "", ""),
        ("3", "Abies alba Mill.", "'=2", "Abies alba", "species"),
    ]


@pytest.mark.parametrize(
    ("table", "column", "names"),
    [
        (
            "Abies alba\nBellis perennis L., 1753\n",
            None,
            ["Abies alba", "Bellis perennis L., 1753"],
        ),
        (
            "Genus,Species\nAbies,alba\nRosa,\nPoa,Poa annua\n",
            None,
            ["Abies alba", "Rosa", "Poa annua"],
        ),
        ("scientificName,authorship\nAbies alba,Mill.\n", None, ["Abies alba Mill."]),
        ("Common name,Latin name\nfir,Abies alba\ndaisy,\n", None, ["Abies alba", "daisy"]),
        (
            "genus,specificEpithet,taxonRank,infraspecificEpithet,authorship\n"
            "Beta,vulgaris,subspecies,maritima,(L.) Arcang.\nBeta,vulgaris,,vulgaris,\n"
            "Abies,alba,species,,Mill.\n",
            None,
            [
                "Beta vulgaris subsp. maritima (L.) Arcang.",
                "Beta vulgaris vulgaris",
                "Abies alba Mill.",
            ],
        ),
        (
            "Taxon,Subspecies,Variety\nPinus nigra J.F.Arnold,laricio,\n"
            "Beta vulgaris,vulgaris,var. cicla\nAcer platanoides,,Crimson King\n"
            "Pinus nigra ssp. laricio,laricio,\n",
            None,
            [
                "Pinus nigra subsp. laricio",
                "Beta vulgaris var. cicla",
                "Acer platanoides",
                "Pinus nigra ssp. laricio",
            ],
        ),
        (
            "Festuca rubra\nF. ovina L.\n– glauca\nPoa annua\nF. sylvatica\nSt. John's wort\n",
            None,
            [
                "Festuca rubra",
                "Festuca ovina L.",
                "Festuca glauca",
                "Poa annua",
                "F. sylvatica",
                "St. John's wort",
            ],
        ),
        ("site,found\nA,Abies alba\n", "found", ["Abies alba"]),
        ("A,Abies alba\nB,Poa annua\n", "2", ["Abies alba", "Poa annua"]),
    ],
)
def test_the_names_of_a_list_are_found(tmp_path, table, column, names):
    (tmp_path / "list.csv").write_text(table)
    assert read_species_list(tmp_path / "list.csv", column).names == names


def test_a_list_is_linked_below_the_species_and_through_abbreviations(cli, tmp_path):
    table = "Art;Unterart\nBeta vulgaris;maritima\nFestuca rubra;\nF. ovina;\n"
    (tmp_path / "list.csv").write_text(table)
    rows = csv.DictReader(io.StringIO(cli("link", "--file", tmp_path / "list.csv").stdout))
    assert [(row["Art"], row["accepted_name"]) for row in rows] == [
        ("Beta vulgaris", "Beta vulgaris subsp. maritima"),
        ("Festuca rubra", "Festuca rubra"),
        ("F. ovina", "Festuca ovina"),
    ]


def test_an_unclear_list_asks_for_its_column(tmp_path):
    (tmp_path / "list.csv").write_text("site,found\nA,Abies alba\n")
    with pytest.raises(InputError, match="--column"):
        read_species_list(tmp_path / "list.csv")
