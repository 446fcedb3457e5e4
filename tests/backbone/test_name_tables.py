import json

import openpyxl
import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError


@pytest.fixture
def table(add, tmp_path, workspace):
    def add_table(text, encoding="utf-8", **options):
        path = tmp_path / "names.csv"
        path.write_bytes(text.encode(encoding))
        return add(path, **options), open_backbone(workspace)

    return add_table


def meant(backbone, name, language="de"):
    return [usage.taxon.name for usage in backbone.vernacular(name, language)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("vernacular,scientific\nSöibluemli,Taraxacum officinale\n", "utf-8"),
        ("Meine Liste\r\n\r\nVolksname;Art\r\nSöibluemli;Taraxacum officinale L.\r\n", "cp1252"),
        ("Taraxacum officinale agg.\tSöibluemli\n", "utf-16"),
        ("Söibluemli,taraxacum officinale,de\n", "utf-8-sig"),
        ("Genus,Species,name_de,Notes\nTaraxacum,officinale,Söibluemli,häufig\n", "utf-8"),
        ('Latin name,Deutsch\nTaraxacum officinale,"Chrotteblum, Söibluemli (BE)"\n', "utf-8"),
    ],
)
def test_tables_as_people_save_them(table, text, encoding):
    report, backbone = table(text, encoding)
    assert meant(backbone, "Söibluemli") == ["Taraxacum officinale"]
    assert not backbone.is_vernacular("häufig", "de")
    assert report.rows == report.taken.total() == 1


def test_a_workbook_with_a_column_a_language(add, tmp_path, workspace):
    book = openpyxl.Workbook()
    book.active.append(["Scientific name", "German name", "English"])
    book.active.append(["Quercus robur", "Eiche, Trug-", "mock acorn tree"])
    book.active.append(["Gentiana lutea", "Bitterzian, Gelber", None])
    book.save(tmp_path / "names.xlsx")
    add(tmp_path / "names.xlsx")
    backbone = open_backbone(workspace)
    assert (
        meant(backbone, "Trugeichen")
        == meant(backbone, "mock acorn trees", "en")
        == ["Quercus robur"]
    )
    assert meant(backbone, "Gelben Bitterzians") == ["Gentiana lutea"]
    assert not backbone.is_vernacular("Gelber", "de")
    assert not backbone.is_vernacular("Trugeiche", "en")


def test_own_names_come_first_but_change_no_taxon(table):
    _, backbone = table("Gänseblümchen,Rosmarinus officinalis\n", language="de")
    assert meant(backbone, "Gänseblümchen")[:2] == ["Salvia rosmarinus", "Bellis perennis"]
    assert backbone.scientific("Rosmarinus officinalis")[0].status == "synonym"
    assert (backbone.own_sources, backbone.own_languages) == ({"names"}, {"de"})


def test_a_table_added_again_keeps_its_new_taxa(table):
    table("Trugblume,Bellis fictomontana\n")
    _, backbone = table("Trugblume,Bellis fictomontana\nFlunkerblume,Bellis annua\n")
    assert meant(backbone, "Trugblume") == ["Bellis fictomontana"]
    assert meant(backbone, "Flunkerblume") == ["Bellis annua"]


def test_a_namesake_from_another_folder_replaces_no_table(add, tmp_path, workspace):
    for canton, name in (("be", "Söibluemli"), ("zh", "Chrottepösche"), ("zh", "Chrottebösche")):
        (tmp_path / canton).mkdir(exist_ok=True)
        (path := tmp_path / canton / "names.csv").write_text(f"{name},Taraxacum officinale,de\n")
        add(path)
    backbone = open_backbone(workspace)
    assert backbone.own_sources == {"names", "zh-names"}
    assert "names" in backbone.vernacular_sources("Söibluemli", "de")
    assert "zh-names" not in backbone.vernacular_sources("Chrottepösche", "de")


def test_each_skipped_row_has_a_reason(table):
    report, backbone = table(
        "vernacular name,scientific name\nAname,Canis lupus\nBname,Bellis perennts\nCname,\n"
        ",Bellis annua\nDname,Bellis fictomontana\nEname,Picea engelmanii\nFname,?\n"
        "Gname,Thymus vulgare\n"
    )
    assert sorted(reason.partition(" (")[2] for reason in report.reasons()) == [
        "line 2: Canis lupus)",
        "line 3: Bellis perennts for Bellis perennis?)",
        "line 4)",
        "line 5: Bellis annua)",
        "line 8: ?)",
    ]
    assert meant(backbone, "Ename", "en") == ["Picea engelmannii"]
    assert meant(backbone, "Gname") == ["Thymus vulgaris"]
    [new] = backbone.vernacular("Dname", "de")
    assert (new.language, new.taxon.parent) == ("und", "Plantae/genus/Bellis")
    assert "Bellis fictomontana" in report.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\0\1\2", "binary"),
        ("scientific name,common name\n", "no rows"),
        ("a,b\n1,2\n", "no column of it holds scientific names"),
        ("Bellis perennis,Gänseblume,am Weg\n", "which columns"),
        ("scientific name,common name\nCanis lupus,wolf\n", "none of its rows"),
        ("PK\3\4 cut short", "damaged"),
    ],
)
def test_an_unusable_file_gets_its_cause(table, workspace, text, cause):
    with pytest.raises(InputError, match=cause):
        table(text)
    assert not workspace.exists()


def test_a_large_real_table(add, data, workspace):
    path = data / "botanical-ner" / "names" / "de_lat_lookup.tsv"
    report = add(path)
    assert report.rows == len(path.read_text(encoding="utf-8").splitlines())
    assert report.taken.total() > 0.95 * report.rows
    assert open_backbone(workspace).own_languages == {"de"}


def test_added_names_are_recognised_and_linked(cli, tmp_path, workspace):
    (tmp_path / "dialect.csv").write_text("Schellchruut,Chelidonium majus\n", encoding="utf-8")
    added = cli("backbone", "add", tmp_path / "dialect.csv", "-w", workspace)
    assert "Added dialect" in added.stdout, added.stderr
    assert cli("backbone", "list", "-w", workspace).stdout.splitlines()[1].startswith("dialect")
    text = "An der Mauer wächst das Schellchruut."
    tagged = cli("tag", "-", "-w", workspace, "--format", "jsonl", stdin=text)
    assert json.loads(tagged.stdout)["accepted_name"] == "Chelidonium majus"
    assert cli("backbone", "remove", "dialect", "-w", workspace).returncode == 0
    assert open_backbone(workspace).own_sources == set()
