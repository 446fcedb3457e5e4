import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import (
    modifier_key,
    vernacular_key,
    vernacular_keys,
    word_key,
    word_keys,
)
from kgbot.text.folding import clean


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Achillea mille-\r\nfolium", "Achillea millefolium"),
        ("Stiel-\nEiche", "Stiel-Eiche"),
        ("ROSA-\nCEÆ", "ROSACEAE"),
        ("Æsculus", "Aesculus"),
        ("Spirǣa", "Spiraea"),
        ("Plantago\xa0lanceo\xadlata", "Plantago lanceolata"),
        ("Gaͤnſe⸗Diſtel", "Gänse-Distel"),
        ("Rosа canina", "Rosa canina"),
        ("роза", "роза"),
    ],
)
def test_clean(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ("Mentha × piperita", "Mentha x piperita", "Mentha ×piperita", "MENTHA PIPERITA"),
        ("× Fatshedera lizei", "x Fatshedera lizei", "Fatshedera lizei"),
        ("Beta vulgaris subsp. maritima", "Beta vulgaris ssp.maritima", "Beta vulgaris maritima"),
        ("Atropa bella-donna", "Atropa Belladonna"),
        ("Isoëtes", "Isoe\u0308tes", "Isoetes"),
        ("Salix alba × fragilis", "Salix alba x S. fragilis", "Salix alba × Salix fragilis"),
    ],
)
def test_one_scientific_name_has_one_key(spellings):
    assert len(set(map(scientific_key, spellings))) == 1


def test_a_hybrid_formula_is_no_trinomial():
    assert scientific_key("Salix alba × fragilis") != scientific_key("Salix alba var. fragilis")
    assert scientific_key("Iris xiphium") == "iris xiphium"


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", "Gelber Enzian, Gelben Enzians, gelbe Enziane"),
        ("de", "Wiesensalbei, Wiesen-Salbei, Wiesen Salbei, Wiesensalbeis, Wiesensalbey"),
        ("de", "Weide, Weiden"),
        ("de", "Kraut, Kräuter, Kräutern, Krautes"),
        ("de", "Aster, Astern"),
        ("de", "Pfirsich, Pfirsiche, Pfirsichen"),
        ("de", "Walnuss, Wallnuß, Walnüsse"),
        ("de", "Rotbuche, Rothbuchen, Rot-Buche"),
        ("de", "Efeu, Epheu, Efeus"),
        ("de", "Brennnessel, Brennesseln, Brenn-Nessel"),
        ("de", "Gänseblümchen, Gaensebluemchen, Gänseblümchens"),
        ("de", "Rosengewächse, Rosengewächsen, Rosengewächs"),
        ("en", "daisy, daisies, daisy's"),
        ("en", "tomato, tomatoes"),
        ("en", "iris, irises"),
        ("en", "St. John's wort, Saint John’s-wort, St Johnswort"),
        ("en", "lily of the valley, lilies of the valley, lily-of-the-valley"),
        ("en", "narrow-leaved plantain, narrowleaf plantains"),
        ("fr", "chêne vert, chênes verts, chene vert"),
        ("it", "faggio, faggi"),
    ],
)
def test_one_vernacular_name_has_one_key(language, forms):
    assert len({vernacular_key(form, language) for form in forms.split(", ")}) == 1


@pytest.mark.parametrize(
    "pair",
    [
        *("Linde Linse", "Reis Reise", "Buche Buch", "Buchs Buch", "Eiche Eichel", "Mais Mai"),
        *("Flachs flach", "Kohl Kohle", "Möhre Mohr", "Rose Rosse", "Lärche Lerche", "Winde Wind"),
    ],
)
def test_different_german_words_stay_apart(pair):
    assert len({word_key(word, "de") for word in pair.split()}) == 2


@given(
    st.lists(st.text("abeinrsuhtGEäöüßſæé-'", min_size=1, max_size=12), max_size=8),
    st.sampled_from(["de", "en", "fr", "it", "la"]),
)
def test_words_fold_alike_together_and_alone(words, language):
    _, nouns, modifiers = word_keys(words, language)
    assert nouns == [word_key(word, language) for word in words]
    assert modifiers == [modifier_key(word, language) for word in words]


@given(
    st.lists(st.text("abesGü -_.'\n\0=") | st.text(), max_size=5),
    st.sampled_from(["de", "en", "fr"]),
)
def test_names_fold_alike_together_and_alone(names, language):
    assert vernacular_keys(names, language) == [vernacular_key(name, language) for name in names]


@given(st.lists(st.text(), max_size=4))
def test_any_text_folds(words):
    assert all(len(keys) == len(words) for keys in word_keys(words, "de"))
    for word in words:
        assert "\n" not in clean(word) + scientific_key(word) + vernacular_key(word, "de")
