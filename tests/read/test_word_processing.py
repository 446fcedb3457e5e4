import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OPEN = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
    for prefix in ("office", "text", "style", "table", "fo")
)
WORD_STYLES = """
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Draft"><w:basedOn w:val="Secret"/></w:style>
<w:style w:styleId="Verzeichnis2"><w:name w:val="toc 2"/></w:style>
<w:style w:styleId="Index1"><w:name w:val="index 1"/></w:style>"""
OPEN_STYLES = """
<style:style style:name="Secret"><style:text-properties text:display="none"/></style:style>
<style:style style:name="Draft" style:parent-style-name="Secret"/>
<style:style style:name="Sign"><style:text-properties style:font-name="Symbol"/></style:style>
<style:style style:name="Up"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="New"><style:paragraph-properties fo:break-before="page"/></style:style>"""


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def styled(style, runs):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


@pytest.fixture
def docx(read, zipped):
    def docx(body):
        parts = {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{WORD_STYLES}</w:styles>",
        }
        return read(zipped(parts), "a.docx")

    return docx


@pytest.fixture
def odt(read, zipped):
    def odt(body):
        text = f"<office:body><office:text>{body}</office:text></office:body>"
        parts = {
            "content.xml": f"<office:document-content {OPEN}>{text}</office:document-content>",
            "styles.xml": f"<office:document-styles {OPEN}>{OPEN_STYLES}</office:document-styles>",
            "meta.xml": "<m><meta><title>Notes</title><initial-creator>Ida Moos</initial-creator>"
            "<creator>Karl Farn</creator><language>de-CH</language></meta></m>",
        }
        return read(zipped(parts), "a.odt")

    return odt


@pytest.mark.parametrize(
    ("properties", "text"),
    [
        ("<w:vanish/>", "Poa annua"),
        ('<w:rStyle w:val="Draft"/>', "Poa annua"),
        ('<w:rStyle w:val="Draft"/><w:vanish w:val="0"/>', "Poa cf. annua"),
        ("<w:webHidden/>", "Poa cf. annua"),
    ],
)
def test_docx_leaves_out_hidden_text(docx, properties, text):
    shown = f"<w:p>{run('Poa ')}{run('cf. ', properties)}{run('annua')}</w:p>"
    assert docx(shown + styled("Draft", run("Rosa"))).text == text


@pytest.mark.parametrize(
    "sign",
    [
        '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>',
        '<w:r><w:sym w:font="Symbol" w:char="00B4"/></w:r>',
        run("´", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'),
        run("\uf0b4", '<w:rFonts w:ascii="Symbol"/>'),
    ],
)
def test_docx_keeps_a_hybrid_sign_in_the_symbol_font(docx, sign):
    body = f"<w:p>{run('Mentha ')}{sign}{run(' piperita´s')}</w:p>"
    assert docx(body).text == "Mentha × piperita´s"


def test_docx_sections(docx, sections):
    gallery = '<w:docPartObj><w:docPartGallery w:val="Bibliographies"/></w:docPartObj>'
    body = styled("Verzeichnis2", run("Roses")) + styled("Verzeichnis2", run("Irises"))
    body += styled("Normal", run("Rosa")) + styled("Index1", run("Acer"))
    body += f"<w:sdt><w:sdtPr>{gallery}</w:sdtPr><w:sdtContent><w:p>{run('Gray')}</w:p>"
    assert sections(docx(body + "</w:sdtContent></w:sdt>")) == [
        ("contents", "Roses\n\nIrises"),
        ("index", "Acer"),
        ("bibliography", "Gray"),
    ]


def test_millions_of_empty_paragraphs_are_refused_unparsed(outcome, case_files, zipped):
    page = b"<html>" + b"<p>" * 1_000_000
    files = {
        "a.docx": (case_files / "empty-paragraphs.docx").read_bytes(),
        "a.html.gz": gzip.compress(page),
        "a.zip": zipped({"a.html": page}),
    }
    for name, content in files.items():
        (problem,) = outcome(content, name)[1]
        assert "tags, past the limit" in problem


def test_odt(odt, readable, page_of, sections):
    notes = odt(
        """<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
        <text:table-of-content><text:index-body><text:p>Mints<text:tab/>1</text:p></text:index-body>
        </text:table-of-content><text:p>Mentha<text:s/><text:span text:style-name="Sign"
        >´</text:span> <text:span text:style-name="Draft">hidden</text:span>piperita<text:note
        ><text:note-citation>1</text:note-citation><text:note-body><text:p>A mint.</text:p>
        </text:note-body></text:note><office:annotation><text:p>Check</text:p></office:annotation>
        <text:soft-page-break/>grows<text:span text:style-name="Up">2</text:span></text:p>
        <text:section text:display="none"><text:p>Hidden</text:p></text:section>
        <text:p text:style-name="New"><text:soft-page-break/>Herbs</text:p><table:table>
        <table:table-row><table:table-cell><text:p>Rosa</text:p></table:table-cell>
        <table:table-cell><text:p>alba</text:p></table:table-cell></table:table-row></table:table>"""
    )
    assert readable(notes) == [
        "Mints 1",
        "Mentha × piperita grows²",
        "A mint.",
        "Herbs",
        "Rosa | alba",
    ]
    assert [page_of(notes, words)[0] for words in ("Mentha", "grows", "A mint", "Herbs")] == [
        1,
        2,
        1,
        3,
    ]
    assert (notes.title, notes.authors, notes.declared_language) == ("Notes", ("Ida Moos",), "de")
    assert sections(notes) == [("contents", "Mints 1")]


def test_an_odt_with_a_password_says_so(outcome, zipped):
    parts = {"content.xml": b"\x93\x01", "META-INF/manifest.xml": "<m><encryption-data/></m>"}
    assert "password" in outcome(zipped(parts), "a.odt")[1][0]


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "no-suffix"])
def test_rtf(read, readable, sections, name):
    content = r"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\froman Times;}
{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset238 Arial CE;}}{\colortbl;\red0;}
{\stylesheet{\s0 Normal;}{\s5 toc 1;}}{\info{\title Bl\'fcten}{\author Ida Moos}{\operator K}}
{\header Meadows}\pard\s5 Mints\tab 1\par\pard Mentha {\f1 \'b4} {\v hidden }pipe
rita{\super\chftn{\footnote\pard {\f2 R\'f3\'bfa}.}}{\deleted gone}{\*\annotation Check}
{\field{\*\fldinst HYPERLINK "a"}{\fldrslt  grows}}{\super 2}{\pict\bin3 }{\ab}\par
\trowd Rosa\cell \{alba\}\cell\row}"""
    notes = read(content, name)
    assert readable(notes) == ["Mints 1", "Mentha × piperita grows²", "Róża.", "Rosa | {alba}"]
    assert (notes.title, notes.authors) == ("Blüten", ("Ida Moos",))
    assert sections(notes) == [("contents", "Mints 1")]


@given(st.text(st.characters(categories=["L", "N", "P"]), min_size=1), st.sampled_from([0, 1, 2]))
def test_rtf_spells_every_character(read, text, stand_ins):
    units = memoryview(text.encode("utf-16")[2:]).cast("h")
    spelled = "".join(rf"\u{unit} " + r"\'3f" * stand_ins for unit in units)
    assert read(rf"{{\rtf1\uc{stand_ins} {spelled}}}", "a.rtf").text == text


@given(st.lists(st.sampled_from([*"{}\\'a 0", r"\u-9", r"\u55357", r"\bin9", r"\*", r"\footnote"])))
def test_damaged_rtf_gets_a_cause(outcome, pieces):
    documents, problems = outcome(r"{\rtf1 " + "".join(pieces) + "}", "a.rtf")
    assert not any("its reader failed" in problem for problem in problems)
    assert problems or documents["a.rtf"].text.encode()
