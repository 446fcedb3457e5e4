import json
import shutil
import subprocess

import pyoxigraph
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, JSON, POST, TURTLE, XML, SPARQLWrapper

import kgbot
from kgbot.server.negotiation import RDF_FORMATS, RESULT_FORMATS, negotiate

DAISY = "https://kgbot.example/taxon/Plantae/species/Bellis_perennis"
LABEL = f"SELECT ?name {{ <{DAISY}> skos:prefLabel ?name }}"


@pytest.mark.parametrize("media_type", RESULT_FORMATS)
def test_every_result_format(server, media_type):
    response = server.sparql(LABEL, headers={"Accept": media_type})
    assert response.headers["Content-Type"].startswith(media_type)
    assert "Bellis perennis" in response.text


@pytest.mark.parametrize("media_type", RDF_FORMATS)
def test_every_rdf_format(server, media_type):
    response = server.sparql(f"DESCRIBE <{DAISY}>", headers={"Accept": media_type})
    assert response.headers["Content-Type"].startswith(media_type)
    objects = {
        quad.object.value for quad in pyoxigraph.parse(response.content, RDF_FORMATS[media_type])
    }
    assert "Bellis perennis" in objects


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        (None, "a/x"),
        ("*/*", "a/x"),
        ("b/*", "b/y"),
        ("*/*, b/y", "b/y"),
        ("a/x;q=0.4, B/Y; charset=utf-8; q=0.5", "b/y"),
        ("a/x;q=0, */*", "b/y"),
        ("c/z", None),
        ("a/x;q=much", None),
    ],
)
def test_negotiation(accept, chosen):
    assert negotiate(accept, ["a/x", "b/y"]) == chosen


def test_an_unavailable_format_is_refused_with_the_choices(server):
    response = server.sparql(LABEL, headers={"Accept": "image/png"})
    assert response.status_code == 406
    assert "text/csv" in response.text


@pytest.mark.parametrize("method", ["GET", POST])
def test_sparqlwrapper(server, method):
    def run(query, form):
        client = SPARQLWrapper(f"{server.url}/sparql", returnFormat=form)
        client.setMethod(method)
        client.setQuery(query)
        return client.queryAndConvert()

    assert run(LABEL, JSON)["results"]["bindings"][0]["name"]["value"] == "Bellis perennis"
    assert "Bellis perennis" in run(LABEL, XML).toxml()
    assert run(LABEL, CSV).splitlines() == [b"name", b"Bellis perennis"]
    assert b"Bellis perennis" in run(f"DESCRIBE <{DAISY}>", TURTLE)
    assert (None, None, rdflib.Literal("Bellis perennis")) in run(f"DESCRIBE <{DAISY}>", XML)


def test_rdflib_store(server):
    graph = rdflib.Graph(SPARQLStore(f"{server.url}/sparql"))
    assert str(graph.value(rdflib.URIRef(DAISY), rdflib.SKOS.prefLabel)) == "Bellis perennis"
    assert [str(row.name) for row in graph.query(LABEL)] == ["Bellis perennis"]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.parametrize("options", [[], ["-G"]])
def test_curl(server, options):
    command = [
        "curl",
        "-sf",
        *options,
        f"{server.url}/sparql",
        "--data-urlencode",
        f"query={LABEL}",
    ]
    assert json.loads(subprocess.check_output(command))["head"]["vars"] == ["name"]


@pytest.mark.parametrize("path", ["/sparql", "/.well-known/void"])
def test_service_description_with_void(server, path):
    graph = rdflib.Graph().parse(data=server.get(path).text, format="turtle")
    assert graph.query(
        f"""PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
        ASK {{ ?service sd:endpoint <{server.url}/sparql> ;
                   sd:defaultDataset/sd:defaultGraph ?graph .
               ?graph a void:Dataset ; void:classPartition/void:entities ?size }}"""
    ).askAnswer


def test_a_browser_is_sent_to_the_editor(server):
    assert server.page("/sparql").url == f"{server.url}/query"


def test_a_syntax_error_names_its_place(server):
    response = server.sparql("SELECT * {\n?s ?p }")
    assert (response.status_code, "2:" in response.text) == (400, True)


def test_data_iris_give_their_triples(server):
    rows = server.sparql("SELECT DISTINCT ?s { ?s ?p ?o }").json()["results"]["bindings"]
    examples = {row["s"]["value"].split("/")[3]: row["s"]["value"] for row in rows}
    assert {"taxon", "document", "mention", "sentence", "name", "person", "dataset"} <= set(
        examples
    )
    for iri in examples.values():
        path = iri.removeprefix("https://kgbot.example")
        for media_type in ("text/turtle", "application/ld+json"):
            graph = rdflib.Graph().parse(
                data=server.get(path, headers={"Accept": media_type}).text, format=media_type
            )
            assert set(graph.subjects()) == {rdflib.URIRef(iri)}
        page = server.page(path)
        assert (page.status_code, page.headers["Content-Type"][:9]) == (200, "text/html"), iri


@pytest.mark.parametrize(
    "path", ["/taxon/No/such", "/document/none", "/place/1", "/a%20b%", "/%5B"]
)
def test_unknown_iris(server, path):
    assert server.get(path).status_code == server.page(path).status_code == 404


def test_a_new_build_is_picked_up(writable, tmp_path):
    (tmp_path / "new.txt").write_text("Arnica montana L. grows on poor pastures.")
    kgbot.build([tmp_path / "new.txt"], writable.folder, jobs=1)
    writable.wait_until('?mention kg:text "Arnica montana"')
    assert writable.get("/api/search?q=arnica mon").json()[0]["mentions"] == 1


def test_no_workspace(cli, tmp_path):
    result = cli("serve", "-w", tmp_path / "none")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "There is no workspace" in result.stderr


def test_a_port_in_use(cli, server):
    result = cli("serve", "-w", server.folder, "--port", server.port)
    assert (result.returncode, "already in use" in result.stderr) == (1, True)
