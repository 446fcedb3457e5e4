"""Train the shipped network for people and places.

python -m kgbot.training.entities.recipe DATA [--vectors GERMAN ENGLISH]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, model_folder, shipped_lexicon
from kgbot.extract.entities.reading import MODEL_FILE
from kgbot.read.formats import read_bytes
from kgbot.recognize.model import Model, Shape
from kgbot.training import spacing
from kgbot.training.entities.distant import label_distantly
from kgbot.training.entities.gold import LANGUAGES, training_parts
from kgbot.training.entities.invented import Inventor
from kgbot.training.entities.lexicon import build_lexicon
from kgbot.training.labelled import read_labelled
from kgbot.training.sentences import OUTSIDE, Sentence, entities, label_text
from kgbot.training.trainer import Options, train

EPOCHS = 16
# The numbers of the books under documents/. Of a novel, only the first half may be used.
_BOOKS = {
    "de": ("58683", "61775", "63371", "drude", "berg", "schleiden", "34811"),
    "en": ("39423", "46450", "49513", "1342"),
}
_PLANT_CORPORA = ("silver-textberg", "silver-plantblog", "silver-wiki")
# Sentences an epoch. Each gold corpus gives its share once as it is and once with other names.
_GOLD_SHARE = {"biofid": 1.0, "germeval": 1.0, "copious": 0.3}
_DISTANT = {"de": 3500, "en": 2000}
_FRAMED = 700
_LONGEST_DISTANT = 45


def train_network(data: Path, epochs: int = EPOCHS, seed: int = 1) -> Model:
    random = Random(seed)
    inventor = Inventor(data / "geonames-ch" / "CH.zip", random)
    gold = {
        corpus: [_mended(s, language) for s in training_parts(data, corpus)[0]]
        for corpus, language in LANGUAGES.items()
    }
    distant = {language: list(_distant(data, language)) for language in _BOOKS}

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
        shape=Shape(word=24, filters=48, token=56, hidden=56),
        features=features.token_features,
        features_name=features.NAME,
        feature_dropout=0.1,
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


def _distant(data: Path, language: str) -> Iterator[Sentence]:
    random = Random(0)
    sentences = []
    for corpus in _PLANT_CORPORA:
        labelled = read_labelled(data / "botanical-ner" / language / f"{corpus}.iob")
        sentences += spacing.retokenize(labelled) * (3 if corpus == "silver-textberg" else 1)
    for book in _BOOKS[language]:
        path = next((data / "documents").glob(f"*/{book}[-_]*"))
        text = next(read_bytes(path.read_bytes(), path.name)).text
        read = label_text(text[: len(text) // 2] if "non-" in path.parent.name else text, [])
        sentences += random.sample(read, min(len(read), 6000))
    for sentence in sentences:
        if len(sentence.words) <= _LONGEST_DISTANT:
            labels = label_distantly(sentence, language)
            if entities(labels.tags) or (None not in labels.tags and random.random() < 0.4):
                yield labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and books")
    parser.add_argument(
        "--vectors", type=Path, nargs=2, help="first rebuild the lexicon from these"
    )
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    if arguments.vectors:
        corpora: dict[str, list[Sentence]] = {"de": [], "en": []}
        for corpus, language in LANGUAGES.items():
            corpora[language] += training_parts(arguments.data, corpus)[0]
        pipelines = dict(zip(corpora, arguments.vectors, strict=True))
        build_lexicon(pipelines, corpora, model_folder() / "lexicon.npz")
    train_network(arguments.data, arguments.epochs).save(model_folder() / MODEL_FILE)


if __name__ == "__main__":
    main()
