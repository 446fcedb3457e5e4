import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

import kgbot
from kgbot.backbone.checklists import read_file, store
from kgbot.workspace.workspace import Workspace
from tests.server.library import BOOKS, CATALOGUE_OF_LIFE
from tests.server.library import METADATA as LIBRARY

HERBAL = """\
A small herbal

Yarrow (Achillea millefolium) grows by every road, often beside Bellis perennis.
The daisy (Bellis perennis) closes at night. <script>alert(1)</script> 𝔄
stands before Urtica dioica L.

Bellis fictissima L. is known from one meadow. Nobody has seen Bellis fictissima L. since.
Salvia imaginaria L. is rarer still. Old women call it the zorble, and brew a tea of it.
"""
KRAEUTER = """\
Der Wiesensalbei (Salvia pratensis) blüht im Juni auf trockenen Wiesen.
Das Gänseblümchen (Bellis perennis) blüht fast das ganze Jahr.
"""
FILLER = "The path went on through the fields, and nothing of note was to be seen there.\n\n"
METADATA = """\
file,title,author,date
herbal.txt,=A small <b>herbal</b>,Ann Example,1851
kräuter #1.txt,Kräuterbuch,Berta Beispiel,1902
long.txt,A long walk,,1880
"""
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
expect.set_options(timeout=30_000)


class Server:
    """The real command in a process of its own, on a free port of loopback."""

    def __init__(self, folder, process):
        self.folder = folder
        self.process = process
        self.port = int(re.search(r"http://\S+:(\d+)/", process.stderr.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=120, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def page(self, path, **options):
        return self.get(path, headers={"Accept": "text/html"}, **options)

    def sparql(self, query, **options):
        return self.post("/sparql", data={"query": query}, **options)

    def ask(self, pattern):
        return self.sparql(f"ASK {{ {pattern} }}").json()["boolean"]

    def undo_all(self):
        for decision in self.get("/api/decisions").json():
            self.post(f"/api/decisions/{decision['id']}/undo", json={})

    def wait_until(self, pattern):
        deadline = time.monotonic() + 90
        while self.sparql("ASK {}").status_code == 503 or not self.ask(pattern):
            assert time.monotonic() < deadline, f"The graph never had: {pattern}"
            time.sleep(0.1)


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(folder, *options, env=None):
        command = [sys.executable, "-m", "kgbot", "serve", "-w", folder, "--port", 0, *options]
        process = subprocess.Popen(
            list(map(str, command)),
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
        )
        try:
            yield Server(folder, process)
        finally:
            process.send_signal(signal.SIGINT)
            _, log = process.communicate(timeout=60)
        assert "Traceback" not in log, log

    return serve


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("server")
    texts = root / "texts"
    texts.mkdir()
    (texts / "herbal.txt").write_bytes(HERBAL.replace("\n", "\r\n").encode())
    (texts / "kräuter #1.txt").write_text(KRAEUTER, "utf-8")
    long = FILLER * 700 + "At last we came upon Gentiana lutea L. in flower.\n\n" + FILLER * 50
    (texts / "long.txt").write_text(long, "utf-8")
    (root / "metadata.csv").write_text(METADATA, "utf-8")
    report = kgbot.build([texts], root / "kg", metadata=root / "metadata.csv", jobs=1)
    assert not report.problems
    return root / "kg"


@pytest.fixture(scope="session")
def copy_workspace(built, tmp_path_factory):
    return lambda: shutil.copytree(built, tmp_path_factory.mktemp("copy") / "kg")


@pytest.fixture(scope="session")
def server(copy_workspace, serving):
    """For tests that change nothing."""
    options = ["--max-result", 1, "--max-upload", 2, "--max-memory", 400, "--workers", 2]
    with serving(
        copy_workspace(), *options, "--allow-origin", "https://Friend.example:443/a"
    ) as server:
        yield server


@pytest.fixture(scope="session")
def library(tmp_path_factory, serving):
    """With all stages and a stand-in for the Catalogue of Life, for tests that change nothing."""
    root = tmp_path_factory.mktemp("library")
    release = {
        "col/NameUsage.tsv": CATALOGUE_OF_LIFE,
        "col/metadata.yaml": "title: Catalogue of Life",
    }
    (root / "col").mkdir()
    for name, text in (BOOKS | release | {"metadata.csv": LIBRARY}).items():
        (root / name).write_text(text, "utf-8")
    folder, stages = root / "kg", "people,places,traits,uses"
    store(read_file(root / "col", folder, lambda *step: None), Workspace.create(folder).folder)
    books = [root / name for name in BOOKS]
    kgbot.build(books, folder, metadata=root / "metadata.csv", stages=stages, jobs=1)
    with serving(folder, "--workers", 2) as server:
        yield server


@pytest.fixture(scope="session")
def _writable(copy_workspace, serving):
    with serving(copy_workspace(), "--workers", 2, env={"KGBOT_TOKEN": "open-sesame"}) as server:
        yield server


@pytest.fixture
def writable(_writable):
    """A server to make decisions on. They are undone after each test."""
    yield _writable

    _writable.undo_all()
    _writable.wait_until(
        """?m kg:text "Bellis fictissima" ; kg:reviewStatus ?status . ?d kg:key "texts/long.txt" .
        ?n kg:text "Wiesensalbei" FILTER NOT EXISTS { ?decision a kg:Decision }"""
    )


@pytest.fixture(scope="module")
def browser():
    """Chromium as users have it, with the back-forward cache that Playwright would turn off."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture
def open_page(browser):
    """Opens a tab, with options such as `has_touch`. No script may fail or break the policy."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: "Security Policy" in said.text and faults.append(said))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
