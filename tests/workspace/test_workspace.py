import os
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from kgbot.errors import UsageError, WorkspaceError
from kgbot.workspace.locks import APPLYING_DECISIONS, WorkspaceBusyError
from kgbot.workspace.workspace import FORMAT, Workspace


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(WorkspaceError, match="not a kgbot workspace"):
        Workspace.create(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_foreign_database_of_the_same_name_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "kgbot.sqlite")) as foreign:
        foreign.execute("CREATE TABLE notes (text)")
    before = (tmp_path / "kgbot.sqlite").read_bytes()
    with pytest.raises(WorkspaceError, match="not a kgbot workspace"):
        Workspace.create(tmp_path)
    assert (tmp_path / "kgbot.sqlite").read_bytes() == before


def test_a_creation_that_was_killed_is_finished(tmp_path):
    (tmp_path / "kgbot.sqlite").touch()
    with pytest.raises(WorkspaceError, match="no workspace"):
        Workspace.open(tmp_path)
    assert Workspace.create(tmp_path).documents() == []


def test_opening_creates_nothing(tmp_path):
    with pytest.raises(WorkspaceError, match="kgbot build"):
        Workspace.open(tmp_path / "kg")
    assert not (tmp_path / "kg").exists()


def test_a_later_format_is_refused(tmp_path):
    Workspace.create(tmp_path).database.run(f"PRAGMA user_version = {FORMAT + 1}")
    for opener in (Workspace.open, Workspace.create):
        with pytest.raises(WorkspaceError, match="upgrade kgbot"):
            opener(tmp_path)


def test_a_second_writer_is_told_who_holds_the_workspace(tmp_path):
    workspace = Workspace.create(tmp_path)
    with workspace.writing("the nightly job"):
        with (
            pytest.raises(WorkspaceBusyError, match=rf"the nightly job \(process {os.getpid()} "),
            Workspace.open(tmp_path).writing("another"),
        ):
            pass
        assert workspace.decisions.withhold_name("Frauenschuh", "Ada").id == 1
    with workspace.writing("another"):
        pass


def test_a_writer_waits_for_decisions_to_be_published(tmp_path):
    workspace, order, holding = Workspace.create(tmp_path), [], threading.Event()

    def publish():
        with workspace.writing(APPLYING_DECISIONS):
            holding.set()
            time.sleep(1)
            order.append("published")

    threading.Thread(target=publish).start()
    holding.wait()
    with workspace.writing("a build"):
        order.append("built")
    assert order == ["published", "built"]


def test_undoing_adds_to_the_log(tmp_path):
    decisions = Workspace.create(tmp_path).decisions
    first, second = (decisions.withhold_document(key, "Ada") for key in "ab")
    decisions.undo(first.id, "Ada")
    assert decisions.active() == [second]
    assert [entry.action for entry in decisions.log()] == ["withhold", "withhold", "undo"]
    with pytest.raises(UsageError, match="no decision 1"):
        decisions.undo(first.id, "Ada")
