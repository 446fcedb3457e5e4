"""Names as species lists have them."""

import pytest


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("12. Quercus robur", "Quercus robur"),
        ('"Quercus robur"', "Quercus robur"),
        ("Quercus robur (juv.)", "Quercus robur"),
        ("Carex sp. 1", "Carex"),
        ("Poaceae Festuca", "Festuca"),
        ("Poaceae indet.", "Poaceae"),
        ("Festuca ovina-Gruppe", "Festuca ovina"),
        ("Brassica oleracea Capitata Group", "Brassica oleracea"),
        ("Pinus nigra subsp laricio", "Pinus nigra subsp. laricio"),
        ("Mentha X piperita", "Mentha × piperita"),
        ("Dryopteris Filix-mas (L.) Schott", "Dryopteris filix-mas"),
        ("Asteraceae (Compositae)", "Asteraceae"),
        ("Quercus robur L. - Stieleiche", "Quercus robur"),
        ("Picea abies (= P. excelsa)", "Picea abies"),
        ("Picea abies syn. Picea excelsa", "Picea abies"),
        ("Acer campestre (Feldahorn, Maßholder)", "Acer campestre"),
    ],
)
def test_an_entry_with_more_than_its_name(linker, entry, expected):
    (link,) = linker.link_names([entry])
    assert link.accepted_name == expected
    assert link.score > 0.9


@pytest.mark.parametrize(
    "entry", ["Carex flava?", "?Carex flava", "Carex ?flava", "Carex flava cf."]
)
def test_doubt_counts_however_it_is_written(linker, entry):
    link, standard = linker.link_names([entry, "Carex cf. flava"])
    assert (link.accepted_name, link.score) == ("Carex flava", standard.score)


@pytest.mark.parametrize(
    "entry",
    [
        "Acer palmatum/japonicum",
        "Acer palmatum or rubrum",
        "Acer palmatum, Acer rubrum",
        "Picea abies = Abies alba",
        "Rosa/Rubus",
        "Eiche/Buche",
    ],
)
def test_an_entry_of_two_taxa_is_not_its_first(linker, entry):
    assert linker.link_names([entry])[0].taxon is None
