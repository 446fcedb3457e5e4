import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.recognize.confidence import calibrated
from kgbot.recognize.features import PlantFeatures
from kgbot.recognize.names import NameReader
from kgbot.recognize.tagger import Tagged
from kgbot.text.tokens import tokenize

FILLER = {
    "en": "They talked of the journey until it was late, and nobody wished to go home. " * 100,
    "de": "Sie sprachen von der Fahrt, bis es spät war, und niemand wollte nach Hause gehen. "
    * 100,
}
BOTANY = "The leaves and flowers of this plant are small. " * 200


def reported(text, proposed, language, listed=False):
    """What is left if the network is sure of each occurrence of the proposed words."""
    tokens, backbone = tokenize(text), open_backbone()
    bits = PlantFeatures(backbone, language)(tokens)
    languages = [language] * (len(tokens.sentences) - 1)
    spans = [
        Tagged(at, at + len(words), f"{language}_species", 0.999)
        for at in range(len(tokens))
        for words in map(str.split, proposed)
        if tokens.words(at, at + len(words)) == words
    ]
    names = NameReader(tokens, bits, languages, backbone).read(spans)
    kept = calibrated(names, tokens, bits, languages, spans if listed else ())
    return [" ".join(tokens.words(name.first, name.stop)) for name in kept]


def novel(language, *sentences):
    return FILLER[language].join(["", *(f"{sentence} " for sentence in sentences), ""])


@pytest.mark.parametrize(
    ("language", "sentence", "word"),
    [
        ("en", "She was the elder by a year.", "elder"),
        ("en", "The old man said nothing.", "old man"),
        ("en", "He paid the ferryman.", "ferryman"),
        ("en", "They dined with Hyacinth that day.", "Hyacinth"),
        ("de", "Ihm tat der Kiefer weh.", "Kiefer"),
        ("de", "Das Vieh stand auf der Weide.", "Weide"),
        ("de", "Er bezahlte den Fährmann.", "Fährmann"),
    ],
)
def test_a_doubtful_name_is_dropped_in_a_novel_only(language, sentence, word):
    assert reported(novel(language, sentence), [word], language) == []
    assert reported(sentence, [word], language) == [word]


@pytest.mark.parametrize(
    ("language", "sentence", "words"),
    [
        ("en", "She bought strawberries.", ["strawberries"]),
        ("en", "The elder was in bloom.", ["elder"]),
        ("en", "We passed oak and ash.", ["oak", "ash"]),
        ("de", "Die Zweige der Weide hingen tief.", ["Weide"]),
        ("de", "Sie pflückte Veilchen.", ["Veilchen"]),
    ],
)
def test_a_plant_stays_in_a_novel(language, sentence, words):
    assert reported(novel(language, sentence), words, language) == words


def test_a_character_is_a_person_far_from_the_title():
    later = "Da lachte Holunder und nahm Holunders Hut."
    words = ["Holunder", "Holunders"]
    assert reported(novel("de", "Es kam Herr Holunder.", later), words, "de") == []
    assert reported(novel("de", "Es kam niemand.", later), words, "de") == words


def test_a_character_leaves_the_plant_in_lower_case_alone():
    text = novel("en", "He met Mr. Parsley.", "Parsley laughed.", "She chopped parsley.")
    assert reported(text, ["Parsley", "parsley"], "en") == ["parsley"]


def test_a_botanical_text_needs_no_evidence_nearby():
    text = BOTANY + novel("en", "The elder is common.")
    assert reported(text, ["elder"], "en") == ["elder"]


def test_a_name_from_the_users_table_stays():
    text = novel("en", "He asked for mukwala.")
    assert reported(text, ["mukwala"], "en") == []
    assert reported(text, ["mukwala"], "en", listed=True) == ["mukwala"]


@pytest.mark.parametrize("house", ["Gasthof zur Linde", "Hotel „Zu den drei Eichen“"])
def test_a_house_named_after_a_tree_is_no_plant(find, house):
    found = find(f"Beim {house} wachsen Buchen und Fichten.", "de")
    assert [mention.text for mention in found] == ["Buchen", "Fichten"]


@pytest.mark.parametrize(
    ("language", "sentence", "proposed", "plants"),
    [
        ("en", "Drink a tea of yarrow.", ["tea", "yarrow"], ["yarrow"]),
        ("en", "Drink chamomile tea daily.", ["tea", "chamomile"], ["chamomile"]),
        ("de", "Man kocht Tee aus Salbei.", ["Tee", "Salbei"], ["Salbei"]),
        ("en", "It is a tea plant.", ["tea"], ["tea"]),
        ("en", "They grow rice, tea and coffee.", ["tea", "coffee"], ["tea", "coffee"]),
    ],
)
def test_a_drink_is_not_its_plant(language, sentence, proposed, plants):
    assert reported(sentence, proposed, language) == plants


def test_a_heading_does_not_make_a_plant_a_person():
    text = novel("en", "Snow on the Pines.", "The pines were dark.", "We left the pines.")
    assert reported(text, ["Pines", "pines"], "en") == ["Pines", "pines", "pines"]
