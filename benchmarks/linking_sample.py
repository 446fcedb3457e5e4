"""A seeded sample of links with their context, for a reader to judge.

python -m benchmarks.linking_sample --seed 1                  gold-test, given its spans
python -m benchmarks.linking_sample --seed 1 --source books   the evaluation books, as tagged
"""

import argparse
import random
from collections.abc import Iterator

from benchmarks.data import data_folder
from benchmarks.linking import gold_mentions, share
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.records import Document, Mention
from kgbot.training.corpora.documents import EVALUATION_BOOKS, book_text

_CONTEXT = 130


def found(pipeline: Pipeline, source: str) -> Iterator[tuple[str, Mention]]:
    if source == "gold":
        for language in ("de", "en"):
            yield from gold_mentions(pipeline.linker, language, "test")
        return
    for book in EVALUATION_BOOKS:
        text = book_text(data_folder(), book)
        yield from ((text, mention) for mention in pipeline.analyse(Document(book, text)).mentions)


def in_context(text: str, mention: Mention) -> str:
    before = text[max(0, mention.start - _CONTEXT) : mention.start]
    after = text[mention.end : mention.end + _CONTEXT]
    return " ".join(f"{before}[[{mention.text}]]{after}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--source", choices=("gold", "books"), default="gold")
    parser.add_argument("--size", type=int, default=300)
    options = parser.parse_args()
    mentions = list(found(load_pipeline(Settings()), options.source))
    linked = [
        (text, mention, mention.link.taxon) for text, mention in mentions if mention.link.taxon
    ]
    print(f"linked {share(len(linked), len(mentions))}")
    sample = random.Random(options.seed).sample(linked, options.size)
    for number, (text, mention, taxon) in enumerate(sample, 1):
        print(f"{number}. {mention.name} -> {taxon.name} ({taxon.rank}, {mention.link.match})")
        print(f"   {in_context(text, mention)}")


if __name__ == "__main__":
    main()
