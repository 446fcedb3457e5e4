import pytest
from hypothesis import given
from hypothesis import strategies as st


def wording(trait):
    structure = f"{trait.part_of}/{trait.structure}" if trait.part_of else trait.structure
    return " ".join(
        filter(None, [f"{structure}:", "not" * trait.negated, trait.modifier, trait.value])
    )


CLAUSES = {
    "Leaf blade obovate, 3–9 × 3–8 cm, base obtuse.": "leaf blade: obovate; leaf blade: 3–9 cm;"
    " leaf blade: 3–8 cm; leaf blade/base: obtuse",
    "Stems sparsely to densely hairy, not glandular.": "stem: sparsely to densely hairy;"
    " stem: not glandular",
    "Petals white, rarely pink or pale yellow.": "petal: white; petal: rarely pink;"
    " petal: rarely pale yellow",
    "Petals white, tinged with yellow.": "petal: white; petal: tinged with yellow",
    "Petals white, yellow at the base.": "petal: white; petal/base: yellow",
    "Petals blue with a yellow spot.": "petal: blue; petal/spot: yellow",
    "Leaves green above and woolly beneath.": "leaf: above green; leaf: beneath woolly",
    "Stems and petioles prickly.": "stem: prickly; petiole: prickly",
    "Twigs, buds, and bracts sticky.": "twig: sticky; bud: sticky; bract: sticky",
    "Lower leaves stalked, the upper sessile.": "lower leaf: stalked; upper leaf: sessile",
    "Tips of the inner bracts hooked.": "inner bract/tip: hooked",
    "Corolla-lobes 4, fringed.": "corolla/lobe: 4; corolla/lobe: fringed",
    "Leaves opposite; petioles short; margins wavy.": "leaf: opposite; petiole: short;"
    " leaf/margin: wavy",
    "Leaves oval, the margins ciliate, 4 cm long.": "leaf: oval; leaf/margin: ciliate; leaf: 4 cm",
    "Flowers red, on slender pedicels 2 cm long.": "flower: red; pedicel: slender; pedicel: 2 cm",
    "Leaves 20 cm long, with 7 leaflets, acute, 3 cm long.": "leaf: 20 cm; leaflet: 7",
    "Leaves ovate and longer than the 2 cm spikes.": "leaf: ovate",
    "Leaves linear, 3 cm apart, spreading at 45°.": "leaf: linear; leaf: spreading",
    "Stems smooth, without prickles; petals none.": "stem: smooth; stem/prickle: absent;"
    " petal: absent",
    "Stems hairy, glandular hairs absent.": "stem: hairy; stem/glandular hair: absent",
    "Fruit a dry berry, 2--4-seeded.": "berry: dry; fruit: berry; fruit: 2–4-seeded",
    "Low, thorny shrubs, to 2 m.": "plant: low; plant: thorny; plant: shrub; plant: to 2 m",
    "A coarse annual, 1 m.": "plant: coarse; plant: annual; plant: 1 m",
    "Flowers: male in spikes, yellow.": "male flower: yellow",
    "_Leaves lance-\r\nshaped_, lanceo-\nlate or subcordate.": "leaf: lance-shaped;"
    " leaf: lanceolate; leaf: subcordate",
    "Leaves ovate, the whatsits red, 2 mm.": "leaf: ovate",
    "Leaves ovate, in var. major round; petals red.": "leaf: ovate",
}


@pytest.mark.parametrize("clause", CLAUSES)
def test_clause(parse, clause):
    assert "; ".join(map(wording, parse(clause))) == CLAUSES[clause]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("3-9 cm", [("length", "3–9 cm", 30, 90)]),
        ("(1–)2.5–4(–7) mm wide", [("width", "(1–)2.5–4(–7) mm", 2.5, 4)]),
        ("1,5–2 dm", [("length", "1,5–2 dm", 150, 200)]),
        ("2–3 cm × 4 mm", [("length", "2–3 cm", 20, 30), ("width", "4 mm", 4, 4)]),
        ("5*2 cm", [("length", "5 cm", 50, 50), ("width", "2 cm", 20, 20)]),
        ("up to 8 mm in\ndiam", [("diameter", "up to 8 mm", None, 8)]),
        ("more than 5 cm long", [("length", "more than 5 cm", 50, None)]),
        ("1½--3´ long", [("length", "1½–3 in", 38.1, 76.2)]),
        ("(6--12´´ wide)", [("width", "6–12 lines", 12.7, 25.4)]),
        ("6´--2° long", [("length", "6 in–2 ft", 152.4, 609.6)]),
        ("1/16′—⅛′ long", [("length", "1/16–⅛ in", 1.5875, 3.175)]),
        ("1{1/2}´ long", [("length", "1 1/2 in", 38.1, 38.1)]),
        ("2 or 3 inches long", [("length", "2 or 3 inches", 50.8, 76.2)]),
        ("4 cm long by 2 mm wide", [("length", "4 cm", 40, 40), ("width", "2 mm", 2, 2)]),
        ("3 in a whorl", [("count", "3", 3, 3)]),
        ("20 or more", [("count", "20 or more", 20, None)]),
        ("usually 1 in broad or more", [("width", "1 in or more", 25.4, None)]),
        ("2 cm or less long", [("length", "2 cm or less", None, 20)]),
        ("5–8 cm or more", [("length", "5–8 cm or more", 50, 80)]),
        ("2 ± 0.5 cm", [("length", "2 ± 0.5 cm", 20, 20)]),
        ("4±1 × 2±1 mm", [("length", "4±1 mm", 4, 4), ("width", "2±1 mm", 2, 2)]),
        ('3" long', []),
        ("9–2 cm", []),
    ],
)
def test_measure(parse, written, expected):
    traits = parse(f"Bracts red. Leaves {written}.")[1:]
    assert [(t.character, t.value, t.minimum, t.maximum) for t in traits] == expected


@given(st.integers(1, 500), st.integers(0, 400), st.sampled_from(["-", "--", "–", " – ", " to "]))
def test_a_range_is_the_same_in_every_unit(parse, low, more, dash):
    in_mm, in_cm = (
        parse(f"Leaves {low / size:g}{dash}{(low + more) / size:g} {unit} long.")[0]
        for size, unit in ((1, "mm"), (10, "cm"))
    )
    assert (in_mm.minimum, in_mm.maximum) == (in_cm.minimum, in_cm.maximum) == (low, low + more)


PIECES = (
    "leaves petals base hairs the upper a of with without at to or and not red pale tinged ovate"
    " pairs than absent is 3 2--4 0/0 ½ {1/3} cm ´ ° × long ( ) [ ] , ; : . - _ \u00ad ² ٣ Xus"
)


@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=14), max_size=20), st.booleans())
def test_any_clause_gives_well_formed_traits(parse, clauses, spaced):
    text = "Stems erect; " + "; ".join((" " * spaced).join(words) for words in clauses)
    for trait in parse(text):
        assert 0 < trait.start < trait.end <= len(f"Aus bus L. {text}")
        assert trait.structure and trait.character and trait.value
        assert None in (trait.minimum, trait.maximum) or trait.minimum <= trait.maximum


def test_terms_are_learnt_from_the_document_alone(parse):
    text = "Stems erect. Glochids 2–3 mm, ovate to scutellate. Bracts scutellate."
    learnt = {(t.structure, t.character, t.value) for t in parse(text)}
    assert {("glochid", "length", "2–3 mm"), ("bract", "shape", "scutellate")} <= learnt
    assert [t.value for t in parse(text, learning=False)] == ["erect"]
    assert [t.value for t in parse("Stems erect. Bracts scutellate.")] == ["erect"]


@pytest.mark.parametrize("marking", ["spotted with yellow", "tinged yellow"])
def test_a_marking_is_not_the_colour(parse, marking):
    traits = parse(f"Corolla white, {marking}.")
    assert [(t.character, t.value) for t in traits] == [("colour", "white"), ("marking", "yellow")]
