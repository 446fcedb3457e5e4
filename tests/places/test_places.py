import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st


def found(analysis):
    return [(m.text, m.place.kind) for m in analysis.places]


def grounded(analysis):
    return {m.text: m.place.country if m.place.geonames_id else None for m in analysis.places}


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Am Abend erreichten wir die Zwirgihütte.", "Zwirgihütte", "hut"),
        ("Wir querten den Tschalpigletscher am Seil.", "Tschalpigletscher", "glacier"),
        ("Dann ging es über den Kleinen Ruchen weiter.", "Kleinen Ruchen", None),
        ("Wir wanderten durch das Zwischbergental.", "Zwischbergental", "valley"),
        ("Wir standen auf dem Piz Tschierva.", "Piz Tschierva", "mountain"),
        ("Nous avons traversé le glacier de Gorner.", "glacier de Gorner", "glacier"),
        ("We crossed the Col de Peuterey at noon.", "Col de Peuterey", "pass"),
        ("We camped beside Lake Tekarro for a week.", "Lake Tekarro", "lake"),
        ("We slept in the village of Prarayer.", "Prarayer", "settlement"),
        ("Nichts gefiel ihm besser als St. Moritz.", "St. Moritz", "settlement"),
        ("Die Art wächst an der Donau.", "Donau", "river"),
        ("They sailed down the Ohio in spring.", "Ohio", "river"),
        ("Das ist der grösste Wald Frankreichs.", "Frankreichs", "country"),
    ],
)
def test_names_are_found_with_their_kind_whether_listed_or_not(analyse, text, name, kind):
    assert found(analyse(text)) == [(name, kind)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Wir bestiegen die Jungfrau und den Mönch.", ["Jungfrau", "Mönch"]),
        ("Eiger, Mönch und Jungfrau lagen vor uns.", ["Eiger", "Mönch", "Jungfrau"]),
        ("Ein Mönch betete zur heiligen Jungfrau.", []),
        ("Die Jungfrau ging zum Brunnen.", []),
        ("Die Jungfrau ist 4158 m hoch.", ["Jungfrau"]),
        ("Das Gras zu meinen Füssen war nass.", []),
        ("Der Mönch las im Kloster ein Buch.", []),
        ("Sie wohnt seit Jahren in Essen.", ["Essen"]),
        ("Das Essen war kalt, und nach dem Essen schliefen wir.", []),
        ("Die Schutzhütte steht am Bergsee unter dem Gipfelgrat.", []),
    ],
)
def test_common_nouns_are_told_from_their_namesakes(analyse, text, names):
    assert [m.text for m in analyse(text, alps=True).places] == names


def test_inflected_forms_share_their_base_form(analyse):
    text = "Wir sahen die drei Fergenhörner. Am Fuss des Fergenhorns rasteten wir."
    assert [m.place.name for m in analyse(text).places] == ["Fergenhorn"] * 2


def test_translations_and_short_forms_are_one_place(analyse):
    text = (
        "We saw Mont Pelvoux from the Gorner glacier. The Gornergletscher, or Glacier de Gorner, "
        "lay below. Next year we climbed the Pelvoux."
    )
    places = [m.place for m in analyse(text).places]
    assert len(places) == 5
    assert places[0] == places[4] != places[1] == places[2] == places[3]


def test_countries_and_towns_are_grounded_by_default(analyse):
    places = analyse("Von München reiste er nach Italien.").places
    assert [m.place.geonames_id for m in places] == [2867714, 3175395]
    assert (round(places[0].place.latitude), round(places[0].place.longitude)) == (48, 12)


def test_a_dump_grounds_natural_features_in_any_form(analyse):
    text = "Vom Gipfel des Gornergrates sieht man das Matterhorn. We crossed the Görner glacier."
    assert set(grounded(analyse(text)).values()) == {None}
    places = [m.place for m in analyse(text, alps=True).places]
    assert [(p.name, p.elevation) for p in places] == [
        ("Gornergrat", 3135),
        ("Matterhorn", 4478),
        ("Gorner Glacier", None),
    ]


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("Er fuhr von Basel über Colmar nach Freiburg und Offenburg.", "Freiburg", "DE"),
        ("He went from Boston to Cambridge and on to Salem, Massachusetts.", "Cambridge", "US"),
        ("He went from Ely to Cambridge and on to Huntingdon in England.", "Cambridge", "GB"),
        ("She lives in Paris, Texas.", "Paris", "US"),
        ("Printed for the author at CAMBRIDGE, MASS., in the spring.", "CAMBRIDGE", "US"),
        ("Wir fuhren nach Essen.", "Essen", "DE"),
        ("She lives in Paris.", "Paris", "FR"),
    ],
)
def test_namesakes_are_settled_by_the_other_places(analyse, text, name, country):
    assert grounded(analyse(text))[name] == country


@pytest.mark.parametrize(("towns", "east"), [("Zermatt und Randa", 7.72), ("Arosa und Chur", 9.64)])
def test_peaks_of_one_name_are_settled_by_the_villages(analyse, towns, east):
    places = analyse(f"Zwischen {towns} sahen wir das Weisshorn.", alps=True).places
    assert places[-1].place.longitude == east


def test_a_name_with_equal_claims_stays_open_with_its_candidates(analyse):
    (mention,) = analyse("He was born in Springfield.").places
    assert mention.place.geonames_id is None
    assert len(mention.candidates) > 1


@pytest.mark.parametrize("village", ["Randa", "Concordia", "Bellevue"])
def test_an_unlisted_village_does_not_go_to_a_far_namesake(analyse, village):
    text = f"We walked from Visp to Zermatt, and slept at {village}, near Täsch."
    assert grounded(analyse(text)) == {"Visp": "CH", "Zermatt": "CH", village: None, "Täsch": "CH"}


def test_one_town_does_not_take_over_its_well_known_namesake(analyse):
    text = "He lived in the town of Holland. " + "The tulip is grown in Holland. " * 4
    assert analyse(text).places[-1].place.name == "Netherlands"


def test_a_part_of_an_abbreviated_state_is_the_state(analyse):
    places = analyse("Dry plains, Minn. to E. Kan. and N. Tex.").places
    assert [mention.place.name for mention in places] == ["Minnesota", "Kansas", "Texas"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Poa bulbosa L. — Pâturages (Hisp. It. Græc. Or.).", "Orient"),
        ("Poa nervosa Vasey. Dry hills, Minn. to Neb., Or. and Calif.", None),
    ],
)
def test_an_abbreviation_is_read_by_the_others_in_its_text(analyse, text, meant):
    places = [m.place for m in analyse(text).places if m.text.startswith("Or")]
    assert [place.name for place in places if place.latitude] == ([meant] if meant else [])


def test_the_number_of_a_chapter_is_at_no_cape(analyse):
    assert (
        analyse("Die Heide wächst am Kap, wie wir in Kap. 7 gezeigt haben.").places[-1].start == 20
    )


def test_a_region_does_not_go_to_a_town_of_its_name(analyse):
    (mention,) = analyse("The plant is common in Piedmont.").places
    assert (mention.place.kind, mention.place.country, mention.place.geonames_id) == (
        "region",
        "IT",
        None,
    )


def test_a_place_within_a_plant_name_is_none(analyse):
    assert [m.text for m in analyse("The Norway spruce is planted in Scotland.").places] == [
        "Scotland"
    ]


PIECES = [
    *("Herr", "Dr.", "Col", "du", "Mt.", "St.", "-", "'", ".", ",", "(", "A.", "von", "in", "the"),
    *("Zermatt", "Matterhorn", "glacier", "Hütte", "Huber", "Bellis perennis", "L.", "wächst"),
    *("3", "000", "m", "bis", "N. Y.", "Kleinen", "\n\n", "İ", "Mönch", "between", "and", "It"),
    *("Distribution", "--"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from([" ", ""]))
def test_any_text_gives_spans_that_are_ordered_and_refer_to_mentions(analyse, pieces, space):
    text = space.join(pieces)
    analysis = analyse(text, alps=True)
    for mentions in (analysis.people, analysis.places):
        assert all(m.text and text[m.start : m.end] == m.text for m in mentions)
        assert all(a.end <= b.start for a, b in pairwise(mentions))
    spans = {(m.start, m.end) for m in (*analysis.mentions, *analysis.places)}
    for statement in (*analysis.relations, *analysis.elevations):
        assert (statement.subject.start, statement.subject.end) in spans


def test_a_run_without_the_stages_does_not_import_them():
    program = "import sys, kgbot; kgbot.tag('A daisy near Bern.'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "kgbot.pipeline" in modules
    assert not any(f"extract.{name}" in modules for name in ("people", "places", "entities"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Vom Gipfel des Gornergrates sahen wir weit.", ["Gornergrat"]),
        ("Wir rasteten am Fuss des Triftgrates.", ["Triftgrat"]),
        ("Der Gipfel des Wetterhornes ist steil.", ["Wetterhorn"]),
        ("Das Finsteraarhorn lag im Nebel.", ["Finsteraarhorn"]),
        ("Der Westgrat führt zum Gipfel, wo ein Hirt das Alphorn blies.", []),
        ("Das Breitmaulnashorn frisst Gras.", []),
    ],
)
def test_peaks_that_look_like_common_compounds(analyse, text, names):
    assert [mention.place.name for mention in analyse(text).places] == names


def test_without_a_dump_famous_peaks_have_a_position_and_glaciers_a_country(analyse):
    text = (
        "We climbed Mont Cervin and the Weisshorn. We crossed the Görner glacier. "
        "The Tschalpi glacier lies in the Valais. We never saw the Zwirgi glacier."
    )
    places = {m.text: m.place for m in analyse(text).places}
    assert (places["Mont Cervin"].latitude, places["Mont Cervin"].longitude) == (45.98, 7.66)
    assert places["Weisshorn"].latitude is None
    glaciers = {name: place.country for name, place in places.items() if place.kind == "glacier"}
    assert glaciers == {"Görner glacier": "CH", "Tschalpi glacier": "CH", "Zwirgi glacier": None}
    assert places["Mont Cervin"].name == "Matterhorn"
    assert places["Mont Cervin"].source.startswith("kgbot")


@pytest.mark.parametrize(
    ("text", "name", "kind", "north", "east"),
    [
        ("Der Baum wächst in Brasilien.", "Brazil", "country", -12, -50),
        ("The tree grows in Oregon.", "Oregon", "region", 44, -120),
        ("It was brought from Ceylon.", "Sri Lanka", "country", 8, 81),
        ("Die Art wächst an der Donau.", "Danube", "river", 46, 20),
        ("It is common in the Pyrenees.", "Pyrenees", "range", 43, 1),
        ("They sailed across the Black Sea.", "Black Sea", "sea", 43, 34),
        ("The palm is planted in Sumatra.", "Sumatra", "island", 0, 102),
    ],
)
def test_areas_and_rivers_have_a_position_by_default(analyse, text, name, kind, north, east):
    (place,) = (mention.place for mention in analyse(text).places)
    assert (place.name, place.kind, place.source) == (name, kind, "Natural Earth")
    reach = 9 if kind == "river" else 3
    assert (place.latitude, place.longitude) == pytest.approx((north, east), abs=reach)


@pytest.mark.parametrize(
    ("text", "town"),
    [
        ("It grows near Milano, Milam County, Texas.", "Milano"),
        ("It grows near Geneva, Ontario Co., New York.", "Geneva"),
        ("It grows near Vienna, Fairfax County, Virginia.", "Vienna"),
    ],
)
def test_the_state_after_a_county_settles_a_namesake(analyse, text, town):
    assert grounded(analyse(text))[town] in ("US", None)
