import pytest

from kgbot.errors import InputError
from kgbot.read import fields
from kgbot.read.formats import read_input
from kgbot.read.inputs import find_inputs
from kgbot.read.metadata import read_metadata


@pytest.fixture
def describe(tmp_path, zipped):
    folder = tmp_path / "docs"
    for name in ("a/notes.txt", "b/notes.txt", "Flora.txt"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    (folder / "pack.zip").write_bytes(zipped({"in/x.txt": "Rosa"}))

    def describe(table, path=folder):
        (tmp_path / "meta.csv").write_text(table)
        inputs = list(find_inputs([path]))
        metadata = read_metadata(tmp_path / "meta.csv", inputs)
        documents = [metadata.only(i).apply(i, d) for i in inputs for d in read_input(i)]
        return {d.key: d for d in documents}, [metadata.fingerprint(i) for i in inputs]

    return describe


def test_rows_find_their_files(describe, tmp_path):
    table = "Datei;Titel;Autor;Jahr;Sprache\n.\\a\\notes.txt;A;Gray, Asa;3.5.1895;Deutsch\n"
    documents, _ = describe(table + "flora.txt;F;;;\nin/x.txt;X;;;\ngone.txt;G;;;\n")
    assert [d.title for d in documents.values()] == ["F", "A", None, "X"]
    notes = documents["docs/a/notes.txt"]
    assert (notes.authors, notes.date, notes.declared_language) == (
        ("Gray, Asa",),
        "1895-05-03",
        "de",
    )
    assert describe(table, tmp_path / "docs/a/notes.txt")[0]["notes.txt"].title == "A"


def test_only_an_identifier_of_one_file_is_a_key(describe):
    documents, _ = describe("file,id\na/notes.txt,same\nb/notes.txt,same\nFlora.txt,own\n")
    assert list(documents)[:3] == ["own", "docs/a/notes.txt", "docs/b/notes.txt"]
    assert documents["docs/a/notes.txt"].identifier == "same"


def test_a_changed_row_changes_only_its_files_fingerprint(describe):
    before = describe("file,title\nFlora.txt,F\na/notes.txt,A\n")[1]
    after = describe("file,title\nFlora.txt,G\na/notes.txt,A\n")[1]
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, True, True, True]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,title\nnotes.txt,N\n", "fits both"),
        ("file,title\nFlora.txt,A\nFlora.txt,B\n", "line 3 describes"),
        ("file,date\nFlora.txt,3.5.95\n", "line 2, the date"),
        ("title,date\nA,1895\n", 'no column "file"'),
    ],
)
def test_ambiguous_metadata_is_refused(describe, table, cause):
    with pytest.raises(InputError, match=cause):
        describe(table)


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("1895-05-03T10:00:00", "1895-05-03"),
        ("18950503", "1895-05-03"),
        ("3. März 1895", "1895-03-03"),
        ("May 1895", "1895-05"),
        ("13/02/1895", "1895-02-13"),
        ("01/02/1895", "1895"),
        ("1901/02", "1901"),
        ("1895-1897", "1895"),
        ("[ca. 1895]", "1895"),
        ("Mainz 1895", "1895"),
        ("1,895", "1895"),
        ("1895.0", "1895"),
        ("1895-02-30", "1895"),
        ("o.J.", None),
    ],
)
def test_dates_keep_what_is_certain(written, date):
    assert fields.iso_date(written) == date


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Ida Moos, Karl Farn und E. Linde", ["Ida Moos", "Karl Farn", "E. Linde"]),
        ("Moos, Ida; Farn, K. L.", ["Moos, Ida", "Farn, K. L."]),
        ("von Moos, Ida Maria", ["von Moos, Ida Maria"]),
        ("Karl Farn, Jr.", ["Karl Farn, Jr."]),
        ("unknown", []),
        ("Ida Moos and Natural History Museum", ["Ida Moos", "Natural History Museum"]),
        ("Royal Botanic Gardens & Ida Moos", ["Royal Botanic Gardens", "Ida Moos"]),
        ("Alexander Garden and Ida Moos", ["Alexander Garden", "Ida Moos"]),
        ("Moos & Farn", ["Moos", "Farn"]),
    ],
)
def test_authors(written, authors):
    assert fields.split_authors(written) == authors


@pytest.mark.parametrize(
    "institution",
    [
        "Royal Botanic Gardens and Library",
        "Food and Agriculture Organization",
        "Ministry of Agriculture and Rural Development",
        "Botanischer Garten und Botanisches Museum Berlin",
        "Conservatoire et Jardin botaniques de Genève",
        "Forschungsanstalt für Wald, Schnee und Landschaft",
        "Natural History Museum, South Kensington",
    ],
)
def test_an_institution_is_one_author(institution):
    assert fields.split_authors(f"{institution}; Ida Moos") == [institution, "Ida Moos"]


@pytest.mark.parametrize("date", ["18??", "19th century", "189-", "[18--]", "XIX. Jh.", "s.a."])
def test_a_vague_date_is_no_date_and_no_failure(describe, read, date):
    documents, _ = describe(f"file,title,date\nFlora.txt,F,{date}\n")
    assert (documents["docs/Flora.txt"].title, documents["docs/Flora.txt"].date) == ("F", None)
    assert read(f"text,date\nRosa,{date}\n", "a.csv").text == "Rosa"
