"""--online, against a stand-in for ChecklistBank on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.linking.checklistbank import URL_VARIABLE
from kgbot.linking.linker import Linker


def name(text, rank, **more):
    return {"id": text.replace(" ", "")[-8:], "name": text, "rank": rank, **more}


ABOVE = [name("Bellis", "genus"), name("Asteraceae", "family"), name("Plantae", "kingdom")]
DAISY = name("Bellis perennis", "species", authorship="L.")
REPLIES = {
    "Bellis perennis": ("exact", {**DAISY, "classification": ABOVE}),
    "Bellis ficta": (
        "exact",
        name("Bellis ficta", "species", authorship="Mill.", classification=ABOVE),
    ),
    "Fictia vetus": (
        "variant",
        name("Fictia vetus", "species", status="synonym", classification=[DAISY, *ABOVE]),
    ),
    "Fictia abusa": (
        "exact",
        name("Fictia abusa", "species", status="misapplied", classification=[DAISY, *ABOVE]),
    ),
    "Bellis ignota": ("higherrank", {**ABOVE[0], "classification": ABOVE[1:]}),
    "Puma concolor": (
        "exact",
        name("Puma concolor", "species", classification=[name("Animalia", "kingdom")]),
    ),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.asked.append((url.path, query))
        kind, usage = REPLIES.get(query["scientificName"], ("none", None))
        reply = json.dumps({"match": bool(usage), "type": kind, "usage": usage}).encode()
        status, body = self.server.failures.pop(0) if self.server.failures else (200, reply)
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.failures = [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def online():
    return Linker(open_backbone(), online=True)


def test_offline_sends_nothing(service):
    assert Linker(open_backbone()).link_names(["Bellis ficta"])[0].taxon is None
    assert service.asked == []


def test_a_new_taxon_hangs_in_the_backbone(service):
    (link,) = online().link_names(["Bellis ficta"])
    assert (link.match, link.taxon.ids) == ("online", (("col", "lisficta"),))
    assert open_backbone().ancestors(link.taxon)[0].name == "Bellis"
    query = {"scientificName": "Bellis ficta", "kingdom": "Plantae"}
    assert service.asked == [("/dataset/3LXR/match/nameusage", query)]


def test_one_taxon_has_one_id_by_whatever_name(service):
    links = online().link_names(["Bellis perennis", "Fictia vetus", "Gänseblümchen"])
    assert len({link.taxon for link in links}) == 1
    assert dict(links[0].taxon.ids)["col"] == "perennis"


@pytest.mark.parametrize(
    "name", ["Bellis ignota", "Fictia abusa", "Puma concolor", "Bellis ficta Lam."]
)
def test_higher_ranks_misapplied_names_animals_and_homonyms_are_no_match(service, name):
    assert online().link_names([name])[0].taxon is None
    assert service.asked


def test_abbreviations_and_pairs_use_the_answer(service, accepted):
    names = accepted("<Bellis>: the {foo} (<B. ficta>).", linker=online())
    assert names == ["Bellis", "Bellis ficta", "Bellis ficta"]


def test_replies_are_cached_on_disk(service):
    first = online().link_names(["Bellis ficta", "Bellis ignota"])
    service.asked.clear()
    assert online().link_names(["Bellis ficta", "Bellis ignota"]) == first
    assert service.asked == []


def test_a_busy_service_is_asked_again(service):
    service.failures.append((429, b""))
    assert online().link_names(["Bellis ficta"])[0].accepted_name == "Bellis ficta"


@pytest.mark.parametrize("failure", [(404, b"{}"), (200, b"<html>Log in</html>")])
def test_a_failing_service_is_reported_once_and_not_cached(service, caplog, failure):
    service.failures.append(failure)
    linker = online()
    links = linker.link_names(["Bellis ficta", "Rosa canina"]) + linker.link_names(["Fictia vetus"])
    assert [link.accepted_name for link in links] == [None, "Rosa canina", None]
    assert linker.offline_fallback
    assert sum("goes on offline" in message for message in caplog.messages) == 1
    assert online().link_names(["Bellis ficta"])[0].taxon
