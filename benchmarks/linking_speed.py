"""CPU time of pairing and linking, a mention: on books from a cold linker, and on long lists.

python -m benchmarks.linking_speed
"""

import time
from collections.abc import Sequence

from benchmarks.data import data_folder
from benchmarks.linking import share
from kgbot.backbone.lookup import open_backbone
from kgbot.extract.pairs import find_pairs
from kgbot.linking.linker import Linker
from kgbot.pipeline import Settings, load_pipeline
from kgbot.read.decoding import decode
from kgbot.records import Document, Mention

_LIST_LINE = "Quercus robur, oak (Q. ilex), hemlock, also called yarrow, Bellis perennis L.\n"


def seconds(linker: Linker, text: str, mentions: Sequence[Mention]) -> tuple[float, float]:
    started = time.process_time()
    pairs = find_pairs(text, mentions)
    paired = time.process_time()
    linker.link_mentions(text, mentions, pairs)
    return paired - started, time.process_time() - paired


def report(title: str, books: Sequence[tuple[str, Sequence[Mention]]], linker: Linker) -> None:
    count = sum(len(mentions) for _, mentions in books)
    times = [seconds(linker, text, mentions) for text, mentions in books]
    pairing, linking = (1e6 * sum(column) / count for column in zip(*times, strict=True))
    print(f"{title}: {count:,} mentions; pairing {pairing:.1f} µs, linking {linking:.1f} µs")


def main() -> None:
    pipeline = load_pipeline(Settings())

    def tagged(text: str) -> tuple[str, Sequence[Mention]]:
        return text, pipeline.analyse(Document("book", text)).mentions

    paths = sorted(data_folder().glob("documents/botany-*/*.txt"))
    books = [tagged(decode(path.read_bytes())) for path in paths]
    links = [mention.link for _, mentions in books for mention in mentions]
    print(f"ten books: linked {share(sum(bool(link.taxon) for link in links), len(links))}")
    linker = Linker(open_backbone())
    report("cold", books, linker)
    report("every name seen before", books, linker)
    for lines in (2_000, 20_000):
        report("one list", [tagged(_LIST_LINE * lines)], linker)


if __name__ == "__main__":
    main()
