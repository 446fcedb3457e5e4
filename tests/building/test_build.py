import errno
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyshacl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.workspaces import triples
from kgbot.building import shared_triples, snapshot
from kgbot.building.build import build, remove
from kgbot.building.report import Move
from kgbot.errors import InputError, UsageError
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.graph.taxa import TaxonEmitter
from kgbot.parts import split
from kgbot.shipped import shipped
from kgbot.workers import documents
from kgbot.workspace.workspace import Workspace


def plants(kg):
    return {row.plant: row.mentions for row in KnowledgeGraph(kg).query("commonest-plants")}


def keys(kg):
    return [entry.key for entry in Workspace.open(kg).documents()]


def write_rows(path, **texts):
    path.write_text("".join(json.dumps({"id": k, "text": t}) + "\n" for k, t in texts.items()))


def test_the_examples_build_into_a_graph_that_fits_the_shapes(cli, examples, kg):
    done = cli("build", examples, "-w", kg)
    assert (done.returncode, done.stdout) == (0, "")
    for expected in ("% of them linked", "Commonest: ", "backbone install col", "kgbot serve -w"):
        assert expected in done.stderr
    assert not list(kg.glob("*-wal"))
    shapes = str(shipped("ontology") / "shapes.ttl")
    conforms, _, report = pyshacl.validate(KnowledgeGraph(kg).to_rdflib(), shacl_graph=shapes)
    assert conforms, report
    assert not any(str(examples) in triple for triple in triples(kg))


def test_taxa_are_described_alike_by_the_workers_and_without(examples, kg, tmp_path, monkeypatch):
    monkeypatch.setattr(shared_triples, "_TAXA_A_TASK", 10**6)
    build(examples, tmp_path / "without")
    monkeypatch.setattr(shared_triples, "_TAXA_A_TASK", 7)
    monkeypatch.setattr(TaxonEmitter, "describe", in_workers_only(TaxonEmitter.describe))
    build(examples, kg, jobs=2)
    assert triples(kg) == triples(tmp_path / "without")


def test_a_name_withheld_while_the_workers_describe_is_not_published(shelf, kg, monkeypatch):
    def withhold(stage, *_):
        if stage == "Writing the graph":
            Workspace.open(kg).decisions.withhold_name("Gänseblümchen", "Ada", word_only=True)

    monkeypatch.setattr(shared_triples, "_TAXA_A_TASK", 2)
    build(shelf, kg, progress=withhold)
    assert any('"Maßliebchen"@de' in triple for triple in triples(kg))
    assert not any('"Gänseblümchen"@de' in triple for triple in triples(kg))


def test_taxa_are_described_though_the_workers_have_died(shelf, kg, tmp_path, monkeypatch):
    def after_a_kill(*arguments, real=shared_triples.with_ancestors):
        for worker in multiprocessing.active_children():
            worker.kill()
        time.sleep(0.5)
        return real(*arguments)

    build(shelf, tmp_path / "clean")
    monkeypatch.setattr(shared_triples, "_TAXA_A_TASK", 2)
    monkeypatch.setattr(shared_triples, "with_ancestors", after_a_kill)
    build(shelf, kg, jobs=2)
    assert triples(kg) == triples(tmp_path / "clean")


def in_workers_only(function):
    parent = os.getpid()

    def guarded(*arguments):
        assert os.getpid() != parent
        return function(*arguments)

    return guarded


def test_only_what_changed_is_built_again(shelf, kg):
    assert build(shelf, kg).added == 3
    graph = KnowledgeGraph(kg)
    first = graph.snapshot
    (shelf / "larch.txt").touch()
    assert (build(shelf, kg).unchanged, graph.snapshot) == (3, first)
    (shelf / "daisy.txt").write_text("On the lawn grows Trifolium repens L.")
    assert build(shelf, kg).updated == 1
    assert graph.snapshot != first
    assert (plants(kg)["Salvia pratensis"], "Bellis perennis" in plants(kg)) == (1, False)


def test_another_path_to_the_same_folder_adds_nothing(shelf, kg, tmp_path):
    build(shelf, kg)
    (tmp_path / "link").symlink_to(shelf)
    copy = shutil.copytree(shelf, tmp_path / "copy" / "shelf")
    for path in (tmp_path / "link", shelf / "daisy.txt", copy):
        assert build(path, kg).unchanged == 3
    assert len(keys(kg)) == 3


def test_a_second_collection_of_the_same_name_overwrites_nothing(shelf, kg, tmp_path):
    build(shelf, kg)
    for year in ("2023", "2024"):
        (tmp_path / year / "shelf").mkdir(parents=True)
        (tmp_path / year / "shelf" / "daisy.txt").write_text(f"In {year} we saw Trifolium repens.")
    assert build(tmp_path / "2023" / "shelf", kg).added == 1
    shutil.rmtree(shelf)
    assert build(tmp_path / "2024" / "shelf", kg).added == 1
    assert keys(kg)[:3] == ["2023/shelf/daisy.txt", "2024/shelf/daisy.txt", "shelf/daisy.txt"]
    assert {"Bellis perennis", "Trifolium repens"} <= plants(kg).keys()


def test_rows_come_and_go_but_take_no_other_files_identifier(tmp_path, kg):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    write_rows(first, a="We saw Bellis perennis.", b="We saw Larix decidua.")
    write_rows(second, a="We saw Trifolium repens.")
    [problem] = build([first, second], kg).problems
    assert problem.startswith("second.jsonl: ")
    assert plants(kg).keys() == {"Bellis perennis", "Larix decidua"}
    write_rows(first, b="We saw Larix decidua.")
    assert not build([second, first], kg).problems
    assert plants(kg).keys() == {"Trifolium repens", "Larix decidua"}


def test_remove_takes_all_that_only_the_document_supported(shelf, kg):
    build(shelf, kg)
    with pytest.raises(InputError, match="no document 'shel'"):
        remove(["shelf/daisy.txt", "shel"], kg)
    assert remove(shelf / "larch.txt", kg).removed == 1
    assert not any("Pinaceae" in triple or "Lärche" in triple for triple in triples(kg))
    assert build(shelf, kg).added == 1
    assert remove("shelf", kg).contents.documents == 0


def test_a_plain_build_keeps_the_settings_and_works_without_the_files(shelf, kg, tmp_path):
    table = shelf / "catalogue.csv"
    table.write_text("file,title,author,date\ndaisy.txt,Lawns,A. Walker,1871\n")
    build(shelf, kg, base="https://example.org/flora", metadata=table)
    before = triples(kg)
    assert build(shelf, kg).unchanged == 3
    shutil.rmtree(shelf)
    build((), kg)
    assert triples(kg) == before
    [row] = KnowledgeGraph(kg).query("passages", plant="Bellis perennis")
    assert row.mention.startswith("https://example.org/flora/mention/shelf/daisy.txt/")

    later = tmp_path / "later.csv"
    later.write_text("file,title,author,date,identifier\nlarch.txt,Wald,B. Förster,1850,W-1\n")
    build((), kg, base="https://example.org/", metadata=later)
    assert keys(kg) == ["W-1", "shelf/daisy.txt", "shelf/yarrow.txt"]
    assert not any("example.org/flora" in triple for triple in triples(kg))
    assert (
        KnowledgeGraph(kg).query("who-wrote-of", plant="Bellis perennis")[0].author == "A. Walker"
    )


@pytest.mark.parametrize("wrong", [{"base": "a b"}, {"stages": "moods"}, {"model": "nowhere"}])
def test_a_wrong_call_leaves_no_workspace(shelf, kg, wrong):
    with pytest.raises(UsageError):
        build(shelf, kg, **wrong)
    assert not kg.exists()


def test_bad_input_gets_one_sentence(cli, shelf, kg):
    (shelf / "empty.txt").touch()
    done = cli("build", shelf, "-w", kg)
    assert (done.returncode, len(keys(kg))) == (1, 3)
    assert "skipped shelf/empty.txt: it is empty." in done.stderr
    for call in ((shelf / "lost", "-w", kg), (shelf, "-w", shelf / "daisy.txt" / "kg")):
        done = cli("build", *call)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)


def test_status_says_what_lags_behind(cli, shelf, kg):
    build(shelf, kg)
    (shelf / "daisy.txt").unlink()
    said = cli("status", "-w", kg).stdout
    assert "holds 3 documents" in said
    assert "stay until `kgbot remove`: 1" in said


def test_a_script_needs_no_main_guard(shelf, kg, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import kgbot\nprint(kgbot.build({str(shelf)!r}, {str(kg)!r}).added)")
    assert subprocess.check_output([sys.executable, script], text=True, timeout=120) == "3\n"


def test_a_document_in_parts_gives_the_same_graph(shelf, kg, tmp_path, monkeypatch):
    text = "\n\n".join(f"On day {day} we found Bellis perennis by the path." for day in range(40))
    (shelf / "daisy.txt").write_text(text)
    build(shelf, tmp_path / "whole")
    monkeypatch.setattr(documents, "split", lambda document: split(document, 300))
    monkeypatch.setattr(documents, "PART_LENGTH", 300)
    monkeypatch.setattr("kgbot.parts.BATCH_LENGTH", 1700)
    build(shelf, kg, jobs=2)
    assert Workspace.open(kg).document("shelf/daisy.txt").text == text
    # A mention's confidence depends on the rest of its part.
    differing = triples(kg) ^ triples(tmp_path / "whole")
    assert [triple for triple in differing if "#confidence>" not in triple] == []


def test_a_file_goes_to_the_workers_once_and_a_touched_one_is_not_analysed(shelf, kg, monkeypatch):
    tasks, run = [], documents.Workers.run
    monkeypatch.setattr(documents.Workers, "run", lambda *call: tasks.append(call) or run(*call))
    assert (build(shelf, kg).added, len(tasks)) == (3, 1)
    os.utime(shelf / "daisy.txt", (1, 1))
    monkeypatch.setattr("kgbot.pipeline.Pipeline._analyse", lambda *_: os._exit(3))
    assert (build(shelf, kg).problems, len(tasks)) == ((), 2)


def test_old_snapshots_go_unless_somebody_reads_them(shelf, kg):
    build(shelf, kg)
    held = KnowledgeGraph(kg).hold()
    size = len(held.store)
    for name in ("daisy", "larch", "yarrow"):
        remove(f"shelf/{name}.txt", kg)
    assert sorted(int(path.name) for path in (kg / "graph").iterdir()) == [1, 3, 4]
    assert len(held.store) == size
    del held
    build((), kg)
    assert sorted(int(path.name) for path in (kg / "graph").iterdir()) == [3, 4]


def test_a_drive_without_hard_links_takes_updates(shelf, kg, tmp_path, monkeypatch):
    def refuse(*paths):
        refused.append(paths)
        raise PermissionError(errno.EPERM, "Operation not permitted")

    refused = []
    monkeypatch.setattr(os, "link", refuse)
    build(shelf, kg)
    (shelf / "new.txt").write_text("We saw Trifolium repens.")
    build(shelf, kg)
    build(shelf, tmp_path / "clean")
    assert refused
    assert triples(kg) == triples(tmp_path / "clean")


def test_a_lost_store_is_made_anew(shelf, kg):
    build(shelf, kg)
    before = triples(kg)
    shutil.rmtree(kg / "graph")
    build((), kg)
    assert triples(kg) == before


TEXTS = [
    "The yarrow (Achillea millefolium) grows with Bellis perennis.",
    "Die Schafgarbe (Achillea millefolium) und die Lärche.",
    "We saw yarrow, and Achillea ptarmica beside it.",
    "Nothing grows here.",
    None,
]
STEPS = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(TEXTS)), min_size=3, max_size=7)


@settings(max_examples=5)
@given(STEPS)
def test_any_history_ends_like_a_clean_build(steps):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        # So small a graph would always be loaded afresh, and the updates not be tested.
        patch.setattr(snapshot, "_SHARE_TO_START_AFRESH", 1000)
        shelf, kg, clean, table = (Path(folder, n) for n in ("shelf", "kg", "clean", "m.csv"))
        shelf.mkdir()
        (shelf / "fixed.txt").write_text("We saw Bellis perennis.")
        table.write_text("file,author\nfixed.txt,Cy\na.txt,Ada\nb.txt,Ada\nc.txt,Bo\n")
        for name, text in steps:
            path = shelf / f"{name}.txt"
            if text is None and path.exists():
                path.unlink()
                remove(path, kg)
            else:
                path.write_text(text or "Empty.", "utf-8")
                build(shelf, kg, metadata=table, jobs=1)
        build(shelf, clean, metadata=table, jobs=1)
        assert triples(kg) == triples(clean)


def test_a_new_checklist_works_from_the_stored_text_and_keeps_old_iris(cli, shelf, kg, tmp_path):
    build(shelf, kg)
    shutil.rmtree(shelf)
    (checklist := tmp_path / "revision").mkdir()
    (checklist / "NameUsage.tsv").write_text(
        "ID\tparentID\tstatus\trank\tscientificName\n"
        "P\t\taccepted\tkingdom\tPlantae\n"
        "G\tP\taccepted\tgenus\tSclarea\n"
        "S\tG\taccepted\tspecies\tSclarea pratensis\n"
        "O\tS\tsynonym\tspecies\tSalvia pratensis\n"
    )
    assert cli("backbone", "add", checklist, "-w", kg).returncode == 0
    old, new = "Plantae/species/Salvia_pratensis", "Plantae/species/Sclarea_pratensis"
    assert build((), kg).moved == (Move("Salvia pratensis", old, new, 2),)
    graph = KnowledgeGraph(kg)
    replaced = graph.query("SELECT ?old ?new { ?old dcterms:isReplacedBy ?new }")
    assert (graph.iris.taxon(old), graph.iris.taxon(new)) in replaced.rows
    assert graph.query("outdated-names")[0][:3] == ("Salvia pratensis", "Sclarea pratensis", 2)
    assert not build((), kg).moved


def test_piped_texts_do_not_replace_each_other(cli, kg):
    for text in ("We saw Larix decidua.", "We saw Bellis perennis."):
        assert cli("build", "-", "-w", kg, stdin=text).returncode == 0
    assert plants(kg).keys() == {"Larix decidua", "Bellis perennis"}


def test_metadata_rows_that_fit_no_file_are_named(shelf, kg, tmp_path):
    table = tmp_path / "catalogue.csv"
    table.write_text("file,title\ndasy.txt,Lawns\n")
    with pytest.raises(InputError, match="names none of the documents"):
        build(shelf, kg, metadata=table)
    table.write_text("file,title\ndasy.txt,Lawns\nlarch.txt,Wald\n")
    assert build(shelf, kg, metadata=table).unmatched == ("dasy.txt",)


def test_a_namesake_of_the_same_size_replaces_nothing(tmp_path, kg):
    for year, name in (("2023", "Bellis perennis"), ("2024", "Salvia nemorosa")):
        (folder := tmp_path / year / "scans").mkdir(parents=True)
        (folder / "a.txt").write_text(f"We saw {name} by the road.")
        build(folder, kg)
        shutil.rmtree(folder)
    assert keys(kg) == ["2024/scans/a.txt", "scans/a.txt"]
