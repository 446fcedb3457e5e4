import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.workspace.word_forms import Wanted, WordFinder


def found(text, *wanted):
    return [text[span.start : span.end] for span, _ in WordFinder(wanted).find(text)]


@pytest.mark.parametrize(
    ("name", "language", "forms"),
    [
        ("Zermatt", None, ["Zermatts", "ZERMATT", "Zer-\r\n  matt", "Zer\xadmatt", "Zermatter"]),
        ("mandrake", None, ["mandrakes", "Mandrake's", "man-\ndrakes", "MANDRAKE"]),
        ("Visp", None, ["Visps", "Viſp"]),
        (
            "Gelber Enzian",
            "de",
            ["Gelben Enzians", "gelbem\nEnzian", "Gelb-\nEnzian", "Gel-\nben Enzian"],
        ),
        ("Salbei", "de", ["Salbey", "Salbeis"]),
        ("Haselwurz", "de", ["Haselwurtz", "Haſel⸗\nwurtz"]),
        ("Gänsedistel", "de", ["Gaͤnſe⸗Diſtel", "Gaensedisteln"]),
        ("lady's slipper", "en", ["Ladies' Slippers", "lady’s-slipper", "ladyslipper"]),
        ("goosefoot", "en", ["goosefeet", "goose-foot"]),
        ("wild strawberry", "en", ["wild strawberries"]),
        ("safflower", "en", ["saﬄowers"]),
        ("viola gialla", "it", ["viole gialle"]),
        ("Cypripedium calceolus", "la", ["Cypripedii calceoli", "Cypri-\npedium_ _Calceolus"]),
        ("Cypripedium", "la", ["Cypripedien", "Cypripediums", "Cypripedia"]),
        ("C. calceolus", "la", ["C.calceolus", "C.</i> <i>calceolus"]),
        ("Мандрагора", None, ["мандра-\nгора"]),
        ("Plot 17", None, ["plot 17"]),
    ],
)
def test_a_name_is_found_in_its_forms(name, language, forms):
    for form in forms:
        assert form in found(f"Here at last, ﬁne {form}; no more.", Wanted(name, language))


def test_other_words_are_left_alone():
    text = "A wasp and a wisp in the vista; Plot 18 and plot 170; the rosemary arose."
    assert not found(text, Wanted("Visp"), Wanted("Plot 17"), Wanted("rose", in_compounds=True))


def test_a_genus_is_not_the_person_whom_it_honours():
    assert not found("Franklin met Fuchs.", Wanted("Franklinia"), Wanted("Fuchsia"))


def test_a_long_name_is_found_in_a_compound_and_ideographs_anywhere():
    text = "Im Herbst\n\nZermattertal, Oberzermatt, 吃人参好"
    wanted = Wanted("Zermatt", in_compounds=True), Wanted("人参")
    assert found(text, *wanted) == ["Zermattertal", "Oberzermatt", "人参"]


@given(
    st.text("abcdefghijklmnopqrstuvwxyzäöüßéç", min_size=1, max_size=14),
    st.text(max_size=30),
    st.data(),
)
def test_any_word_is_found_whole_or_broken_beside_any_text(word, other, data):
    cut = data.draw(st.integers(0, len(word) - 1))
    form = f"{word[:cut]}-\n{word[cut:]}" if cut else word
    assert form in found(f"{other}; {form}; {other}", Wanted(word))


def test_a_long_text_is_searched_as_a_whole(monkeypatch):
    finder = WordFinder([Wanted("Gelber Enzian"), Wanted("Zermatt", in_compounds=True)])
    text = "Bei Oberzermatt und Zer-\nmatt steht Gelber Enzian. " * 30
    whole = finder.find(text)
    monkeypatch.setattr("kgbot.workspace.word_forms._WINDOW", 37)
    monkeypatch.setattr("kgbot.workspace.word_forms._OVERLAP", 30)
    assert (len(whole), finder.find(text)) == (90, whole)
