import gzip
import json

import pytest

from kgbot.errors import InputError, WorkspaceError
from kgbot.extract.places.dumps import add_dump, list_dumps, remove_dump
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.stage import Stage


def test_the_command_adds_lists_and_removes_a_dump(cli, dump, tmp_path):
    workspace = tmp_path / "kg"

    def matterhorn():
        options = ("--with", "places", "-w", workspace, "--format", "jsonl")
        rows = cli("tag", "-", *options, stdin="We climbed the Matterhorn.").stdout.splitlines()
        return next(row for row in map(json.loads, rows) if row["label"] == "place")

    assert cli("places", "add", dump, "-w", workspace).returncode == 0
    assert cli("places", "list", "-w", workspace).stdout == "CH\t10\tCH\n"
    assert matterhorn()["geonames_id"] == 90_000_000
    assert cli("places", "remove", "CH", "-w", workspace).returncode == 0
    assert matterhorn()["geonames_id"] is None
    missing = cli("places", "remove", "CH", "-w", workspace)
    assert (missing.returncode, "no dump named 'CH'" in missing.stderr) == (1, True)


def test_the_fingerprint_follows_the_content_and_not_the_folder(dump, tmp_path):
    folders = [tmp_path / name for name in "ab"]
    for folder in folders:
        folder.mkdir()
        add_dump(dump, folder)
    assert Stage(folders[0]).fingerprint == Stage(folders[1]).fingerprint != Stage().fingerprint


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "geonameid\tname\n" + text + "\n\n",
    ],
)
def test_an_unpacked_dump_gives_the_same_as_the_zip(dump, rows, tmp_path, save):
    (tmp_path / "CH.txt").write_bytes(save("".join(rows)).encode())
    assert add_dump(tmp_path / "CH.txt", tmp_path) == add_dump(dump, tmp_path)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("CH.txt", lambda text: b"", "holds no settlements"),
        ("CH.txt", lambda text: b"CH\t3920\tZermatt\n", "line 1: 3 tab-separated columns"),
        ("CH.txt", lambda text: text.encode()[:-40], "line 11"),
        ("CH.txt", lambda text: text.replace("45.98", "45,98").encode(), "line 1: a number"),
        ("CH.txt", lambda text: text.replace("45.98", "nan").encode(), "out of range"),
        ("CH.txt", lambda text: text.encode("latin-1"), "not UTF-8"),
        ("CH.zip", lambda text: b"PK\3\4 cut off", "damaged"),
    ],
)
def test_a_bad_dump_is_refused_and_the_stored_one_stays(dump, rows, tmp_path, name, spoil, cause):
    stored = add_dump(dump, tmp_path)
    (tmp_path / name).write_bytes(spoil("".join(rows)))
    with pytest.raises(InputError, match=cause):
        add_dump(tmp_path / name, tmp_path)
    assert list_dumps(tmp_path) == [stored]
    assert len(list((tmp_path / "places").iterdir())) == 1


def test_a_dump_of_format_1_is_indexed_from_the_workspace_alone(rows, tmp_path):
    header = {"format": 1, "name": "CH", "places": 1, "countries": ["CH"], "digest": str(tmp_path)}
    (tmp_path / "places").mkdir()
    content = gzip.compress(f"{json.dumps(header)}\n{rows[0]}".encode())
    (tmp_path / "places" / "CH.geonames.gz").write_bytes(content)
    assert 90_000_000 in [entry.id for entry, _ in Gazetteer(tmp_path).find("cervin")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b'{"format": 2}\n'), "later kgbot"), (b"noise", "damaged")],
    # The bytes hold the time, and parallel workers must agree on the ids.
    ids=["later format", "noise"],
)
def test_a_stored_dump_that_cannot_be_read_is_named_and_can_be_removed(tmp_path, content, cause):
    (tmp_path / "places").mkdir()
    (tmp_path / "places" / "CH.geonames.gz").write_bytes(content)
    with pytest.raises(WorkspaceError, match=cause):
        Gazetteer(tmp_path)
    remove_dump("CH", tmp_path)
    assert list_dumps(tmp_path) == []
