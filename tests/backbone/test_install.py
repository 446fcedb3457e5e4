"""`kgbot backbone install`, against a stand-in for the download hosts on loopback."""

import io
import random
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import kgbot
from kgbot.backbone.checklists import install_checklist
from kgbot.backbone.importing.download import release_url
from kgbot.backbone.installed import installed_checklists, remove_checklist
from kgbot.backbone.lookup import open_backbone
from kgbot.errors import ServiceError, UsageError

PIECE = 100_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        if self.path != host.path:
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
    server.path = "/col/xr_latest_coldp.zip"
    server.starts, server.stop = [], lambda start: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def install(host, workspace):
    def run(release="xr"):
        url = release_url(release, host.url)
        return install_checklist(workspace, "col", url, release, lambda *step: None)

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


def export(key):
    return f"/dataset/{key}/export.zip?extended=true&format=ColDP"


@pytest.mark.parametrize(
    ("release", "path"),
    [
        ("base", "/col/latest_coldp.zip"),
        ("latest", "/col/latest_coldp.zip"),
        ("2025", "/col/annual/2025_coldp.zip"),
        ("key:2025", export(2025)),
        ("2007", export(2007)),
        ("2099", export(2099)),
        ("3LR", export("3LR")),
        ("3lxr", export("3LXR")),
        ("COL25.10 XR", export("COL25.10XR")),
    ],
)
def test_each_release_is_asked_for_at_its_address(host, install, release, path):
    host.path = path
    assert install(release).source.key == "col"


@pytest.mark.parametrize("title", ["Interim Register", "Catalogue of Life China"])
def test_another_dataset_is_not_stamped_as_the_catalogue(host, install, coldp, workspace, title):
    install()
    metadata = f"creator:\n  - title: Dr\ntitle: {title}\nlicense: cc0\n"
    (coldp / "metadata.yaml").write_text(metadata)
    host.archive = Path(shutil.make_archive(coldp, "zip", coldp)).read_bytes()
    host.path = export(2007)
    source = install("2007").source
    assert (source.title, source.licence, source.credit) == (title, "cc0", None)
    assert [c.manifest.source.key for c in installed_checklists(workspace)] == [source.key, "col"]
    remove_checklist(workspace, "col")
    assert open_backbone(workspace).scientific("Fucus fictus")[0].taxon.ids == ()


def zipped(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return buffer.getvalue()


WCVP = (
    "plant_name_id|powo_id|taxon_rank|taxon_status|family|taxon_name|accepted_plant_name_id\n"
    "1|1-1|Species|Accepted|Poaceae|Poa ficta|1\n2|2-1|Species|Accepted|Poaceae|Poa vana|2\n"
    "3||Species|Illegitimate|Poaceae|Poa somniata|2\n4||Species|Synonym|Poaceae|Poa somniata|1\n"
)
WFO = (
    "taxonID|scientificName|taxonRank|nomenclaturalStatus|taxonomicStatus|acceptedNameUsageID|tplId\n"
    'wfo-1|"Poa ficta"|species||Accepted||\nwfo-2|"Poa vana"|species||Accepted||\n'
    'wfo-3|"Poa somniata"|species|Illegitimate|Synonym|wfo-2|\n'
    'wfo-4|"Poa somniata"|species|Valid|Synonym|wfo-1|\n'
).replace("|", "\t")


@pytest.mark.parametrize(
    ("key", "path", "archive", "identifier"),
    [
        ("wcvp", "/pub/data-repositories/WCVP/wcvp.zip", ("wcvp_names.csv", WCVP), ("powo", "1-1")),
        (
            "wfo",
            "/records/20782718/files/_DwC_backbone_R.zip",
            ("classification.csv", WFO),
            ("wfo", "wfo-1"),
        ),
    ],
    ids=["wcvp", "wfo"],
)
def test_wcvp_and_wfo_are_installed(cli, host, workspace, key, path, archive, identifier):
    command = "backbone", "install", key, "--url", host.url, "-w", workspace
    host.path = path
    assert f"it is not the checklist {key}" in cli(*command).stderr
    host.archive = zipped(*archive)
    assert f"Installed {key}: World" in cli(*command).stdout
    assert kgbot.link("Poa somniata", workspace=workspace).taxon.ids == (identifier,)
