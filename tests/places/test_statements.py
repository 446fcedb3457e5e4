import pytest


def relations(text, analysis):
    def words(span):
        return text[span.start : span.end]

    return [(words(r.subject), r.kind, *map(words, r.places)) for r in analysis.relations]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (
            "Die Hüfihütte liegt oberhalb des Hüfigletschers.",
            ("Hüfihütte", "above", "Hüfigletschers"),
        ),
        ("Randa liegt zwischen Visp und Zermatt.", ("Randa", "between", "Visp", "Zermatt")),
        ("Die Solvayhütte steht auf dem Matterhorn.", ("Solvayhütte", "on", "Matterhorn")),
        ("We stayed at Täsch, near Zermatt.", ("Täsch", "near", "Zermatt")),
        ("Basel lies on the Rhine.", ("Basel", "on", "Rhine")),
        ("Visp is 30 km north of Zermatt.", ("Visp", "north_of", "Zermatt")),
        ("Wir fuhren von Bern über Visp nach Zermatt.", None),
        ("Er reiste von Wien in die Schweiz.", None),
        ("We saw Geneva and Lausanne.", None),
    ],
)
def test_spatial_relations_are_those_stated(analyse, text, stated):
    assert relations(text, analyse(text)) == ([stated] if stated else [])


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("Gentiana verna grows near Zermatt.", [("Gentiana verna", "Zermatt")]),
        ("Bei Zermatt fanden wir Gentiana verna.", [("Gentiana verna", "Zermatt")]),
        (
            "Pinus cembra L. kommt im Wallis und in Tirol vor.",
            [("Pinus cembra", "Wallis", "Tirol")],
        ),
        (
            "We collected Poa alpina and Carex curvula on the slopes of the Matterhorn.",
            [("Poa alpina", "Matterhorn"), ("Carex curvula", "Matterhorn")],
        ),
        (
            "Poa alpina grows in Norway, but Carex curvula is found in Austria.",
            [("Poa alpina", "Norway"), ("Carex curvula", "Austria")],
        ),
        ("Poa alpina is a small grass. It grows in Norway.", [("Poa alpina", "Norway")]),
        ("Poa alpina ist bei Davos nicht selten.", [("Poa alpina", "Davos")]),
        ("Salvia pratensis, Wiesen bei Jena, 1936.", [("Salvia pratensis", "Jena")]),
        ("Poa alpina is found in all countries save Australia.", []),
        ("Gentiana verna fehlt bei Zermatt.", []),
        ("Gentiana verna does not grow near Zermatt.", []),
        ("In London he wrote a book about Gentiana verna.", []),
        ("We talked of Gentiana verna on the train to Geneva.", []),
    ],
)
def test_a_plant_is_reported_from_a_place_only_where_the_text_says_so(analyse, text, reported):
    expected = [(plant, "reported_from", *places) for plant, *places in reported]
    assert relations(text, analyse(text)) == expected


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        (
            "Zea mays is a native of Mexico, and is cultivated in Italy.",
            {"Mexico": "native", "Italy": "cultivated"},
        ),
        ("Robinia pseudoacacia has become naturalized in France.", {"France": "introduced"}),
        ("Die Robinie ist in Ungarn verwildert.", {"Ungarn": "introduced"}),
        ("Der Reis wird in Italien angebaut.", {"Italien": "cultivated"}),
        ("We collected Poa alpina near Zermatt in July.", {"Zermatt": "collected"}),
    ],
)
def test_a_report_says_how_the_plant_is_there(analyse, text, statuses):
    reports = analyse(text).relations
    assert {text[p.start : p.end]: r.status for r in reports for p in r.places} == statuses


def test_abbreviated_states_are_a_range(analyse):
    text = (
        "1. Quercus garryana Dougl.\n\nLeaves lobed. It grows on dry hills in Cal., Oreg. and Wash."
    )
    analysis = analyse(text)
    assert [m.place.name for m in analysis.places] == ["California", "Oregon", "Washington"]
    assert [len(report.places) for report in analysis.relations] == [3]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Vor uns stand das Matterhorn (4478 m).", ("Matterhorn", 4478, None)),
        ("Vor uns stand das 4'478 m hohe Matterhorn.", ("Matterhorn", 4478, None)),
        ("Zermatt liegt auf 1.608 m ü. M.", ("Zermatt", 1608, None)),
        ("The Matterhorn is 14,780 feet high.", ("Matterhorn", 4504.9, None)),
        ("Pinus cembra wächst zwischen 1500 und 2400 m.", ("Pinus cembra", 1500, 2400)),
        ("Poa alpina grows near Zermatt at 2,500 m.", ("Poa alpina", 2500, None)),
        ("Poa alpina occurs at altitudes of 50-900 m.", ("Poa alpina", 50, 900)),
        ("Picea abies wird bis 50 m hoch.", None),
        ("Sequoia sempervirens grows to 350 feet high.", None),
        ("The Gorner glacier is 1200 m wide.", None),
        ("Poa alpina grows at 300 m from the road.", None),
    ],
)
def test_elevations_are_heights_above_the_sea_in_metres(analyse, text, stated):
    found = [
        (text[e.subject.start : e.subject.end], e.metres, e.upper_metres)
        for e in analyse(text).elevations
    ]
    assert found == ([stated] if stated else [])


def test_a_floras_range_belongs_to_the_species_that_heads_the_entry(analyse):
    text = (
        "1. Quercus alba L.\n\nLeaves obovate, not hairy.\n\n"
        "Distribution. Maine to Texas; absent from Florida.\n\n"
        "2. Quercus rubra L. Leaves lobed, not hairy.--Dry woods, Vermont to Minn. "
        "Quercus velutina replaces it in Kansas.\n\n"
        "3. Quercus nigra L.\n\nIt was described in Sweden."
    )
    reported = [r for r in relations(text, analyse(text)) if r[0] != "Quercus velutina"]
    assert reported == [
        ("Quercus alba", "reported_from", "Maine", "Texas"),
        ("Quercus rubra", "reported_from", "Vermont", "Minn."),
    ]


def test_a_range_goes_to_the_heading_and_not_to_a_plant_referred_to(analyse):
    text = "Quercus rubra L.\n\nAcorns large. (See Quercus alba.) Hab.--From Maine to Texas.\n"
    assert relations(text, analyse(text)) == [("Quercus rubra", "reported_from", "Maine", "Texas")]


def test_a_range_does_not_go_to_the_plant_that_another_is_compared_with(analyse):
    text = "Poa fictiva sp. nov. is close to Poa alpina L. It is known from one slope in Norway."
    assert "Poa alpina" not in [plant for plant, *_ in relations(text, analyse(text))]


def test_the_parents_of_a_hybrid_are_not_reported_from_its_site(analyse):
    text = "A hybrid of Quercus alba and Quercus rubra grows near Boston."
    assert relations(text, analyse(text)) == []


def test_a_heading_and_its_synonym_give_one_range(analyse):
    text = "7. Quercus rubra L.\n\nQuercus borealis Michx.\n\nDistribution. Maine to Texas.\n"
    analysis = analyse(text)
    taxa = {mention.start: mention.accepted_name for mention in analysis.mentions}
    assert [taxa[report.subject.start] for report in analysis.relations] == ["Quercus rubra"]
