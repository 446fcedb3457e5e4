import os
import signal
import socket
import subprocess
import sys

import pytest

from benchmarks.workspaces import triples
from kgbot.building.build import build
from kgbot.errors import ServiceError
from kgbot.training.plants import starting_model
from kgbot.workers import analysing, cluster


@pytest.fixture
def dask_cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback."""
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    contact = tmp_path / "scheduler.json"
    calls = [[*dask, "scheduler", "--port", "0"]]
    calls += [[*dask, "worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]] * 2
    processes = [
        subprocess.Popen([*call, *local, "--scheduler-file", contact], stderr=subprocess.DEVNULL)
        for call in calls
    ]
    try:
        with cluster.distributed.Client(scheduler_file=str(contact), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_graph_though_a_worker_is_killed(
    dask_cluster, shelf, kg, tmp_path, cli, monkeypatch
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
    monkeypatch.setattr(analysing, "BATCH_LENGTH", 1)
    victims = [min(dask_cluster.run(os.getpid).values())]

    def kill_midway(stage, done, total):
        if done == 10:
            os.kill(victims.pop(), signal.SIGKILL)

    address = dask_cluster.scheduler.address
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
