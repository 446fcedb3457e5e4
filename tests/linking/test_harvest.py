from collections import Counter

import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.training.harvest import attestations, reliable


@pytest.fixture
def harvested(analysed, marked):
    def harvest(markup):
        (text, _), analysis = marked(markup, "de"), analysed(markup, "de")
        kept = reliable(attestations(text, analysis), Counter(), open_backbone())
        return {name: taxon.name for taxon, name in kept}

    return harvest


def test_a_subject_is_put_in_its_base_form(harvested):
    text = "Der {Knallblaue Enzian} (<Gentiana verna>) blüht."
    assert harvested(text) == {"Knallblauer Enzian": "Gentiana verna"}


def test_an_abbreviated_name_takes_the_noun_of_its_genus(harvested):
    text = "1. <Populus|L.>, {Pappel}. XXII.\n\n{Schlotter-P.}, <P. tremula|L.>\n"
    assert harvested(text) == {"Schlotter-Pappel": "Populus tremula"}


@pytest.mark.parametrize(
    "text",
    [
        "Die Wurzel des {Knallblauen Enzians} (<Gentiana verna>) ist dünn.",
        "Das {Fiktivkraut} (<Gentiana verna>) blüht. Das {Fiktivkraut} (<Bellis perennis>) auch.",
        "Der {Spitzwegerich} (<Plantago lanceolata>) blüht.",
    ],
)
def test_inflected_ambiguous_and_known_names_are_left_out(harvested, text):
    assert harvested(text) == {}
