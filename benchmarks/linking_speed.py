"""CPU time of entries, pairs and links, a mention: on books from a cold linker, and on lists.

python -m benchmarks.linking_speed
"""

import time
from collections.abc import Sequence

from benchmarks.data import data_folder
from benchmarks.linking import share
from kgbot.backbone.lookup import open_backbone
from kgbot.linking.linker import Linker
from kgbot.parts import Part
from kgbot.pipeline import Settings, link_names_in, load_pipeline
from kgbot.read.decoding import decode
from kgbot.records import Document, Mention
from kgbot.structure.wording import Wording
from kgbot.text.tokens import tokenize

_LIST_LINE = "Quercus robur, oak (Q. ilex), hemlock, also called yarrow, Bellis perennis L.\n"


def seconds(linker: Linker, text: str, mentions: Sequence[Mention]) -> float:
    tokens, started = tokenize(text), time.process_time()
    link_names_in(linker, Part(0, text), Wording(tokens, mentions))
    return time.process_time() - started


def report(title: str, books: Sequence[tuple[str, Sequence[Mention]]], linker: Linker) -> None:
    count = sum(len(mentions) for _, mentions in books)
    total = sum(seconds(linker, text, mentions) for text, mentions in books)
    print(f"{title}: {count:,} mentions; {1e6 * total / count:.0f} µs each")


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
