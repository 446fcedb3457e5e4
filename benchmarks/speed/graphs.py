"""Sections on building, asking and publishing the graph."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from pyoxigraph import RdfFormat, Store

import kgbot
from benchmarks.checks.catalogue import write_release
from benchmarks.checks.server import addresses
from benchmarks.loopback import free_port, running
from benchmarks.speed import peers
from benchmarks.speed.calls import calling, new_server, typical
from benchmarks.speed.figures import CLI, HTTP, PEER, PYTHON, Figure
from benchmarks.speed.inputs import LANGUAGES, SENTENCE, Book, Inputs
from benchmarks.speed.names import linking
from benchmarks.timing import MEGABYTE, Cost, in_new_process, measure, median_cost, on_cores
from benchmarks.workspaces import generate
from kgbot.graph.saved import saved_queries
from kgbot.publish import dumps

ONE_CORE = "Four books, one core"
_LOADED_TRIPLES = 100_000
_CHECKLIST_NAMES = 200_000
_LARGE_MEGABYTES, _ONE_FILE_MEGABYTES = 500, 100


def build(inputs: Inputs) -> Iterator[Figure]:
    cases = [("One book", [inputs.book], 2), (ONE_CORE, inputs.books, 1)]
    cases.append(("Four books, two cores", inputs.books, 2))

    def built(case: str, books: Sequence[Book], cores: int, memory: bool) -> Figure:
        figure = _built(case, [book.path for book in books], inputs, cores, memory)
        measured = inputs.on_books(case, CLI, figure.cost, books)
        return replace(figure, amount=measured.amount, spacy=measured.spacy)

    def one_round() -> list[Figure]:
        for language in LANGUAGES:
            inputs.spacy(language)
        return [built(*case, memory=False) for case in cases]

    sentence = inputs.file("sentence.txt", SENTENCE)
    yield Figure("A sentence", CLI, measure("build", sentence, "-w", inputs.new_path("kg")))
    for case, figure in zip(cases, inputs.in_rounds(one_round), strict=True):
        peak = built(*case, memory=True).cost.memory
        yield replace(figure, cost=figure.cost._replace(memory=peak))
    cost = in_new_process(calling, kgbot.build, inputs.book.path, inputs.new_path("kg"))
    yield inputs.on_books("One book", PYTHON, cost, [inputs.book])
    dumps.export(inputs.workspace, dump := inputs.new_path("graph.nt"))
    lines = dump.read_bytes().splitlines(keepends=True)[:_LOADED_TRIPLES]
    triples, store = b"".join(lines), Store(inputs.new_path("store"))
    cost = calling(store.bulk_load, triples, RdfFormat.N_TRIPLES)
    yield Figure("Load into Oxigraph, on disk", PYTHON, cost, len(lines), "triples")
    cost = in_new_process(peers.rdflib_loading, triples)
    yield Figure("Load into rdflib, in memory", PEER, cost, len(lines), "triples")


def checklist(inputs: Inputs) -> Iterator[Figure]:
    workspace = shutil.copytree(inputs.workspace, inputs.new_path("kg"))
    release, names = inputs.new_path("coldp.zip"), inputs.scaled(_CHECKLIST_NAMES)
    write_release(release, names)
    yield Figure(
        "Add it", CLI, measure("backbone", "add", release, "-w", workspace), names, "names"
    )
    cost = measure("build", "-w", workspace)
    yield inputs.on_books("Bring the graph up to date", CLI, cost, inputs.books)
    cost = in_new_process(linking, inputs.names, workspace)
    yield Figure("Link exact names with it", PYTHON, cost, len(inputs.names), "names")


def query(inputs: Inputs) -> Iterator[Figure]:
    workspace = inputs.workspace
    yield Figure("`commonest-plants`", CLI, measure("query", "commonest-plants", "-w", workspace))
    costs = in_new_process(_querying, workspace)
    yield Figure("Saved query", PYTHON, median_cost(costs))
    yield Figure("The slowest saved query", PYTHON, max(costs))
    groups, costs = addresses(workspace), []
    with new_server(workspace) as server:
        for kind, paths in groups.items():
            costs += (own := [server.get(path) for path in dict.fromkeys(paths)])
            yield Figure(kind.capitalize(), HTTP, typical(own))
    yield Figure("The slowest request", HTTP, max(costs))


def export(inputs: Inputs) -> Iterator[Figure]:
    workspace = inputs.workspace
    figure = partial(Figure, amount=len(kgbot.open(workspace).store), unit="triples")
    for name in ("graph.nt", "graph.ttl", "graph.jsonld", "mentions.csv"):
        yield figure(
            f"Export {name}", CLI, measure("export", inputs.new_path(name), "-w", workspace)
        )
    cost = in_new_process(calling, dumps.export, workspace, inputs.new_path("graph.nt"))
    yield figure("Export graph.nt", PYTHON, cost)
    yield figure("Validate", CLI, measure("validate", "-w", workspace))
    program = str(Path(sys.executable).with_name("oxigraph"))
    for case, path in (("Graph Store Protocol", "/store"), ("SPARQL Update", "/update")):
        port = free_port()
        command = [program, "serve", "--location", "data", "--bind", f"127.0.0.1:{port}"]
        with running(command, port, inputs.new_path("data").parent) as url:
            yield figure(f"Push by {case}", CLI, measure("push", url + path, "-w", workspace))


def large(inputs: Inputs) -> Iterator[Figure]:
    size = inputs.scaled(_LARGE_MEGABYTES // 10)
    for files in (size, 10 * size):
        shelf = generate(inputs.new_path("shelf"), files, MEGABYTE)
        if files == size:
            yield _built(f"{files} files of 1 MB, one core", [shelf], inputs, 1)
        yield _built(f"{files} files of 1 MB, two cores", [shelf], inputs, 2)
        shutil.rmtree(shelf)
    size = inputs.scaled(_ONE_FILE_MEGABYTES)
    shelf = generate(inputs.new_path("shelf"), 1, size * MEGABYTE)
    for cores, name in enumerate(("one core", "two cores"), 1):
        yield _built(f"One file of {size} MB, {name}", [shelf], inputs, cores)


def _built(
    case: str, paths: Sequence[Path], inputs: Inputs, cores: int, memory: bool = True
) -> Figure:
    workspace = inputs.new_path("kg")
    with on_cores(cores):
        cost = measure("build", *paths, "-w", workspace, "--jobs", cores, memory=memory)
    # Snapshots of the store share files.
    files = {(found := path.stat()).st_ino: found.st_size for path in workspace.rglob("*")}
    triples, disk = len(kgbot.open(workspace).store), sum(files.values()) / MEGABYTE
    shutil.rmtree(workspace)
    return Figure(case, CLI, cost, unit="MB", triples=triples, disk=disk)


def _querying(workspace: Path) -> list[Cost]:
    graph = kgbot.open(workspace)
    return [calling(lambda name=name: len(graph.query(name))) for name in saved_queries()]
