"""Seeded samples of what kgbot finds, for a reader who did not write the code to judge.

    python -m benchmarks.samples mentions novels          precision: is each really a plant?
    python -m benchmarks.samples mentions books           the same, for each evaluation book
    python -m benchmarks.samples passages books           recall: which names are not marked?
    python -m benchmarks.samples mentions FILE... [--half first] [--count 50] [--seed 2]

"novels" are the second halves of the novels, and "books" the evaluation books, in KGBOT_DATA.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.data import data_folder
from kgbot.output.columns import one_line
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Document, Mention
from kgbot.training.corpora.documents import EVALUATION_BOOKS, NOVELS, halves
from kgbot.training.texts import read_documents, readable_parts

_CONTEXT = 110
_PASSAGE = 900


def mention_lines(
    text: str, mentions: Sequence[Mention], count: int, draw: Random
) -> Iterator[str]:
    for mention in draw.sample(mentions, min(count, len(mentions))):
        link = mention.link
        target = (
            f"{link.taxon.name} ({link.taxon.rank}, {link.match})" if link.taxon else "unlinked"
        )
        context = _marked(text, [mention], max(mention.start - _CONTEXT, 0), mention.end + _CONTEXT)
        found = f"{one_line(mention.text)} | {mention.label} {mention.confidence:.2f} | {target}"
        yield f"{found}\n    {context}"


def passage_lines(
    text: str, mentions: Sequence[Mention], count: int, draw: Random
) -> Iterator[str]:
    """Passages are drawn whatever was found in them, or recall would flatter."""
    starts = [at for at in range(0, len(text), _PASSAGE) if text[at : at + _PASSAGE].strip()]
    for start in sorted(draw.sample(starts, min(count, len(starts)))):
        first, last = (_next_space(text, mentions, at) for at in (start, start + _PASSAGE))
        inside = [mention for mention in mentions if first <= mention.start < last]
        yield f"at {first}, {len(inside)} marked\n    {_marked(text, inside, first, last)}"


def _next_space(text: str, mentions: Sequence[Mention], at: int) -> int:
    """The first place from here on where a cut parts neither a word nor a mention."""
    while 0 < at < len(text) and (
        not text[at].isspace() or any(mention.start < at < mention.end for mention in mentions)
    ):
        at += 1
    return at


def _marked(text: str, mentions: Sequence[Mention], start: int, end: int) -> str:
    pieces = []
    for mention in mentions:
        pieces += [text[start : mention.start], f"⟦{mention.text}⟧"]
        start = mention.end
    return one_line("".join(pieces) + text[start:end])


def texts(arguments: Namespace) -> Iterator[tuple[str, str]]:
    for source in arguments.sources:
        paths, half = [Path(source)], arguments.half
        if source in ("novels", "books"):
            books = NOVELS.values() if source == "novels" else EVALUATION_BOOKS
            paths = [data_folder() / book for book in books]
            half = half or ("second" if source == "novels" else None)
        for document in read_documents(paths):
            text = "".join(readable_parts(document))
            if half:
                yield f"{document.key}, {half} half", halves(text)[half == "second"]
            else:
                yield document.key, text


def main() -> None:
    parser = ArgumentParser(description="Print seeded samples of mentions, or of marked passages.")
    parser.add_argument("kind", choices=("mentions", "passages"))
    parser.add_argument("sources", nargs="+", help='files, or "novels", or "books"')
    parser.add_argument("--half", choices=("first", "second"))
    parser.add_argument("--count", type=int, help="a document; default: 50 mentions, 15 passages")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", type=Path, help="instead of the shipped models")
    arguments = parser.parse_args()
    pipeline = load_pipeline(Settings(model=arguments.model))
    lines, count = (mention_lines, 50) if arguments.kind == "mentions" else (passage_lines, 15)
    for name, text in texts(arguments):
        mentions = pipeline.analyse(Document(name, text)).mentions
        print(f"\n# {name}: {len(mentions)} mentions found, seed {arguments.seed}\n")
        sample = lines(text, mentions, arguments.count or count, Random(arguments.seed))
        for number, line in enumerate(sample, 1):
            print(f"{number}. {line}")


if __name__ == "__main__":
    main()
