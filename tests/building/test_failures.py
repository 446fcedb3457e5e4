import gc
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import pytest

from benchmarks.timing import command
from benchmarks.workspaces import triples
from kgbot.building.build import build
from kgbot.errors import InputError
from kgbot.parts import split
from kgbot.pipeline import Pipeline, Settings
from kgbot.workers import documents, tagging
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.workspace import Workspace


def crash(*_):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (crash, "its reader crashed"),
        (lambda: time.sleep(60), "its reader was stopped after 1 s"),
        (lambda: 1 / 0, "kgbot failed on it (ZeroDivisionError"),
    ],
)
def test_a_file_that_breaks_its_parser_costs_only_itself(shelf, kg, monkeypatch, fault, cause):
    read = documents.read_input
    monkeypatch.setattr(documents, "read_input", lambda s: fault() if "larch" in s.key else read(s))
    report = build(shelf, kg, read_timeout=1)
    assert report.added == 2
    assert [line.startswith(f"shelf/larch.txt: {cause}") for line in report.problems] == [True]
    monkeypatch.undo()
    assert build(shelf, kg).added == 1


@pytest.mark.parametrize("fault", [crash, lambda: 1 / 0])
def test_a_text_that_breaks_the_tagger_costs_only_itself(shelf, kg, monkeypatch, fault):
    def analyse(pipeline, parts, real=Pipeline.analyse_parts):
        parts = list(parts)
        return fault() if any("Larix" in part.text for part in parts) else real(pipeline, parts)

    monkeypatch.setattr(Pipeline, "analyse_parts", analyse)
    monkeypatch.setattr(tagging, "_LITTLE_BYTES", 0)
    stream = list(tagging.tag_paths([str(shelf)], Settings(), None, jobs=2))
    assert [type(item) for item in stream] == [tuple, InputError, tuple]
    assert stream[0][1].mentions[0].accepted_name == "Bellis perennis"
    assert build(shelf, kg).problems == (str(stream[1]),)
    monkeypatch.undo()
    assert build(shelf, kg).added == 1


def test_a_long_text_that_fails_halfway_leaves_its_earlier_version(shelf, kg, monkeypatch):
    def analyse(pipeline, part, *more, real=Pipeline._analyse):
        return 1 / 0 if "Urtica" in part.text else real(pipeline, part, *more)

    build(shelf, kg)
    before = triples(kg)
    (shelf / "daisy.txt").write_text("We saw Poa annua.\n\n" * 40 + "We saw Urtica dioica.")
    monkeypatch.setattr(Pipeline, "_analyse", analyse)
    monkeypatch.setattr(documents, "split", lambda document: split(document, 300))
    monkeypatch.setattr(documents, "PART_LENGTH", 300)
    [problem] = build(shelf, kg).problems
    assert problem.startswith("shelf/daisy.txt: kgbot failed on it")
    assert triples(kg) == before


@pytest.mark.parametrize(
    ("owner", "step"),
    [
        ("kgbot.workspace.ledger:Ledger", "note_file"),
        ("kgbot.building.build", "write_snapshot"),
        ("kgbot.graph.snapshots:Draft", "_needs_merging"),
    ],
)
def test_a_kill_leaves_the_last_graph_and_the_next_build_carries_on(
    shelf, kg, tmp_path, owner, step
):
    build(shelf, kg)
    before, text = triples(kg), Workspace.open(kg).document("shelf/daisy.txt").text
    (shelf / "daisy.txt").write_text("We saw Trifolium repens.")
    script = f"""
import os, pkgutil, sys
from kgbot.building.build import build
pkgutil.resolve_name("{owner}").{step} = lambda *_: os.kill(os.getpid(), 9)
build(*sys.argv[1:])
"""
    assert subprocess.run([sys.executable, "-c", script, shelf, kg]).returncode == -signal.SIGKILL
    assert triples(kg) == before
    assert Workspace.open(kg).document("shelf/daisy.txt").text == text
    build(shelf, kg)
    build(shelf, tmp_path / "clean")
    assert triples(kg) == triples(tmp_path / "clean") != before


@pytest.mark.parametrize("limit", [2_000, 150_000])
def test_a_disk_that_takes_no_more_leaves_the_last_graph(shelf, kg, examples, limit):
    build(shelf, kg)
    before = triples(kg)
    run = partial(
        subprocess.run,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    done = run(command("build", examples, "-w", kg))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    gc.collect()  # An open connection of this process would lend the reader its side files.
    assert "Bellis perennis" in run(command("query", "commonest-plants", "-w", kg)).stdout
    assert triples(kg) == before
    assert not build(examples, kg).problems
    assert len(triples(kg)) > len(before)


def test_an_online_build_finishes_offline_and_tries_again_later(cli, shelf, kg):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        service = {"KGBOT_CHECKLISTBANK_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        done = cli("build", shelf, "--online", "-j", 1, "-w", kg, env=service)
    assert done.returncode == 0
    assert "3 documents got offline links" in done.stderr
    assert not any(version.recipe.online for version in Ledger(Workspace.open(kg)).wanted())
