"""Saved questions, the editor, the vocabulary and the map, in Chromium."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from kgbot.graph.saved import saved_queries
from kgbot.server.corpus.hints import LISTS


def ask(page, **values):
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name="Ask").click()


def column(page, name):
    return page.locator(f"td[data-column={name}]")


def test_a_question_follows_its_values_and_leads_to_its_passage(page, library):
    page.goto(f"{library.url}/query?saved=plants-by-traits")
    expect(column(page, "plant")).to_have_text(["Gentiana lutea"])
    ask(page, Colour="Yellow", mm="0")
    expect(column(page, "plant")).to_have_text(["Bellis perennis", "Gentiana lutea"])
    ask(page, Colour="blue")
    expect(page.locator("h1")).to_have_text("Which plants have blue flowers?")
    column(page, "leaf_mm").click()
    expect(page.locator(":target")).to_contain_text("corolla blue")


def test_no_rows_bring_a_hint_and_a_count_opens_its_list(page, library):
    page.goto(f"{library.url}/query?saved=mentions-by-year&_plant=yarow")
    page.locator(".hint").get_by_role("link", name="Achillea millefolium").click()
    expect(page.locator("main")).to_contain_text(re.compile("without a date.*An Old Herbal", re.S))
    expect(column(page, "mentions")).to_have_text(["60"])
    page.locator(".evidence").click()
    expect(page.locator("#total")).to_contain_text("60 mentions")
    page.goto(f"{library.url}/query?saved=glaciers-in-country&_country=Switzerland&_kind=lakes")
    expect(page.locator(".hint").first).to_contain_text("Did you mean CH?")


def test_a_default_without_rows_gives_way_and_a_genus_has_its_species(page, library):
    page.goto(f"{library.url}/query?saved=places-of-plant")
    expect(page.locator("h1")).to_contain_text("Gentiana")
    ask(page, Plant="Gentiana")
    expect(column(page, "place")).to_have_text(["Lausanne", "Zermatt"])
    page.get_by_text("Gentiana verna grows near Zermatt.").click()
    expect(page.locator("h1")).to_have_text("A Small Flora")


def test_every_question_has_evidence_and_survives_any_value(library):
    without_rows = set()
    for name, saved in saved_queries().items():
        assert {each.values for each in saved.parameters} <= {None, *LISTS}
        page = library.page("/query", params={"saved": name}).text
        if "<b>0 rows" in page:
            without_rows.add(name)
        else:
            evidence = re.search('class="evidence note" href="(.*?)"', page)[1]
            assert "<b>0 " not in library.page(evidence.replace("&amp;", "&")).text, name
        odd = {f"_{each.name}": '<q>"$x [' for each in saved.parameters if each.values}
        if odd:
            answer = library.page("/query", params={"saved": name, **odd})
            assert answer.ok and "<q>" not in answer.text and "problem hint" in answer.text, name
    assert len(without_rows) < len(saved_queries()) / 3


def test_results_have_a_total_pages_and_languages(page, library):
    digits = " ".join(map(str, range(15)))
    query = f'SELECT * {{ VALUES ?a {{{digits}}} VALUES ?b {{{digits}}} BIND("Rose"@de AS ?c) }}'
    page.goto(f"{library.url}/query?{urlencode({'query': query, 'page': 9})}")
    expect(page.locator("#total")).to_have_text("225 rows")
    expect(column(page, "c")).to_have_text(["Rose @de"] * 25)
    page.get_by_role("link", name="Previous").first.click()
    expect(column(page, "c")).to_have_count(100)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 226


def test_the_editor_marks_a_mistake_completes_and_runs(page, library):
    query = 'SELECT ?taxon {\n?taxon a dwc:Taxon\n?taxon skos:prefLabel "Thymus" }'
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{library.url}/query?{urlencode({'query': query})}")
    expect(page.get_by_role("alert")).to_contain_text("Line 3, column 1: A dot seems to be missing")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator(".ace_gutter-cell.mistaken")).to_have_text("3")
    expect(page.locator(".ace_marker-layer .mistake")).to_be_visible()
    expect(page.locator(".ace_keyword").first).to_have_text("SELECT")
    page.keyboard.type("; kg:lookupN")
    expect(page.locator(".ace_autocomplete .ace_selected")).to_contain_text("kg:lookupName")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(' "thymus" . ')
    page.keyboard.press("Control+Enter")
    expect(page.locator("#total")).to_have_text("1 row")
    page.goto(page.locator("#share").evaluate("link => link.href"))
    page.locator(".results a").click()
    expect(page.locator("h1")).to_contain_text("Thymus")


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        ("kg:lookupN", "kg:lookupName"),
        ("kg:mention", "kg:mention\n"),
        ("?taxon ?tn", "?taxon ?tn\n"),
    ],
)
def test_enter_follows_what_was_typed_also_where_timers_lag(page, library, typed, result):
    page.clock.install(time=0)
    page.goto(f"{library.url}/query?query=")
    page.locator(".ace_content").click()
    page.clock.pause_at(3600)
    page.keyboard.press("Control+a")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")
    assert page.locator("textarea.editor").input_value() == result


def test_a_term_leads_to_the_vocabulary(page, library):
    query = "SELECT ?kind { ?it a ?kind ; kg:key ?key OPTIONAL { ?it kg:yaer ?year } } LIMIT 1"
    page.goto(f"{library.url}/query?{urlencode({'query': query})}")
    expect(page.locator(".problem")).to_contain_text("no kg:yaer. Did you mean kg:year?")
    page.locator(".results a").click()
    expect(page.locator(":target")).to_contain_text(re.compile("One text.*dcterms:title", re.S))


def test_the_map_has_coasts_moves_and_leads_to_places(page, library):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{library.url}/map#5/46.200/6.100")
    for layer in ("land", "borders", "lakes"):
        expect(page.locator(f"path.{layer}")).to_have_attribute("d", re.compile("(L[^L]+){50}"))
    expect(page.get_by_label("Legend")).to_contain_text("Towns")
    scale = page.locator(".leaflet-control-scale-line")
    before = scale.inner_text()
    page.locator(".map").hover()
    page.mouse.wheel(0, -400)
    expect(scale).not_to_have_text(before)
    expect(page).not_to_have_url(re.compile("#5/"))
    zoomed = page.url
    page.mouse.down()
    page.mouse.move(400, 400, steps=4)
    page.mouse.up()
    expect(page).not_to_have_url(zoomed)
    page.goto(f"{library.url}/map?kind=glacier")
    expect(page.locator("#places li")).to_contain_text(["Zorbel Glacier"])
    page.get_by_label("The range of a plant").fill("Gentiana verna")
    page.keyboard.press("Enter")
    expect(page.locator(".spot")).to_have_text(["Zermatt: 1 report"])
    page.locator(".map").get_by_role("link", name="Zermatt").click()
    expect(page.locator("h1")).to_have_text("Zermatt")
    expect(page.locator(".spot.chosen")).to_be_visible()
    assert all(url.startswith(library.url) for url in requests)


def test_a_genus_has_its_range_on_its_page(page, library):
    page.goto(f"{library.url}/taxon/Plantae/genus/Gentiana")
    page.get_by_role("link", name="Reported from").click()
    expect(page.locator(".spot")).to_have_count(2)
    expect(page.locator(".spot").first).to_be_in_viewport()
