import csv
import io
import json

import pytest

from kgbot.training.labelled import read_labelled

TEXT = "Notes 🌿\r\nThe bank is white with Galanthus\r\nnivalis L. in February.\r\n"


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_bytes(TEXT.encode("utf-8-sig"))
    return path


def test_json_lines_point_into_the_decoded_file(cli, notes):
    [row] = map(json.loads, cli("tag", notes, "--format", "jsonl").stdout.splitlines())
    assert TEXT[row["start"] : row["end"]] == row["text"] == "Galanthus\r\nnivalis"
    assert (row["document"], row["label"], row["match"]) == ("notes.txt", "lat_species", "exact")
    assert (row["accepted_name"], row["rank"]) == ("Galanthus nivalis", "species")
    assert (row["authorship"], row["candidates"], row["ids"]["ncbi"]) == ("L.", [], "4670")


def test_stdin_as_csv(cli):
    run = cli("tag", "-", "--lang", "de", "--format", "csv", stdin="Im Wald wächst Bärlauch.")
    [row] = csv.DictReader(io.StringIO(run.stdout))
    assert (row["start"], row["text"], row["accepted_name"]) == ("15", "Bärlauch", "Allium ursinum")


@pytest.mark.parametrize(("form", "suffix"), [("iob", ".iob"), ("brat", ".ann")])
def test_annotations_are_read_back_as_training_data(cli, notes, form, suffix):
    notes.with_suffix(suffix).write_text(cli("tag", notes, "--format", form).stdout, "utf-8")
    sentences = read_labelled(notes.parent if form == "brat" else notes.with_suffix(suffix))
    tagged = [p for s in sentences for p in zip(s.words, s.tags, strict=True) if p[1] != "O"]
    assert tagged == [("Galanthus", "B-lat_species"), ("nivalis", "I-lat_species")]


def test_bad_files_get_a_sentence_each_and_the_rest_is_tagged(cli, notes, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 8)
    run = cli("tag", *(tmp_path / name for name in ("gone.txt", "empty.txt", "binary.txt")), notes)
    assert run.returncode == 1
    assert "Galanthus nivalis" in run.stdout
    named = [line.split(": ")[1] for line in run.stderr.splitlines()]
    assert named == ["gone.txt", "empty.txt", "binary.txt"]


def test_a_wrong_call_exits_with_2(cli, notes):
    run = cli("tag", notes, "--with", "birds")
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
