"""Uses on the pages, and a curator's decisions on them."""

import csv
import re

import pytest
from playwright.sync_api import expect

import kgbot
from kgbot.extract.uses.concepts import NO_ADVICE
from kgbot.graph.saved import saved_queries

OLD = """\
The leaves of Thymus vulgaris are a good remedy for whooping cough.

Bellis perennis is of no use at all against a cough.

Elecampane (Inula helenium) grows in moist pastures. A syrup of its root cures a cough.
"""
NEW = """\
Die Wurzel von Inula helenium wird als Heilmittel gegen Husten gebraucht.

Die Blätter von Urtica dioica werden als Gemüse gegessen.
"""
THYME = '?use kg:about/skos:prefLabel "Thymus vulgaris" ; a kg:Use'
SUMMARY = "?summary a kg:UseSummary"


@pytest.fixture(scope="module")
def _herbals(tmp_path_factory, serving):
    root = tmp_path_factory.mktemp("uses")
    (root / "old.txt").write_text(OLD, "utf-8")
    (root / "new.txt").write_text(NEW, "utf-8")
    kgbot.build([root / "old.txt", root / "new.txt"], root / "kg", stages=["uses"], jobs=1)
    with serving(root / "kg", "--workers", 2) as server:
        yield server


@pytest.fixture
def herbals(_herbals):
    yield _herbals
    _herbals.undo_all()
    _herbals.wait_until(f"{THYME} FILTER NOT EXISTS {{ ?any kg:corrected true }}")


def agreeing(server):
    query = saved_queries()["books-agree"].bind()
    return [row["plant"]["value"] for row in server.sparql(query).json()["results"]["bindings"]]


def thyme_use(server):
    [row] = server.sparql(f"SELECT ?use {{ {THYME} }}").json()["results"]["bindings"]
    return {"document": "old.txt", "use": row["use"]["value"].rpartition("/")[2]}


def test_a_reader_goes_from_a_plant_to_a_purpose_and_its_other_plants(herbals, page):
    page.goto(f"{herbals.url}/search?q=Inula+helenium")
    page.get_by_role("link", name="Inula helenium").first.click()
    page.locator("#uses summary").click()
    expect(page.locator("#uses")).to_contain_text(NO_ADVICE)
    page.locator("#uses").get_by_role("link", name="cough").click()

    expect(page.locator("header.sheet")).to_contain_text("German Husten, French toux")
    expect(page.locator("header.sheet")).to_contain_text("ICPC-2 chapter R")
    expect(page.locator("header.sheet")).to_contain_text(NO_ADVICE)
    rows = page.locator("#plants tbody tr")
    expect(rows).to_contain_text(
        ["Inula helenium root", "Thymus vulgaris leaf"], use_inner_text=True
    )
    expect(rows).to_have_count(2)
    expect(page.locator("#passages")).to_contain_text("Bellis perennis: not cough")
    rows.get_by_role("link", name="2 uses").click()
    expect(page.locator("#total")).to_contain_text("2 uses in 2 passages of 2 documents")


def test_every_category_purpose_and_part_has_a_page(herbals):
    paths = re.findall('href="(/(?:category|purpose)/[^"]+)"', herbals.page("/uses").text)

    assert {"/category/food", "/purpose/cough", "/purpose/whooping_cough"} <= set(paths)
    for path in (*paths, "/plant-part/root"):
        assert 'id="plants"' in herbals.page(path).text
    assert herbals.page("/purpose/gout").status_code == 404


def test_a_graph_without_uses_says_how_to_get_them(server):
    assert "--with uses" in server.page("/uses").text
    assert 'href="/uses"' not in server.page("/").text


def test_a_spreadsheet_of_uses_tells_denied_ones_and_is_no_advice(herbals):
    lines = herbals.get("/passages.csv?purpose=cough").content.decode("utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines))

    assert [row["accepted_name"] for row in rows if row["denied"] == "yes"] == ["Bellis perennis"]
    assert {row["notice"] for row in rows} == {NO_ADVICE}


def test_a_curator_corrects_a_use_and_then_rejects_it(herbals, page):
    page.goto(f"{herbals.url}/purpose/whooping_cough")
    page.get_by_role("link", name="Details and corrections").click()
    page.get_by_role("link", name="Correct or reject").click()
    page.get_by_label("Curator").fill("Ada")
    page.locator("[name=taxon]").select_option(label="Bellis perennis")
    page.locator("[name=purpose]").select_option("salad")
    page.locator("[name=part]").select_option("flower")
    page.get_by_label("It is hearsay").check()
    page.get_by_role("button", name="Correct").click()

    expect(page.locator("#outcome")).to_contain_text("The use is corrected")
    expect(page.locator("#uses tbody")).to_contain_text("food: salad")
    herbals.wait_until(
        """?use kg:about/skos:prefLabel "Bellis perennis" ; kg:purpose/rdfs:label "salad" ;
        kg:plantPart/rdfs:label "flower" ; kg:hearsay true ; kg:corrected true"""
    )
    history = herbals.page("/decisions").text
    assert "to: Bellis perennis, food, salad, flower, hearsay" in history
    assert "Lapsed</b>" not in history

    page.get_by_role("link", name="Correct or reject").click()
    page.get_by_role("button", name="Reject this use").click()
    expect(page.locator("#uses")).to_contain_text("None is left")
    herbals.wait_until(f"FILTER NOT EXISTS {{ {{ {THYME} }} UNION {{ ?use kg:corrected true }} }}")


@pytest.mark.parametrize(
    ("sent", "status", "reason"),
    [
        ({"use": "1-2.3", "correction": None}, 409, "no such use"),
        ({"seen": "Thymus vulgaris, food", "correction": None}, 409, "changed since"),
        ({"document": "none.txt", "correction": None}, 404, "no such document"),
        ({}, 422, "correction"),
        ({"correction": {"category": "fun"}}, 400, "one of medicine"),
        ({"correction": {"category": "food", "purpose": "cough"}}, 400, "has no purpose"),
        ({"correction": {"category": "food", "part": "tail"}}, 400, "plant part"),
        (
            {"correction": {"category": "food", "taxon": "Plantae/species/Urtica_dioica"}},
            422,
            "does not name",
        ),
    ],
)
def test_a_faulty_decision_is_refused(herbals, sent, status, reason):
    response = herbals.post("/api/decisions/uses", json=thyme_use(herbals) | sent)

    assert (response.status_code, reason in response.text) == (status, True), response.text
    assert not herbals.get("/api/decisions").json()


def test_a_withheld_plant_shows_in_no_use_and_no_correction(herbals):
    correction = {
        "category": "medicine",
        "purpose": "cough",
        "taxon": "Plantae/species/Inula_helenium",
    }
    verdict = thyme_use(herbals) | {"correction": correction}
    assert herbals.post("/api/decisions/uses", json=verdict).ok
    herbals.wait_until("?use kg:corrected true")
    assert herbals.post("/api/decisions/withhold", json={"name": "Inula helenium"}).ok

    at = OLD.index("The leaves")
    for path in (
        *("/purpose/cough", "/uses", "/decisions", "/passages.csv?kind=use"),
        f"/passage/old.txt?at={at}&use={verdict['use']}",
    ):
        response = herbals.page(path)
        assert response.ok, path
        assert not re.search("Inula|lecampane|syrup", response.text), path
    herbals.wait_until(f"FILTER NOT EXISTS {{ {SUMMARY} FILTER CONTAINS(STR(?summary), 'Inula') }}")
    assert not agreeing(herbals)


def test_books_agree_no_longer_once_one_use_is_rejected(herbals):
    assert agreeing(herbals) == ["Inula helenium"]
    german = '?use kg:summary ?summary ; kg:purposeText "Husten"'
    [row] = herbals.sparql(f"SELECT ?use {{ {german} }}").json()["results"]["bindings"]
    use = row["use"]["value"].rpartition("/")[2]

    verdict = {"document": "new.txt", "use": use, "correction": None}
    assert herbals.post("/api/decisions/uses", json=verdict).ok

    herbals.wait_until(f"FILTER NOT EXISTS {{ {german} }}")
    assert not agreeing(herbals)
