"""`kgbot backbone install col`, against a stand-in for the download host on loopback."""

import random
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from kgbot.backbone.checklists import install_catalogue
from kgbot.backbone.importing.download import release_url
from kgbot.backbone.installed import installed_checklists
from kgbot.backbone.lookup import open_backbone
from kgbot.errors import ServiceError, UsageError

PIECE = 100_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        if self.path != "/col/latest_coldp.zip":
            return self.send_error(404)
        tag, start = f'"{hash(host.archive)}"', 0
        if self.headers["If-Range"] == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        host.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(host.archive) - start))
        self.end_headers()
        return self.wfile.write(host.archive[start : host.stop(start)])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host(coldp):
    (coldp / "logo.png").write_bytes(random.Random(1).randbytes(3 * PIECE))
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.archive = Path(shutil.make_archive(coldp, "zip", coldp)).read_bytes()
    server.starts, server.stop = [], lambda start: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def install(host, workspace):
    def run(release="latest"):
        url = release_url(release, host.url)
        return install_catalogue(workspace, url, release, lambda *step: None)

    return run


def test_the_command_installs_a_release(cli, host, workspace):
    done = cli("backbone", "install", "col", "--url", host.url, "-w", workspace)
    assert "Installed col: Catalogue of Life, 2031-01-01" in done.stdout, done.stderr
    yarrow = open_backbone(workspace).vernacular("yarrow", "en")[0].taxon
    assert dict(yarrow.ids)["col"] == "A2"
    assert not list(workspace.rglob("*.zip"))


def test_a_first_download_that_breaks_off_is_kept_to_resume(cli, host, workspace):
    command = "backbone", "install", "col", "--url", host.url, "-w", workspace
    host.stop = lambda start: max(start, 2 * PIECE)
    assert "again to resume" in cli(*command).stderr
    host.stop = lambda start: None
    assert cli(*command).returncode == 0
    assert host.starts[-1] > PIECE


def test_a_connection_that_keeps_breaking_is_resumed(host, install):
    host.stop = lambda start: start + PIECE
    assert install().report.taken["synonyms"] == 3
    assert len(host.starts) > 2
    assert host.starts == sorted(set(host.starts))


def test_a_later_run_resumes(host, install, workspace):
    host.stop = lambda start: max(start, 2 * PIECE)
    with pytest.raises(ServiceError, match="again to resume"):
        install()
    assert not installed_checklists(workspace)
    host.stop = lambda start: None
    install()
    assert host.starts[-1] > PIECE


def test_a_release_that_changed_meanwhile_is_fetched_whole(host, install, coldp, workspace):
    host.stop = lambda start: max(start, 2 * PIECE)
    with pytest.raises(ServiceError):
        install()
    (coldp / "metadata.yaml").write_text("title: Catalogue of Life\nversion: later\n")
    host.archive = Path(shutil.make_archive(coldp, "zip", coldp)).read_bytes()
    host.stop = lambda start: None
    assert install().source.version == "later"
    assert host.starts[-1] == 0


@pytest.mark.parametrize("damage", ["flipped byte", "web page"])
def test_a_damaged_archive_leaves_the_installed_release(host, install, workspace, damage):
    install()
    before = open_backbone(workspace).fingerprint
    place = host.archive.index(b"NameUsage.tsv") + 100
    flipped = host.archive[:place] + bytes([host.archive[place] ^ 1]) + host.archive[place + 1 :]
    host.archive = flipped if damage == "flipped byte" else b"<html>Please log in</html>"
    with pytest.raises(ServiceError, match="discarded"):
        install()
    assert open_backbone(workspace).fingerprint == before
    assert not list(workspace.rglob("*.zip"))


def test_unknown_releases(install):
    with pytest.raises(ServiceError, match="no such release"):
        install("2019")
    with pytest.raises(UsageError, match="is no release"):
        install("../etc")
