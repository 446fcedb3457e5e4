import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.structure.pairs import find_pairs


@pytest.fixture
def pairs(marked):
    def find(markup):
        text, mentions = marked(markup)
        return [
            f"{text[p.name.start : p.name.end]}={text[p.other.start : p.other.end]}:{p.kind}"
            for p in find_pairs(text, mentions)
        ]

    return find


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Take {yarrow} (<Aa bb>) daily.", ["yarrow=Aa bb:parenthesis"]),
        ("Die +{Mispel}+ (~<Aa bb|(L.) Mill.>~) reift.", ["Mispel=Aa bb:parenthesis"]),
        ("Take {yarrow}\n(<Aa bb|L.>, <Asteraceae>) daily.", ["yarrow=Aa bb:parenthesis"]),
        ("Take <Aa bb> ({yarrow}) daily.", ["yarrow=Aa bb:parenthesis"]),
        (
            "1. <T. bb|Pers.> ({GOAT'S RUE}. {CATGUT}.) Silky.",
            ["GOAT'S RUE=T. bb:parenthesis", "CATGUT=T. bb:parenthesis"],
        ),
        (
            "Die {Arve} (<Aa bb>), auch {Zirbe} oder {Zirm} genannt, wächst.",
            ["Arve=Aa bb:parenthesis", "Zirbe=Aa bb:also-called", "Zirm=Aa bb:also-called"],
        ),
        ("<Aa bb>, commonly known as the {daisy}, is small.", ["daisy=Aa bb:also-called"]),
        (
            "<Aa bb> is a herb of the <Rosaceae> that grows in wet places all over the north of "
            "Europe and of Asia as far as Japan. Common names include {foo} and {bar}.",
            ["foo=Aa bb:also-called", "bar=Aa bb:also-called"],
        ),
        ("We saw <Aa bb> (syn. <Cc dd|Mill.>) there.", ["Cc dd=Aa bb:synonym"]),
        (
            "Index\n<Aa bb>, {Giftlattich} 605.\n<Cc dd>, {Maiglöckchen} 621.\n",
            ["Giftlattich=Aa bb:index", "Maiglöckchen=Cc dd:index"],
        ),
        (
            "häufig\n\n" + " " * 60 + "{Zitter-P.}, _<P. bb|L.>_\n\nweiter",
            ["Zitter-P.=P. bb:index"],
        ),
        ("It is in the {grass family}, <Poaceae>.", ["grass family=Poaceae:apposition"]),
        ("It feeds on {apple} (<Aa bb>).", ["apple=Aa bb:apposition"]),
    ],
)
def test_finds_pairs(pairs, markup, expected):
    assert pairs(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "We saw {oaks} (<Aa bb>, <Aa cc>) there.",
        "We saw {oaks} (<Aa bb> and <Aa cc>) there.",
        "We saw {oaks} (e.g. <Aa bb>) there.",
        "Wir sahen {Eichen} (z. B. <Aa bb>).",
        "We saw {oaks} (<Aa bb> etc.) there.",
        "We saw the {rose} (<Rosaceae>) there.",
        "Die {Rosengewächse} (<Aa bb>) blühen.",
        "We saw <Prunus> ({cherries}, {plums}) there.",
        "We saw {roses}, <Aa bb>, {tulips} and more.",
        "Dort wachsen <Aa bb>, auch {Tulpen} und anderes.",
        "It ends with {yarrow}.\n\n(<Aa bb>) is next.",
        "<Aa bb> is a parasite of a small and rather crooked tree of the far south known as {foo}.",
    ],
)
def test_lists_examples_and_families_are_no_pairs(pairs, markup):
    assert pairs(markup) == []


_PIECES = [
    "{oak}",
    "<Aa bb>",
    "<Aa>",
    "(",
    ")",
    ",",
    ".",
    "\n",
    "or",
    "also called",
    "syn.",
    "word",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=30))
def test_pairs_join_two_mentions_inside_their_evidence(marked, pieces):
    text, mentions = marked(" ".join(pieces))
    spans = {(mention.start, mention.end) for mention in mentions}
    for pair in find_pairs(text, mentions):
        assert pair.name != pair.other
        for span in (pair.name, pair.other):
            assert (span.start, span.end) in spans
            assert pair.evidence.start <= span.start < span.end <= pair.evidence.end
