"""The pages in Chromium, by keyboard wherever a user could."""

import json
import re

from playwright.sync_api import expect


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_from_search_to_taxon_to_passage(page, server):
    page.goto(server.url)
    page.keyboard.press("/")
    page.keyboard.type("gentiana lu")
    expect(page.get_by_role("option")).to_have_text([re.compile("Gentiana lutea")])
    page.keyboard.press("ArrowDown")
    press_and_load(page, "Enter")
    expect(page.locator("h1")).to_contain_text("Gentiana lutea")
    page.get_by_role("link", name="in context").click()
    expect(page.locator(":target")).to_have_text("Gentiana lutea")
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(".pager").first).to_contain_text("Part 2 of 2")
    page.wait_for_load_state()
    press_and_load(page, "p")
    expect(page.locator(".pager").first).to_contain_text("Part 1 of 2")


def test_try_a_text_and_a_dropped_file(page, server):
    page.goto(f"{server.url}/try")
    page.get_by_label("Text").fill("Here grows Urtica dioica L. in plenty.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".mention")).to_have_text("Urtica dioica")
    files = page.evaluate_handle(
        """() => { const files = new DataTransfer();
        files.items.add(new File(["We found Bellis perennis L. there."], "note.txt"));
        return files }"""
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator(".mention")).to_have_text("Bellis perennis")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON").click()
    [row] = json.loads(download.value.path().read_text())
    assert (row["document"], row["accepted_name"]) == ("note.txt", "Bellis perennis")
