import os
import signal
import socket

import pytest
from PIL import Image, ImageDraw

from benchmarks.checks.cluster import dask_cluster
from benchmarks.workspaces import triples
from kgbot.building.build import build
from kgbot.errors import ServiceError
from kgbot.read import ocr
from kgbot.training.plants import starting_model
from kgbot.workers import cluster


@pytest.fixture
def client(tmp_path):
    with dask_cluster(tmp_path) as client:
        yield client


@pytest.mark.skipif(not ocr.available(), reason="Tesseract is not installed")
def test_scans_are_read_by_the_cluster(client, shelf, kg, tmp_path, monkeypatch):
    page = Image.new("L", (1400, 200), "white")
    ImageDraw.Draw(page).text((40, 60), "In the hedge grows Rosa canina.", font_size=60)
    page.save(shelf / "hedge.png")
    build(shelf, tmp_path / "local")
    monkeypatch.setenv("PATH", str(tmp_path))  # Only the workers have Tesseract now.
    address, workers = client.scheduler.address, client.run(os.getpid)
    [problem] = build(
        shelf / "hedge.png", tmp_path / "hasty", scheduler=address, read_timeout=0.01
    ).problems
    assert problem.startswith("hedge.png: its reader was stopped")
    [problem] = build([shelf, tmp_path / "gone.txt"], kg, scheduler=address).problems
    assert problem.startswith("gone.txt: No such file")
    assert triples(kg) == triples(tmp_path / "local")
    assert any("Rosa_canina" in triple for triple in triples(kg))
    assert client.run(os.getpid) == workers


def test_a_cluster_gives_the_local_graph_though_a_worker_is_killed(
    client, shelf, kg, tmp_path, cli, monkeypatch
):
    for day in range(60):
        (shelf / f"day{day}.txt").write_text(f"On day {day} we found Lawn Star, Bellis perennis.")
    names = tmp_path / "names.csv"
    names.write_text("vernacular,scientific,language\nlawn star,Bellis perennis,en\n")
    for folder in (kg, tmp_path / "local"):
        assert cli("backbone", "add", names, "-w", folder).returncode == 0
    # A worker refuses the job unless its model is this one, which no installation has.
    starting_model("en").save(model := tmp_path / "my.kgmodel")
    build(shelf, tmp_path / "local", model=model)
    monkeypatch.setattr("kgbot.parts.BATCH_LENGTH", 1)
    victims = [min(client.run(os.getpid).values())]

    def kill_midway(stage, done, total):
        if done == 10:
            os.kill(victims.pop(), signal.SIGKILL)

    address = client.scheduler.address
    report = build(shelf, kg, model=model, scheduler=address, progress=kill_midway)
    assert (victims, report.problems) == ([], ())
    assert triples(kg) == triples(tmp_path / "local")
    assert any('"lawn star"@en' in triple for triple in triples(kg))


def test_an_address_without_a_scheduler_gets_a_sentence(shelf, kg, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ServiceError, match="No Dask scheduler answers"):
            build(shelf, kg, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
