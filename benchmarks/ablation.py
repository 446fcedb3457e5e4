"""What each part of the training recipe is worth: short runs of equal budget, scored on dev data.

    python -m benchmarks.ablation --data DIR --ncbi DIR --spacy DIR --cache DIR [--language de]

Each run takes one thing from the recipe or adds one, and is scored through the whole recognizer,
whose rules use the name tables in every run.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from msgspec import structs

from benchmarks.recognition import Suite
from kgbot.backbone.lookup import open_backbone
from kgbot.output.columns import write_columns
from kgbot.recognize.plants import MODEL_LANGUAGES
from kgbot.training import recipe
from kgbot.training.corpora.catalogue import Corpora
from kgbot.training.plants import starting_model, with_gazetteers
from kgbot.training.sentences import OUTSIDE, Sentence
from kgbot.training.trainer import Options, train
from kgbot.training.vectors import NO_VECTORS

Run = tuple[str, Options, list[Sentence]]


def runs(mixture: recipe.Mixture, options: Options, tokens: int) -> Iterator[Run]:
    language = mixture.language
    shares = {name: late for name, (_, late) in recipe.SETTINGS[language]["tokens"].items()}
    mixed = mixture.draw({name: tokens * n // sum(shares.values()) for name, n in shares.items()})
    certain = [Sentence(words, tuple(tag or OUTSIDE for tag in tags)) for words, tags in mixed]
    caseless = structs.replace(options.shape, capitalisation=0)
    other = starting_model("en" if language == "de" else "de")
    yield "the recipe", options, mixed
    yield "without gazetteer features", replace(options, features=None, features_name=None), mixed
    yield "without capitalisation", replace(options, shape=caseless), mixed
    yield "without word vectors", replace(options, vectors=NO_VECTORS), mixed
    yield "without distant data", options, mixture.draw({"gold-train": tokens})
    yield "without partial annotation", options, certain
    yield "with transfer", replace(options, start=other, characters_only=True), mixed


def main() -> None:
    parser = recipe.recipe_arguments("Measure the parts of the training recipe.")
    parser.add_argument("--tokens", type=int, default=500_000, help="that each run trains on")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    table = []
    for language in arguments.language or MODEL_LANGUAGES:
        sources = Corpora(arguments.data, arguments.ncbi, arguments.cache)
        corpora = recipe.load_corpora(language, sources)
        vectors = recipe.load_vectors(language, corpora, arguments.spacy)
        options = replace(recipe.OPTIONS, epochs=1, batch_tokens=700, vectors=vectors)
        mixture = recipe.Mixture(language, corpora, arguments.data, options)
        options = with_gazetteers(options, open_backbone(), language)
        for name, varied, sentences in runs(mixture, options, arguments.tokens):
            with TemporaryDirectory() as folder:
                train(sentences, varied).save(path := Path(folder, "model"))
                suite = Suite(arguments.data, path)
                rows = list(suite.gold(language, dev=True))[-1:]
                if language == "en":
                    rows.append(next(suite.s1000("dev", arguments.ncbi)))
            scores = [f"{row.evaluation.overall.f1:.1f}" for row in rows]
            table.append([language, name, *scores, ""][:4])
            print(*table[-1], file=sys.stderr)
    write_columns(["language", "run", "gold dev", "S1000 dev"], table, sys.stdout)


if __name__ == "__main__":
    main()
