"""Withholding on the botany books: what it costs, which pages wait, and whether anything leaks.

    KGBOT_DATA=... python -m benchmarks withholding [cost] [pages] [leaks] [--workspace DIR]

Each part works on a copy of the workspace, which must hold those books as this kgbot builds them.
Without one, they are built with all stages. The search for leaks knows nothing of kgbot's own
matching: it looks for the stems below in everything, with spaces and hyphens taken out.
"""

import html
import io
import random
import re
import shutil
import subprocess
import sys
import zipfile
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode, urljoin

import requests
from pyoxigraph import DefaultGraph, RdfFormat, Store

import kgbot
from benchmarks.checks.server import BROWSER, serving
from benchmarks.timing import command, measure
from benchmarks.workspaces import books
from kgbot.graph.saved import saved_queries
from kgbot.pipeline import STAGES
from kgbot.publish.stored_triples import stored_triples
from kgbot.workspace.workspace import Workspace

RARE = ("Aletris farinosa", "Dionaea muscipula", "Leontopodium nivale", "Zermatt", "Cypripedium")
# The arguments of `kgbot decisions withhold`, and the stems that must then be gone.
NAMES = {
    ("Cypripedium",): "cypriped ladysslipper frauenschuh moccasonflower moccasinflower",
    ("Aletris farinosa",): "aletrisfarinos",
    ("Mandragora",): "mandragor mandrake alraun",
    ("Edelweiss",): "edelweis edelweiß leontopodiumalpin leontopodiumnival",
    ("Sarraceniaceae",): "sarraceni darlingtonia sidesaddleflower",
    ("Zermatt",): "zermatt",
    ("Paracelsus",): "paracels",
    ("--word-only", "Gänseblümchen"): "gänseblümchen g%c3%a4nsebl%c3%bcmchen",
}
# The names of other plants, which hold one of those stems.
OTHERS = ("sarracenicus", "cypripedieae", "cypripedieÆ")
DOCUMENTS = ("69524-pflanzenleben-feld-garten.txt", "30042-streifzuege-riviera.txt")
FLORA = "39423-gray-manual-of-botany.txt"
_PAGES_POLLED, _RESOURCES_A_STEM, _LINKS_FOLLOWED = 450, 12, 200
_STEP = 1 << 24
_MARKUP = re.compile(rb"</?(?:a|b|i|em|mark|span)\b[^>]*>")
_HREF = re.compile(r'(?:href|action)="([/?][^"#]*)')


def cost(built: Path, copy: Path) -> bool:
    """The whole command's CPU time, start-up included: the least of three runs."""

    def report(what: str, run: Iterable[float]) -> None:
        print(f"{what:32} {min(run):5.2f} CPU s, {megabytes(copy) - megabytes(built):+.0f} MB")

    def fresh() -> Iterator[Path]:
        for _ in range(3):
            shutil.rmtree(copy, ignore_errors=True)
            yield shutil.copytree(built, copy)

    def confirming(folder: Path, alike: bool) -> float:
        workspace = Workspace.open(folder)
        oak = next(each for each in workspace.analysis(FLORA).mentions if each.name == "Quercus")
        workspace.decisions.confirm(workspace.document(FLORA), oak, "Ada", alike)
        workspace.database.close()
        return measure(
            "decisions", "import", "-", "-w", folder, memory=False
        ).cpu  # That applies it.

    for name in RARE:
        call = "decisions", "withhold", "--yes", name, "-w"
        report(f"Withhold {name}", (measure(*call, to, memory=False).cpu for to in fresh()))
    report("Confirm one passage", (confirming(folder, False) for folder in fresh()))
    report("Confirm all of Quercus", (confirming(folder, True) for folder in fresh()))
    return True


def some(among: Collection[str], most: int) -> list[str]:
    return sorted(random.Random(0).sample(sorted(among), min(len(among), most)))


def megabytes(folder: Path) -> float:
    """Snapshots of the store share files."""
    sizes = {(found := path.stat()).st_ino: found.st_size for path in folder.rglob("*")}
    return sum(sizes.values()) / 1e6


def pages(built: Path, copy: Path) -> bool:
    """Pages are asked for while a build holds the workspace, and again while it is rewritten."""
    graph = kgbot.open(shutil.copytree(built, copy))
    rows = graph.query("SELECT ?it { ?it a dwc:Taxon ; kg:mentionCount ?n } ORDER BY ?it")
    paths = ["/" + row.it.removeprefix(graph.base) for row in rows]
    paths = [
        "/",
        "/documents",
        f"/document/{FLORA}",
        *some(paths, _PAGES_POLLED),
    ]
    workspace = graph.workspace
    del graph, rows
    with serving(copy) as url, ThreadPoolExecutor(8) as threads:

        def statuses() -> Counter[int]:
            replies = [*threads.map(lambda path: requests.get(url + path, headers=BROWSER), paths)]
            for reply in replies:
                if not reply.ok:
                    print(" ", reply.status_code, reply.url.removeprefix(url))
            return Counter(reply.status_code for reply in replies)

        with workspace.writing("a build"):
            withhold = f"{url}/api/decisions/withhold"
            requests.post(withhold, json={"name": "Cypripedium"}).raise_for_status()
            print("While a build holds the workspace:", dict(statuses()))
        print("While the graph is rewritten:", dict(during := statuses()))
    return 503 not in during


def leaks(built: Path, copy: Path) -> bool:
    graph = kgbot.open(shutil.copytree(built, copy))
    stems = [stem.encode() for own in NAMES.values() for stem in own.split()]
    stems += [
        squeezed(line.encode()) for key in DOCUMENTS for line in telltales(graph.workspace, key)
    ]
    seen, resources = set[bytes](), defaultdict[bytes, set[str]](set)
    for chunk in stored_triples(graph):
        for stem, term in holding(chunk, stems, seen):
            start = chunk.rfind(b"\n", 0, chunk.index(term) + 1) + 1
            subject = chunk[start + 1 : chunk.index(b">", start)].decode()
            resources[stem].add("/" + subject.removeprefix(graph.base))
    print(f"Before, the graph has {len(resources)} of the {len(stems)} stems")
    paths = sorted({path for own in resources.values() for path in some(own, _RESOURCES_A_STEM)})
    del graph
    for arguments in (*NAMES, *(("--document", key) for key in DOCUMENTS)):
        measure("decisions", "withhold", "--yes", *arguments, "-w", copy, memory=False)
    searched, leaking, seen = Counter[str](), 0, set()
    for kind, where, data in chain(files_given_out(copy), replies(copy, paths)):
        searched[kind] += 1
        for stem, term in holding(data, stems, seen):
            text, leaking = squeezed(term), leaking + 1
            around = text[max((at := text.index(stem)) - 150, 0) : at + 80]
            print(f"LEAK in {where}: {around.decode(errors='replace')}")
    print(f"Searched {dict(searched)}: {leaking} leaks")
    return not leaking and len(resources) == len(stems)


def holding(data: bytes, stems: list[bytes], seen: set[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each term or stretch of markup that has a stem, with that stem. Most were `seen` before."""
    terms, lines = set[bytes](), io.BytesIO(data)
    while step := lines.read(_STEP) + lines.readline():
        terms.update(step.replace(b" .\n<", b"> <").split(b"> <"))
    new = list(terms - seen)
    seen.update(new)
    text = squeezed(b"\0".join(term.replace(b"\0", b"") for term in new))
    for stem in stems:
        at = number = 0
        while (found := text.find(stem, at)) >= 0:
            number += text.count(b"\0", at, found)
            yield stem, new[number]
            if (at := text.find(b"\0", found)) < 0:
                break


def squeezed(data: bytes) -> bytes:
    for gap in (b"\\r", b"\\n", b"%20", "’".encode()):
        data = data.replace(gap, b"")
    data = data.translate(None, b" \t\r\n-_'+~*").lower()
    for other in OTHERS:
        data = data.replace(other.encode(), b"|")
    return data


def telltales(workspace: Workspace, key: str) -> list[str]:
    """A document's key, and pieces of five of its sentences that name a plant."""
    text, mentions = workspace.document(key).text, workspace.analysis(key).mentions
    spans = {
        each.sentence.start for each in mentions if each.sentence.end - each.sentence.start > 80
    }
    pieces = [
        piece for at in sorted(spans) if re.fullmatch(r"[\w\s,]+", piece := text[at : at + 60])
    ]
    return [key.removesuffix(".txt"), *some(pieces, 5)]


def files_given_out(folder: Path) -> Iterator[tuple[str, str, bytes]]:
    """Dumps, archives and snapshots. The RDF formats differ only in syntax, so most are partial."""

    def written(*arguments: str) -> bytes:
        return subprocess.run(
            command(*arguments, "-w", folder), capture_output=True, check=True
        ).stdout

    def choices(option: str) -> list[str]:
        listed = re.search(rf"{option} (\S+)", written("export", "--help").decode())[1]
        return listed.split("|")

    dumps = [("nt", "--profile", name) for name in ("full", "skos", "annotations", "no-text")]
    dumps += [(end, "--taxon", "Orchidaceae") for end in ("ttl", "nq", "rdf", "jsonld")]
    dumps += [("csv", "--table", name) for name in choices("--table")]
    for options in dumps:
        yield "dumps", " ".join(options), written("export", "-", "--format", *options)
    for kind in ("dwca", "coldp"):
        out = folder.with_name(f"{kind}.zip")
        written("enrich", kind, "--evidence", "any", "--out", str(out))
        with zipfile.ZipFile(out) as archive:
            yield "archives", kind, b"".join(map(archive.read, archive.namelist()))
    for snapshot in (folder / "graph").iterdir():
        store = Store.read_only(str(snapshot))
        yield (
            "snapshots",
            snapshot.name,
            store.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()),
        )


def replies(folder: Path, resources: list[str]) -> Iterator[tuple[str, str, bytes]]:
    """The server's answers: to the names, for what once held them, and for all texts."""
    with serving(folder) as url, requests.Session() as session:

        def get(path: str, echo: str = "") -> tuple[str, str, bytes]:
            reply = session.get(url + path, headers=BROWSER)
            if reply.status_code >= 500:
                raise SystemExit(f"{path}: status {reply.status_code}")
            links.update(
                dict.fromkeys(urljoin(path, html.unescape(to)) for to in _HREF.findall(reply.text))
            )
            text = html.unescape(reply.text)
            for typed in (echo, quote(echo), urlencode({"": echo})[1:]):
                text = text.replace(typed, "")
            is_page = "html" in reply.headers.get("content-type", "")
            data = text.encode()
            return "pages" if is_page else "API replies", path, data + _MARKUP.sub(b"", data)

        links: dict[str, None] = {}
        yield get("/")
        forms = [path for path in links if re.fullmatch(r"/[a-z]+", path)]
        api = session.get(f"{url}/openapi.json").json()["paths"]
        forms += [path for path, methods in api.items() if "get" in methods and "{" not in path]
        yield from map(get, forms)
        for *_, name in NAMES:
            # In this case no text has it, so a page's echo of the question can be told apart.
            odd = "".join(c.upper() if at % 2 and c.isascii() else c for at, c in enumerate(name))
            for path in forms:
                yield get(f"{path}?{urlencode(dict.fromkeys(('q', 'prefix'), odd))}", odd)
            for query in saved_queries().values():
                if given := {
                    each.name: odd for each in query.parameters[:1] if each.kind == "name"
                }:
                    yield get(
                        f"/sparql?{urlencode({'query': query.bind(given), 'format': 'csv'})}", odd
                    )
        for query in saved_queries().values():
            yield get(f"/sparql?{urlencode({'query': query.bind(), 'format': 'csv'})}")
        for path in resources:
            yield from (get(path), get(f"{path}?format=turtle"))
        followed = [path for path in links if "=" not in path and "/static/" not in path]
        yield from map(get, some(followed, _LINKS_FOLLOWED))
        for book in books():
            page = 0
            while not page or f"/document/{book.name}?page={page + 1}" in links:
                yield get(f"/document/{book.name}?page={(page := page + 1)}")


def main() -> None:
    parts = {part.__name__: part for part in (cost, pages, leaks)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--workspace", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not (built := options.workspace):
            measure(
                "build", *books(), "--with", ",".join(STAGES), "-w", built := Path(scratch, "kg")
            )
        passed = [parts[name](built, Path(scratch, name)) for name in options.parts or parts]
    sys.exit(not all(passed))
