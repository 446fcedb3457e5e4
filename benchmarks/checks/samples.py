"""Seeded samples of what kgbot finds, for a reader who did not write the code to judge.

    python -m benchmarks samples mentions novels          precision: is each really a plant?
    python -m benchmarks samples mentions books           the same, for each evaluation book
    python -m benchmarks samples passages books           recall: which names are not marked?
    python -m benchmarks samples commonest FILE...        is any mostly another word?
    python -m benchmarks samples entries FILE...          are plant and extent right?
    python -m benchmarks samples headings FILE...         recall: which entries are not marked?
    python -m benchmarks samples folk-names FILE...       are name, taxon and language right?
    python -m benchmarks samples remedies FILE...         are plant, purpose and part right?
    python -m benchmarks samples mentions FILE... [--half first] [--count 50] [--seed 2]

"novels" are the second halves of the novels, and "books" the evaluation books, in KGBOT_DATA.
"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from benchmarks.data import data_folder
from kgbot.output.columns import one_line
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Analysis, Document, Mention, Span
from kgbot.training.corpora.documents import EVALUATION_BOOKS, NOVELS, halves
from kgbot.training.texts import read_documents, readable_parts

Item = TypeVar("Item")

_CONTEXT = 110
_PASSAGE, _PAGE = 900, 3000


def mention_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    for mention in _drawn(found.mentions, count, draw):
        link = mention.link
        target = (
            f"{link.taxon.name} ({link.taxon.rank}, {link.match})" if link.taxon else "unlinked"
        )
        fields = f"{one_line(mention.text)} | {mention.label} {mention.confidence:.2f} | {target}"
        yield f"{fields}\n    {_around(text, mention)}"


def commonest_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    uses: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in found.mentions:
        uses[mention.name.casefold()].append(mention)
    for name, mentions in sorted(uses.items(), key=lambda use: -len(use[1]))[:count]:
        examples = (_around(text, mention, 35) for mention in _drawn(mentions, 3, draw))
        yield f"{name}, {len(mentions)} times: {' ¦ '.join(examples)}"


def passage_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    return _passages(text, found.mentions, _PASSAGE, count, draw)


def heading_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    return _passages(text, [entry.heading for entry in found.entries], _PAGE, count, draw)


def entry_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    for entry in _drawn(found.entries, count, draw):
        plant = entry.taxon.name if entry.taxon else "no taxon"
        end = _around(text, Span(entry.end, entry.end), 2 * _CONTEXT)
        opening = _around(text, entry.heading, 2 * _CONTEXT)
        yield f"{plant}, {entry.start} to {entry.end}\n    opens: {opening}\n    ends: {end}"


def folk_name_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    for record, mention in _drawn(found.linked_folk_names(), count, draw):
        language = mention.foreign or mention.language
        fields = mention.name, mention.accepted_name, language, record.region or "no region"
        yield f"{' | '.join(map(str, fields))}\n    {_around(text, mention, 3 * _CONTEXT)}"


def remedy_lines(text: str, found: Analysis, count: int, draw: Random) -> Iterator[str]:
    remedies = [pair for pair in found.uses_with_taxa() if pair[0].category == "medicine"]
    for use, taxon in _drawn([pair for pair in remedies if pair[1]], count, draw):
        fields = (
            f"{taxon and taxon.name} ({text[use.subject.start : use.subject.end]})",
            f"{'not ' * use.denied}{use.purpose_term} ({use.purpose})",
            f"{use.part_term} ({use.part})",
        )
        yield f"{one_line(' | '.join(fields))}\n    {_around(text, use, 2 * _CONTEXT)}"


# Each kind of sample, with its size for one document.
_KINDS = {
    "mentions": (mention_lines, 50),
    "commonest": (commonest_lines, 30),
    "passages": (passage_lines, 15),
    "entries": (entry_lines, 20),
    "headings": (heading_lines, 5),
    "folk-names": (folk_name_lines, 20),
    "remedies": (remedy_lines, 100),
}


def _drawn(items: Sequence[Item], count: int, draw: Random) -> list[Item]:
    return draw.sample(items, min(count, len(items)))


def _passages(
    text: str, spans: Sequence[Span], size: int, count: int, draw: Random
) -> Iterator[str]:
    """Passages are drawn whatever was found in them, or recall would flatter."""
    starts = [at for at in range(0, len(text), size) if text[at : at + size].strip()]
    for start in sorted(_drawn(starts, count, draw)):
        first, last = (_next_space(text, spans, at) for at in (start, start + size))
        inside = [span for span in spans if first <= span.start < last]
        yield f"at {first}, {len(inside)} marked\n    {_marked(text, inside, first, last)}"


def _next_space(text: str, spans: Sequence[Span], at: int) -> int:
    """The first place from here on where a cut parts neither a word nor a span."""
    while 0 < at < len(text) and (
        not text[at].isspace() or any(span.start < at < span.end for span in spans)
    ):
        at += 1
    return at


def _around(text: str, span: Span, reach: int = _CONTEXT) -> str:
    return _marked(text, [span], max(span.start - reach, 0), span.end + reach)


def _marked(text: str, spans: Sequence[Span], start: int, end: int) -> str:
    pieces = []
    for span in spans:
        pieces += [text[start : span.start], f"⟦{text[span.start : span.end]}⟧"]
        start = span.end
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
    parser = ArgumentParser(description="Print seeded samples of what kgbot finds.")
    parser.add_argument("kind", choices=_KINDS)
    parser.add_argument("sources", nargs="+", help='files, or "novels", or "books"')
    parser.add_argument("--half", choices=("first", "second"))
    parser.add_argument("--count", type=int, help="for each document")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", type=Path, help="instead of the shipped models")
    arguments = parser.parse_args()
    stages = ("uses",) if arguments.kind == "remedies" else ()
    pipeline = load_pipeline(Settings(model=arguments.model, stages=stages))
    lines, count = _KINDS[arguments.kind]
    for name, text in texts(arguments):
        found = pipeline.analyse(Document(name, text))
        print(f"\n# {name}: {len(found.mentions)} mentions found, seed {arguments.seed}\n")
        sample = lines(text, found, arguments.count or count, Random(arguments.seed))
        for number, line in enumerate(sample, 1):
            print(f"{number}. {line}")
