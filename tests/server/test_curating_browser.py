"""Curating in Chromium, by two curators at once."""

import re

import pytest
from playwright.sync_api import expect

import kgbot
from kgbot.workspace.workspace import Workspace

NAME = "Scutellaria imaginaria"
FLORA = f"""1. Bellis perennis L.

Leaves spatulate. It is true that a zorb grows by it, and {NAME} L. in the shade of walls.

Children bring {NAME} L. from the mill, with Devil's-zorb and with a zorb from the lake.

2. Urtica dioica L.

Leaves stinging. On the summit {NAME} L. is found, and Drosera rotundifolia L. in the bog.

3. Poa annua L.

Leaves flat. A zorbing child may tread on it.
"""
EPITHETS = "absurda commenticia dubiosa fabulosa fictissima inventata mendosa nugatoria perficta"
OTHERS = [f"Bellis {epithet}" for epithet in (*EPITHETS.split(), "somniata", "vanissima")]
WALK = "\n\n".join(
    [f"On day {day} of the walk we saw {NAME} L. again." for day in range(105)]
    + [f"By the road there grows {name} L. in plenty." for name in OTHERS]
)


@pytest.fixture(scope="module")
def _books(tmp_path_factory, serving):
    root = tmp_path_factory.mktemp("curating")
    (root / "flora.txt").write_text(FLORA)
    (root / "walk.txt").write_text(WALK)
    kgbot.build([root / "flora.txt", root / "walk.txt"], root / "kg", jobs=1)
    with serving(root / "kg", "--workers", 2) as server:
        yield server


@pytest.fixture
def books(_books):
    yield _books
    for decision in decisions(_books):
        _books.post(f"/api/decisions/{decision.id}/undo", json={})
    _books.wait_until('?m kg:text "Drosera rotundifolia" FILTER NOT EXISTS { ?d a kg:Decision }')


def decisions(server):
    return Workspace.open(server.folder).decisions.active()


def deeds(server):
    return [(each.curator, each.action, each.name, each.scope) for each in decisions(server)]


def tab_of(curator, page, address):
    """A further tab of the same browser, once it shows how the first mention stands."""
    tab = page.context.new_page()
    tab.goto(address)
    tab.get_by_label("Curator").fill(curator)
    tab.locator("[name=mention]:checked").focus()
    expect(scope(tab, "All")).to_contain_text("mention")
    return tab


def scope(page, title):
    return page.locator(".scopes label").filter(has=page.get_by_text(title, exact=True))


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
    page.wait_for_function("!document.querySelector('#review') || location.search.includes('at=')")


def link_by_name(page, name):
    page.keyboard.press("l")
    page.keyboard.insert_text(name)
    press_and_load(page, "Enter")


def test_a_stale_decision_is_refused_and_both_curators_are_told(page, books):
    ann, bob = (tab_of(curator, page, f"{books.url}/review") for curator in ("Ann", "Bob"))
    link_by_name(ann, "salvia verbenaca")
    bob.keyboard.press("c")
    expect(bob.locator("#outcome")).to_contain_text(
        re.compile("has changed since you saw it.* Ann linked .* to Salvia verbenaca")
    )
    assert deeds(books) == [("Ann", "relink", NAME, "queue")]
    expect(scope(bob, "This entry of the queue")).to_contain_text("Overrules in 108 mentions: Ann")
    press_and_load(bob, "x")
    expect(bob.locator("#outcome")).to_contain_text("overrules this: Ann linked")
    # Bob typed his name last, and Ann's tab has been loaded anew since.
    press_and_load(ann, "c")
    assert [deed[0] for deed in deeds(books)] == ["Ann", "Bob", "Ann"]
    expect(ann.locator("#news")).to_contain_text("Bob has overruled your decision")
    ann.get_by_role("button", name="Noted").click()
    books.wait_until('?d kg:action "confirm"')
    ann.goto(f"{books.url}/decisions?q=imaginaria")
    later, earlier = ann.locator("#history > li").all()[:2]
    expect(later).to_contain_text(
        re.compile(r"Bob rejected.*Holds for 108 mentions.*Overrules", re.S)
    )
    expect(earlier).to_contain_text(re.compile(r"Overruled by decision \d+ by Bob in 108 mentions"))
    expect(earlier.locator("blockquote")).to_contain_text(re.compile("shade of walls.*flora", re.S))
    expect(ann.locator("#news")).to_be_hidden()


def test_a_wide_decision_spares_a_narrow_one_and_says_so_first(page, books):
    ann, bob = (tab_of(curator, page, f"{books.url}/review") for curator in ("Ann", "Bob"))
    counts = {"This passage": 1, "This entry of the book": 2, "This book": 3, "All": 108}
    for title, count in counts.items():
        expect(scope(ann, title)).to_contain_text(re.compile(rf"\b{count} mention"))
    for key in ("ArrowDown", "o"):
        ann.keyboard.press(key)
    link_by_name(ann, "Salvia glutinosa")
    expect(ann.locator(".decided")).to_contain_text("Children bring")
    expect(ann.locator("label:has([name=mention]:checked)")).to_contain_text("On the summit")
    bob.keyboard.press("a")
    bob.keyboard.press("x")
    expect(bob.locator("#outcome")).to_contain_text("now 107, not 108")
    expect(scope(bob, "All")).to_contain_text("1 more keep a narrower decision")
    press_and_load(bob, "x")
    books.wait_until(
        f'{{ SELECT (COUNT(*) AS ?n) {{ ?m a kg:Mention; kg:text "{NAME}" }} }} FILTER (?n = 1)'
    )
    assert books.ask(f'?m kg:text "{NAME}"; kg:taxon/skos:prefLabel "Salvia glutinosa"')


def test_the_queue_skips_nothing_while_it_shrinks(page, books):
    page = tab_of("Ann", page, f"{books.url}/review?q=bellis")
    for name in OTHERS[:9]:
        expect(page.locator("h1")).to_have_text(name)
        press_and_load(page, "x")
    books.wait_until(f'FILTER NOT EXISTS {{ ?m kg:text "{OTHERS[8]}" }}')
    press_and_load(page, "c")
    expect(page.locator("h1")).to_have_text(OTHERS[10])
    # Another curator undoes her last decision, so her key means the one before.
    books.post(f"/api/decisions/{decisions(books)[-1].id}/undo", json={"curator": "Bob"})
    press_and_load(page, "u")
    expect(page.locator("h1")).to_have_text(OTHERS[8])
    expect(page.locator("#news")).to_contain_text("Bob has undone your decision")
    assert [deed[2] for deed in deeds(books)] == OTHERS[:8]


def test_a_decision_can_be_changed_after_going_back(page, books):
    page = tab_of("Ann", page, f"{books.url}/review")
    page.evaluate("addEventListener('pageshow', (event) => (window.wasCached = event.persisted))")
    press_and_load(page, "c")
    page.go_back(wait_until="commit")
    page.wait_for_function("window.wasCached")
    page.keyboard.press("x")
    books.wait_until('?d kg:action "reject"')
    assert deeds(books) == [("Ann", "confirm", NAME, "queue"), ("Ann", "reject", NAME, "queue")]


def test_every_mention_is_listed_and_any_name_can_be_found_and_withheld(page, books):
    page.goto(f"{books.url}/review")
    expect(page.locator("[name=mention]")).to_have_count(100)
    press_and_load(page, "n")
    expect(page.locator("[name=mention]")).to_have_count(8)
    page.get_by_label("A name in the queue").fill("drosera")
    press_and_load(page, "Enter")
    page.get_by_role("link", name="all mentions of “Drosera rotundifolia”").click()
    expect(page.locator("#standing")).to_contain_text(
        "Linked to Drosera rotundifolia (Droseraceae)"
    )
    press_and_load(page, "c")
    page.goto(f"{books.url}/taxon/Plantae/species/Drosera_rotundifolia")
    page.on("dialog", lambda dialog: dialog.accept() if "Passages" in dialog.message else None)
    page.get_by_text("Withhold this plant…").click()
    page.get_by_role("button", name="Withhold this plant").click()
    expect(page.locator("#history")).to_contain_text("withheld a name")
    assert "Drosera" not in page.content()
    assert "0 decisions" in books.page("/decisions?q=drosera").text
    # The mention that shared its sentence is neither listed nor counted.
    page = tab_of("Ann", page, f"{books.url}/review")
    expect(scope(page, "All")).to_contain_text("107 mentions")
    assert "summit" not in page.content()


def test_selecting_only_offers_the_form_and_each_selection_gets_a_fresh_one(page, books):
    page.goto(f"{books.url}/document/flora.txt")
    page.evaluate("find('spatulate')")
    expect(page.locator("#curate")).to_contain_text("spatulate")
    expect(page.locator("#verdict")).to_be_hidden()
    page.keyboard.press("d")
    scope(page, "All").click()
    page.get_by_label("Link to another plant").fill("Poa annua")
    page.keyboard.press("Enter")
    expect(page.locator("#accept")).to_be_focused()
    page.evaluate("find('Urtica dioica')")
    expect(page.locator("#standing")).to_contain_text("Linked to Urtica dioica")
    expect(page.locator("#accept")).to_have_text("Confirm the link")
    expect(page.get_by_label("Link to another plant")).to_have_value("")
    expect(page.get_by_label("This passage")).to_be_checked()
    page.keyboard.press("Escape")
    expect(page.locator("#verdict")).to_be_hidden()
    page.evaluate("find('Drosera rotundifolia')")
    page.locator("#curate").click()
    expect(page.locator("#accept")).to_have_text("Confirm the link")
    page.get_by_label("Kind of name").select_option("vernacular name")
    page.get_by_role("button", name="Change the kind").click()
    books.wait_until(
        '?m kg:label "en_species"; kg:taxon/skos:prefLabel "Drosera rotundifolia"; kg:decision ?d'
    )


def test_find_whole_words_and_add_them_once(page, books):
    page.goto(f"{books.url}/document/flora.txt")
    page.get_by_text("Curate", exact=True).first.click()
    page.get_by_label("Words in this part").fill("rue")
    page.keyboard.press("Enter")
    assert page.locator("#sought").evaluate("field => field.validationMessage")
    page.get_by_label("Words in this part").fill("zorb")
    page.keyboard.press("Enter")
    expect(page.locator("#hits")).to_contain_text("1 of 3")
    assert page.evaluate("[...CSS.highlights.get('hit')].map(String)") == ["zorb"] * 3
    page.get_by_label("Previous hit").click()
    expect(page.locator("#hits")).to_contain_text("3 of 3")
    page.locator("#curate").click()
    expect(scope(page, "This book")).to_contain_text("2 mentions")
    scope(page, "This book").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Add", exact=True).dblclick()
    expect(page.locator("#text .mention", has_text=re.compile("^zorb$"))).to_have_count(2)
    assert deeds(books) == [("anonymous", "add", "zorb", "book")]
    page.goto(f"{books.url}/decisions")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as training data").click()
    assert download.value.path().read_text().count("zorb\tB-en_species") == 1


def test_offsets_hold_after_line_ends_and_astral_letters(page, writable):
    page.goto(f"{writable.url}/document/texts/herbal.txt")
    page.evaluate("find('stands')")
    page.locator("#curate").click()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#text .mention.unlinked", has_text="stands")).to_be_visible()


def test_review_asks_for_the_token_behind_a_proxy(page, writable):
    page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
    page.goto(f"{writable.url}/review")
    expect(page.locator("#outcome")).to_contain_text("token")
    page.get_by_label("Token").fill("open-sesame")
    page.get_by_role("button", name="Not a plant").click()
    expect(page.locator("#history")).to_contain_text("rejected")
