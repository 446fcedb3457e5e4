import os
import pickle
from pathlib import Path

import pytest

from kgbot.read.formats import read_input
from kgbot.read.inputs import WORKSPACE_MARKER, file_digest, find_inputs
from kgbot.read.problems import UnreadableError


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*names):
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(ascii(name))

    return write


def keys(*paths, **options):
    return [source.key for source in find_inputs(paths, **options)]


def known(*paths):
    return {source.path: source.key for source in find_inputs(paths)}


def test_a_folder_has_the_same_keys_by_every_path(write, tmp_path, monkeypatch):
    write("docs/a.txt", "docs/sub/b.txt")
    Path("link").symlink_to("docs")
    expected = ["docs/a.txt", "docs/sub/b.txt"]
    for path in ("docs", "docs/", "./docs/sub/..", "link", tmp_path / "docs"):
        assert keys(path) == expected
    assert sorted(keys("docs/sub/b.txt", "docs/sub", "link", "docs", "docs/a.txt")) == expected
    monkeypatch.chdir("docs")
    assert keys(".") == expected


def test_files_given_later_join_their_known_folder(write):
    write("docs/a.txt")
    before = known("docs")
    write("docs/sub/new.txt")
    assert keys("docs/a.txt", "docs/sub", known=before) == ["docs/a.txt", "docs/sub/new.txt"]
    assert keys("docs", known=known("docs/a.txt")) == ["a.txt", "docs/sub/new.txt"]


def test_different_files_never_share_a_key(write):
    write("2020/scans/a.txt", "2021/scans/a.txt")
    assert keys("2020/scans", "2021/scans") == ["scans/a.txt", "2021/scans/a.txt"]
    assert keys("2021/scans", known=known("2020/scans")) == ["2021/scans/a.txt"]
    assert keys("2020/scans/a.txt", "2021/scans/a.txt") == ["a.txt", "scans/a.txt"]


def test_only_an_unchanged_file_keeps_its_key_in_a_moved_folder(write):
    write("old/scans/a.txt", "old/scans/b.txt", "another/scans/a.txt")
    old = list(find_inputs(["old/scans"]))
    before = {"known": known("old/scans"), "sizes": {source.key: source.size for source in old}}
    before["digest_of"] = {source.key: file_digest(source.path) for source in old}.get
    Path("old").rename("new")
    Path("new/scans/b.txt").write_text("corrected")
    assert keys("new/scans", **before) == ["scans/a.txt", "new/scans/b.txt"]
    assert keys("another/scans", **before) == ["another/scans/a.txt"]


def test_a_namesake_of_the_same_size_does_not_take_a_key(write):
    write("old/scans/a.txt", "two/scans/a.txt")
    [old] = find_inputs(["old/scans"])
    assert old.size == Path("two/scans/a.txt").stat().st_size
    before = {"known": known("old/scans"), "sizes": {old.key: old.size}}
    before["digest_of"] = {old.key: file_digest(old.path)}.get
    Path("old").rename("new")
    assert keys("new/scans", **before) == ["scans/a.txt"]
    assert keys("two/scans", **before) == ["two/scans/a.txt"]


def test_clutter_workspaces_and_loops_are_passed_over(write):
    write("d/a.txt", "d/.git/x", "d/~$a.docx", "d/Thumbs.db", "d/meta.csv", "outside/b.txt")
    write(f"d/kg/{WORKSPACE_MARKER}", "d/kg/dump.txt")
    for link, target in {"loop": ".", "up": "..", "0.txt": "a.txt", "more": "../outside"}.items():
        Path("d", link).symlink_to(target)
    os.mkfifo("d/pipe")
    assert keys("d", exclude=["d/meta.csv"]) == ["d/a.txt", "d/more/b.txt"]


def test_keys_are_composed_unicode(write):
    write("d/Ba\u0308r.txt", os.fsdecode(b"d/\xe4.txt"))
    assert keys("d") == ["d/Bär.txt", "d/\\xe4.txt"]


def test_missing_files_and_broken_links_are_named_when_read(write):
    write("d/a.txt")
    Path("d/self").symlink_to("self")
    _, loop, missing = find_inputs(["d", "gone.txt"])
    with pytest.raises(UnreadableError, match=r"^d/self: Too many levels"):
        list(read_input(loop))
    with pytest.raises(UnreadableError) as caught:
        list(read_input(pickle.loads(pickle.dumps(missing))))
    assert str(pickle.loads(pickle.dumps(caught.value))) == "gone.txt: No such file or directory."


def test_a_file_past_the_limit_is_refused_unread(write):
    write("big.txt")
    os.truncate("big.txt", 2 << 30)
    with pytest.raises(UnreadableError, match="limit of 1024 MB"):
        list(read_input(next(find_inputs(["big.txt"]))))
