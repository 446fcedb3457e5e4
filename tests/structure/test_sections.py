import random
import string
from itertools import pairwise

import pytest

from kgbot.parts import split
from kgbot.records import Document, Section, Span
from kgbot.structure.sections import find_sections, section_at

PROSE = (
    "The yarrow grows by every road and in all dry pastures, where it is left\n"
    "standing by the cattle, and it may be gathered there until the first frost.\n"
    "Country people make a tea of it, and they lay the bruised leaves on cuts.\n\n"
)
BOOK = PROSE * 400
INDEX = "Alder, 12.\nBalm, 7, 90.\nCowslip, 33.\nDaisy, 5."
CONTENTS = "Preface ..... 1\nThe Meadow ..... 9\nBogs ..... 31\nAlpine Pastures ..... 58"
REFERENCES = (
    "Farn, K. 1901. On the kinds of Bellis. Bern.\n\n"
    "Moos I, Farn K (1910) Achillea millefolium and its\nallies. Flora 3: 1-20."
)


def parts(text: str, **fields) -> list[tuple[str, str]]:
    sections = find_sections(Document("", text, **fields))
    return [(section.kind, text[section.start : section.end].strip()) for section in sections]


def names(count: int) -> list[str]:
    chance = random.Random(1)
    return sorted(
        "".join(chance.choices(string.ascii_lowercase, k=8)).title() for _ in range(count)
    )


def index_lines(count: int) -> str:
    chance = random.Random(2)
    pages = (sorted(chance.sample(range(1, 200), chance.choice([1, 1, 2]))) for _ in range(count))
    return "\n".join(f"{name}, {', '.join(map(str, next(pages)))}" for name in names(count))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "heading",
    [
        *("INDEX.", "I N D E X", "_General Index_", "## Index of Plants", "Sachregister"),
        *("Teutſches Regiſter/", "TABLE ALPHABÉTIQUE", "Indice analitico", "Index nominum"),
    ],
)
def test_a_heading_and_a_few_lines_are_an_index(heading, line_end):
    text = f"{heading}\n\n{INDEX}".replace("\n", line_end)
    assert parts(text) == [("index", text)]


@pytest.mark.parametrize(
    "heading", ["CONTENTS", "Jnhalt.", "Inhalts-Verzeichniß", "Table des matières", "INDICE"]
)
def test_contents_end_where_the_text_begins(heading):
    contents = f"{heading}\n\n{CONTENTS}"
    assert parts(f"{contents}\n\n{PROSE}See figure 3\n\n{PROSE}") == [("contents", contents)]


def test_a_key_right_after_the_contents_is_body():
    key = (
        "1. Leaves opposite ... 2\nLeaves alternate ... 3\n2. Petals four ... 4\nPetals five ... 5"
    )
    assert parts(f"Contents\n\n{CONTENTS}\n\n{key}") == [("contents", f"Contents\n\n{CONTENTS}")]


def test_contents_without_pages_end_before_the_first_chapter():
    contents = "CONTENTS\n\nI. The Meadow\nII. Bogs\nIII. Alpine Pastures"
    assert parts(f"{contents}\n\nI. The Meadow\n\n{PROSE}") == [("contents", contents)]


def test_several_indexes_in_a_row_and_the_appendix_after_them():
    first, second = f"Index of Latin Names\n\n{index_lines(60)}", f"Index of Places\n\n{INDEX}"
    text = f"{BOOK}{first}\n\n{second}\n\nAppendix 1\n\n{INDEX}"
    assert parts(text) == [("index", first), ("index", second)]


def test_an_index_without_blank_lines():
    index = f"Index of Scientific and Common Names\n{INDEX}"
    assert parts(PROSE + index) == [("index", index)]


def test_an_index_without_a_heading():
    assert parts(BOOK + index_lines(80)) == [("index", index_lines(80))]


def test_running_heads_do_not_end_an_index():
    head = "A Flora of the County, with Notes on its Uses\n" * 80
    text = f"INDEX\n\n{INDEX}\n{head}Elder, 4.\nFennel, 70."
    ignored = (Span(text.index(head), text.index("Elder")),)
    assert parts(text, ignored=ignored) == [("index", text)]


@pytest.mark.parametrize("heading", ["References", "7. Literatur", "BIBLIOGRAPHIE", "Opere citate"])
def test_a_bibliography_ends_with_its_last_entry(heading):
    section = f"{heading}\n\n{REFERENCES}"
    text = f"{PROSE}{section}\n\n{PROSE * 3}Farn, K., found it again in 1920."
    assert parts(text) == [("bibliography", section)]


@pytest.mark.parametrize(
    "text",
    [
        f"Index\n\n{PROSE}as in figure 2\n{PROSE}as in figure 3",
        f"Literature\n\n{PROSE * 3}Farn (1901) saw it.\n\n{PROSE * 3}Moos (1910) did not.",
        "Leaf area index\n\nAbies alba 12\nBetula nana 3\nCarex flava 7",
        "Index\n\nAbies alba 0.12\nBetula nana 0.3\nCarex flava 0.75",
        "Contents\n\nChamomile 20\nAnise 5\nMint 30\nFennel 10",
        "Index of species\n\n" + "\n".join(names(50)),
        f"{BOOK}Appendix: plots of each species\n\n{index_lines(80)}",
        BOOK + "\n".join(f"{name} alba {at % 5 + 1}" for at, name in enumerate(names(300))),
        BOOK
        + "\n".join(f"{name} alba L., {1753 + at * 7 % 200}" for at, name in enumerate(names(300))),
        BOOK + "\n".join(f"{at}. Leaves {name} ... {at + 2}" for at, name in enumerate(names(90))),
        f"{BOOK}{index_lines(80)}\n\n{BOOK}",
        "Abies alba. Kern Co.\n\n" * 3000,
        f"Preface\n\n{PROSE}The publishers have been patient.\n\n{BOOK}",
    ],
    ids=lambda text: text[-30:],
)
def test_prose_lists_keys_and_tables_are_body(text):
    assert parts(text) == []


def test_front_and_back_matter():
    title = "THE DAISY\n\nby A. Walker\n\nPrinted for J. Moss\n1871"
    offers = "By the same author\n\n" + "The Rose. Second edition, 8vo, cloth.\n" * 9
    note = "Transcriber's Notes\n\nYarow was changed to Yarrow."
    found = parts(f"{title}\n\nPreface\n\n{BOOK}{offers}\n{note}")
    assert found == [("front", title), ("back", offers.strip()), ("back", note)]


def test_markup_comes_before_layout():
    text = f"INDEX\n\n{INDEX}"
    marked = Section(7, 17, "back")
    found = find_sections(Document("", text, sections=(marked,)))
    assert found == (Section(0, 7, "index"), marked, Section(17, len(text), "index"))


def test_sections_of_any_text_are_in_order_and_the_same_in_its_parts():
    pieces = [PROSE, INDEX, CONTENTS, REFERENCES, index_lines(30), "1", " ", "é\ud800", "9" * 20]
    pieces += ["Index", "Contents", "References", "[Transcriber's note", "Appendix", "f. 3", "1.2"]
    for seed in range(300):
        chance = random.Random(seed)
        text = "".join(
            chance.choice(pieces) + chance.choice(["\n", "\n\n", "\r\n" * 5, " "])
            for _ in range(chance.randrange(20))
        )
        sections = find_sections(Document("", text))
        assert all(0 <= section.start < section.end <= len(text) for section in sections)
        assert all(one.end <= other.start for one, other in pairwise(sections))
        for part in split(Document("", text), 300):
            at = chance.randrange(len(part.text))
            assert section_at(part.sections, at) == section_at(sections, part.offset + at)


def test_a_short_text_that_is_only_an_index():
    assert parts(index_lines(60)) == [("index", index_lines(60))]


def test_a_list_of_plates_needs_no_page_numbers():
    plates = "LIST OF PLATES\n\n" + "\n".join(f"  {name} in Flower" for name in names(12)[::-1])
    assert parts(f"{plates}\n\n\n\nINTRODUCTION\n\n{BOOK}") == [("contents", plates)]
