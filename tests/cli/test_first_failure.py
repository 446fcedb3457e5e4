"""A command that fails leaves no workspace where there was none."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kgbot.workspace.workspace import Workspace


class Missing(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(404)


@pytest.fixture(scope="module")
def url():
    with HTTPServer(("127.0.0.1", 0), Missing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("places add bad.txt", "bad.txt"),
        ("build bad.txt --model gone.kgmodel", "gone.kgmodel"),
        ("backbone add gone.csv", "gone.csv"),
        ("backbone install col --url {}", "404"),
        ("backbone install wikidata --endpoint {} --taxon Bellis", "refused the query"),
        ("backbone install wikidata --endpoint {} --taxon Nonesuch", "Nonesuch"),
    ],
)
def test_nothing_is_left(cli, url, tmp_path, call, said):
    (tmp_path / "bad.txt").write_text("no dump\n")
    run = cli(*call.format(url).split(), "-w", "new/kg", cwd=tmp_path)
    assert run.returncode
    assert said in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def fail(folder, work=lambda: None):
    with pytest.raises(KeyboardInterrupt), Workspace.adding_to(folder, "a test"):
        work()
        raise KeyboardInterrupt


@pytest.mark.parametrize("names", [[], [".gitkeep", "lost+found", "lost+found/#12"]])
def test_a_folder_that_was_there_stays_as_it_was(tmp_path, names):
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.mkdir() if path.name == "lost+found" else path.touch()
    fail(tmp_path)
    assert tmp_path.is_dir()
    assert sorted(tmp_path.rglob("*")) == paths


def test_a_workspace_that_was_there_stays_though_it_is_empty(tmp_path):
    Workspace.create(tmp_path)
    fail(tmp_path)
    assert Workspace.open(tmp_path).documents() == []


def test_a_file_that_was_saved_there_meanwhile_stays(tmp_path):
    notes = tmp_path / "kg" / "notes.txt"
    fail(notes.parent, lambda: notes.write_text("mine"))
    assert notes.read_text() == "mine"
