import csv
import json
import os
import re

import pytest
import rdflib

TEXT = "😀 Here grows Bellis perennis L. in plenty."
DAISY = "Plantae/species/Bellis_perennis"


def reconcile(server, *names):
    queries = {f"q{number}": {"query": name, "type": "taxon"} for number, name in enumerate(names)}
    answer = server.post("/reconcile", data={"queries": json.dumps(queries)}).json()
    assert server.get("/reconcile", params={"queries": json.dumps(queries)}).json() == answer
    return [answer[key]["result"] for key in queries]


def test_tagging_in_three_formats(server):
    def tag(form):
        return server.post("/api/tag", json={"text": TEXT}, params={"format": form})

    [row] = tag("json").json()
    assert TEXT[row["start"] : row["end"]] == row["accepted_name"] == "Bellis perennis"
    [cells] = csv.DictReader(tag("csv").content.decode("utf-8-sig").splitlines())
    assert cells["accepted_name"] == "Bellis perennis"
    graph = rdflib.Graph().parse(data=tag("ttl").text)
    assert (None, rdflib.SKOS.prefLabel, rdflib.Literal("Bellis perennis")) in graph


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", TEXT.encode("utf-16")), ("a.html", f"<html><p>{TEXT}</p></html>".encode())],
)
def test_tagging_a_file(server, name, content):
    [row] = server.post("/api/tag/file", files={"file": (name, content)}).json()
    assert (row["document"], row["text"]) == (name, "Bellis perennis")


def test_a_broken_file_is_named(server):
    response = server.post("/api/tag/file", files={"file": ("scan.pdf", b"%PDF-1.4 and no more")})
    assert (response.status_code, "scan.pdf" in response.json()["detail"]) == (422, True)


def test_a_wrong_call_names_the_field(server):
    response = server.post("/api/link", json={"names": "Bellis"})
    assert (response.status_code, response.json()["detail"][:6]) == (422, "names:")


def test_a_language_may_have_any_of_its_codes(server):
    [row] = server.post("/api/link", json={"names": ["Wiesensalbei"], "language": "ger"}).json()
    assert row["accepted_name"] == "Salvia pratensis"
    text = "Dort blüht der Wiesensalbei."
    [row] = server.post("/api/tag", json={"text": text, "language": "deu"}).json()
    assert row["label"] == "de_species"


def test_linking_keeps_the_order(server):
    rows = server.post(
        "/api/link", json={"names": ["Wiesensalbei", "", "Bellis perennis L."]}
    ).json()
    assert [row["accepted_name"] for row in rows] == ["Salvia pratensis", None, "Bellis perennis"]


@pytest.mark.parametrize(
    "typed", ["bellis per", "  Bellis   PERENNIS ", "gansebl", "blümchen", "perennis"]
)
def test_search_by_any_part_of_any_name(server, typed):
    first = server.get("/api/search", params={"q": typed}).json()[0]
    assert (first["taxon"], first["family"], first["mentions"]) == (DAISY, "Asteraceae", 5)


@pytest.mark.parametrize("typed", ["", " ", "\n", "-", '"}', "Quercus robur"])
def test_search_finds_nothing_else(server, typed):
    assert server.get("/api/search", params={"q": typed}).json() == []


def test_the_checklists_have_what_the_corpus_lacks(server):
    assert server.get("/api/taxa?q=Quercus robu").json()[0]["accepted_name"] == "Quercus robur"


def test_openapi_and_its_page(server):
    paths = server.get("/openapi.json").json()["paths"]
    page = server.page("/api").text
    assert {"/api/tag", "/api/link", "/api/search", "/reconcile"} <= set(paths)
    assert all(path in page for path in paths)


@pytest.mark.parametrize(
    ("accept", "media_type", "parser"),
    [
        ("*/*", "text/turtle", "turtle"),
        ("application/rdf+xml", "application/rdf+xml", "xml"),
    ],
)
def test_the_ontology_and_the_shapes_are_served(server, accept, media_type, parser):
    for path, kind in (("/ontology", rdflib.OWL.Class), ("/shapes", rdflib.SH.NodeShape)):
        reply = server.get(path, headers={"Accept": accept})
        assert reply.headers["Content-Type"].startswith(media_type)
        assert (None, rdflib.RDF.type, kind) in rdflib.Graph().parse(data=reply.text, format=parser)


def test_reconciliation(server):
    exact, misspelt, unknown, prose = reconcile(
        server, "Gänseblümchen", "Achillea milefolium", "Qqqq", "word " * 500
    )
    assert (exact[0]["id"], exact[0]["match"]) == (DAISY, True)
    assert (misspelt[0]["name"], misspelt[0]["match"]) == ("Achillea millefolium", False)
    assert unknown == prose == []


def test_reconciliation_knows_names_that_only_the_corpus_has(writable):
    assert reconcile(writable, "zorble") == [[]]
    text = writable.sparql('SELECT ?start { ?m kg:text "Salvia imaginaria" ; kg:start ?start }')
    start = int(text.json()["results"]["bindings"][0]["start"]["value"])
    start += len("Salvia imaginaria L. is rarer still. Old women call it the ")
    added = {"document": "texts/herbal.txt", "start": start, "end": start + 6, "text": "zorble"}
    writable.post(
        "/api/decisions", json=added | {"action": "add", "label": "en_species", "taxon": DAISY}
    )
    writable.wait_until('?name skosxl:literalForm "zorble"@en')
    [[candidate]] = reconcile(writable, "Zorbles")
    assert (candidate["id"], candidate["match"]) == (DAISY, True)


def test_openrefine_reads_the_manifest_and_no_more_from_its_page(server):
    origin = "http://127.0.0.1:3333"
    response = server.get("/reconcile", headers={"Origin": origin})
    manifest = response.json()
    assert response.headers["Access-Control-Allow-Origin"] == origin
    assert manifest["versions"] == ["0.2"]
    assert "suggest" not in manifest
    assert server.get("/reconcile/suggest?prefix=b", headers={"Origin": origin}).status_code == 403
    view = manifest["view"]["url"].replace("{{id}}", DAISY.replace("/", "%2F"))
    assert "Bellis perennis" in server.page(view.removeprefix(server.url)).text


def test_an_allowed_openrefine_gets_suggestions(server):
    friend = {"Origin": "https://friend.example"}
    path = server.get("/reconcile", headers=friend).json()["suggest"]["entity"]["service_path"]
    assert server.get(f"{path}?prefix=Bellis p", headers=friend).json()["result"][0]["id"] == DAISY


def test_suggestions_go_on_from_the_cursor(server):
    def ids(cursor):
        reply = server.get("/reconcile/suggest", params={"prefix": "Salvia", "cursor": cursor})
        return [each["id"] for each in reply.json()["result"]]

    first, second = ids(0), ids(10)
    assert len({*first, *second}) == 20
    assert ids(3) == first[3:] + second[:3]
    assert ids(5000) == []


def test_scripts_keep_their_type_whatever_the_system_calls_them(copy_workspace, serving, tmp_path):
    """On Windows, Python takes media types from the registry, where other programs change them."""
    (tmp_path / "sitecustomize.py").write_text(
        "import mimetypes\nfor end in '.js', '.css': mimetypes.add_type('text/plain', end)"
    )
    search_path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with serving(copy_workspace(), "--workers", 2, env={"PYTHONPATH": search_path}) as server:
        page = server.page("/").text
        for end, media_type in ((".js", "text/javascript"), (".css", "text/css")):
            path = re.search(rf'"(/static/[^"?]+\{end})', page)[1]
            assert server.get(path).headers["Content-Type"].startswith(media_type)


def test_data_extension(server):
    properties = server.get("/reconcile/properties?type=taxon").json()["properties"]
    extend = json.dumps({"ids": [DAISY, "none"], "properties": properties})
    rows = server.post("/reconcile", data={"extend": extend}).json()["rows"]
    assert (rows[DAISY]["family"], rows[DAISY]["mentions"]) == (
        [{"str": "Asteraceae"}],
        [{"int": 5}],
    )
    assert rows["none"]["family"] == []


@pytest.mark.parametrize(
    ("queries", "status"),
    [("", 400), ("[1]", 400), (json.dumps({n: {"query": "a"} for n in range(201)}), 413)],
    ids=["empty", "list", "large"],
)
def test_bad_batches(server, queries, status):
    assert server.post("/reconcile", data={"queries": queries}).status_code == status


@pytest.mark.parametrize("body", ['{"text": "\\ud800"}', '{"text":', "[]"])
def test_a_body_that_is_no_text(server, body):
    response = server.post("/api/tag", data=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
