"""The forests on texts whose names are marked here, so that the recognizer has no part in it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.backbone.lookup import open_backbone
from kgbot.extract.folk_names import FOREST_FILES, cue_chances, find_namings, with_folk_names
from kgbot.extract.speakers import language_name
from kgbot.inference import as_table, load_forest
from kgbot.records import Analysis, Link, Mention, Section
from kgbot.structure.pairs import find_pairs
from kgbot.structure.wording import Wording
from kgbot.text.tokens import tokenize


def linked(marked, language="en", sections=()):
    """<...> is a scientific name, and each [...] a vernacular one of the same plant."""
    backbone, text = open_backbone(), re.sub(r"[\[\]<>]", "", marked)
    tokens, mentions = tokenize(text), []
    link = Link(backbone.scientific("Allium sativum")[0].taxon, "pair", 0.95)
    for number, match in enumerate(re.finditer(r"[\[<](.+?)[\]>]", marked)):
        start = match.start() - 2 * number
        label = "lat_species" if match[0][0] == "<" else f"{language}_species"
        sentence = tokens.sentence_span(tokens.sentence_of(tokens.starts.searchsorted(start)))
        name, end = match[1], start + len(match[1])
        mentions.append(Mention(start, end, name, name, label, 0.95, language, sentence, link=link))
    analysis = Analysis(tuple(mentions), tuple(find_pairs(text, mentions)))
    return Wording(tokens, mentions, sections), analysis


def analysed(marked, language="en", sections=()):
    wording, analysis = linked(marked, language, sections)
    return wording.tokens.text, with_folk_names([wording], [analysis], open_backbone())[0]


def records(marked, language="en"):
    found = analysed(marked, language)[1].linked_folk_names()
    return [(mention.name, mention.name_language, each.region) for each, mention in found]


@pytest.mark.parametrize(
    ("marked", "language", "expected"),
    [
        (
            "[Garlic] (<Allium sativum>) is also called [churl's treacle] or [stinking rose].",
            "en",
            [("churl's treacle", "en", None), ("stinking rose", "en", None)],
        ),
        (
            "In Devon, <Allium sativum> is called [clown's treacle].",
            "en",
            [("clown's treacle", "en", "Devon")],
        ),
        ("<Allium sativum> is called [bawang] in Tagalog.", "en", [("bawang", "tl", None)]),
        ("<Allium sativum> is called [thum] by the Arabs.", "en", [("thum", "ar", "Arabs")]),
        (
            "<Allium sativum>, L.\n\nNames.--_[Ajos]_, Sp.; _[Bawang]_, _[Bauang]_, Tag.",
            "en",
            [("Ajos", "es", None), ("Bawang", "tl", None), ("Bauang", "tl", None)],
        ),
        (
            "<Allium sativum>.\n\n_French_, [Ail]. _[German]_, [Knoblauch]. _Italian_, [Aglio].",
            "en",
            [("Ail", "fr", None), ("Knoblauch", "de", None), ("Aglio", "it", None)],
        ),
        (
            "The modern Greek name of <Allium sativum> is _[skordo]_.",
            "en",
            [("skordo", "el", None)],
        ),
        (
            "Der [Knoblauch] (<Allium sativum>) ist alt. Die Griechen nannten ihn [skorodon].",
            "de",
            [("skorodon", "grc", "Griechen")],
        ),
        (
            "Der [Knoblauch] (<Allium sativum>) heißt in Tirol [Knofel].",
            "de",
            [("Knofel", "de", "Tirol")],
        ),
    ],
)
def test_a_given_name_has_its_language_and_region(marked, language, expected):
    assert records(marked, language) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "The Arabs ate [garlic] with their bread.",
        "A German traveller called Weber saw [garlic] in Devon.",
        "We planted [French garlic] beside the wall, and called the gardener.",
        "<Allium sativum> is also called [real garlic].",
        "<Allium sativum> is also called [Stinking R.] here.",
    ],
)
def test_a_name_that_is_only_used_or_describes_is_no_record(marked):
    _, analysis = analysed(marked)
    assert not analysis.folk_names
    assert not any(mention.foreign for mention in analysis.mentions)


def test_ditto_makes_no_name():
    assert analysed("<Allium sativum> is also called [dwarf garlic].")[1].folk_names
    assert not analysed("<Allium sativum> is also called [dwarf ditto].")[1].folk_names


def test_the_quotation_takes_in_the_cue_but_not_a_whole_long_sentence():
    filler = "which we have seen in many gardens and on many tables, " * 5
    text, analysis = analysed(f"<Allium sativum>, {filler}is called [bawang] in Tagalog.")
    [record] = analysis.folk_names
    assert text[record.start : record.end].endswith("is called bawang in Tagalog.")
    assert record.end - record.start < 150


def test_an_index_gives_no_folk_names():
    marked = "<Allium sativum> is called [bawang] in Tagalog."
    assert not analysed(marked, sections=[Section(0, 99, "index")])[1].folk_names


_WORDS = st.lists(
    st.sampled_from(
        [
            *("[garlic]", "[bawang]", "<Allium sativum>", "[German]", "called", "in", "Devon"),
            *("north of", "the Arabs", "Sp.", "Old High German", "Anglo-Saxon", ",", ";", "."),
            *("(", "l'", "and", "New", "\n\n", "𝔄"),
        ]
    ),
    min_size=1,
)


@given(_WORDS)
def test_any_wording_gives_sound_records(words):
    text, analysis = analysed(" ".join(["[garlic]", *words][len(words) % 2 :]) + " [ramson]")
    for record in analysis.folk_names:
        assert record.start <= record.subject.start < record.subject.end <= record.end
        assert "\n\n" not in (quotation := text[record.start : record.end])
        assert (record.region or "") in quotation


@given(st.lists(_WORDS, min_size=2, max_size=4))
def test_no_text_bears_on_the_evidence_of_another(texts):
    def evidence(texts):
        naming = find_namings(*zip(*texts, strict=True), open_backbone())
        if not naming:
            return []
        columns = naming.evidence(cue_chances(naming, load_forest(FOREST_FILES[0])))
        return as_table(columns, sorted(columns), len(naming.rows)).tolist()

    texts = [linked(" ".join(words)) for words in texts]
    assert evidence(texts) == [row for text in texts for row in evidence([text])]


def test_languages_have_english_names():
    assert list(map(language_name, ("goh", "tl", "und", "xx"))) == [
        "Old High German",
        "Tagalog",
        "Other",
        "xx",
    ]
