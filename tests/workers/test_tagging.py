"""`kgbot tag` gives the same in its own process as through workers."""

import io
import sys

import pytest

from kgbot.errors import InputError
from kgbot.pipeline import Settings
from kgbot.workers import tagging

TEXT = "The bank is white with Galanthus nivalis in February.\n\n" * 5


@pytest.fixture
def pools(monkeypatch):
    """The number of workers of each pool that is started."""
    counts = []

    class Counted(tagging.Workers):
        def __enter__(self):
            counts.append(self.count)
            return self

    monkeypatch.setattr(tagging, "Workers", Counted)
    return counts


def tagged(*paths, jobs):
    results = tagging.tag_paths(list(map(str, paths)), Settings(), "en", jobs)
    return [str(result) if isinstance(result, InputError) else result for result in results]


def test_plain_files_need_workers_only_to_share_the_work(tmp_path, monkeypatch, pools):
    for name, text in (("a.txt", TEXT), ("b.txt", "\0"), ("c.txt", "Bellis perennis")):
        (tmp_path / name).write_text(text)
    here = tagged(tmp_path, jobs=2)
    assert not pools
    assert len(here[0][1].mentions) == 5
    assert "binary" in here[1]
    monkeypatch.setattr(tagging, "_LITTLE_BYTES", 100)
    assert tagged(tmp_path, jobs=2) == here
    assert pools == [2]


def test_a_parser_runs_in_a_worker_whatever_the_file_is_called(tmp_path, pools):
    (tmp_path / "a.txt").write_text("%PDF-1.4 and no more")
    [problem] = tagged(tmp_path / "a.txt", jobs=1)
    assert problem.startswith("a.txt: ")
    assert pools == [1]


def test_much_on_stdin_is_shared_between_the_jobs(monkeypatch, pools):
    def piped():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
        return tagged("-", jobs=2)

    [(document, analysis)] = piped()
    assert (document.key, len(analysis.mentions), pools) == ("stdin", 5, [])
    monkeypatch.setattr(tagging, "_LITTLE_BYTES", 100)
    monkeypatch.setattr(tagging, "PART_LENGTH", 100)
    assert piped() == [(document, analysis)]
    assert pools == [2]
