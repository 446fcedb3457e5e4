"""Installs a generated ColDP of the extended release's size from loopback, then tags with it.

python -m benchmarks catalogue [--names 9400000] [--folder FOLDER]

As in the real one, about a third of the names are of plants and fungi, and the table has 56
columns. The plants are the shipped species, a tenth of them renamed, then invented ones, all with
invented synonyms. One name in five gets a vernacular name, in one of forty languages.
"""

import os
import random
import tempfile
import threading
import zipfile
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import chain, islice
from pathlib import Path

from benchmarks.timing import measure
from kgbot.backbone.lookup import open_backbone
from kgbot.text.wordlists import data_table

_HEADER = ["ID", "parentID", "status", "scientificName", "authorship", "rank", "link", "remarks"]
_EMPTY = 48
_SENTENCE = "Yarrow (Achillea millefolium) grows beside daisies and Quercus robur."
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]


class Release:
    def __init__(self) -> None:
        self._random = random.Random(1)
        self._rows = 0

    def _word(self) -> str:
        return "".join(self._random.choices(_SYLLABLES, k=5))

    def _row(self, parent: str, status: str, name: str, rank: str) -> tuple[str, ...]:
        self._rows += 1
        number = f"{self._rows * 7919 % 99_999_989:X}"
        author = f"({self._word().title()}) Nemo, {1753 + self._rows % 270}"
        link = f"https://checklist.example/taxon/{number}"
        return number, parent, status, name, author, rank, link, "Generated. " * 8

    def _genus(self, family: str, genus: str, epithets: list[str], synonyms: float) -> list:
        rows = [self._row(family, "accepted", genus, "genus")]
        for epithet in epithets:
            renamed = self._random.random() < 0.1
            name = f"{genus} {self._word() if renamed else epithet}"
            rows.append(species := self._row(rows[0][0], "accepted", name, "species"))
            others = [f"{genus} {epithet}"] * renamed
            count = int(self._random.random() * (2 * synonyms + 1))
            others += [f"{genus} {self._word()}" for _ in range(count)]
            rows += [self._row(species[0], "synonym", other, "species") for other in others]
        return rows

    def kingdom(self, name: str, genera: Iterator[tuple[str, list[str]]], synonyms: float):
        yield (kingdom := self._row("", "accepted", name, "kingdom"))
        while batch := list(islice(genera, 20)):
            yield (
                family := self._row(kingdom[0], "accepted", self._word().title() + "ae", "family")
            )
            for genus, epithets in batch:
                yield from reversed(self._genus(family[0], genus, epithets, synonyms))

    def rows(self, names: int) -> Iterator[tuple[str, ...]]:
        backbone = open_backbone()
        real = ((genus.title(), list(backbone.epithets(genus))) for genus in backbone.genera())
        invented = iter(lambda: (self._word().title(), [self._word() for _ in range(12)]), None)
        plants = islice(self.kingdom("Plantae", chain(real, invented), 2.2), names * 36 // 100)
        return islice(chain(plants, self.kingdom("Animalia", invented, 0.8)), names)

    def vernaculars(self, taxa: list[str], count: int) -> Iterator[tuple[str, ...]]:
        languages = data_table("kgbot.backbone", "importing")["languages"].split()[:72:2]
        for number in self._random.choices(taxa, k=count):
            language = self._random.choice(["deu", "eng", "fra", "ita", *languages])
            yield number, f"{self._word()[:6]} {self._word()}", language


def write_release(path: Path, names: int, vernaculars: int = 0) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    header = [f"col:{name}" for name in (*_HEADER, *(f"other{n}" for n in range(_EMPTY)))]
    release, taxa = Release(), []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("metadata.yaml", "title: Catalogue of Life\nversion: generated\n")
        with archive.open("NameUsage.tsv", "w", force_zip64=True) as table:
            table.write("\t".join(header).encode() + b"\n")
            rows, ending = release.rows(names), "\t" * _EMPTY + "\n"
            while batch := list(islice(rows, 10_000)):
                table.write("".join("\t".join(row) + ending for row in batch).encode())
                taxa += [row[0] for row in batch if row[2] == "accepted"]
        with archive.open("VernacularName.tsv", "w", force_zip64=True) as table:
            table.write(b"col:taxonID\tcol:name\tcol:language\n")
            rows = release.vernaculars(taxa, vernaculars)
            while batch := list(islice(rows, 10_000)):
                table.write("".join("\t".join(row) + "\n" for row in batch).encode())


def report(label: str, *arguments: str) -> None:
    wall, cpu, memory = measure(*arguments, stdin=_SENTENCE)
    print(f"{label}: {cpu:.2f} CPU s, {memory:.0f} MB, {wall:.2f} s on the clock", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=9_400_000)
    parser.add_argument("--folder", type=Path, help="keeps the release and the workspace")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)) / str(options.names)
        archive, workspace = folder / "col" / "xr_latest_coldp.zip", os.fspath(folder / "kg")
        if not archive.exists():
            write_release(archive, options.names, options.names // 5)
        print(f"{options.names:,} names in {archive.stat().st_size >> 20} MB")
        server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        report("Installing", "backbone", "install", "col", "--url", url, "-w", workspace)
        report("Tagging without it", "tag", "-")
        report("Tagging with it", "tag", "-", "-w", workspace)
