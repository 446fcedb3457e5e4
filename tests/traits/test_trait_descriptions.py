import pytest

import kgbot
from kgbot.extract.traits.stage import find_traits
from kgbot.records import BookEntry, Link, Mention, Span

ENTRIES = {
    "the habitat ends it": (
        "1. «A. bus», Gray. (RED ROOT.) Stem erect; petals red.--Low wet ground, Maine.--Var."
        " MINOR, Gray. Petals white.",
        {"A. bus": "erect red"},
    ),
    "common names and authors": ("«Aus bus» Small. Yellow root. Petals red.", {"Aus bus": "red"}),
    "a heading that was not recognised": (
        "«Aus bus» L. Petals red.\n\n2. Xus yus L. Stems hairy.\n\nLeaves ovate.",
        {"Aus bus": "red"},
    ),
    "the same without blank lines": (
        "«Aus bus» L. Petals red.\nXus yus L. Stems hairy.\n«Aus cus» L. Petals blue.",
        {"Aus bus": "red", "Aus cus": "blue"},
    ),
    "a lost heading": ("«Aus bus» L.\n\nPetals red.\n\nPetals blue.", {"Aus bus": "red"}),
    "an unrecognised heading before a label": (
        "«Aus bus» L.\n\nKnown from Peru.\n\nXus yus Mill.\n\nDescription. Petals blue.",
        {},
    ),
    "a compared taxon": (
        "«Aus bus» L. Petals red, unlike «A. cus», leaves ovate. «A. cus» has blue petals.",
        {"Aus bus": "red"},
    ),
    "a comparison with the last": ("2. «A. bus», L. Like the last; petals red.", {"A. bus": "red"}),
    "prose": ("«Aus bus» is common here. Leaves green.\n\n«Aus cus» L. The petals are red.", {}),
    "a key to genera": (
        "«AUS», L.\n\nPetals 5.\n\n[*] Stems hairy.\n\n1. «Bus». Petals red.\n\n2. «Cus». Low.",
        {"AUS": "5"},
    ),
    "a key with pages": ("8. «Aus» (p. 57). Flowers regular.", {}),
    "a key whose first words are unknown": ("5. «Aus». Flowers whatsit. Petals 5.", {}),
    "a glossary": ("_«Tuber»._ A thick, short branch.", {}),
    "an index": ("«Crepis», 300\n\nCross-vine, 398\n\nSmooth sumach, 12", {}),
    "a citation": ("«Aus bus» Li, Contr. Natl. Herb. 23: 85. 1924.", {}),
    "a remark after the habitat": (
        "«A. bus», L. Stem erect.--Deep water, Maine.",
        {"A. bus": "erect"},
    ),
    "a table in a treatment": (
        "«Aus bus» Li sp. nov.\n\n«Aus cus» | petals blue\n\nDescription. Petals red.",
        {"Aus bus": "red"},
    ),
    "a key to species": ("«AUS» L.\n\nPetals 5.\n\nLeaves ovate ....... 1. «A. bus»", {"AUS": "5"}),
    "a variety that is not in the name": ("3. «A. bus», L., var. minor, Gray. Petals red.", {}),
    "a hybrid formula": ("«Aus bus» × cus Mill. Petals red.", {}),
    "synonyms and figures": (
        "4. «Aus bus» L. Big Aus.\n\n_«Xus yus»_ Mill.\n\n[Illustration: Fig. 3]\n\nLeaves ovate."
        "\n\nA tree 9 m high.\n\nDistribution. Dry hills.\n\nBark red.",
        {"Aus bus": "ovate tree 9 m"},
    ),
    "names that may be synonyms": (
        "«Aus bus» L.\n\n«Xus yus» L.\n\n«Zus wus» L.\n\nPetals red.",
        {},
    ),
    "a treatment": (
        "«Aus bus» Li sp. nov.\n\nDiagnosis.\n\n«Aus cus» Li has blue petals.\n\nType.\n\nPeru,"
        " Brown 45.\n\nDescription.\n\nPetals red.\n\nStems hairy.\n\nNotes.\n\nLeaves ovate.",
        {"Aus bus": "red hairy"},
    ),
    "a note in a list": ("«Aus bus»: petals red, 5.", {"Aus bus": "red 5"}),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("case", ENTRIES)
def test_traits_hang_on_the_described_taxon(read, case, line_end):
    text, expected = ENTRIES[case]
    found = {}
    for name, trait in read(text.replace("\n", line_end)):
        found[name] = f"{found.get(name, '')} {trait.value}".strip()
    assert found == expected


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"link": Link(match="exact")}, 1),
        ({"link": Link(match="synonym")}, 0),
        ({"qualifier": "cf."}, 0),
        ({"cultivar": "Alba"}, 0),
    ],
)
def test_a_description_of_only_a_part_of_the_taxon_is_left(fields, count):
    name = Mention(0, 3, "Aus", "Aus", "lat_genus", 1, "en", Span(0, 6), **fields)
    entry = BookEntry(0, 18, Span(0, 6), Span(0, 3))
    assert len(list(find_traits("Aus L. Petals red.", [name], [entry]))) == count


def test_the_saved_query_answers_from_a_flora(cli, examples, tmp_path):
    built = cli("build", examples / "flora.txt", "-w", tmp_path / "kg", "--with", "traits")
    assert built.returncode == 0, built.stderr
    answer = kgbot.open(tmp_path / "kg").query("plants-by-traits")
    assert [(row["plant"], row["leaf_mm"]) for row in answer] == [("Ranunculus acris", 100)]


@pytest.mark.parametrize(
    ("lead", "count"),
    [("Tribe I. ", 1), ("SUBORDER I. ", 0), ("§ 2. ", 0), ("[+] 6. ", 0), ("6. E. ", 0)],
)
def test_a_name_that_heads_only_a_part_of_its_taxon_is_not_described(lead, count):
    text, name = f"{lead}Aus L. Petals red.", Span(len(lead), len(lead) + 3)
    mention = Mention(name.start, name.end, "Aus", "Aus", "lat_genus", 1, "en", Span(0, len(text)))
    entry = BookEntry(0, len(text), Span(0, name.end), name)
    assert len(list(find_traits(text, [mention], [entry]))) == count
