"""How fast the server answers, and whether it fails under eight clients beside a build.

    KGBOT_DATA=... python -m benchmarks.server WORKSPACE [--seconds 60]

It serves a copy of the workspace. Pages of taxa, documents, places and people are those of the
five most mentioned, their worst case. Times are wall-clock, over HTTP; each address is asked
three times, and the first time counts too.
"""

import random
import re
import shutil
import signal
import statistics
import subprocess
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import requests

from benchmarks.workspaces import command, generate
from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.graph.saved import saved_queries

CLIENTS = 8
BROWSER = {"Accept": "text/html, */*;q=0.8"}


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    arguments = command("serve", "-w", folder, "--port", 0)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://[\d.:]+", process.stderr.readline())[0]
            requests.post(f"{url}/api/tag", json={"text": "Rosa"}).raise_for_status()
            time.sleep(3)  # The other workers are still starting.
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
        "overview": ["/"],
        "search": ["/search?q=a", "/search?q=rose"],
        "taxon": commonest("dwc:Taxon"),
        "document": commonest("kg:Document"),
        "place": commonest("kg:Place"),
        "person": commonest("kg:Person") + authors,
        "map": ["/map", "/map?span=180"],
        "review": ["/review", "/review?status=unsure", "/review?position=500"],
        "other pages": ["/documents", "/people", "/try", "/api", "/dataset"],
    }
    return {name: paths for name, paths in groups.items() if paths}


def time_pages(url: str, groups: dict[str, list[str]]) -> None:
    with requests.Session() as session:
        for name, paths in groups.items():
            times = []
            for path in paths * 3:
                start = time.perf_counter()
                session.get(url + path, headers=BROWSER).raise_for_status()
                times.append((1000 * (time.perf_counter() - start), path))
            median, (longest, slowest) = statistics.median(t for t, _ in times), max(times)
            print(f"{name:12} median {median:5.0f} ms, longest {longest:5.0f} ms  {slowest[:60]}")


def client(url: str, groups: dict[str, list[str]], until: float, seed: int) -> Counter[object]:
    chance, outcomes = random.Random(seed), Counter[object]()
    with requests.Session() as session:
        while time.monotonic() < until:
            path = chance.choice(chance.choice(list(groups.values())))
            try:
                outcomes[session.get(url + path, headers=BROWSER, timeout=60).status_code] += 1
            except requests.RequestException as error:
                outcomes[type(error).__name__] += 1
    return outcomes


def load(url: str, folder: Path, groups: dict[str, list[str]], seconds: float) -> bool:
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(client, url, groups, until, seed) for seed in range(CLIENTS)]
        for builds in count(1):
            texts = generate(folder.parent / f"new{builds}", 2, 50_000)
            subprocess.run(command("build", texts, "-w", folder), check=True, capture_output=True)
            if time.monotonic() > until:
                break
        outcomes = sum((each.result() for each in clients), Counter[object]())
    print(f"{CLIENTS} clients, {seconds:g} s, {builds} builds beside them: {dict(outcomes)}")
    return set(outcomes) == {200}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of load; 0 for none")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(options.workspace, Path(scratch) / "kg")
        if options.seconds:
            # Else the first build under load could be one that analyses everything anew.
            subprocess.run(command("build", "-w", folder), check=True, capture_output=True)
        groups = addresses(folder)
        with serving(folder) as url:
            time_pages(url, groups)
            if options.seconds and not load(url, folder, groups, options.seconds):
                raise SystemExit("Some requests failed.")


if __name__ == "__main__":
    main()
