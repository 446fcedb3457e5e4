"""Train the shipped network for people and places.

python -m kgbot.training.entities.recipe DATA GERMAN ENGLISH

GERMAN and ENGLISH are the folders of spaCy's de_core_news_lg and en_core_web_lg.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, model_folder, shipped_lexicon
from kgbot.extract.entities.reading import MODEL_FILE
from kgbot.recognize.model import Model, Shape
from kgbot.training import spacing
from kgbot.training.corpora.documents import NOVELS, TRAINING_BOOKS, book_text, halves
from kgbot.training.corpora.held_out import held_out
from kgbot.training.entities.distant import agreed, taught
from kgbot.training.entities.gold import LANGUAGES, training_parts
from kgbot.training.entities.invented import Inventor
from kgbot.training.entities.lexicon import build_lexicon
from kgbot.training.labelled import read_labelled
from kgbot.training.sentences import OUTSIDE, Sentence, entities, label_text
from kgbot.training.trainer import Options, train

EPOCHS = 12
_PLANT_CORPORA = ("silver-textberg", "silver-plantblog", "silver-wiki")
# Sentences an epoch. Each gold corpus gives its share once as it is and once with other names.
_GOLD_SHARE = {"biofid": 1.0, "germeval": 1.0, "copious": 0.3}
_DISTANT = {"de": 6000, "en": 2500}
_FRAMED = 700
_LONGEST_DISTANT = 50
_SENTENCES_A_SOURCE = 4500


def train_network(
    data: Path, taught_text: dict[str, list[Sentence]], epochs: int = EPOCHS, seed: int = 1
) -> Model:
    random = Random(seed)
    inventor = Inventor(data / "geonames-ch" / "CH.zip", random)
    gold = {
        corpus: [_mended(s, language) for s in training_parts(data, corpus)[0]]
        for corpus, language in LANGUAGES.items()
    }
    distant = {code: list(_distant(text, code, random)) for code, text in taught_text.items()}

    def draw(_epoch: int) -> list[Sentence]:
        drawn: list[Sentence] = []
        for corpus, sentences in gold.items():
            share = random.sample(sentences, int(len(sentences) * _GOLD_SHARE[corpus]))
            named = [each for each in share[::2] if entities(each.tags)]
            drawn += share + [inventor.swapped(each, LANGUAGES[corpus]) for each in named]
        for language, sentences in distant.items():
            share = random.sample(sentences, _DISTANT[language])
            drawn += [inventor.swapped(s, language) for s in share[::2]] + share[1::2]
            drawn += [each for _ in range(_FRAMED) for each in inventor.framed(language)]
        return drawn

    options = Options(
        epochs=epochs,
        seed=seed,
        dropout=0.3,
        shape=Shape(word=24, filters=48, token=56, hidden=48),
        features=features.token_features,
        features_name=features.NAME,
        feature_dropout=0.1,
        never_withheld=features.TERM_BEFORE | features.TERM_AFTER | features.PLACE_ENDING,
        gate=6,
    )
    vocabulary = [each for corpus in gold.values() for each in corpus] + draw(0) + draw(0)
    return train(vocabulary, options, draw, lambda n, loss: print(f"epoch {n}: loss {loss:.4f}"))


def _mended(sentence: Sentence, language: str) -> Sentence:
    """The corpora miss many names, and BIOfid takes whole addresses and adjectives for places."""
    words, tags, lexicon = sentence.words, list(sentence.tags), shipped_lexicon()
    for at, word in enumerate(words):
        sure = lexicon.level(word, WordClass.PLACE, language) == SURE
        if tags[at] == OUTSIDE and sure and word.istitle() and not word.endswith("er"):
            tags[at] = None
    for start, end, label in entities(sentence.tags):
        span = words[start:end]
        if label == "place" and not any(word[0].isupper() for word in span):
            tags[start:end] = [OUTSIDE] * len(span)
        elif label == "place" and any(word in ",/(" or word[0].isdigit() for word in span):
            tags[start:end] = [None] * len(span)
    return Sentence(words, tuple(tags))


def running_text(data: Path, language: str) -> list[Sentence]:
    """Sentences with a capital inside, from the plant corpora and the books that may be used."""
    random, folder = Random(0), data / "botanical-ner" / language
    sources = [spacing.retokenize(read_labelled(folder / f"{name}.iob")) for name in _PLANT_CORPORA]
    texts = [book_text(data, book) for book in TRAINING_BOOKS[language]]
    texts.append(halves(book_text(data, NOVELS[language]))[0])
    sources += [label_text(text, []) for text in texts]
    chosen = []
    for source in sources:
        usable = [
            sentence
            for sentence in held_out(data).cleared(source)
            if len(sentence.words) <= _LONGEST_DISTANT and any(map(str.istitle, sentence.words[1:]))
        ]
        chosen += random.sample(usable, min(len(usable), _SENTENCES_A_SOURCE))
    return chosen


def _distant(sentences: list[Sentence], language: str, random: Random) -> Iterator[Sentence]:
    for sentence in sentences:
        labelled = agreed(sentence, language)
        if entities(labelled.tags) or random.random() < 0.5:
            yield labelled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "german", "english"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    data, pipelines = arguments.data, {"de": arguments.german, "en": arguments.english}
    torch.set_num_threads(1)
    corpora: dict[str, list[Sentence]] = {"de": [], "en": []}
    for corpus, language in LANGUAGES.items():
        corpora[language] += training_parts(data, corpus)[0]
    build_lexicon(pipelines, corpora, model_folder() / "lexicon.npz")
    text = {code: list(taught(running_text(data, code), path)) for code, path in pipelines.items()}
    train_network(data, text).save(model_folder() / MODEL_FILE)


if __name__ == "__main__":
    main()
