import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from kgbot.errors import InputError, ServiceError
from kgbot.training.mediawiki import Wiki

ARTICLES = {
    number: (
        f"Kraut {number}",
        f"Das Kraut {number} ist eine Schafgarbe. Es wird {number} cm hoch.",
    )
    for number in range(1, 31)
}
CATEGORIES = {
    "Heilpflanze": [*range(1, 26), "Tee"],
    "Tee": [25, 26, 27, "Heilpflanze", "Selten"],
    "Selten": [28, 29, 30],
}


class MediaWiki(BaseHTTPRequestHandler):
    """Pages its answers as the real one does, with an empty page in the middle."""

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append((self.headers["User-Agent"], query))
        if self.server.trouble:
            status, body = self.server.trouble.pop(0)
        elif "titles" in query:
            space = 14 if query["titles"].startswith("Kategorie:") else 0
            status, body = 200, {"query": {"pages": [{"ns": space, "title": query["titles"]}]}}
        else:
            status, body = 200, self.members(query) if "list" in query else self.extracts(query)
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else json.dumps(body).encode())

    def members(self, query):
        prefix, _, name = query["cmtitle"].partition(":")
        assert prefix in ("Category", "Kategorie")
        members = [
            {"pageid": each, "ns": 0, "title": ARTICLES[each][0]}
            if each in ARTICLES
            else {"pageid": 100 + len(each), "ns": 14, "title": f"Kategorie:{each}"}
            for each in CATEGORIES.get(name, [])
        ]
        step = int(query.get("cmcontinue", 0))
        reply = {"query": {"categorymembers": [members[:10], [], members[10:]][step]}}
        return reply | (
            {"continue": {"cmcontinue": step + 1, "continue": "-||"}} if step < 2 else {}
        )

    def extracts(self, query):
        ids, done = list(map(int, query["pageids"].split("|"))), int(query.get("excontinue", 0))
        assert len(ids) <= 20
        assert query["exintro"]
        pages = [{"pageid": each, "title": ARTICLES[each][0]} for each in ids]
        for page in pages[done : done + 8]:
            page["extract"] = ARTICLES[page["pageid"]][1]
        more = {"continue": {"excontinue": done + 8}} if done + 8 < len(ids) else {}
        return {"query": {"pages": pages}} | more

    def log_message(self, *_):
        pass


@pytest.fixture
def wiki():
    server = HTTPServer(("127.0.0.1", 0), MediaWiki)
    server.requests, server.trouble = [], []
    server.api = f"http://127.0.0.1:{server.server_port}/w/api.php"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def titles(wiki, category="Heilpflanze", depth=5, limit=None):
    return [
        page.title
        for page in Wiki(wiki.api, "me@example.org").introductions(category, depth, limit)
    ]


@pytest.mark.parametrize(("depth", "count"), [(0, 25), (1, 27), (5, 30)])
def test_each_article_comes_once_despite_paging_and_a_circle_of_categories(wiki, depth, count):
    assert titles(wiki, depth=depth) == [f"Kraut {n}" for n in range(1, count + 1)]


def test_a_limit_stops_the_requests_too(wiki):
    assert titles(wiki, "Kategorie:Heilpflanze", limit=3) == ["Kraut 1", "Kraut 2", "Kraut 3"]
    assert len(wiki.requests) == 3


def test_requests_name_the_operator_and_wait_while_the_wiki_is_busy(wiki):
    wiki.trouble = [(429, "slow down"), (200, {"error": {"code": "maxlag", "info": "lagged"}})]
    assert len(titles(wiki, depth=0)) == 25
    assert all("me@example.org" in agent and q["maxlag"] == "5" for agent, q in wiki.requests)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, "no"), "403"),
        ((200, "<html>"), "not a MediaWiki API"),
        ((200, {"error": {"code": "invalidcategory", "info": "Bad name."}}), "Bad name"),
    ],
)
def test_a_refusal_names_its_cause(wiki, reply, cause):
    wiki.trouble = [reply]
    with pytest.raises(ServiceError, match=cause):
        titles(wiki)


def test_a_misspelt_category_is_no_empty_corpus(wiki):
    with pytest.raises(InputError, match="Heilplanze"):
        titles(wiki, "Heilplanze")


def test_the_command_keeps_the_sentences_that_name_a_plant(wiki, cli):
    fetch = ["corpus", "--category", "Selten", "--lang", "de", "--api", wiki.api]
    done = cli(*fetch, "--contact", "me@example.org", "--format", "jsonl")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["text"] for record in records] == [
        f"Das Kraut {number} ist eine Schafgarbe." for number in (28, 29, 30)
    ]
    assert records[0]["id"].endswith("/w/index.php?curid=28")
    counts = dict(line.strip().rsplit(maxsplit=1) for line in done.stderr.splitlines())
    assert (counts["sentences read"], counts["sentences kept"], counts["de_species"]) == (
        "6",
        "3",
        "3",
    )


def test_the_command_sends_nothing_without_a_contact(wiki, cli):
    done = cli("corpus", "--category", "Tee", "--api", wiki.api, env={"KGBOT_CONTACT": ""})
    assert (done.returncode, wiki.requests) == (2, [])
    assert "--contact" in done.stderr
