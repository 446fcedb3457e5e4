import shutil
import threading

import pytest

from kgbot.errors import InputError
from kgbot.workspace.decisions import parse_decisions
from kgbot.workspace.workspace import Workspace


@pytest.fixture
def decisions(tmp_path):
    return Workspace.create(tmp_path / "kg").decisions


def exported(decisions):
    return "".join(decisions.export()).encode()


def test_a_plain_copy_is_whole_at_any_moment(decisions, tmp_path):
    decisions.withhold_document("first", "Ada")
    other, stored = Workspace.create(tmp_path / "other"), [1]

    def decide():
        for number in range(100):
            stored.append(decisions.withhold_document(f"{number} " * 200, "Ada").id)

    (thread := threading.Thread(target=decide)).start()
    while thread.is_alive():
        at_least = stored[-1]
        shutil.copyfile(tmp_path / "kg" / "decisions.sqlite", other.folder / "decisions.sqlite")
        ids = [entry.id for entry in other.decisions.log()]
        assert ids == list(range(1, max(len(ids), at_least) + 1))
    assert len(decisions.log()) == 101


def test_writers_at_the_same_time_lose_nothing(decisions, tmp_path):
    def decide(curator):
        own = Workspace.open(tmp_path / "kg").decisions
        for number in range(15):
            own.withhold_document(str(number), curator)

    threads = [threading.Thread(target=decide, args=[curator]) for curator in "abc"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len({(entry.curator, entry.document) for entry in decisions.log()}) == 45


def test_an_import_adds_what_is_new_and_its_undoings_find_their_decisions(decisions, tmp_path):
    first, _ = (decisions.withhold_document(key, "Ada") for key in "ab")
    empty, other = (Workspace.create(tmp_path / name).decisions for name in ("empty", "other"))
    other.withhold_document("own", "Bo")
    assert other.merge(parse_decisions(exported(decisions))) == 2
    decisions.undo(first.id, "Ada")
    assert [other.merge(parse_decisions(exported(decisions))) for _ in range(2)] == [1, 0]
    assert [(each.id, each.document) for each in other.active()] == [(1, "own"), (3, "b")]
    empty.merge(parse_decisions(exported(decisions)))
    assert empty.log() == decisions.log()


@pytest.mark.parametrize(
    "line",
    [
        b"<<<<<<< HEAD",
        b"\xff",
        b'{"action": "reject", "curator": "A", "time": "yesterday", "id": 2, "uid": "x"}',
        b'{"action": "reject", "curator": "A", "time": "2020-01-01T00:00:00Z"}',
        b'{"action":"undo","curator":"A","time":"2020-01-01T00:00:00Z","id":2,"uid":"x"}',
    ],
)
def test_a_damaged_export_is_refused_with_its_line(decisions, line):
    decisions.withhold_document("a", "Ada")
    with pytest.raises(InputError, match="line 2 "):
        parse_decisions(exported(decisions) + line)
