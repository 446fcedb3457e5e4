import io
import json
import shutil
from itertools import chain

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    streams = ["BT /F 12 Tf 18 TL 20 100 Td " + each("({}) Tj T* ", p) + "ET" for p in pages]
    return drawn(streams, info, "320 130")


def placed(*pages):
    """A PDF of pieces of text, each given as x, y, text and perhaps a size, in the file's order."""

    def piece(x, y, text, size=10):
        return f"BT /F 1 Tf {size} 0 0 {size} {x} {y} Tm ({text}) Tj ET\n"

    return drawn(["".join(piece(*given) for given in page) for page in pages], "", "900 842")


def drawn(streams, info, size):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<<{info}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for stream in streams:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size}]{font}{contents}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    kids = each("{} 0 R ", range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Count {len(streams)}/Kids[{kids}]>>"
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


def test_a_line_over_each_full_page_stays_once():
    parts = ("root", "leaf", "fruit")
    sheets = [Sheet(["Rosa canina", f"About its {part}. " * 40]) for part in parts]
    assert bind(sheets, "a").text.count("Rosa canina") == 1


@pytest.mark.parametrize("labels_a_page", [1, 12])
@pytest.mark.parametrize("second", ["Meadow near Visp, {} m", "leg. Huber, no. {}, by the bridge"])
def test_labels_keep_the_lines_that_they_repeat(labels_a_page, second):
    def label(number):
        return ["Arnica montana L.", second.format(number * 7), "Herbarium of the valley"]

    sheets = [
        Sheet([line for n in range(labels_a_page) for line in label(20 * page + n)])
        for page in range(5)
    ]
    text = bind(sheets, "a").text
    assert text.count("Arnica montana") == text.count("Herbarium") == 5 * labels_a_page


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("line-numbers", ["Arrhenatherum elatius", "Trifolium pratense", "Salvia pratensis"]),
        (
            "columns-by-row",
            ["Arrhenatherum elatius", "Trifolium pratense", "Salvia pratensis", "Quercus robur"],
        ),
        ("footnote", ["Achillea millefolium"]),
        ("specimen-labels", ["Arnica montana"] * 5 + ["Gentiana lutea"]),
    ],
)
def test_names_are_read_in_the_order_of_the_layout(cli, case_files, name, names):
    run = cli("tag", case_files / f"{name}.pdf", "--format", "jsonl")
    found = [json.loads(line) for line in run.stdout.splitlines()]
    assert [" ".join(row["text"].split()[:2]) for row in found] == names


def prose(column, count):
    return [
        f"and so, in column {column}, line {'abcdefghijklmnopqrstuvwxyz'[n]} runs on"
        for n in range(count)
    ]


@given(st.lists(st.integers(3, 12), min_size=2, max_size=3), st.booleans(), st.sampled_from([0, 6]))
def test_columns_are_read_down_whatever_the_order_of_the_file(read, lengths, by_row, sag):
    columns = [prose(number, length) for number, length in enumerate(lengths)]
    pieces = [
        (50 + 250 * across, 760 - 14 * down - sag * across, line)
        for across, lines in enumerate(columns)
        for down, line in enumerate(lines)
    ]
    if by_row:
        pieces.sort(key=lambda piece: -piece[1])
    title = "A title that is long enough to reach across the gutter between the columns of the page"
    book = read(placed([(50, 776, title, 20), *pieces]), "a.pdf")
    assert book.text.split() == " ".join([title, *chain(*columns)]).split()


@pytest.mark.parametrize(
    "rows",
    [
        [("1", "Rosa canina L."), ("2", "Iris pumila L."), ("3", "Acer rubrum L.")],
        [("Rosa canina L.", "in hedges, on lime"), ("Poa annua L.", "on paths, in lawns")] * 2,
        [("leaves toothed, with hairs", "Rosa"), ("leaves entire, without any", "Iris")] * 2,
    ],
)
def test_a_table_keeps_its_rows_and_their_numbers(read, rows):
    cells = [
        (50 + 200 * x, 700 - 14 * y, c) for y, row in enumerate(rows) for x, c in enumerate(row)
    ]
    assert read(placed(cells), "a.pdf").text.splitlines() == [" ".join(row) for row in rows]


@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("margin", [30, 400])
@pytest.mark.parametrize("apart", [False, True])
def test_line_numbers_are_left_out(read, step, margin, apart):
    lines = prose(0, 20)
    pieces = [(70, 760 - 14 * n, line) for n, line in enumerate(lines)]
    pieces += [(margin, 760 - 14 * n, 91 + n) for n in range(step - 1, 20, step)]
    if not apart:
        pieces.sort(key=lambda piece: (-piece[1], piece[0]))
    assert read(placed(pieces), "a.pdf").text.splitlines() == lines


def test_a_footnote_follows_the_sentence_that_it_cuts(read, readable, page_of):
    first = [(50, 114, "On the dry banks we found what they call A.")]
    first += [(50, 90, "1 See the letter, which is in the archive.", 8), (200, 50, "7")]
    second = [
        (50, 800, "millefolium, as we know from our books."),
        (50, 786, "It is white, as a rule, but may be pink."),
    ]
    book = read(placed(first, [*second, (200, 50, "8")]), "a.pdf")
    assert readable(book) == [
        "On the dry banks we found what they call A. millefolium, as we know from our books.",
        "1 See the letter, which is in the archive.",
        "It is white, as a rule, but may be pink.",
    ]
    assert [page_of(book, words)[1] for words in ("millefolium", "letter", "white")] == [
        "8",
        "7",
        "8",
    ]


def test_small_type_that_runs_on_over_the_page_is_no_footnote(read):
    first = [(50, 114, "So much for the trees of this valley.")]
    first += [(50, 90, "12 Of the herbs, the commonest is Salvia", 8)]
    book = read(placed(first, [(50, 800, "pratensis, which grows on each bank.", 8)]), "a.pdf")
    assert "Salvia\npratensis" in book.text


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
