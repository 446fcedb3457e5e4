"""Train the shipped network of plant names, or that of a fold."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, starmap
from pathlib import Path
from random import Random

from msgspec import structs

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.lookup import open_backbone
from kgbot.backbone.precedence import RECALLED
from kgbot.recognize.features import LANGUAGES
from kgbot.recognize.model import Model, Shape
from kgbot.recognize.words import lookup_key
from kgbot.training.corpora.catalogue import CORPORA
from kgbot.training.corpora.held_out import held_out
from kgbot.training.layout import bare
from kgbot.training.material import FOLDS, SETTINGS, Material
from kgbot.training.mixture import Mixture, table_names
from kgbot.training.passages import passage_sentences, tagged_sentences
from kgbot.training.plants import with_gazetteers
from kgbot.training.sentences import OUTSIDE, Sentence
from kgbot.training.silver import agreed_sentences
from kgbot.training.spacy_vectors import multilingual_vectors
from kgbot.training.trainer import Options, train
from kgbot.training.vectors import Vectors
from kgbot.training.word_labels import word_sentences
from kgbot.training.written.layouts import made_up_sentences
from kgbot.training.written.templates import written_sentences

_FILLINGS = 40
_MADE_UP_BOOKS = 250


def train_network(material: Material, spacy: Path, without_fold: int | None = None) -> Model:
    """`spacy` holds the pipelines whose word vectors the network starts from."""
    settings = SETTINGS
    corpora = dict(_corpora(material, without_fold))
    if without_fold is None:
        corpora |= _whole_books(material)
    else:
        settings = settings | {"options": settings["options"] | settings["fold_options"]}
    mixture = Mixture(corpora, settings, material.data)
    options = Options(**settings["options"], shape=Shape(**settings["shape"]))
    options = replace(options, vectors=_vectors(spacy, corpora, options.shape.vector))

    def report(epoch: int, loss: float) -> None:
        print(f"Epoch {epoch} of {options.epochs}: loss {loss:.4f}", file=sys.stderr)

    # The vocabulary follows the mixture, not the largest corpus.
    sample = [*mixture(0), *mixture(0)]
    model = train(sample, with_gazetteers(options, open_backbone(), None), mixture, report)
    return replace(model, card=structs.replace(model.card, gate=settings["reach"]))


def _corpora(material: Material, without_fold: int | None) -> Iterator[tuple[str, list[Sentence]]]:
    """Those that `recipe.toml` names, but for the whole books."""
    passages = [p for p in material.passages if material.fold(p.book) != without_fold]
    kept = slice(None) if without_fold is None else slice(1 - without_fold, None, FOLDS)
    pages = [page for file in material.pages for page in file[kept]]
    libraries, random = material.libraries(passages), Random(1)
    for name in SETTINGS["tokens"]:
        language, _, kind = name.partition("/")
        sentences: Iterator[Sentence] | Sequence[Sentence]
        if name in CORPORA:
            yield name, _settled(name, material.corpora.load(name))
            continue
        if kind == "layouts":
            books = (libraries[language].book(random, 12) for _ in range(_MADE_UP_BOOKS))
            sentences = chain.from_iterable(starmap(made_up_sentences, books))
        elif kind == "written":
            sentences = written_sentences(language, _FILLINGS, random, kept)
        elif kind == "pages":
            in_language = (page for page in pages if page[1].language == language)
            sentences = chain.from_iterable(starmap(tagged_sentences, in_language))
        elif kind == "words":
            sentences = chain.from_iterable(
                word_sentences(text, material.words[own[0].book])
                for text, own in material.training_texts()
                if own[0].language == language and material.fold(own[0].book) != without_fold
            )
        elif kind == "passages":
            labelled = (passage for passage in passages if passage.language == language)
            sentences = passage_sentences(labelled, material.books)
        else:
            continue
        yield name, held_out(material.data).cleared(sentences)


def _whole_books(material: Material) -> dict[str, list[Sentence]]:
    """The training books, as the networks of the folds and the forest of names read them."""
    recognizers = material.recognizers()
    corpora: dict[str, list[Sentence]] = defaultdict(list)
    for text, passages in material.training_texts():
        if (name := f"{passages[0].language}/books") in SETTINGS["tokens"]:
            agreed = agreed_sentences(
                text, [*passages, *material.words[passages[0].book]], recognizers
            )
            corpora[name] += held_out(material.data).cleared(agreed)
    return corpora


def _vectors(spacy: Path, corpora: dict[str, list[Sentence]], width: int) -> Vectors:
    wanted, translations = {}, {}
    rows = read_rows(RECALLED)
    for language in LANGUAGES:
        own = (corpus for name, corpus in corpora.items() if name.startswith(language))
        counts = Counter(word for corpus in own for each in corpus for word in each.words)
        words = [*table_names(language), *(w for w, n in counts.most_common() if n > 1)]
        wanted[language] = [lookup_key(bare(word)) for word in words]
        translations[language] = [
            (_first_key(row[language]), _first_key(row["en"])) for row in rows
        ]
    vectors = SETTINGS["vectors"]
    pipelines = {code: spacy / vectors[code]["pipeline"] for code in LANGUAGES}
    sizes = {code: vectors[code]["words"] for code in LANGUAGES}
    return multilingual_vectors(pipelines, wanted, sizes, translations, width)


def _first_key(cell: str) -> str:
    return lookup_key(cell.replace(";", ",").partition(",")[0])


def _settled(name: str, corpus: list[Sentence]) -> list[Sentence]:
    """Settle what a corpus's own conventions leave open, or would teach wrongly."""
    if name not in ("en/s1000-train", "en/wikipedia-foreign"):
        return corpus
    # These leave out "rice" wherever they mean the food or the crop.
    everyday = set(table_names("en")) & {
        row["en"].partition(",")[0] for row in read_rows(RECALLED) if "cult" in row["home"]
    }
    return [
        Sentence(
            words,
            tuple(
                None if t == OUTSIDE and w.lower() in everyday else t
                for w, t in zip(words, tags, strict=True)
            ),
        )
        for words, tags in corpus
    ]
