"""The stage `uses`, on sentences that it was not trained on."""

import pytest

from kgbot.extract.uses.concepts import concepts, normal_term
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Document


def uses_in(text, stages=("uses",)):
    analysis = load_pipeline(Settings(stages=stages)).analyse(Document("text", text))
    return [(use, taxon and taxon.name) for use, taxon in analysis.uses_with_taxa()]


def summed_up(text):
    return {
        (plant, use.purpose_term or use.category, use.part_term) for use, plant in uses_in(text)
    }


@pytest.mark.parametrize(
    "text",
    [
        "Country doctors still give the root of Inula helenium to old people against a cough.",
        "Auf dem Lande gibt man alten Leuten die Wurzel von Inula helenium gegen den Husten.",
        "Dans nos villages on donne aux vieillards la racine de l'Inula helenium contre la toux.",
    ],
)
def test_a_purpose_and_a_part_have_one_term_in_three_languages(text):
    assert summed_up(text) == {("Inula helenium", "cough", "root")}


def test_it_is_the_plant_of_the_entry():
    text = """\
1. Marrubium vulgare L.

A woolly herb of dry banks, with the habit of Ballota nigra. It flowers from July onward.

It is an old remedy of our grandmothers for coughs and for jaundice.

2. Urtica dioica L.

A stinging herb of waste ground. Its young leaves are boiled and eaten every spring.
"""
    assert summed_up(text) >= {
        ("Marrubium vulgare", "cough", None),
        ("Marrubium vulgare", "jaundice", None),
        ("Urtica dioica", "food", "leaf"),
    }
    assert "Ballota nigra" not in {plant for _, plant in uses_in(text)}


def test_each_plant_keeps_its_own_purpose_and_part():
    text = (
        "The village women give the bark of Salix alba for fever, "
        "and the flowers of Tussilago farfara for coughs."
    )
    assert summed_up(text) == {
        ("Salix alba", "fever", "bark"),
        ("Tussilago farfara", "cough", "flower"),
    }


def test_a_part_does_not_run_on_past_a_colon():
    text = (
        "The root of Symphytum officinale is very good for green wounds: "
        "A syrup of it is likewise much given for coughs."
    )
    assert summed_up(text) == {
        ("Symphytum officinale", "wounds", "root"),
        ("Symphytum officinale", "cough", None),
    }


@pytest.mark.parametrize(
    "text",
    [
        "Two spoonfuls of the oil of Ruta graveolens gave the poor man colic and a bad headache.",
        "Eaten in quantity, the berries of Sambucus nigra are apt to cause nausea and diarrhoea.",
        "Die Beeren von Sambucus ebulus erregen bei Kindern leicht Kopfweh und Schwindel.",
    ],
)
def test_an_ill_effect_is_no_remedy(text):
    assert not [use for use, _ in uses_in(text) if use.category == "medicine" and use.purpose]


def test_an_ill_effect_beside_a_remedy_is_no_purpose():
    text = "A tea of Valeriana officinalis cures hysteria, but too much of it causes headache."
    assert summed_up(text) == {("Valeriana officinalis", "hysteria", None)}


def test_a_compound_medicine_goes_to_the_plant_that_it_is_named_after():
    text = """\
Syrup of Coltsfoot.

Take of the fresh herb six ounces, of Fennel, Liquorice, Hyssop and Ginger each two drams, with a
little Saffron, Cinnamon and Nutmeg. Boil all in spring water, and add a pound of sugar.

It is much commended for hoarseness, and is taken by the spoonful as often as need requires.
"""
    assert summed_up(text) == {("Tussilago farfara", "hoarseness", None)}


def test_denial_hearsay_and_authority():
    [(denied, _)] = uses_in("Whatever quacks promise, Bellis perennis will not cure the gout.")
    [(rumoured, _)] = uses_in("In that valley Bellis perennis is believed to cure the gout.")
    text = "Dr. William Withering recommends the leaves of Digitalis purpurea for dropsy."
    [(cited, _)] = uses_in(text, ("people", "uses"))

    assert (denied.denied, rumoured.denied, rumoured.hearsay) == (True, False, True)
    assert "Withering" in text[cited.authority.start : cited.authority.end]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nobody there had a cough.",
        "Bellis perennis",
        "Bellis perennis has a short root, and its leaves lie flat on the ground.",
        "La radice di Inula helenium è usata contro la tosse dai contadini della valle.",
    ],
)
def test_no_use_is_found(text):
    assert not uses_in(text)


@pytest.mark.parametrize(
    ("words", "language", "term"),
    [
        ("hooping cough", "en", "whooping cough"),
        ("cold cough", "en", "cough"),
        ("convulsive cough", "en", "cough"),
        ("catarrhal conjunctivitis", "en", "eye complaints"),
        ("diarrhoea of cholera", "en", "diarrhoea"),
        ("rheumatic joints", "en", "rheumatism"),
        ("toux convulsive", "fr", "cough"),
        ("pains of the spleen", "en", "spleen complaints"),
        ("Reizhusten", "de", "cough"),
        ("tertian agues", "en", "ague"),
        ("whites", "en", "leucorrhoea"),
        ("white", "en", None),
        ("flux of blood", "en", "bleeding"),
        ("bloody flux", "en", "dysentery"),
        ("cheapness", "en", None),
    ],
)
def test_normal_terms(words, language, term):
    assert normal_term(words.split(), (), language, "medicine") == term


def test_every_term_has_its_labels_and_its_broader_term():
    for scheme in ("purposes", "parts"):
        for concept in concepts(scheme).values():
            assert concept.old or all(concept.wordings), concept.term
            assert concept.broader in (None, *concepts(scheme)), concept.term
