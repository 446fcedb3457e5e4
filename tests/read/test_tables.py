import csv
import datetime
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.errors import InputError
from kgbot.read.tables import parse_tables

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
        "id;Titel;Text;Jahr;DOI\nn-1;A;Rosa;1895;10.1234/x\n7;B;Iris;;10.1234/x\n;C;Acer;bald;\n"
    )
    documents, problems = outcome(content, "a.csv")
    assert {key: d.text for key, d in documents.items()} == {"n-1": "Rosa", "a.csv#7": "Iris"}
    assert (documents["n-1"].date, documents["n-1"].identifier) == ("1895", "10.1234/x")
    assert problems[0].startswith('a.csv#3: the date "bald"')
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
