"""Costly and forbidden queries get an error, and others go on being answered."""

import asyncio
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from starlette.exceptions import HTTPException

from kgbot.server.jobs import JobQueue
from kgbot.server.settings import Limits

CROSS_PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l"
SPELLINGS = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "ASK { sErViCe <URL> { ?s ?p ?o } }",
    "SELECT * { serviceSILENT<URL>{ ?s ?p ?o } }",
    "SELECT * { ?a kg:start 1SERVICE <URL> { ?s ?p ?o } }",
    "SELECT * { ?a ?b trueSERVICE <URL> { ?s ?p ?o } }",
    "SELECT * { ?a ?b ?c.SERVICE#comment\n<URL>{ ?s ?p ?o } }",
    "PREFIX : <URL> SELECT * { SERVICE:{ ?s ?p ?o } }",
    "PREFIX : <URL> PREFIX trueservice: <URL> SELECT * { ?a ?b trueSERVICE:x { ?s ?p ?o } }",
    "SELECT * { VALUES ?e { <URL> } SERVICE ?e { ?s ?p ?o } }",
    "SELECT * { FILTER EXISTS { { SELECT * { SERVICE <URL> { ?s ?p ?o } } } } }",
    "CONSTRUCT { ?s ?p ?o } { SERVICE <URL> { ?s ?p ?o } }",
    r"SELECT * { \u0053ERVICE <URL> { ?s ?p ?o } }",
    r"SELECT * { SERV\U00000049CE <URL> { ?s ?p ?o } }",
    "SELECT * { ſervice <URL> { ?s ?p ?o } }",
]


@pytest.fixture
def mock():
    """An endpoint on loopback that notes its calls."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.server.calls += 1
            body = b'?s\n"far"\n'
            self.send_response(200)
            self.send_header("Content-Type", "text/tab-separated-values")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as endpoint:
        endpoint.calls, endpoint.url = 0, f"http://127.0.0.1:{endpoint.server_port}/"
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        yield endpoint
        endpoint.shutdown()


@pytest.fixture(scope="module")
def lenient(copy_workspace, serving):
    with serving(copy_workspace(), "--timeout", 2, "--allow-service", "--workers", 3) as server:
        yield server


def test_service_is_refused_in_every_spelling(server, mock):
    for spelling in SPELLINGS:
        query = spelling.replace("URL", mock.url)
        assert server.sparql(query).status_code in (400, 403), query
        for path in ("/query", "/query.csv"):
            assert server.page(path, params={"query": query}).status_code in (400, 403), query
    assert "--allow-service" in server.sparql(SPELLINGS[0].replace("URL", mock.url)).text
    assert mock.calls == 0


def test_service_works_once_allowed(lenient, mock):
    assert '"far"' in lenient.sparql(SPELLINGS[0].replace("URL", mock.url)).text
    assert mock.calls == 1


def test_the_word_service_is_no_clause(server):
    query = """PREFIX service: <urn:service:> # SERVICE
        SELECT ?service { BIND("wild service tree" AS ?service) OPTIONAL { ?s service:a ?o } }"""
    assert "wild service tree" in server.sparql(query).text
    assert "not valid SPARQL" in server.sparql(query + "}").text


def test_updates_are_refused(server):
    update = "DELETE WHERE { ?s ?p ?o }"
    direct = {"Content-Type": "application/sparql-update"}
    assert server.post("/sparql", data={"update": update}).status_code == 403
    assert server.post("/sparql", data=update, headers=direct).status_code == 403
    assert server.sparql(update).status_code == 400
    assert server.ask("?s ?p ?o")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_memory_cap(server):
    response = server.sparql(f"SELECT * {{ {CROSS_PRODUCT} }} ORDER BY ?a")
    assert (response.status_code, "400 MB" in response.text) == (507, True)
    assert server.ask("")


def test_a_large_result_is_an_error_and_not_cut_off(server):
    query = f"SELECT * {{ {CROSS_PRODUCT} }}"
    for response in (server.sparql(query), server.get("/query.csv", params={"query": query})):
        assert (response.status_code, "larger than 1 MB" in response.text) == (507, True)


def test_deep_nesting(server):
    response = server.sparql("ASK " + "{" * 5000 + "}" * 5000)
    assert (response.status_code, "nested" in response.text) == (422, True)
    assert server.ask("")


def test_others_are_answered_until_the_deadline_stops_a_query(lenient):
    assert lenient.ask("")
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(lenient.sparql, f"SELECT (COUNT(*) AS ?n) {{ {CROSS_PRODUCT} }}")
        answered = 0
        while not slow.done():
            answered += lenient.ask("?s ?p ?o")
            time.sleep(0.05)
    assert (slow.result().status_code, "2 seconds" in slow.result().text) == (504, True)
    assert answered > 2


def test_one_client_takes_neither_the_queue_nor_the_last_worker():
    async def scenario():
        jobs = [asyncio.create_task(workers.run("greedy", time.sleep, 50)) for _ in range(3)]
        assert await workers.run("other", abs, -1) == 1
        assert [job.done() for job in jobs] == [False, False, True]
        return jobs[2].exception()

    workers = JobQueue("query", Limits(seconds=60, workers=2, queue=4), int)
    try:
        refusal = asyncio.run(scenario())
    finally:
        workers.stop()
    assert isinstance(refusal, HTTPException)
    assert (refusal.status_code, refusal.headers) == (503, {"Retry-After": "5"})


@pytest.mark.parametrize("chunked", [False, True])
def test_large_requests(server, chunked):
    body = b" " * 2_000_001
    headers = {"Content-Type": "application/sparql-query"}
    response = server.post("/sparql", data=iter([body]) if chunked else body, headers=headers)
    assert (response.status_code, "2 MB" in response.text) == (413, True)
