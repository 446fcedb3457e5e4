import pytest
import requests

import kgbot
from kgbot.building.build import remove
from kgbot.errors import ServiceError, UsageError
from kgbot.graph.saved import saved_queries
from kgbot.publish.connection import PASSWORD, TOKEN, USER, Connection
from kgbot.publish.endpoint import Endpoint
from kgbot.publish.profiles import View
from kgbot.publish.pushing import Push, find_services

GRAPH = "https://example.org/flora"
TEXTS = "SELECT ?s ?text { ?s kg:text ?text }"
ADDRESSES = {
    "oxigraph-update": ("/update", "/query"),
    "oxigraph-store": ("/store", "/query"),
    "virtuoso-update": ("/sparql-auth", "/sparql"),
    "virtuoso-store": ("/sparql-graph-crud-auth", "/sparql"),
}


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in (USER, PASSWORD, TOKEN):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=ADDRESSES)
def store(request, monkeypatch):
    """The address to push to, the one to ask, and a graph name of the test's own."""
    server = request.param.partition("-")[0]
    url = request.getfixturevalue(server)
    if server == "virtuoso":
        monkeypatch.setenv(USER, "dba")
        monkeypatch.setenv(PASSWORD, "dba")
    graph = f"{GRAPH}/{request.node.originalname}/{request.param}"
    return *(url + path for path in ADDRESSES[request.param]), graph


def push(folder, url, graph=GRAPH, protocol=None, batch=None, replace=False):
    job = Push(View(folder), find_services(url, protocol), graph, batch)
    return job.run(Connection(timeout=120), replace)


def subjects_and_predicates(source):
    return sorted(
        map(tuple, source.query("SELECT ?s ?p (COUNT(*) AS ?n) {?s ?p ?o} GROUP BY ?s ?p"))
    )


def assert_same(remote, local):
    assert subjects_and_predicates(remote) == subjects_and_predicates(local)
    assert sorted(remote.query(TEXTS)) == sorted(local.query(TEXTS))


def test_saved_queries_answer_alike(built, store):
    url, ask, graph = store
    push(built, url, graph)
    local, remote = kgbot.open(built), Endpoint(ask, graph)
    calls = [(name, {}) for name in saved_queries()]
    calls += [("passages", {"plant": "Gänseblümchen"}), ("who-wrote-of", {"plant": "Asteraceae"})]
    calls += [("glaciers-in-country", {"before": 2000})]
    calls += [("plants-near-place", {"place": "Riffelhorn", "km": 200})]
    ours = [(name, local.query(name, **values).rows) for name, values in calls]
    assert sum(bool(rows) for _, rows in ours) > len(calls) / 2
    assert [(name, remote.query(name, **values).rows) for name, values in calls] == ours


def test_pushing_again_gives_the_same_also_after_a_removal(workspace, store):
    url, ask, graph = store
    local, remote = kgbot.open(workspace), Endpoint(ask, graph)
    sizes = []
    for removed in (None, None, "examples/herbal.txt"):
        if removed:
            remove([removed], workspace)
        sizes.append(push(workspace, url, graph))
        assert_same(remote, local)
    assert sizes[0] == sizes[1] > sizes[2]
    assert not remote.answer(f"ASK {{ GRAPH <{graph}-kgbot-staging> {{ ?s ?p ?o }} }}").rows[0][0]


@pytest.mark.parametrize("path", ["/update", "/store"])
@pytest.mark.parametrize(
    "fault", [(400, {}, b"disk full"), (200, {}, b"")], ids=["refused", "lost"]
)
def test_a_failed_push_leaves_the_graph_as_it_was(
    built, workspace, oxigraph, web_server, relay, path, fault
):
    push(built, oxigraph + path)
    remove(["examples/herbal.txt"], workspace)
    proxy = web_server(lambda request: fault if len(proxy.seen) == 5 else relay(request, oxigraph))
    with pytest.raises(ServiceError, match="is as it was"):
        push(workspace, proxy.url + path, batch=500)
    assert_same(Endpoint(oxigraph + "/query", GRAPH), kgbot.open(built))
    assert (
        len(Endpoint(oxigraph + "/query").query("SELECT DISTINCT ?g { GRAPH ?g {?s ?p ?o} }")) == 1
    )


@pytest.mark.parametrize("stays_down", [False, True])
def test_a_first_push_that_fails_is_cleared_away_or_known_again(
    built, oxigraph, web_server, relay, stays_down
):
    def answer(request):
        is_down = len(proxy.seen) == 6 or (stays_down and len(proxy.seen) > 6)
        return (400, {}, b"disk full") if is_down else relay(request, oxigraph)

    proxy = web_server(answer)
    with pytest.raises(ServiceError, match="may be incomplete" if stays_down else "is as it was"):
        push(built, proxy.url + "/store", batch=3)
    assert bool(Endpoint(oxigraph + "/query").query("ASK { GRAPH ?g { ?s ?p ?o } }")) == stays_down
    push(built, oxigraph + "/store")
    assert_same(Endpoint(oxigraph + "/query", GRAPH), kgbot.open(built))


def test_a_graph_that_only_looks_empty_is_not_dropped(built, oxigraph, web_server, relay):
    """Where the user may write but not read, every count is 0."""

    def answer(request):
        if request.path == "/query":
            request.body = request.body.replace(b"example.org", b"hidden.example")
        return relay(request, oxigraph)

    update = f"INSERT DATA {{ GRAPH <{GRAPH}> {{ <urn:a> <urn:b> 1 }} }}"
    requests.post(oxigraph + "/update", data={"update": update}).raise_for_status()
    with pytest.raises(ServiceError, match="kept 0"):
        push(built, web_server(answer).url + "/store")
    assert Endpoint(oxigraph + "/query", GRAPH).query("ASK { <urn:a> ?p ?o }")


# Each service's path, and Oxigraph's in its place. They are as RDF4J's controllers and Fuseki's
# FusekiConfig set them up: a service for queries answers 400 to anything else.
RDF4J = {"": "/query", "/statements": "/update", "/rdf-graphs/service": "/store"}
FUSEKI = {"/sparql": "/query", "/query": "/query", "/update": "/update", "/data": "/store"}


@pytest.mark.parametrize(
    ("stem", "services", "copied"),
    [
        ("/repositories/flora", RDF4J, ""),
        ("/rdf4j-server/repositories/data", RDF4J, "/"),
        ("/repositories/flora", RDF4J, "/rdf-graphs/service"),
        ("/ds", FUSEKI, "/sparql"),
        ("/ds", FUSEKI, "/data"),
    ],
)
def test_the_addresses_that_people_copy(
    herb_book_built, oxigraph, web_server, relay, stem, services, copied
):
    def answer(request):
        path, mark, parameters = request.path.partition("?")
        if (service := services.get(path.removeprefix(stem))) is None:
            return 404, {}, b"Not found"
        if service == "/query" and not request.body.startswith(b"query="):
            return 400, {}, b"Missing parameter: query"
        request.path = service + mark + parameters
        return relay(request, oxigraph)

    url = web_server(answer).url + stem + copied
    assert push(herb_book_built, url) == push(herb_book_built, url)
    assert_same(Endpoint(oxigraph + "/query", GRAPH), kgbot.open(herb_book_built))


def test_another_graph_is_overwritten_only_on_demand(built, oxigraph):
    update = f"INSERT DATA {{ GRAPH <{GRAPH}> {{ <urn:a> <urn:b> 1 }} <urn:c> <urn:d> 2 }}"
    requests.post(oxigraph + "/update", data={"update": update}).raise_for_status()
    with pytest.raises(UsageError, match="not from kgbot"):
        push(built, oxigraph + "/update")
    push(built, oxigraph + "/update", replace=True)
    assert_same(Endpoint(oxigraph + "/query"), kgbot.open(built))
    assert Endpoint(oxigraph + "/query").answer("ASK { <urn:c> ?p ?o }")


def test_a_graph_store_without_known_neighbours_gets_one_put(built, oxigraph, web_server, relay):
    def answer(request):
        request.path = request.path.replace("/graphs", "/store")
        return relay(request, oxigraph)

    proxy = web_server(answer)
    with pytest.raises(UsageError, match="--replace"):
        push(built, proxy.url + "/graphs", GRAPH, protocol="store")
    push(built, proxy.url + "/graphs", None, protocol="store")
    assert [request.command for request in proxy.seen].count("PUT") == 1
    assert_same(Endpoint(oxigraph + "/query"), kgbot.open(built))


def test_commands(built, oxigraph, cli):
    dry = cli("push", oxigraph + "/update", "-w", built, "--dry-run")
    assert f"{len(kgbot.open(built).store):,} triples" in dry.stdout
    assert not Endpoint(oxigraph + "/query").query("ASK { GRAPH ?g { ?s ?p ?o } }")
    assert cli("push", oxigraph + "/update", "-w", built).returncode == 0
    there = cli("query", "commonest-plants", "--endpoint", oxigraph + "/query", "--format", "csv")
    assert "Achillea" in there.stdout
    assert there.stdout == cli("query", "commonest-plants", "-w", built, "--format", "csv").stdout


def test_two_graphs_need_a_choice(built, oxigraph):
    for graph in (GRAPH, GRAPH + "2"):
        push(built, oxigraph + "/store", graph)
    with pytest.raises(UsageError, match="--graph"):
        Endpoint(oxigraph + "/query").query("documents")
    described = Endpoint(oxigraph + "/query", GRAPH).query("CONSTRUCT WHERE { ?d kg:key ?key }")
    assert len(described) == len(kgbot.open(built).query("documents"))


def test_virtuoso_refuses_a_wrong_password(built, virtuoso, monkeypatch):
    monkeypatch.setenv(USER, "dba")
    monkeypatch.setenv(PASSWORD, "not-the-password")
    with pytest.raises(ServiceError, match="credentials"):
        push(built, virtuoso + "/sparql-auth")


def test_a_redirect_is_not_followed(built, web_server, monkeypatch):
    monkeypatch.setenv(TOKEN, "s3cret")
    other = web_server(lambda request: (200, {}, b""))
    first = web_server(lambda request: (307, {"Location": other.url + "/update"}, b""))
    with pytest.raises(ServiceError, match="redirects to"):
        push(built, first.url + "/update")
    assert first.seen[0].headers["Authorization"] == "Bearer s3cret"
    assert not other.seen


def test_credentials_are_never_printed(built, web_server, cli):
    def answer(request):
        if header := request.headers["Authorization"]:
            return 400, {}, f"bad: {header} s3cret".encode()
        return 401, {"WWW-Authenticate": 'Basic realm="store"'}, b""

    server = web_server(answer)
    echoed = cli("push", server.url, "-w", built, env={USER: "anna", PASSWORD: "s3cret"})
    assert "bad: Basic *** ***" in echoed.stderr
    in_url = cli("push", server.url.replace("//", "//anna:s3cret@"), "-w", built)
    assert in_url.returncode == 2
    assert "s3cret" not in in_url.stderr


def test_a_web_page_is_no_store(built, web_server):
    page = web_server(lambda request: (200, {"Content-Type": "text/html"}, b"<html>Hello</html>"))
    with pytest.raises(ServiceError, match="no SPARQL"):
        push(built, page.url)
    with pytest.raises(ServiceError, match="no SPARQL"):
        Endpoint(page.url).query("documents")


@pytest.mark.parametrize(
    "body",
    [
        b'{"head": {"vars": ["a"]}, "results": {"bindings": [{"a": {"type": "literal", "va',
        b'{"error": "no"}',
    ],
)
def test_a_broken_answer_is_the_servers_fault(web_server, body):
    server = web_server(lambda request: (200, {"Content-Type": "application/json"}, body))
    with pytest.raises(ServiceError, match="no SPARQL results"):
        Endpoint(server.url).query("documents")


def test_an_endpoint_that_always_says_the_same_takes_no_push(built, web_server):
    row = '{"a": {"type": "literal", "value": "x"}}'
    body = f'{{"head": {{"vars": ["a"]}}, "results": {{"bindings": [{row}]}}}}'.encode()
    server = web_server(lambda request: (200, {"Content-Type": "application/json"}, body))
    assert Endpoint(server.url).query("SELECT ?a { ?a ?b ?c }").rows == [("x",)]
    with pytest.raises(ServiceError, match="no SPARQL Update"):
        push(built, server.url)
