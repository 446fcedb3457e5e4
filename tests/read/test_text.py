import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.read.decoding import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
WORDS = [
    "Maßliebchen",
    "é",
    "L’été à Genève",
    "„Edelweiß“",
    "5 ×",
    "½",
    "€",
    "Œillet",
    "\r\n",
    "§§",
    "„Beifuß“",
    "»Hahnenfuß«",
    "»Äpfel«",
    "††",
    "«\xa0blé\xa0»",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1), st.sampled_from(ENCODINGS))
def test_short_texts_decode_in_every_encoding(words, encoding):
    text = " ".join(words)
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


def test_a_latin1_book(data):
    content = (data / "documents/botany-en/19352-herbal-simples.latin1.txt").read_bytes()
    assert decode(content) == content.decode("latin-1")


def test_plain_text_is_untouched_but_for_its_bom(read):
    text = "  Ga\u0308nse-\r\nblümchen [Pg 2] _Rosa_\r\n\f\n"
    assert read(text.encode("utf-8-sig"), "a.txt").text == text


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "it is empty"),
        (b" \n", "a.txt", "it holds no text"),
        (b"\x7fELF\0\0\1", "a", "binary file"),
        ("Rosa".encode("utf-16-le"), "a.txt", "byte-order mark"),
        ("Gänseblümchen".encode() + b" \x96 Bellis", "a.txt", "neither UTF-8 nor"),
        ("Gänseblü".encode()[:-1], "a.txt", "cut short"),
        ("Culpeper’s daisy".encode() + b"\xa0", "a.txt", "neither UTF-8 nor"),
        ("Rosa".encode("utf-8-sig") + b" \xd7", "a.txt", "neither UTF-8 nor"),
        (b"Rosa", "a.doc", "save it as DOCX"),
        (b"{\\rtf1 Rosa", "a.rtf", "cut short"),
        (b"Rosa", "a.rtf", "not RTF"),
        (b"Rosa", "a.odt", "damaged"),
        (b"Rosa", "a.pdf", "not a readable PDF"),
        (b"Rosa", "a.docx", "damaged"),
        (b"<mets/>", "a.xml", "root <mets>"),
    ],
)
def test_unusable_files_get_one_sentence(outcome, content, name, cause):
    documents, (problem,) = outcome(content, name)
    assert not documents
    assert problem.startswith(f"{name}: ")
    assert cause in problem


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_gutenberg_wrapping_describes_the_book_and_is_ignored(read, readable, line_end):
    text = (
        "Title: Moor und\n       Heide\n\nAuthor: Ida Moos and Karl Farn\n\n"
        "Release Date: May 3, 2012\n\nLanguage: German\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK MOOR ***\n\nProduced by Rose Hazel\n\n"
        "Es blüht Calluna\n\n[Pg 12]\n\nvulgaris[3] (L.) [1753].\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK MOOR ***\nLicence"
    )
    book = read(text.replace("\n", line_end), "a.txt")
    assert (book.title, book.authors) == ("Moor und Heide", ("Ida Moos", "Karl Farn"))
    assert (book.date, book.declared_language) == (None, "de")
    assert readable(book) == ["Es blüht Calluna vulgaris (L.) [1753]."]
    assert book.page_at(book.text.index("vulgaris")).label == "12"


def test_bare_numbers_are_pages_only_at_even_distances(read):
    even = "".join(f"[{n}] " + "word " * 300 for n in range(1, 30))
    uneven = "".join(f"[{n}] " + "word " * (n * n % 17 * 60) for n in range(1, 30))
    assert len(read(even, "a.txt").pages) == 29
    assert not read(uneven, "a.txt").pages


def test_form_feeds_give_pages_without_their_heads(read, readable, page_of):
    bodies = ["Here grows Bellis", "perennis in the grass, and Salvia", "pratensis beside it."]
    text = "\f".join(f"Meadow Flora   {n}\n\n{body}\n\n" for n, body in enumerate(bodies, 7))
    book = read(text, "a.txt")
    assert readable(book) == [" ".join(bodies)]
    assert page_of(book, "Salvia") == (2, "8")


def test_markdown_keeps_its_offsets_and_hides_its_markup(read, readable):
    text = (
        "---\ntitle: Notes\nauthor: [Ida Moos, Karl Farn]\ndate: 2020-05-03\n---\n"
        "See [yarrow](https://example.org/Rosa_(plant)).\n\n> Bellis\n> perennis[^1]"
    )
    notes = read(text, "a.md")
    assert notes.text == text
    assert (notes.title, notes.date) == ("Notes", "2020-05-03")
    assert notes.authors == ("Ida Moos", "Karl Farn")
    assert readable(notes) == ["See yarrow .", "Bellis perennis"]


def test_windows_1252_with_signs_after_accents_is_not_taken_for_utf_8(read):
    text = "„Edelweiß“, »Beifuß«, « le blé… », l’été’s 5 × 3 m²"
    assert read(text.encode("cp1252"), "a.txt").text == text
