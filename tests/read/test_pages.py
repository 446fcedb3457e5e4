import io
import shutil

import pypdfium2
import pytest

from kgbot.read.paging import Sheet, bind

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no tesseract program")

PAGES = [
    ["Meadow Flora 11", "In the short grass of the lawn we find Bellis"],
    ["12 Meadow Flora", "perennis, and on the dry bank beside it Sal-", "via pratensis grows."],
    ["Meadow Flora 13", "Rosa canina climbs in all the hedges there."],
]
TEXT = (
    "In the short grass of the lawn we find Bellis\nperennis, and on the dry bank beside it Sal-\n"
    "via pratensis grows."
)


def each(template, items):
    return "".join(template.format(item) for item in items)


def layout(root, page, line, word):
    lines = ([each(word, text.split()) for text in lines] for lines in PAGES)
    return root.format(each(page, (each(line, texts) for texts in lines)))


def pdf(pages, info=""):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<<{info}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for lines in pages:
        stream = "BT /F 12 Tf 18 TL 20 100 Td " + each("({}) Tj T* ", lines) + "ET"
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 320 130]{font}{contents}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    kids = each("{} 0 R ", range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode()


def scanned(kind, pages=PAGES):
    first, *others = (page.render(scale=4).to_pil() for page in pypdfium2.PdfDocument(pdf(pages)))
    stream = io.BytesIO()
    first.save(stream, kind, save_all=True, append_images=others, resolution=288)
    return stream.getvalue()


def mixed():
    document, stream = pypdfium2.PdfDocument(pdf(PAGES[:2])), io.BytesIO()
    document.import_pages(pypdfium2.PdfDocument(scanned("PDF", PAGES[2:])))
    document.save(stream)
    return stream.getvalue()


LAYOUTS = {
    "alto.xml": layout(
        "<alto>{}</alto>",
        "<Page><TextBlock>{}</TextBlock></Page>",
        "<TextLine>{}</TextLine>",
        '<String CONTENT="{}"/>',
    ).replace('"Sal-"/>', '"Sal"/><HYP CONTENT="-"/>'),
    "page.xml": layout(
        "<PcGts>{}</PcGts>",
        "<Page><TextRegion>{}</TextRegion></Page>",
        "<TextLine><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>",
        "{} ",
    ),
    "abbyy.xml": layout(
        "<document>{}</document>",
        "<page><par>{}</par></page>",
        "<line><formatting>{}</formatting></line>",
        "<charParams>{}</charParams>\n<charParams> </charParams>",
    ),
    "djvu.xml": layout(
        "<DjVuXML>{}</DjVuXML>",
        "<OBJECT><PARAGRAPH>{}</PARAGRAPH></OBJECT>",
        "<LINE>{}</LINE>",
        "<WORD>{}</WORD>",
    ),
    "a.hocr": layout(
        "<html>{}</html>",
        "<div class='ocr_page'>{}</div>",
        "<span class='ocr_line'>{}</span>",
        "<span class='ocrx_word'>{}</span>",
    ),
    "a.pdf": pdf(PAGES),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_sentences_run_on_over_the_page(read, page_of, name):
    book = read(LAYOUTS[name], name)
    assert book.text.startswith(TEXT)
    assert "Meadow" not in book.text
    assert [page_of(book, words) for words in ("Bellis", "Rosa")] == [(1, "11"), (3, "13")]


def test_page_xml_follows_its_reading_order_and_region_types(read, page_of):
    regions = {"b": ("paragraph", "osa"), "c": ("drop-capital", "R"), "d": ("paragraph", "Iris")}
    regions |= {"h": ("header", "Acer"), "n": ("page-number", "— 9 —")}
    content = '<ReadingOrder><OrderedGroup><RegionRefIndexed regionRef="b" index="2"/>'
    content += '<RegionRefIndexed regionRef="c" index="1"/></OrderedGroup></ReadingOrder>'
    for name, (kind, text) in regions.items():
        content += f'<TextRegion id="{name}" type="{kind}"><TextEquiv><Unicode>{text}</Unicode>'
        content += "</TextEquiv></TextRegion>"
    page = read(f"<PcGts><Page>{content}</Page></PcGts>", "a.xml")
    assert (page.text, page_of(page, "Rosa")) == ("Rosa\n\nIris", (1, "9"))


def test_a_blank_ocr_page_is_no_failure(read):
    assert read("<alto><Page/></alto>", "a.xml").text == ""


@pytest.mark.parametrize("heading", ["{n} {name}", "{name} {n}", "Plate {n}"])
def test_a_heading_on_each_page_keeps_its_name(heading):
    names = ["Rosa canina", "Iris pumila", "Acer rubrum", "Poa annua"]
    sheets = [
        Sheet(
            [heading.format(n=n, name=name), name if "Plate" in heading else "", f"Note {name[0]}."]
        )
        for n, name in enumerate(names, 1)
    ]
    assert all(name in bind(sheets, "a").text for name in names)


def test_a_repeated_line_stays_once():
    sheets = [Sheet(["Rosa canina", f"About its {part}."]) for part in ("root", "leaf", "fruit")]
    assert bind(sheets, "a").text.count("Rosa canina") == 1


def test_pdf_fields(read):
    info = (
        "/Title(Meadows)/Author(Ida Moos; Karl Farn)/Subject(doi:10.1234/x.)/CreationDate(D:2020)"
    )
    book = read(pdf(PAGES, info), "a.pdf")
    assert (book.title, book.authors) == ("Meadows", ("Ida Moos", "Karl Farn"))
    assert (book.identifier, book.date) == ("10.1234/x", None)


@needs_tesseract
@pytest.mark.parametrize("kind", ["TIFF", "PDF", "mixed"])
def test_scans_go_through_ocr(read, page_of, kind):
    book = read(mixed() if kind == "mixed" else scanned(kind), "scan")
    assert page_of(book, "Rosa canina") == (3, "13")
    assert "Bellis\nperennis" in book.text


def test_without_tesseract_scans_say_what_to_install(outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for content in (scanned("PNG", PAGES[:1]), scanned("PDF")):
        documents, (problem,) = outcome(content, "scan")
        assert not documents
        assert "apt install tesseract-ocr" in problem
    documents, (problem,) = outcome(mixed(), "scan")
    assert "Bellis" in documents["scan"].text
    assert "page 3 has no text layer" in problem
