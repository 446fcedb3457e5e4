"""How fast the server answers, and whether it fails under eight clients beside a build.

    KGBOT_DATA=... python -m benchmarks server WORKSPACE [--seconds 60]

It serves a copy of the workspace. Pages of taxa, documents, places and people are those of the five
most mentioned, their worst case. Saved queries are asked with their defaults, and with their widest
values on their first and last pages. Times are on the clock over HTTP, and in the server's CPU.
Each address is asked three times, and the first time counts too. Every address that takes over 300
ms of CPU is listed with its three times. Run `kgbot build` on the workspace first, or the first
build under load may analyse all of it anew.
"""

import random
import re
import shutil
import signal
import statistics
import subprocess
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from urllib.parse import unquote_plus, urlencode

import psutil
import requests

from benchmarks.timing import command
from benchmarks.workspaces import generate
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.graph.saved import saved_queries

CLIENTS = 8
SLOW_MS = 300
KINGDOM = "Plantae/kingdom/Plantae"
SEARCHES = ("a", "rose", "the", "A. millefolium", "Schafgabe", "heal*", "no such word")
BROWSER = {"Accept": "text/html, */*;q=0.8"}


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    arguments = command("serve", "-w", folder, "--port", 0)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://[\d.:]+", process.stderr.readline())[0]
            requests.post(f"{url}/api/tag", json={"text": "Rosa"}).raise_for_status()
            wait_until_idle()  # The other workers are still starting.
            yield url
        finally:
            process.send_signal(signal.SIGINT)


def addresses(folder: Path) -> dict[str, list[str]]:
    graph = KnowledgeGraph(folder)

    def top(pattern: str) -> list[str]:
        rows = graph.query(f"SELECT ?it {{ {pattern} }} ORDER BY DESC(?n) LIMIT 5")
        return ["/" + row.it.removeprefix(graph.base) for row in rows]

    def commonest(kind: str) -> list[str]:
        return top(f"?it a {kind} ; kg:mentionCount ?n")

    saved = saved_queries()
    labels = [row.name for row in graph.query("SELECT ?name { ?taxon skos:altLabel ?name }")]
    names = random.Random(0).sample(sorted(labels), min(40, len(labels)))
    typed = [name[:length] for name in names for length in (1, 3, 6, 12)]
    authors = top("{ SELECT ?it (COUNT(*) AS ?n) { ?it kg:usesVernacularName ?x } GROUP BY ?it }")
    groups = {
        "completion": [f"/api/search?{urlencode({'q': text})}" for text in typed],
        "saved query": [f"/sparql?{urlencode({'query': q.bind()})}" for q in saved.values()],
        "query page": [f"/query?saved={name}" for name in saved],
        "wide query": list(wide_questions(graph)),
        "overview": ["/"],
        "search": [f"/search?{urlencode({'q': typed})}" for typed in SEARCHES]
        + ["/search?q=cough&plant=Lamiaceae", "/search?q=the&plant=Plantae"],
        "passages": [
            *(
                "/passages",
                "/passages?q=the",
                "/passages?kind=use",
                "/passages?until=1900&page=900",
            ),
            "/passages?taxon=Plantae/family/Rosaceae&language=en",
            f"/passages?taxon={KINGDOM}",
            "/passages?category=medicine",
        ],
        "large taxon": ["/taxon/Plantae/family/Asteraceae", f"/taxon/{KINGDOM}"],
        "name": commonest("kg:Name"),
        "purpose": top("{ SELECT ?it (COUNT(*) AS ?n) { ?use kg:purpose ?it } GROUP BY ?it }"),
        "category": top("{ SELECT ?it (COUNT(*) AS ?n) { ?use kg:category ?it } GROUP BY ?it }"),
        "taxon": commonest("dwc:Taxon"),
        "document": commonest("kg:Document"),
        "place": commonest("kg:Place"),
        "person": commonest("kg:Person") + authors,
        "map": ["/map", "/map?kind=river", f"/map?taxon={KINGDOM}"],
        "review": [
            "/review",
            "/review?status=unsure",
            "/review?q=oak",
            "/review?name=Oak",
            "/review?q=e&name=Rose",
            "/decisions",
        ],
        "other pages": [
            "/documents",
            "/plants",
            "/places",
            "/people",
            "/uses",
            "/try",
            "/api",
            "/ontology",
        ],
    }
    return {name: paths for name, paths in groups.items() if paths}


def wide_questions(graph: KnowledgeGraph) -> Iterator[str]:
    """The pages of the saved queries with each mix of the values that take in the most."""

    def most(pattern: str, count: int = 1) -> list[str]:
        query = f"SELECT ?it {{ {pattern} }} GROUP BY ?it ORDER BY DESC(COUNT(*)) ?it LIMIT {count}"
        return [row.it for row in graph.query(query)]

    family = most('?x skos:broaderTransitive [ dwc:taxonRank "family" ; skos:prefLabel ?it ]', 2)
    plants = ["Plantae", *family, *(row.plant for row in graph.query("commonest-plants", limit=1))]
    books = [row.title for row in graph.query("documents", limit=1)]
    books += most("?x kg:affirmedIn/dcterms:creator/rdfs:label ?it")
    widest = {
        "plant": plants,
        "group": plants,
        "purpose": most("?x kg:category/rdfs:label ?it", 2) + most("?x kg:purpose/rdfs:label ?it"),
        "source": ["", *books],
        "first": ["", *books],
        "title": ["e", *books[:1]],
        "place": most("?x kg:reportedFrom [ geo:lat ?y ; rdfs:label ?it ]", 2),
        "km": [10, 1000, 20_000],
        "country": most("?x dwc:countryCode ?it"),
        "kind": most("?x kg:placeKind ?it"),
        "before": [9999],
        "colour": most('?x kg:character "colour" ; kg:value ?it', 3),
        "mm": [0, 50],
    }
    for name, saved in saved_queries().items():
        lists = {f"_{p.name}": widest[p.name] for p in saved.parameters if p.name in widest}
        for *values, page in product(*lists.values(), (1, 10**6)) if lists else ():
            fields = {"saved": name, **dict(zip(lists, values, strict=True)), "page": page}
            yield f"/query?{urlencode(fields)}"


def server_cpu() -> float:
    return sum(sum(p.cpu_times()[:2]) for p in psutil.Process().children(recursive=True))


def wait_until_idle() -> None:
    before = 0.0
    while (now := server_cpu()) - before > 0.015:
        before = now
        time.sleep(0.5)


def time_pages(url: str, groups: dict[str, list[str]]) -> None:
    print("ms           median longest  CPU: mean  most  the most CPU")
    by_path = defaultdict[str, list[int]](list)
    with requests.Session() as session:
        for name, paths in groups.items():
            times, costs = [], []
            for path in paths * 3:
                before, start = server_cpu(), time.perf_counter()
                response = session.get(url + path, headers=BROWSER)
                times.append(1000 * (time.perf_counter() - start))
                cost = round(1000 * (server_cpu() - before))
                costs.append((cost, path))
                by_path[path].append(cost)
                response.raise_for_status()
            mean, (most, path) = statistics.mean(cost for cost, _ in costs), max(costs)
            clock = f"{statistics.median(times):6.0f} {max(times):7.0f}"
            print(f"{name:12} {clock} {mean:10.0f} {most:5.0f}  {path[:70]}", flush=True)
    slow = {path: own for path, own in by_path.items() if max(own) > SLOW_MS}
    print(f"{len(slow)} of {len(by_path)} addresses took over {SLOW_MS} ms of CPU")
    for path, own in slow.items():
        print(*(f"{cost:5}" for cost in own), "", unquote_plus(path).partition("\n")[0])


def client(url: str, groups: dict[str, list[str]], done: Event, seed: int) -> Counter[object]:
    chance, outcomes = random.Random(seed), Counter[object]()
    with requests.Session() as session:
        while not done.is_set():
            path = chance.choice(chance.choice(list(groups.values())))
            try:
                outcomes[session.get(url + path, headers=BROWSER, timeout=60).status_code] += 1
            except requests.RequestException as error:
                outcomes[type(error).__name__] += 1
    return outcomes


def load(url: str, folder: Path, groups: dict[str, list[str]], seconds: float) -> bool:
    """The clients go on until the server has switched to the last build's graph."""
    start, done, builds = time.monotonic(), Event(), 0
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(client, url, groups, done, seed) for seed in range(CLIENTS)]
        try:
            while time.monotonic() < start + seconds:
                builds += 1
                texts = generate(folder.parent / f"new{builds}", 1, 50_000)
                arguments = command("build", texts, "-w", folder, "--jobs", 1)
                subprocess.run(arguments, check=True, capture_output=True)
            while not requests.get(f"{url}/document/new{builds}/00000.txt").ok:
                time.sleep(1)
        finally:
            done.set()
        outcomes = sum((each.result() for each in clients), Counter[object]())
    took = time.monotonic() - start
    print(f"{CLIENTS} clients for {took:.0f} s beside {builds} builds; statuses: {dict(outcomes)}")
    return set(outcomes) == {200}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of load; 0 for none")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(options.workspace, Path(scratch) / "kg")
        groups = addresses(folder)
        with serving(folder) as url:
            time_pages(url, groups)
            if options.seconds and not load(url, folder, groups, options.seconds):
                raise SystemExit("Some requests failed.")
