import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.recognize.plants import PlantRecognizer
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import tokenize


@pytest.fixture(scope="session")
def find():
    recognizer = PlantRecognizer(open_backbone())

    def mentions(text, language=None):
        tokens = tokenize(text)
        return recognizer.find(tokens, sentence_languages(tokens, language))

    return mentions
