"""Each kind of page by axe, light and dark, on a phone, and by keyboard."""

from pprint import pformat

import pytest
from axe_playwright_python.sync_playwright import Axe

PAGES = (
    *("/", "/search?q=yarrow", "/documents", "/plants", "/places", "/people", "/map", "/try"),
    *("/taxon/Plantae/genus/Gentiana#places", "/taxon/Plantae/species/Achillea_millefolium"),
    *("/name/scientific/Allium_fictum", "/place/2659994", "/person/Ann_Example", "/purpose/cough"),
    *("/document/flora.txt", "/document/flora.txt?view=plants", "/passage/herbal.txt?at=10"),
    *("/query?saved=passages", "/query?query=ASK", "/ontology", "/review", "/decisions", "/api"),
)
# What reaches beyond the screen, unless it is part of a map or an editor, or meant to be unseen.
# On a wide screen a table may scroll, with a shadow as its cue.
CUT_OFF = """() => [...document.querySelectorAll("body *")]
    .filter((it) => !it.closest(".map *, .ace_editor *, .unseen, .skip, .stacked thead"))
    .filter((it) => innerWidth < 400 || !it.closest(".scrolling"))
    .filter((it) => it.checkVisibility() && it.getBoundingClientRect().right > innerWidth + 1)
    .map((it) => it.outerHTML.slice(0, 80))"""


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"][:120]) for each in serious for node in each["nodes"][:3]]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_axe_finds_nothing_serious_and_nothing_is_cut_off(open_page, library, scheme, width):
    page, faults = open_page(color_scheme=scheme, viewport={"width": width, "height": 800}), {}
    for path in PAGES:
        assert page.goto(library.url + path).status in (200, 400), path
        page.evaluate("document.querySelectorAll('details').forEach((it) => (it.open = true))")
        if page.locator(".map").count():
            page.wait_for_selector(".map .land", state="attached")
        if found := serious_violations(page) + page.evaluate(CUT_OFF):
            faults[path] = found
    assert not faults, pformat(faults)


@pytest.mark.parametrize(
    ("path", "control"),
    [
        ("/taxon/Plantae/species/Achillea_millefolium", ".narrow-by > summary"),
        ("/document/walk.xml", "[name=page]"),
        ("/query?saved=passages", "[name=_plant]"),
        ("/map", ".map"),
        ("/people", "main [name=q]"),
    ],
)
def test_a_pages_controls_come_before_its_long_text(open_page, library, path, control):
    page = open_page(viewport={"width": 375, "height": 667})
    page.goto(library.url + path)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # On the link that skips the menu.
    target = page.locator(control)
    assert target.bounding_box()["y"] < 2 * 667
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("it => it === document.activeElement"):
            return
    pytest.fail("Forty presses of Tab did not reach it.")


def test_tab_passes_the_editor_and_enter_goes_in(page, library):
    page.goto(f"{library.url}/query?query=ASK%7B%7D")
    page.locator("#sparql summary").focus()
    for key in ("Tab", "Tab", "Enter", "End", "#", "Escape", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent").startswith("Run")
    assert page.locator("[name=query]").input_value() == "ASK{}#"
