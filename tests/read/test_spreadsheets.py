import csv
import datetime
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.errors import InputError
from kgbot.read.metadata import read_metadata
from kgbot.read.species_list import read_species_list
from kgbot.read.spreadsheets import find_delimiter, parse_tables

CELLS = ["Süßholz", "Eiche, Stiel-", "a;b", 'the "Peace" rose', "two\nlines", "2,5", "érable"]


def table(content, headings=("name",)):
    return parse_tables(content.encode() if isinstance(content, str) else content, headings)[0]


@given(
    rows=st.lists(st.tuples(*[st.sampled_from(CELLS)] * 3), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from([[], [["Plants, 1895"]], [["Name", "", ""], []], [[], ["", "", ""]]]),
    decomposed=st.booleans(),
)
def test_every_dialect_gives_the_same_table(rows, delimiter, encoding, line_end, above, decomposed):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, lineterminator=line_end)
    writer.writerows([*above, ["Plot", "Name", "Note"], [], *rows, ["", "", ""]])
    form = "NFD" if decomposed and encoding != "cp1252" else "NFC"
    found = table(unicodedata.normalize(form, stream.getvalue()).encode(encoding))
    assert (found.header, found.rows) == (("Plot", "Name", "Note"), tuple(rows))


@pytest.mark.parametrize(
    ("content", "header", "rows"),
    [
        ("Rosa L., 1753\nEiche, Stiel-\n", (), [("Rosa L., 1753",), ("Eiche, Stiel-",)]),
        ("Name\nEiche, Stiel-\n", ("Name",), [("Eiche, Stiel-",)]),
        ('"Peace" rose\nIris\n', (), [('"Peace" rose',), ("Iris",)]),
        ("1;Rosa\n2;Iris\n", (), [("1", "Rosa"), ("2", "Iris")]),
        ("My list\n1,Rosa\n2,Iris\n", (), [("1", "Rosa"), ("2", "Iris")]),
        ("Rosa,\nIris,blue\nAcer,red\n", (), [("Rosa", ""), ("Iris", "blue"), ("Acer", "red")]),
        ("sep=;\nname;n\nRosa;1\n", ("name", "n"), [("Rosa", "1")]),
        (",name,n,\n,Rosa\n", ("name", "n"), [("Rosa", "")]),
        ("Date:,1 May\n\nn,name\n1,Rosa\n", ("n", "name"), [("1", "Rosa")]),
    ],
)
def test_lists_and_tables_as_people_type_them(content, header, rows):
    found = table(content)
    assert (found.header, list(found.rows)) == (header, rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,n\nRosa,1\nEiche, Stiel-,2\n", "line 3 has 3 cells"),
        ('name,n\n"Rosa,1\nIris,2\n', "line 2 has a quotation mark"),
        ("\n \n", "empty"),
        (b"PK\x03\x04 cut", "damaged"),
    ],
)
def test_ambiguous_tables_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        table(content)


def test_a_workbook_reads_as_it_shows():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.create_sheet("Plants")
    rows = [
        ["Survey"],
        [],
        ["Scientific_Name", "n", "day"],
        ["Rosa", 3.0, datetime.date(2020, 5, 3)],
    ]
    for row in rows:
        sheet.append(row)
    workbook.save(stream)
    found = table(stream.getvalue(), ["scientific name"])
    assert (found.rows, found.lines) == ((("Rosa", "3", "2020-05-03"),), (4,))
    assert found.column("taxon", "N") == 1


def test_a_document_a_row(outcome):
    content = (
        "id;Titel;Text;Jahr;DOI\nn-1;A;Rosa;1895;10.1234/x\n7;B;Iris;;10.1234/x\n;C;Acer;3.5.95;\n"
    )
    documents, problems = outcome(content, "a.csv")
    assert {key: d.text for key, d in documents.items()} == {"n-1": "Rosa", "a.csv#7": "Iris"}
    assert (documents["n-1"].date, documents["n-1"].identifier) == ("1895", "10.1234/x")
    assert problems[0].startswith('a.csv#3: the date "3.5.95"')
    assert 'no column headed "text"' in outcome("a,b\n1,2\n", "b.csv")[1][0]


def test_bad_json_lines_lose_no_others(outcome):
    lines = ['{"text": "Rosa\u2028", "authors": ["A B", "C D"]}', "", "{cut", '{"x": 1}']
    lines += ['{"id": "k", "text": "Iris"}', '{"id": "k", "text": "Acer"}']
    documents, problems = outcome("\r\n".join(lines), "a.jsonl")
    assert {key: d.text for key, d in documents.items()} == {"a.jsonl#1": "Rosa\u2028", "k": "Iris"}
    assert documents["a.jsonl#1"].authors == ("A B", "C D")
    assert len(problems) == 3
    assert "line 3 is not JSON" in problems[0]


def test_a_stray_cell_far_away_is_refused_by_name():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = "name"
    workbook.active["XFD1048576"] = "stray"
    workbook.save(stream)
    with pytest.raises(InputError, match="column XFD and row 1048576"):
        table(stream.getvalue())


@pytest.mark.parametrize("delimiter", ["\t", ";", ",", ", ", "|"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_header_alone_tells_the_delimiter(delimiter, quote):
    header = delimiter.join(f"{quote}{cell}{quote}" for cell in ("col:ID", "name", "rank"))
    assert find_delimiter(f"{header}\n") == delimiter.strip(" ")


def test_a_species_list_has_every_sheet(case_files):
    species = read_species_list(case_files / "two-sheets.xlsx")
    assert species.names == ["Bellis perennis", "Quercus robur"]
    assert species.header == ("sheet", "species", "cover")
    assert species.rows == [("Plot1", "Bellis perennis", "1"), ("Plot2", "Quercus robur", "2")]


def test_sheets_may_differ_and_those_without_names_are_named(workbook, cli):
    path = workbook(
        Notes=[["Exported in May"]],
        A=[["Species", "n", "n"], ["Poa annua", 1, 2]],
        B=[["N", "Art"], [3, "Abies alba"]],
    )
    run = cli("link", "--file", path)
    assert [row[:6] for row in csv.reader(io.StringIO(run.stdout))] == [
        ["sheet", "Species", "n", "n", "Art", "accepted_name"],
        ["A", "Poa annua", "1", "2", "", "Poa annua"],
        ["B", "", "3", "", "Abies alba", "Abies alba"],
    ]
    assert 'The sheet "Notes" is left out: no heading' in run.stderr


NAME_SHEETS = {
    "A": [["scientific name", "de"], ["Poa annua", "Wegrispchen"]],
    "B": [["en", "taxon"], ["hillwhisk", "Abies alba"]],
}
CHECKLIST_SHEETS = {
    "A": [["taxonID", "scientificName", "taxonomicStatus"], [1, "Poa fictiva", "accepted"]],
    "B": [["taxonID", "scientificName", "acceptedNameUsageID"], [2, "Poa somniata", 1]],
}


@pytest.mark.parametrize(
    ("sheets", "links"),
    [
        (NAME_SHEETS, {"Wegrispchen": "Poa annua", "hillwhisk": "Abies alba"}),
        (CHECKLIST_SHEETS, {"Poa somniata": "Poa fictiva"}),
    ],
)
def test_a_name_table_or_checklist_has_every_sheet(workbook, cli, tmp_path, sheets, links):
    path, workspace = workbook(Notes=[["Compiled in May"]], **sheets), tmp_path / "kg"
    run = cli("backbone", "add", path, "-w", workspace)
    assert 'The sheet "Notes" is left out' in run.stdout + run.stderr
    rows = csv.DictReader(io.StringIO(cli("link", *links, "-w", workspace, "--format=csv").stdout))
    assert {row["name"]: row["accepted_name"] for row in rows} == links


def test_a_checklist_may_quote_some_cells_between_tabs(case_files, cli, tmp_path):
    cli("backbone", "add", case_files / "wfo-quoted.zip", "-w", tmp_path / "kg")
    assert "Carex fictiva" in cli("link", "Carex somniata", "-w", tmp_path / "kg").stdout


def test_a_metadata_table_has_every_sheet(workbook):
    path = workbook(A=[["file", "year"], ["a.txt", 1895]], B=[["Datei"], ["b.txt"]])
    assert read_metadata(path, []).unmatched == ("a.txt", "b.txt")


def test_excel_for_mac_is_refused_by_its_encoding(case_files):
    with pytest.raises(InputError, match=r"Mac Roman.*LŠrche.*CSV UTF-8"):
        read_species_list(case_files / "mac-roman.csv")


@pytest.mark.parametrize("name", ["Föhre", "Rüster", "Weißdorn", "mélèze", "blé", "Bärlauch"])
def test_mac_roman_is_never_misread(name):
    with pytest.raises(InputError, match="Mac Roman"):
        table(f"name\r\n{name}\r\n".encode("mac_roman"))


@pytest.mark.parametrize("name", ["Šumava", "Tomšovic", "Vršac", "Žilina", "KOŠICE", "§12", "a§ b"])
def test_the_same_bytes_as_windows_letters_are_read(name):
    assert table(f"name\n{name}\n".encode("cp1252")).rows == ((name,),)
