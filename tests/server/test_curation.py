import time

import pytest
from starlette.exceptions import HTTPException

import kgbot
from kgbot.building.build import remove
from kgbot.building.snapshot import apply_decisions
from kgbot.records import Span
from kgbot.server.addresses import passage_page
from kgbot.server.follower import Follower
from kgbot.training.labelled import read_labelled
from kgbot.workspace.workspace import Workspace

DAISY = "Plantae/species/Bellis_perennis"


def verdict(server, action, text, **more):
    key = "texts/herbal.txt"
    start = Workspace.open(server.folder).document(key).text.index(text)
    body = {
        "action": action,
        "document": key,
        "start": start,
        "end": start + len(text),
        "text": text,
    }
    return server.post("/api/decisions", json=body | {"curator": "Ann"} | more)


def test_a_decision_shows_in_the_graph_with_its_curator(writable):
    verdict(writable, "relink", "Bellis fictissima", taxon=DAISY)
    writable.wait_until(
        """?m kg:text "Bellis fictissima" ; kg:taxon/skos:prefLabel "Bellis perennis" ;
              kg:decision/prov:wasAttributedTo/rdfs:label "Ann" """
    )
    assert writable.ask('?other kg:text "Bellis fictissima" ; kg:reviewStatus ?open')


def test_a_decision_made_during_a_build_is_published_after_it(writable):
    assert "<span>Bellis fictissima<" in writable.page("/review").text
    with Workspace.open(writable.folder).writing("a build"):
        assert verdict(writable, "reject", "Bellis fictissima", alike=True).status_code == 201
        assert "<span>Bellis fictissima<" not in writable.page("/review").text
        assert writable.ask('?m kg:text "Bellis fictissima"')
    writable.wait_until('FILTER NOT EXISTS { ?m kg:text "Bellis fictissima" }')


def test_review_lists_a_name_also_where_the_graph_has_lost_it(writable):
    def review():
        return writable.page("/review?name=Bellis perennis&q=be").text

    assert "3 mentions in 2 documents" in review()
    assert "<span>Bellis perennis<" in review()
    verdict(writable, "reject", "Bellis perennis", alike=True)
    writable.wait_until('FILTER NOT EXISTS { ?m kg:text "Bellis perennis" }')
    assert "3 mentions in 2 documents" in review()


def test_training_data_holds_what_curators_saw(writable, tmp_path):
    verdict(writable, "confirm", "Achillea millefolium")
    verdict(writable, "reject", "Salvia imaginaria")
    (tmp_path / "a.iob").write_bytes(writable.get("/api/decisions/training.iob").content)
    first, second = (dict(zip(*each, strict=True)) for each in read_labelled(tmp_path / "a.iob"))
    assert [first[word] for word in ("Achillea", "grows", "Bellis")] == ["B-lat_species", "O", None]
    assert second["imaginaria"] == "O"
    assert writable.get("/api/decisions/training.iob?language=de").text == ""


def test_what_is_withheld_leaves_every_page(writable):
    for key in ("texts/long.txt", "texts/kräuter #1.txt"):
        workspace = Workspace.open(writable.folder)
        first = workspace.document(key), workspace.analysis(key).mentions[0]
        workspace.decisions.undo(workspace.decisions.reject(*first, "Ann").id, "Bob")
        workspace.decisions.confirm(*first, "Ann")
    writable.post("/api/decisions/withhold", json={"document": "texts/long.txt"})
    writable.post("/api/decisions/withhold", json={"name": "Wiesensalbei"})
    assert "A long walk" not in writable.page("/documents").text
    writable.wait_until('FILTER NOT EXISTS { ?m kg:text "Wiesensalbei" }')
    for path in (
        *("/", "/documents", "/review", "/search?q=long", "/api/search?q=wiesens"),
        *("/review?q=wiesens", "/decisions?q=ann", "/api/decisions/news?curator=Ann"),
        *("/search?q=wiesens", "/api/taxa?q=wiesens", "/reconcile/suggest?prefix=wiesens"),
        *("/taxon/Plantae/genus/Salvia", "/document/texts/kräuter %231.txt", "/api/decisions"),
    ):
        page = writable.page(path)
        assert page.ok
        assert "A long walk" not in page.text
        assert "Wiesensalbei" not in page.text
        assert "long.txt" not in page.text
    for path in ("/document/texts/long.txt", "/taxon/Plantae/species/Salvia_pratensis"):
        assert writable.page(path).status_code == 404
    deadline = time.monotonic() + 60
    while len(list((writable.folder / "graph").iterdir())) > 1:
        assert time.monotonic() < deadline, "An older snapshot stayed on disk."
        time.sleep(0.1)


def test_a_preview_stores_nothing(server):
    preview = server.post("/api/decisions/withhold/preview", json={"name": "Bellis"}).json()
    assert (preview["plants"], preview["documents"], preview["passages"]) == (["Bellis"], 2, 3)
    assert server.get("/api/decisions").json() == []


def test_nothing_withheld_is_served_while_a_build_holds_the_graph(copy_workspace, serving):
    workspace = Workspace.open(copy_workspace())
    others = "/document/texts/herbal.txt", "/taxon/" + DAISY, "/api/search?q=bellis"
    paths = (
        *("/documents", "/api/search?q=gentiana", "/document/texts/long.txt?format=turtle"),
        *("/sparql?query=ASK{}", '/reconcile?extend={"ids":[],"properties":[]}'),
    )
    workspace.decisions.withhold_document("texts/long.txt", "Ann")
    with (
        workspace.writing("a build"),
        serving(workspace.folder, "--workers", 2, "--timeout", 0.1) as server,
    ):
        assert {server.get(path).status_code for path in paths} == {503}
        assert {server.page(path).status_code for path in others} == {200}
        server.post("/api/decisions/1/undo", json={})
        assert "A long walk" in server.page("/documents").text
        server.post("/api/decisions/withhold", json={"name": "Xyzzyplugh"})
        assert {server.get(path).status_code for path in paths[:3]} == {200}
        server.post("/api/decisions/withhold", json={"name": "Gentiana lutea"})
        assert [server.get(path).status_code for path in paths] == [200, 503, 200, 503, 503]
        assert {server.page(path).status_code for path in others} == {200}


def test_only_what_points_into_a_withheld_passage_waits_also_once_the_graph_has_moved_on(tmp_path):
    secret = "Arnica montana is rare. Its only site has Poa annua."
    far = "The road was long and the day was hot. " * 20
    text = f"We saw Bellis perennis.\n\n{far}\n\n{secret}\n"
    (tmp_path / "walk.txt").write_text(text)
    kgbot.build(tmp_path / "walk.txt", folder := tmp_path / "kg")
    follower = Follower(folder)
    follower.workspace.decisions.withhold_name("Arnica", "Ann")
    apply_decisions(folder)
    outdated, at = follower.outdated(), text.index("Poa")
    assert outdated.shows_in(passage_page("walk.txt", at))
    assert outdated.shows_in(follower.corpus.iris.mention("walk.txt", Span(at, at + 9)))
    assert outdated.shows_in("<i>Arnica</i>")
    assert not outdated.shows_in(passage_page("walk.txt", text.index("Bellis")))
    # What the served text said can no longer be told once a build has replaced it.
    (tmp_path / "walk.txt").write_text("We saw nothing.")
    kgbot.build(tmp_path / "walk.txt", folder)
    follower.workspace.decisions.withhold_name("Bellis", "Ann")
    assert follower.outdated().shows_in(passage_page("walk.txt", text.index("Bellis")))


def test_a_link_to_a_place_waits_only_if_no_other_passage_names_it(tmp_path):
    far = "The road was long and the day was hot. " * 20
    text = f"We saw Poa annua at Geneva.\n\n{far}\n\nArnica montana grows at Geneva and at Zermatt."
    (tmp_path / "walk.txt").write_text(text)
    kgbot.build(tmp_path / "walk.txt", folder := tmp_path / "kg", stages="places")
    places = kgbot.open(folder).query("SELECT * { ?it a kg:Place ; rdfs:label ?name }")
    follower = Follower(folder)
    follower.workspace.decisions.withhold_name("Arnica", "Ann")
    waits = {row.name: follower.outdated().shows_in(row.it) for row in places}
    assert (waits["Geneva"], waits["Zermatt"]) == (False, True)


def test_a_document_just_removed_is_not_found(copy_workspace):
    folder = copy_workspace()
    follower = Follower(folder)
    remove(["texts/long.txt"], folder)
    with pytest.raises(HTTPException, match="404"):
        follower.corpus.curated("texts/long.txt")


@pytest.mark.parametrize(
    ("action", "text", "more", "status"),
    [
        ("confirm", "Urtica dioica", {"start": 0}, 409),
        ("confirm", "grows by", {}, 409),
        ("relink", "Urtica dioica", {"taxon": "No/such"}, 422),
        ("add", "zorble", {}, 422),
        ("add", "zorble", {"label": "en_species", "scope": "queue"}, 400),
        ("add", "Urtica dioica", {"label": "lat_species"}, 409),
        ("confirm", "Urtica dioica", {"seen": {"taxon": DAISY}}, 409),
        ("confirm", "Bellis fictissima", {"scope": "all", "seen": {"mentions": 3}}, 409),
        ("reject", "Urtica dioica", {"document": "none"}, 404),
    ],
)
def test_a_wrong_decision_is_not_recorded(server, action, text, more, status):
    assert verdict(server, action, text, **more).status_code == status
    assert server.get("/api/decisions").json() == []
