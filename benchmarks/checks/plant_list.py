"""Checks against The Plant List, a whole real synonymy.

python -m benchmarks plant-list unlisted [--seed N] [--errors]
    How often its names that the shipped tables lack are respelt into other plants.
python -m benchmarks plant-list added [--workspace DIR] [--errors]
    How many of the shelf's scientific names lose their link once it is added as a checklist.
"""

import argparse
import lzma
import random
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import kgbot
from benchmarks.checks.linking import share
from benchmarks.data import data_folder
from benchmarks.timing import measure
from kgbot.backbone.lookup import open_backbone
from kgbot.linking.linker import Linker
from kgbot.records import Link
from kgbot.workspace.withholding import touches

_SAMPLE = 20_000
_LIST = "checklists/tpl-1.1/tpl-dwc.tsv.xz"


class Row(NamedTuple):
    name: str
    authorship: str
    status: str
    taxon: str


def read_species() -> dict[str, Row]:
    """By id. `taxon` is the id of the accepted name."""
    with lzma.open(data_folder() / _LIST, "rt") as file:
        cells = (line.split("\t", 6) for line in file)
        return {
            number: Row(name, authorship, status, accepted or number)
            for number, name, authorship, rank, status, accepted, _ in cells
            if rank == "species" or status == "accepted"
        }


def unlisted_names(rows: dict[str, Row], seed: int, show: bool) -> None:
    """Link names that the shipped tables lack, and ask the list about each link."""
    backbone = open_backbone()
    linker = Linker(backbone)
    settled = [row for row in rows.values() if row.status in ("accepted", "synonym")]
    taxa = defaultdict(set)
    for row in settled:
        taxa[row.name].add(row.taxon)
    random.Random(seed).shuffle(settled)
    lacking = (r for r in settled if r.name.count(" ") == 1 and not backbone.is_scientific(r.name))
    sample = list(islice(lacking, _SAMPLE))

    def verdict(row: Row, link: Link) -> str:
        listed = link.matched_name or link.accepted_name
        accepted = rows.get(row.taxon, row).name
        if row.taxon in taxa[listed] | taxa[link.accepted_name] or (
            accepted != row.name and linker.link_offline(accepted).taxon == link.taxon
        ):
            return "the same taxon"
        return "another taxon" if taxa[listed] else "a name on which the list has no opinion"

    cited = [f"{row.name} {row.authorship}" for row in sample]
    for what, names in (("without authors", [row.name for row in sample]), ("with them", cited)):
        verdicts = defaultdict(list)
        for row, link in zip(sample, linker.link_names(names), strict=True):
            if link.taxon:
                pair = f"{row.name} > {link.matched_name or link.accepted_name}"
                verdicts[verdict(row, link)].append(pair)
        for kind, pairs in sorted(verdicts.items()):
            print(f"{what}, linked to {kind}: {share(len(pairs), len(sample))}")
            if show:
                print("   ", "; ".join(pairs))


def lost_links(workspace: Path, show: bool) -> None:
    """Tag the shelf without the list and with it. The list is added unless `workspace` exists."""
    if not workspace.exists():
        with TemporaryDirectory() as scratch:
            table = Path(scratch, "tpl.tsv")
            table.write_bytes(lzma.decompress((data_folder() / _LIST).read_bytes()))
            cost = measure("backbone", "add", table, "-w", workspace)
        print(f"Adding it: {cost.cpu:.0f} CPU s, {cost.memory:.0f} MB")
    linked, gained, lost = 0, 0, Counter[str]()
    for book in sorted((data_folder() / "shelf").glob("*.txt")):
        text = book.read_text("utf-8")
        before, after = (
            [mention for mention in kgbot.tag(text, workspace=own) if mention.link.taxon]
            for own in (None, workspace)
        )
        # A name keeps its link also where its span or its label changes.
        linked += sum(mention.scientific for mention in before)
        gained += sum(m.scientific and not touches(m, before) for m in after)
        lost.update(m.full_name for m in before if m.scientific and not touches(m, after))
    print(f"Linked scientific names that lose their link: {share(lost.total(), linked)}")
    print(f"Names that gain one: {gained:,}")
    if show:
        print("; ".join(f"{name} ({count})" for name, count in lost.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("unlisted", "added"))
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--workspace", type=Path, help="keeps the imported list")
    parser.add_argument("--errors", action="store_true", help="list the links")
    options = parser.parse_args()
    if options.check == "unlisted":
        unlisted_names(read_species(), options.seed, options.errors)
        return
    with TemporaryDirectory() as scratch:
        lost_links(options.workspace or Path(scratch, "kg"), options.errors)
