"""Searching, the list of passages, reading and citing, in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

YARROW = "/taxon/Plantae/species/Achillea_millefolium"


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_text(name, exact=True).click()
    return download.value.path().read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("typed", "section", "found"),
    [
        ("Achillea millefolium L.", "plants", "Achillea millefolium"),
        ("A. millefolium", "plants", "Achillea millefolium"),
        ("Schafgarben", "plants", "Achillea millefolium"),
        ("Schafgabe", "plants", "Achillea millefolium"),
        ("Allium fictum", "names", "sp. nov."),
        ("Beisspiel Wanderung", "documents", "Eine Wanderung"),
        ("Tyndall", "people", "Tyndall"),
        ("Lausane", "places", "Lausanne"),
        ("Husten", "purposes", "cough"),
    ],
)
def test_one_search_finds_each_kind(page, library, typed, section, found):
    page.goto(f"{library.url}/search?q={typed}")
    expect(page.locator(f"#{section}")).to_contain_text(found)


def test_words_are_sought_in_the_entries_of_a_family(page, library):
    page.goto(f"{library.url}/search?q=cough")
    expect(page.locator("#total")).to_contain_text("2 passages")
    page.get_by_label("Only in what is said of").fill("Lamiaceae")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".citation")).to_have_text([re.compile("An infusion.*THYME", re.S)])


def test_a_list_counts_pages_narrows_and_downloads(page, library):
    page.goto(f"{library.url}/taxon/Plantae/genus/Achillea")
    expect(page.locator("#total")).to_have_text("63 mentions in 32 passages of 2 documents.")
    page.get_by_role("link", name="Next").first.click()
    expect(page.locator(".citation")).to_have_count(7)
    page.get_by_label("From").fill("1900")
    page.get_by_role("button", name="Narrow").click()
    expect(page.locator("#total")).to_contain_text("60 mentions")
    expect(page.locator(".undated")).to_contain_text("Left out: 3 mentions in 1 undated document")
    page.get_by_label("Name").last.select_option("Schafgarbe")
    page.get_by_role("button", name="Narrow").click()
    expect(page.locator("#total")).to_contain_text("30 mentions")
    rows = list(csv.DictReader(downloaded(page, "Download CSV").splitlines()))
    assert [(row["text"], row["page"]) for row in rows] == [
        ("Schafgarbe", str(number)) for number in range(11, 41)
    ]


def test_a_printed_page_is_reached_stays_in_view_and_is_cited(page, library):
    page.goto(f"{library.url}/document/walk.xml")
    page.get_by_role("textbox", name="Printed page").fill("33")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Am Tag 33")).to_be_in_viewport()
    page.get_by_text("Am Tag 35").evaluate("line => line.scrollIntoView()")
    expect(page.locator("#folio")).to_have_text("p. 35")
    expect(page.locator("#folio")).to_be_in_viewport()
    page.locator("#cite-here").press("Enter")
    expect(page.locator("#citation-text")).to_contain_text(
        "Beißpiel, Berta (1902). Eine Wanderung, p. 35."
    )
    assert "pages = {35}" in downloaded(page, "Download BibTeX")
    assert "SP  - 35" in downloaded(page, "Download RIS")
    # The link finds its passage by the words, also when the offset is no longer right.
    page.goto(re.sub(r"at=\d+", "at=0", page.locator("#citation-link").inner_text()))
    expect(page.locator("#quotation")).to_contain_text("Am Tag 35")


def test_quotations_are_clean_and_authors_in_their_order(page, library):
    page.goto(f"{library.url}/passages?q=linen")
    expect(page.locator(".citation")).to_contain_text("has fragrant leaves, which the housewife")
    page.goto(f"{library.url}/document/flora.txt")
    expect(page.locator(".author")).to_have_text(["Zoe Zeller", "Ann Example"])


@pytest.mark.parametrize("how", ["mouse", "keyboard", "touch"])
def test_a_name_shows_its_taxon_reasons_and_decider(open_page, library, how):
    page = open_page(has_touch=how == "touch")
    page.goto(f"{library.url}/document/herbal.txt")
    name = page.get_by_role("button", name="Rosmarinus officinalis")
    {"mouse": name.click, "keyboard": lambda: name.press("Enter"), "touch": name.tap}[how]()
    expect(page.get_by_role("dialog")).to_contain_text(
        re.compile("Salvia rosmarinus.*Reasons.+Decided by.*kgbot", re.S)
    )
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_links_out_follow_each_services_pattern(page, library):
    patterns = {
        "Catalogue of Life": r"https://www\.catalogueoflife\.org/data/taxon/64CZ9",
        "Search the Catalogue of Life": r"https://www\.catalogueoflife\.org/data/search\?q=Allium\+fictum",
        "NCBI": r"http://purl\.obolibrary\.org/obo/NCBITaxon_\d+",
        "Wikidata": r"http://www\.wikidata\.org/entity/Q\d+",
        "GeoNames": r"https://sws\.geonames\.org/2659994/",
    }
    found = {}
    for path in (YARROW, "/name/scientific/Allium_fictum", "/place/2659994"):
        page.goto(library.url + path)
        for link in page.locator("main a[href^=http]").all():
            found[link.inner_text().removesuffix(" ↗")] = link.get_attribute("href")
    assert found.keys() == patterns.keys()
    assert all(re.fullmatch(patterns[name], found[name]) for name in found), found
