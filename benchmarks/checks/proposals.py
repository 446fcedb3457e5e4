"""Print a seeded sample of the names that `kgbot enrich` would propose, with their evidence.

    python -m benchmarks proposals [--seed N] [--count N] [--workspace DIR] [--unlisted] [--held]

Without a workspace, one is built from the German books in KGBOT_DATA. The sample is drawn from all
that would be proposed to a Wikidata that had no names yet. A name is right if it is a German name
of exactly this taxon, in its base form.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import kgbot
from benchmarks.data import data_folder
from kgbot.publish.archives import lacking
from kgbot.publish.names.proposals import gather


def build(folder: Path) -> Path:
    data = data_folder()
    books = [data / "documents" / name for name in ("botany-de", "dta-tei")]
    return kgbot.build(books, folder, metadata=data / "documents-metadata.csv", jobs=1).folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--lang", default="de")
    parser.add_argument("--unlisted", action="store_true", help="only names that checklists lack")
    parser.add_argument("--held", action="store_true", help="the names that are held back")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.workspace or build(Path(scratch))
        found = gather(folder, languages=[options.lang])
        fit = lacking(found, folder)[0] if options.unlisted else found.fit
    print(f"{len(fit)} names proposed, {len(found.held)} held back:")
    for doubt, count in Counter(proposal.doubt for proposal in found.held).most_common():
        print(f"  {count:5} {doubt}")
    names = found.held if options.held else fit
    sample = random.Random(options.seed).sample(names, min(options.count, len(names)))
    for number, proposal in enumerate(sample, 1):
        use, doubt = proposal.evidence[0], f" [{proposal.doubt}]" if proposal.doubt else ""
        print(f"{number}. {proposal.name} = {proposal.taxon.name} ({proposal.taxon.rank}){doubt}")
        print(f"    {use.document.title}: {use.quote}")
