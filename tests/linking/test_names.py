"""Names by themselves, against the shipped backbone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.linking.spelling import distance
from kgbot.workspace.review import SURE_SCORE


@pytest.mark.parametrize(
    ("name", "expected", "match"),
    [
        ("Bellis perennis", "Bellis perennis", "exact"),
        ("BELLIS PERENNIS L.", "Bellis perennis", "exact"),
        (" bellis  perennis ", "Bellis perennis", "exact"),
        ("Abies alba Miller", "Abies alba", "exact"),
        ("Rosa", "Rosa", "exact"),
        ("Vaccinium spp.", "Vaccinium", "exact"),
        ("Mentha x piperita", "Mentha × piperita", "exact"),
        ("Lycopersicon esculentum Mill.", "Solanum lycopersicum", "synonym"),
        ("Compositae", "Asteraceae", "synonym"),
        ("Quercus Robur", "Quercus robur", "exact"),
        ("Eiche (Quercus robur L.)", "Quercus robur", "exact"),
        ("Bellis perennis (daisy)", "Bellis perennis", "exact"),
        ("Fusariumgraminearum", "Fusarium graminearum", "fuzzy"),
        ("Bellis perennis subsp. perennis", "Bellis perennis", "exact"),
        ("Pinus silvestris", "Pinus sylvestris", "fuzzy"),
        ("Urtica dioeca", "Urtica dioica", "fuzzy"),
        ("Evonymus latifolius", "Euonymus latifolius", "fuzzy"),
        ("Atriplex litorale", "Atriplex littoralis", "fuzzy"),
        ("Quercus petraeus", "Quercus petraea", "fuzzy"),
        ("Achi1lea rnillefolium", "Achillea millefolium", "fuzzy"),
        ("Taraxacnm officiuale", "Taraxacum officinale", "fuzzy"),
        ("Achillea mille folium", "Achillea millefolium", "fuzzy"),
        ("Rosa Tourn.", "Rosa", "exact"),
        ("Alismaceae", "Alismataceae", "synonym"),
        ("Cichoriaceae", "Asteraceae", "synonym"),
        ("Azalea viscosa", "Rhododendron viscosum", "synonym"),
    ],
)
def test_scientific_names(linker, name, expected, match):
    (link,) = linker.link_names([name])
    assert (link.accepted_name, link.match) == (expected, match)
    assert link.reasons
    assert 0 < link.score <= 1


@pytest.mark.parametrize(
    "name",
    [
        "Begonia fictomontana",
        "Bellis perenis sp. nov.",
        "Abies alba (Aiton) Michx.",
        "Abies alba auct. non Mill.",
        "Quercus robur var. fictus",
        "Salix alba × Salix cinerea",
        "S. alba",
        "Puma concolor",
        "Drosophila",
        "Quereus",
        "Lecanium",
        "Abies alba (Aiton)",
        "Tulpe (Quercus robur)",
        "Oenanthe oenanthe",
        "Escherichia coli",
        "Fagus sylvicola",
        "Alnus incana (Mill.) DC.",
        "Alnus incana hort.",
        "Abies alba Michx.",
        "Alsine",
        "Diatomaceae",
        "Crataegus microcarpae",
        "Carex sect. Acutae",
        "Bellis something else entirely",
        "",
        "a" * 5000,
    ],
)
def test_names_that_stay_unlinked_say_why(linker, name):
    (link,) = linker.link_names([name])
    assert link.taxon is None
    assert link.reasons


@pytest.mark.parametrize(
    ("language", "name", "expected"),
    [
        ("de", "Reis", "Oryza sativa"),
        ("de", "Lärche", "Larix"),
        ("de", "Wolfsmilch", "Euphorbia"),
        ("de", "Gelben Enzians", "Gentiana lutea"),
        ("de", "Doldenblütlern", "Apiaceae"),
        ("de", "Alpenrose", "Rhododendron"),
        ("de", "Hanfpflanze", "Cannabis sativa"),
        ("de", "Ranunculaceen", "Ranunculaceae"),
        ("de", "Gemeines Gänseblümchen", "Bellis perennis"),
        ("de", "Eiche, Stiel-", "Quercus robur"),
        ("de", "Schwarz-Föhre", "Pinus nigra"),
        ("de", "Veilchengewächse", "Violaceae"),
        ("de", "Gymnospermen", None),
        ("de", "Zwergrosine", None),
        ("de", "Gletscherrose", None),
        ("de", "Flechten", None),
        ("de", "Zitter-P.", None),
        ("de", "Haide", None),
        ("de", "Alpenweiden", None),
        ("de", "Wilde Möhre", "Daucus carota"),
        ("en", "Ber", None),
        ("en", "tall ferns", None),
        ("en", "heart-leaved", None),
        ("en", "common ragwort", "Jacobaea vulgaris"),
        (None, "pomme de terre", "Solanum tuberosum"),
        (None, "faggio", "Fagus"),
        ("en", "faggio", None),
        ("en", "mint", "Mentha"),
        ("en", "tomatoes", "Solanum lycopersicum"),
        ("en", "oak trees", "Quercus"),
        ("en", "hemlock", None),
        ("en", "vine", None),
        ("en", "gold", None),
        ("en", "head-ache", None),
        ("en", "Pine-tree", "Pinus"),
        ("de", "Kartoffelbaum", None),
        ("en", "turpentine", None),
        (None, "Gänseblümchen", "Bellis perennis"),
        (None, "Yarrow", "Achillea millefolium"),
        (None, "Gelber Enzian", "Gentiana lutea"),
        (None, "Norway spruce", "Picea abies"),
        (None, "St. John's wort", "Hypericum"),
    ],
)
def test_vernacular_names(linker, language, name, expected):
    assert linker.link_names([name], language)[0].accepted_name == expected


def test_another_combining_author_makes_an_unsure_link(linker):
    (link,) = linker.link_names(["Alnus incana DC."])
    assert link.accepted_name == "Alnus incana"
    assert link.score < SURE_SCORE
    assert "homonym" in link.reasons[0]


def test_an_ambiguous_name_has_its_candidates(linker):
    (link,) = linker.link_names(["hemlock"], "en")
    assert {taxon.name for taxon in link.candidates} == {"Tsuga", "Conium maculatum"}


def test_a_list_keeps_its_order_and_repeats(linker):
    links = linker.link_names(["Rosa", "nonsense", "Rosa", "Bellis"])
    assert [link.accepted_name for link in links] == ["Rosa", None, "Rosa", "Bellis"]


@given(st.text(max_size=40))
def test_any_string_gets_a_reason(linker, name):
    assert linker.link_names([name])[0].reasons


def test_variants_cost_less_than_confusions_and_those_less_than_slips():
    costs = [distance(seen, "sylvatica", 2) for seen in ("silvatica", "sylvatiea", "sylvatixa")]
    assert 0 < costs[0] < costs[1] < costs[2] == 1


@pytest.mark.parametrize(
    "name", ["Connaropsis glabra", "Spiraea crenifolia", "Carex baritiana", "Tunatea laurifolia"]
)
def test_a_real_name_that_the_tables_lack_is_not_respelt(linker, name):
    assert linker.link_names([name])[0].taxon is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Thuya orientalis", "Platycladus orientalis"),
        ("Pinus sivestris", "Pinus sylvestris"),
        ("Carex baritiana A.Rich.", "Carex petitiana"),
    ],
)
def test_an_old_genus_a_famous_plant_or_an_author_vouches_for_a_respelling(linker, name, expected):
    assert linker.link_names([name])[0].accepted_name == expected
