"""What the rest of a document says of a doubtful word."""

import pytest

from kgbot.names.parser import ParsedName
from kgbot.recognize.names import Name
from kgbot.recognize.plants import likely_names

FILLER = {
    "en": "They talked of the journey until it was late, and nobody wished to go home. " * 100,
    "de": "Sie sprachen von der Fahrt, bis es spät war, und niemand wollte nach Hause gehen. "
    * 100,
}


@pytest.fixture
def in_a_novel(find):
    def reported(language, *sentences):
        text = FILLER[language].join(["", *(f"{sentence} " for sentence in sentences), ""])
        return [mention.text for mention in find(text, language)]

    return reported


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "She was the elder by a year."),
        ("en", "The old man said nothing."),
        ("en", "He paid the ferryman."),
        ("en", "They dined with Hyacinth that day."),
        ("de", "Ihm tat der Kiefer weh."),
        ("de", "Das Vieh stand auf der Weide."),
        ("de", "Er bezahlte den Fährmann."),
    ],
)
def test_a_doubtful_word_is_no_plant_in_a_novel(in_a_novel, language, sentence):
    assert in_a_novel(language, sentence) == []


@pytest.mark.parametrize(
    ("language", "sentence", "words"),
    [
        ("en", "She bought strawberries.", ["strawberries"]),
        ("en", "We passed oak and ash.", ["oak", "ash"]),
        ("de", "Die Zweige der Weide hingen tief.", ["Weide"]),
        ("de", "Sie pflückte Veilchen.", ["Veilchen"]),
    ],
)
def test_a_plant_stays_in_a_novel(in_a_novel, language, sentence, words):
    assert in_a_novel(language, sentence) == words


@pytest.mark.parametrize(("tokens", "kept"), [(1000, [0.5, 0.9]), (100_000, [0.9])])
def test_a_book_with_hardly_any_names_asks_more_of_each(tokens, kept):
    possible = [Name(at, at + 1, "en_species", 0, ParsedName("elder"), at + 1) for at in range(3)]
    names = likely_names(possible, [0.3, 0.5, 0.9], frozenset(), tokens, 0.45)
    assert [name.confidence for name in names] == kept


def test_a_character_leaves_the_plant_in_lower_case_alone(in_a_novel):
    found = in_a_novel("en", "He met Mr. Parsley.", "Parsley laughed.", "She chopped parsley.")
    assert found == ["parsley"]


@pytest.mark.parametrize("house", ["Gasthof zur Linde", "Hotel „Zu den drei Eichen“"])
def test_a_house_named_after_a_tree_is_no_plant(find, house):
    found = find(f"Beim {house} wachsen Buchen und Fichten.", "de")
    assert [mention.text for mention in found] == ["Buchen", "Fichten"]


@pytest.mark.parametrize(
    ("language", "sentence", "plants"),
    [
        ("en", "Drink a tea of yarrow.", ["yarrow"]),
        ("en", "Drink chamomile tea daily.", ["chamomile"]),
        ("de", "Man kocht Tee aus Salbei.", ["Salbei"]),
        ("en", "They grow rice, tea and coffee.", ["rice", "tea", "coffee"]),
    ],
)
def test_a_drink_is_not_its_plant(find, language, sentence, plants):
    assert [mention.text for mention in find(sentence, language)] == plants


def test_another_language_has_only_scientific_names(find):
    found = find("La rosa y el romero crecen con Bellis perennis en los campos del sur.", None)
    assert [mention.text for mention in found] == ["Bellis perennis"]
