from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.workspace.workspace import Workspace

HEADER = """<teiHeader><fileDesc><titleStmt><title>Jahrbuch</title>
<author><forename>Ida</forename><surname>Moos</surname></author></titleStmt>
<publicationStmt><date>2012</date></publicationStmt>
<sourceDesc><bibl><date>1895</date></bibl></sourceDesc></fileDesc></teiHeader>"""


def tei(body, doctype=""):
    return (
        f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}'
        f'<text xml:lang="de"><body>{body}</body></text></TEI>'
    )


def test_tei_notes_and_heads_cut_no_sentence(read, readable, page_of):
    body = """<pb n="VII"/><p>Hier <choice><sic>wäschst</sic><corr>wächst</corr></choice>
      Bellis<note>Nach Linné.</note><fw type="catch">peren</fw><pb n="8"/><fw>Rosa</fw>
      peren<lb break="no"/>nis<figure><head>Iris</head></figure> im Gras.</p><p>Ende.</p>"""
    book = read(tei(body), "a.xml")
    assert readable(book) == [
        "Hier wächst Bellis perennis im Gras.",
        "Nach Linné.",
        "Iris",
        "Ende.",
    ]
    pages = [page_of(book, words) for words in ("Bellis", "Gras", "Linné", "Iris", "Ende")]
    assert pages == [(1, "VII"), (2, "8"), (1, "VII"), (2, "8"), (2, "8")]
    assert (book.title, book.authors) == ("Jahrbuch", ("Ida Moos",))
    assert (book.date, book.declared_language) == ("1895", "de")


def test_tei_articles_have_their_own_authors(outcome, page_of):
    body = """<pb n="1"/><p>Vorwort</p>
      <div type="article" xml:id="eiger"><head>Am Eiger</head><byline>Von Karl Farn</byline>
      <p>Rosa <pb n="2"/>Iris</p></div>
      <div type="article" xml:lang="fr"><p>Acer</p></div><p>Register</p>"""
    documents, _ = outcome(tei(body), "a.tei")
    volume, signed, unsigned = documents.values()
    assert list(documents) == ["a.tei", "a.tei#eiger", "a.tei#2"]
    assert (volume.text, page_of(volume, "Register")) == ("Vorwort\n\nRegister", (2, "2"))
    assert (signed.title, signed.authors, signed.date) == ("Am Eiger", ("Karl Farn",), "1895")
    assert (unsigned.authors, unsigned.declared_language) == ((), "fr")
    assert (page_of(signed, "Rosa"), page_of(unsigned, "Acer")) == ((1, "1"), (2, "2"))


@given(st.lists(st.sampled_from(["pb", "word", "note", "p"]), max_size=30))
def test_every_word_keeps_its_page(read, page_of, steps):
    body, page, expected = "<pb/>start", 1, {}
    for number, step in enumerate(steps):
        word = f"w{number}x"
        page += step == "pb"
        markup = {"pb": "<pb/>{}", "word": " {}", "note": "<note>{}</note>", "p": "</p><p>{}"}
        body += markup[step].format(word)
        expected[word] = page
    book = read(tei(f"<p>{body}</p>"), "a.xml")
    assert {word: page_of(book, word)[0] for word in expected} == expected


def test_named_characters_need_no_dtd(read, tmp_path):
    dtd = tmp_path / "tei.dtd"
    dtd.write_text("this DTD would not parse")
    subset = f'<!ENTITY b "Bellis"><!ENTITY % iso SYSTEM "{dtd.as_uri()}"> %iso;'
    doctype = f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}" [{subset}]>'
    book = read(tei("<p>&b; Iso&euml;tes &amp; &own; <![CDATA[&auml;]]></p>", doctype), "a.xml")
    assert book.text == "Bellis Isoëtes & \ufffd &auml;"


def test_external_entities_are_never_loaded(outcome, tmp_path):
    (tmp_path / "other.txt").write_text("Rosa")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    documents, (problem,) = outcome(tei("<p>&x;</p>", doctype), "a.xml")
    assert not documents
    assert "external entity" in problem


def test_entity_expansion_and_nesting_are_limited(outcome):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert outcome(tei("<p>&e9;</p>", f'<!DOCTYPE TEI [<!ENTITY e0 "Rosa">{levels}]>'), "a.xml")[1]
    assert "depth" in outcome(tei("<hi>" * 3000 + "x" + "</hi>" * 3000), "a.xml")[1][0]
    assert "nested" in outcome("<div>" * 3000 + "Rosa", "a.html")[1][0]
    assert "nested" in outcome(tei("<note>x" * 1500 + "</note>" * 1500), "a.xml")[1][0]
    assert outcome("<font>" * 1500 + "Rosa", "a.html")[0]["a.html"].text == "Rosa"


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [("iso-8859-2", "iso-8859-2", "Róża"), ("utf-8", "cp1252", "Süß"), ("latin1", "utf-16", "Süß")],
)
def test_declared_encodings(read, declared, encoding, word):
    content = tei(f"<p>{word}</p>", f'\n<?xml version="1.0" encoding="{declared}"?>')
    assert read(content.encode(encoding), "a.xml").text == word


def test_taxpub(read, readable):
    content = """<article xmlns:tp="http://www.plazi.org/taxpub"><front><article-meta>
    <article-id pub-id-type="doi">10.1234/k.1</article-id>
    <title-group><article-title>On <italic>Rosa</italic></article-title></title-group>
    <contrib-group><contrib><name><surname>Moos</surname><given-names>Ida</given-names></name>
    </contrib><contrib contrib-type="editor"><name><surname>Farn</surname></name></contrib>
    </contrib-group><pub-date><year>2013</year></pub-date>
    <pub-date><day>2</day><month>11</month><year>2013</year></pub-date></article-meta></front>
    <body><p>(<tp:taxon-name><tp:taxon-name-part>R.</tp:taxon-name-part><tp:taxon-name-part
    >canina</tp:taxon-name-part><object-id>urn:x</object-id></tp:taxon-name>L.)<fig><caption>
    <p>A hip.</p></caption></fig> grows<xref ref-type="fn">a</xref>.</p></body></article>"""
    article = read(content, "a.xml")
    assert readable(article) == ["On Rosa", "(R. canina L.) grows.", "A hip."]
    assert (article.key, article.identifier) == ("a.xml", "10.1234/k.1")
    assert (article.title, article.authors, article.date) == (
        "On Rosa",
        ("Ida Moos",),
        "2013-11-02",
    )


def test_html(read, readable, page_of):
    content = """<!doctype html><html lang="en-GB"><title>Site</title><script>Rosa</script>
    <meta name="citation_title" content="Meadows"><meta name="author" content="Ida Moos">
    <meta name="citation_date" content="2020/05/03"><meta name="citation_doi" content="10.1234/x">
    <nav>Iris</nav><h1>Daisies</h1><p><i>Bel<span class="pagenum">[Pg 5]</span>lis</i>
    <span class="sidenote">Lawns</span> perennis<sup>1</sup><br><br>Acer
    <table><tr><td>Rosa<td>alba</table><p class="reference">Salvia pratensis</html>Last"""
    page = read(content, "no-suffix")
    assert readable(page) == [
        "Daisies", "Bellis perennis¹", "Lawns", "Acer", "Rosa | alba", "Salvia pratensisLast",
    ]  # fmt: skip
    assert (page.title, page.authors, page.date) == ("Meadows", ("Ida Moos",), "2020-05-03")
    assert (page.declared_language, page.identifier) == ("en", "10.1234/x")
    assert page_of(page, "perennis") == (1, "5")


def test_docx(read, readable, page_of, zipped):
    word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = """<w:p><w:r><w:t>Bel</w:t></w:r> <w:r><w:t>lis</w:t>
    <w:footnoteReference w:id="2"/></w:r>
    <w:del><w:r><w:delText>annua</w:delText></w:r></w:del><w:r><w:lastRenderedPageBreak/>
    <w:t xml:space="preserve"> perennis</w:t></w:r></w:p><w:tbl><w:tr><w:tc><w:p><w:r>
    <w:t>Rosa</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>alba</w:t></w:r></w:p></w:tc>
    </w:tr></w:tbl>"""
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Daisy.</w:t></w:r></w:p></w:footnote>'
    parts = {
        "word/document.xml": f"<w:document {word}><w:body>{body}</w:body></w:document>",
        "word/footnotes.xml": f"<w:footnotes {word}>{note}</w:footnotes>",
        "docProps/core.xml": "<core><title>Notes</title><creator>Ida Moos</creator></core>",
    }
    notes = read(zipped(parts), "a.docx")
    assert readable(notes) == ["Bellis perennis", "Daisy.", "Rosa | alba"]
    assert [page_of(notes, words)[0] for words in ("Bellis", "perennis", "Daisy")] == [1, 2, 1]
    assert (notes.title, notes.authors) == ("Notes", ("Ida Moos",))


def test_epub_follows_its_spine(read, page_of, zipped):
    contents = """<package><metadata><title>Flora</title><creator>Ida Moos</creator>
    <date>1895</date><language>de</language></metadata><manifest><item id="a" href="a%20b.xhtml"/>
    <item id="z" href="z.xhtml"/></manifest>
    <spine><itemref idref="z"/><itemref idref="a"/></spine></package>"""
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="o/c.opf"/></container>',
        "o/c.opf": contents,
        "o/a b.xhtml": "<html><head><title/></head><body><p>Iris</p></body></html>",
        "o/z.xhtml": '<html><body><span epub:type="pagebreak" title="iv"/>Rosa</body></html>',
    }
    book = read(zipped(parts), "a.epub")
    assert (book.text, page_of(book, "Iris")) == ("Rosa\n\nIris", (1, "iv"))
    assert (book.title, book.authors, book.date) == ("Flora", ("Ida Moos",), "1895")


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>{}</span>",
        '<span style="color: red; DISPLAY : none">{}</span>',
        '<span style="visibility:hidden"><b>{}</b></span>',
        '<span class="x draft">{}</span>',
        '<i id="old">{}</i>',
    ],
)
def test_html_leaves_out_hidden_text(read, hidden):
    sheet = "<style>/* notes */ @import 'a.css'; .draft, i#old { display: none }</style>"
    page = read(f"{sheet}<p>Bellis {hidden.format('annua ')}perennis", "a.html")
    assert page.text == "Bellis perennis"


def test_html_keeps_what_some_readers_see(read, readable, page_of):
    content = """<style>@media print {.web {display: none}} .tab, .pagenum {display: none}
    .tab.open {display: block}</style><body style="display: none"><p class="web">Rosa
    <p class="tab open">Iris<p hidden="until-found"><span class="pagenum">5</span>Acer
    <p aria-hidden="true">Poa"""
    page = read(content, "a.html")
    assert (readable(page), page_of(page, "Acer")) == (["Rosa", "Iris", "Acer", "Poa"], (1, "5"))


def test_tei_sections(read, sections):
    content = """<TEI><text><front><titlePage>Flora</titlePage><div type="contents"><p>Roses 1</p>
    </div><div><p>Preface<note>Thanks</note></p></div></front><body><p>Rosa</p><listBibl>
    <bibl>Gray</bibl></listBibl><p>Iris</p></body><back><div1 type="Index"><p>Acer</p><p>Poa</p>
    </div1><div type="index"/><p>Appendix</p>
    <div type="colophon">Printed</div></back></text></TEI>"""
    assert sections(read(content, "a.xml")) == [
        ("front", "Flora"),
        ("contents", "Roses 1"),
        ("bibliography", "Gray"),
        ("index", "Acer\n\nPoa"),
        ("back", "Printed"),
    ]


@given(st.lists(st.sampled_from(["index", "contents", "chapter", "close", "note"]), max_size=25))
def test_every_word_keeps_its_section(read, steps):
    body, kinds, expected = "start", ["body"], {}
    for number, step in enumerate(steps):
        word = f"w{number}x"
        if step == "note":
            body += f"<note>{word}</note>"
        elif step == "close" and kinds[1:]:
            body += f"</div>{word}"
            kinds.pop()
        else:
            body += f'<div type="{step}">{word}'
            kinds.append(step if step in ("index", "contents") else kinds[-1])
        expected[word] = kinds[-1]
    book = read(tei(body + "</div>" * len(kinds[1:])), "a.xml")
    found = dict.fromkeys(expected, "body")
    for section in book.sections:
        found |= dict.fromkeys(book.text[section.start : section.end].split(), section.kind)
    assert found == expected
    assert all(one.end <= other.start for one, other in pairwise(book.sections))


def test_jats_sections(read, sections):
    content = """<article><front><article-meta><abstract>Rosa</abstract></article-meta></front>
    <back><ack><p>Thanks</p></ack><ref-list><title>Works</title><ref>Gray</ref></ref-list>
    <app>Iris</app></back></article>"""
    assert sections(read(content, "a.xml")) == [
        ("back", "Thanks"),
        ("bibliography", "Works\n\nGray"),
    ]


def test_html_sections(read, sections):
    content = """<nav>Home</nav><nav role="doc-toc">Roses</nav><p>Rosa</p>
    <section epub:type="backmatter index">Acer</section><ol role="doc-bibliography"><li>Gray</ol>"""
    page = read(content, "a.html")
    assert sections(page) == [("contents", "Roses"), ("index", "Acer"), ("bibliography", "Gray")]
    assert "Home" not in page.text


def test_epub_sections(read, sections, zipped):
    items = "".join(f'<item id="{name}" href="{name}.html"/>' for name in "abc")
    spine = "".join(f'<itemref idref="{name}"/>' for name in "abc")
    guide = '<reference type="toc" href="b.html#x"/><reference type="index" href="c.html"/>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="c.opf"/></container>',
        "c.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine>"
        f"<guide>{guide}</guide></package>",
        "a.html": '<body epub:type="frontmatter titlepage">Flora</body>',
        "b.html": "<p>Rosa</p>",
        "c.html": "<p>Acer</p>",
    }
    assert sections(read(zipped(parts), "a.epub")) == [("front", "Flora"), ("index", "Acer")]


def test_sections_come_back_from_workers_and_the_workspace(cli, sections, tmp_path):
    (tmp_path / "a.xml").write_text(tei('<p>Rosa canina</p><div type="index">Poa annua</div>'))
    assert cli("build", tmp_path / "a.xml", "-w", tmp_path / "kg").returncode == 0
    stored = Workspace.open(tmp_path / "kg").document("a.xml")
    assert sections(stored) == [("index", "Poa annua")]
