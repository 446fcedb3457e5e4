import csv
import re
from html import unescape

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pyoxigraph import RdfFormat, Store

import kgbot
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.graph.documents import document_graph
from kgbot.graph.saved import saved_queries
from kgbot.records import Document, Page, Span, Trait
from kgbot.server import marking
from kgbot.server.pages.charts import timeline
from kgbot.workspace.workspace import Workspace


def crawl(server, limit=400):
    """Every page that links lead to."""
    waiting, seen = ["/"], {"/"}
    while waiting:
        assert len(seen) < limit
        response = server.page(waiting.pop())
        assert response.ok, response.url
        if response.headers["Content-Type"].startswith("text/html"):
            yield response
            page = lxml.html.fromstring(response.text)
            page.make_links_absolute(response.url)
            for link in page.xpath("//a[not(@rel='nofollow')]/@href"):
                path = link.partition("#")[0].removeprefix(server.url)
                if path.startswith("/") and path not in seen and "format=" not in path:
                    seen.add(path)
                    waiting.append(path)


def test_no_link_is_broken_and_no_text_becomes_markup(server):
    pages = list(crawl(server))
    assert len(pages) > 50
    for response in pages:
        assert "<script>alert" not in response.text
        assert "<b>herbal" not in response.text
        assert not re.search(r'(src="(https?:)?//| style=")', response.text)


def test_pages_of_places_and_people(serving, tmp_path):
    (tmp_path / "tour.txt").write_text(
        "We went to Geneva in Switzerland with Professor John Tyndall, and crossed the Zorbel "
        "Glacier. Gentiana verna grows near Geneva."
    )
    kgbot.build([tmp_path / "tour.txt"], tmp_path / "kg", stages="people,places", jobs=1)
    with serving(tmp_path / "kg", "--workers", 2) as server:

        def page_of(pattern):
            [row] = server.sparql(f"SELECT ?it {{ {pattern} }} LIMIT 1").json()["results"][
                "bindings"
            ]
            return server.page(row["it"]["value"].removeprefix("https://kgbot.example")).text

        assert "Geneva" in server.page("/map").text
        assert "data-spots" in page_of("?it a kg:Place ; geo:lat ?latitude")
        assert "<mark>" in page_of("?it a kg:Place FILTER NOT EXISTS { ?it geo:lat ?latitude }")
        assert "<mark>" in page_of("?mention kg:person ?it")
        assert "Reported from" in page_of("?it kg:reportedFrom ?place")
        assert "Plants reported from here" in page_of("?taxon kg:reportedFrom ?it")
        assert 'class="mention person"' in page_of("?it a kg:PersonMention")
        assert server.page("/people").ok


def test_trait_table(copy_workspace, serving):
    workspace = Workspace.open(copy_workspace())
    document, analysis = (
        workspace.document("texts/herbal.txt"),
        workspace.analysis("texts/herbal.txt"),
    )
    [nettle] = [mention for mention in analysis.mentions if mention.name == "Urtica dioica"]
    traits = (
        Trait(0, 7, nettle, "leaf", "shape", "ovate", modifier="narrowly"),
        Trait(0, 7, nettle, "leaf", "shape", "cordate"),
        Trait(8, 14, nettle, "leaf", "length", "3-9 cm", minimum=30, maximum=90, unit="mm"),
        Trait(8, 14, nettle, "stem", "pubescence", "glabrous", negated=True),
    )
    triples = document_graph(document, replace(analysis, traits=traits), open_backbone())
    store = Store(str(workspace.snapshot))
    store.load(triples, RdfFormat.N_TRIPLES)
    store.flush()
    with serving(workspace.folder, "--workers", 2) as server:
        page = lxml.html.fromstring(server.page("/taxon/Plantae/species/Urtica_dioica").text)
    rows = [
        [cell.text_content() for cell in row][:-1]
        for row in page.xpath("//*[@id='traits']//tbody/tr")
    ]
    assert rows == [
        ["leaf", "shape", "narrowly ovate, cordate"],
        ["length", "3-9 cm"],
        ["stem", "pubescence", "not glabrous"],
    ]


def test_a_taxons_entries_lead_to_their_place(tmp_path, serving):
    text = "Preface.\n\n1. Bellis perennis L.\n\nLeaves <q>spatulate</q>; rays white."
    (tmp_path / "flora.txt").write_text(text, "utf-8")
    build(tmp_path / "flora.txt", tmp_path / "kg", jobs=1)
    with serving(tmp_path / "kg") as server:
        page = lxml.html.fromstring(server.page("/taxon/Plantae/species/Bellis_perennis").text)
        [link] = page.xpath("//*[@id='entries']//a")
        assert link.text_content() == "1. Bellis perennis L."
        assert "Leaves <q>spatulate</q>; rays white." in link.getparent().text_content()
        document = lxml.html.fromstring(server.page(link.get("href")).text)
    assert document.get_element_by_id(link.get("href").partition("#")[2]).text == "1. "


def test_a_graph_without_them_shows_none(server):
    page = server.page("/taxon/Plantae/species/Bellis_perennis").text
    assert not re.search('href="/map"|href="/people"|Traits|Reported from', page)


def test_taxon_page(server):
    page = lxml.html.fromstring(server.page("/taxon/Plantae/species/Bellis_perennis").text)
    text = " ".join(page.text_content().split())
    assert "5 mentions in 2 documents" in text
    assert "Gänseblümchen 1 mention by Berta Beispiel, 1902" in text
    assert "In one passage with Achillea millefolium" in text
    marked = [citation.xpath(".//mark/text()") for citation in page.find_class("citation")]
    assert marked[:2] == [["Bellis perennis"], ["daisy", "Bellis perennis"]]


def test_saved_queries_run_from_the_page(server):
    for name in saved_queries():
        assert server.page("/query", params={"saved": name}).ok, name
    page = server.page("/query", params={"saved": "who-wrote-of", "_plant": "daisy"}).text
    assert "Ann Example" in page


def test_results_are_neither_formulas_nor_script_links(server):
    query = """SELECT * { ?d kg:key "texts/herbal.txt" ; dcterms:title ?title
        BIND(<javascript:a()> AS ?link) }"""
    download = server.get("/query.csv", params={"query": query}).content.decode("utf-8-sig")
    assert next(csv.DictReader(download.splitlines()))["title"].startswith("'=A small")
    page = server.page("/query", params={"query": query}).text
    assert '"link">javascript:a()</td>' in page


def test_try_it_works_without_scripts(server):
    page = server.post("/try", files={"text": (None, "<b> & Urtica dioica L."), "file": ("", b"")})
    assert "/taxon/Plantae/species/Urtica_dioica" in page.text
    assert "<b> &" in unescape(page.text)
    assert "<b> &" not in page.text


@pytest.mark.parametrize(
    "query", ["part=0", "part=99", "part=x", "page=3", "at=99999999999999", "at=-1"]
)
def test_positions_outside_a_document(server, query):
    assert "The path went on" in server.page(f"/document/texts/long.txt?{query}").text


@given(st.text("ab \r\n", max_size=60), st.lists(st.integers(0, 60)), st.lists(st.integers(0, 60)))
def test_marking_keeps_every_word_at_its_offset(text, starts, page_starts):
    meaning = marking.Meaning("vernacular", "")
    marks = [marking.Mark(start, start + 4, meaning) for start in sorted(starts)]
    document = Document("d", text, pages=tuple(Page(start, 1) for start in sorted(page_starts)))
    shown = ""
    for paragraph in marking.paragraphs(document, Span(0, len(text)), marks):
        joined = "".join(piece.text for piece in paragraph.pieces)
        assert text.startswith(joined, paragraph.start)
        for piece in paragraph.pieces:
            assert not piece.mark or piece.mark.start <= piece.start < piece.mark.end
        shown += joined + " "
    assert shown.split() == text.split()


@pytest.mark.parametrize("unit", ["x", "word ", "A line.\n", "A paragraph.\r\n\r\n"])
def test_parts_cover_the_text(unit):
    text = unit * (200_000 // len(unit))
    parts = marking.parts(text)
    assert "".join(text[part.start : part.end] for part in parts) == text
    assert max(part.end - part.start for part in parts) <= marking.PART_SIZE * 1.2


@given(st.dictionaries(st.integers(0, 9999), st.integers(0, 1000), min_size=1))
def test_a_timeline_loses_no_mention(by_year):
    stems = timeline(by_year).stems
    assert sum(stem.count for stem in stems) == sum(by_year.values())
    assert all(0 <= stem.position <= 1 and 0 <= stem.height <= 1 for stem in stems)


def test_head_requests(server):
    response = server.request("HEAD", "/documents")
    assert (response.status_code, response.content) == (200, b"")


def test_pages_count_only_the_body_and_the_api_gives_the_section(serving, tmp_path):
    text = "Here grows Poa annua.\n\nINDEX\n\nBellis perennis, 7\nPoa annua and Urtica dioica, 3\n"
    (tmp_path / "flora.txt").write_text(text)
    kgbot.build(tmp_path / "flora.txt", tmp_path / "kg", jobs=1)
    with serving(tmp_path / "kg", "--workers", 2) as server:
        grass = server.page("/taxon/Plantae/species/Poa_annua").text
        assert "Here grows" in grass
        assert "Urtica" not in grass
        assert server.page("/taxon/Plantae/species/Bellis_perennis").status_code == 200
        assert re.search(r"\b1 (plant )?mention\b", server.page("/document/flora.txt").text)
        rows = server.post("/api/tag", json={"text": text}).json()
        assert [row["section"] for row in rows] == ["body", "index", "index", "index"]


def test_the_taxon_page_lists_folk_names(serving, tmp_path):
    text = "In Devon the foxglove (Digitalis purpurea) is called fairy thimbles by <script> people."
    (tmp_path / "lore.txt").write_text(text, "utf-8")
    kgbot.build(tmp_path / "lore.txt", tmp_path / "kg")
    with serving(tmp_path / "kg") as own:
        page = lxml.html.fromstring(own.page("/taxon/Plantae/species/Digitalis_purpurea").text)
        [row] = page.xpath("//*[@id='folk-names']//tbody/tr")
        name, language, region, quotation, _ = (cell.text_content() for cell in row)
        assert (name, language, region) == ("fairy thimbles", "English", "Devon")
        assert quotation.endswith("fairy thimbles by <script> people.")
        assert own.page(row.xpath(".//a/@href")[0]).ok
