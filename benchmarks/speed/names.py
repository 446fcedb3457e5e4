"""Sections on finding and linking names."""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import kgbot
from benchmarks.checks.linking_spelling import misread
from benchmarks.speed import peers
from benchmarks.speed.calls import Client, analysing, calling, new_server, total, typical
from benchmarks.speed.figures import CLI, HTTP, PEER, PYTHON, Figure
from benchmarks.speed.inputs import LANGUAGES, SENTENCE, SENTENCES, Book, Inputs, megabytes, pieces
from benchmarks.timing import Cost, in_new_process, measure, measure_program, median_cost
from kgbot.building.everyday import listed_names
from kgbot.output.columns import write_csv
from kgbot.pipeline import STAGES

_SHORT_SAMPLED_EVERY = 5
_PARAGRAPH_BYTES, _PARAGRAPHS = 600, 200
_FEW_NAMES = 5000
_NAMES_A_REQUEST = 10_000


def start(inputs: Inputs) -> Iterator[Figure]:
    commands = {
        "`--help`": ["--help"],
        "Tag a sentence from stdin": ["tag", "-"],
        "Tag a sentence from a file": ["tag", inputs.file("sentence.txt", SENTENCE)],
        "Link a name": ["link", "Bellis perennis"],
    }
    starts = inputs.repeats
    for case, arguments in commands.items():
        yield Figure(case, CLI, median_cost(measure(*arguments, stdin=SENTENCE) for _ in starts))
    script = [sys.executable, "-c", f"import kgbot; kgbot.tag({SENTENCE!r})"]
    yield Figure(
        "Import, and tag a sentence", PYTHON, median_cost(measure_program(script) for _ in starts)
    )
    text = " ".join(book.text for book in inputs.books)
    paragraphs = pieces(text, len(text) // _PARAGRAPH_BYTES)
    paragraphs = random.Random(0).sample(paragraphs, inputs.scaled(_PARAGRAPHS))
    case = "Tag a paragraph, models loaded"
    yield Figure(case, PYTHON, median_cost(in_new_process(analysing, paragraphs)))
    with new_server(inputs.empty_workspace()) as server:
        yield Figure(case, HTTP, typical([server.post("/api/tag", text=p) for p in paragraphs]))


def _tag_round(inputs: Inputs, language: str) -> Iterator[Figure]:
    name, books = LANGUAGES[language], inputs.books_in(language)
    command = _by_command(books)
    yield (spacy := inputs.spacy(language))
    call = _by_call(books)
    start_up = _by_command([Book(language, "", inputs.file("sentence.txt", SENTENCES[language]))])
    cost = in_new_process(_thesis_tagging, inputs.sample(language))
    yield Figure(f"{name}: the thesis's network", PEER, cost, spacy.amount, "MB", spacy.cost.cpu)
    if inputs.taxonfinder:
        cost = peers.taxonfinder(inputs.taxonfinder, [book.path for book in books])
        yield inputs.on_books(f"{name}: TaxonFinder", PEER, cost, books)
    yield inputs.on_books(f"{name}: `kgbot tag`", CLI, command, books)
    cost = Cost(command.wall - start_up.wall, command.cpu - start_up.cpu)
    yield inputs.on_books(f"{name}: `kgbot tag`, less start-up", CLI, cost, books)
    yield inputs.on_books(f"{name}: `kgbot.tag()`", PYTHON, call, books)


def tag(inputs: Inputs) -> Iterator[Figure]:
    for language in LANGUAGES:
        yield from inputs.in_rounds(partial(_tag_round, inputs, language))
    book = [inputs.book]
    yield inputs.on_books("One book", CLI, _by_command(book), book)
    yield inputs.on_books("One book", PYTHON, _by_call(book), book)
    with new_server(inputs.empty_workspace()) as server:
        cost = server.post("/api/tag", text=inputs.book.text)
    yield inputs.on_books("One book", HTTP, cost, book)
    cost = measure("tag", "--format", "jsonl", "--jobs", 2, *(book.path for book in inputs.books))
    yield inputs.on_books("All four books, `--jobs 2`", CLI, cost, inputs.books)
    novels = inputs.novels
    yield inputs.on_books("Two half novels", CLI, _by_command(novels), novels)
    yield inputs.on_books("Two half novels", PYTHON, _by_call(novels), novels)


def stages(inputs: Inputs) -> Iterator[Figure]:
    books, every = [inputs.books_in(language)[0] for language in LANGUAGES], ",".join(STAGES)
    workspace = inputs.empty_workspace(every)
    for stage in ("", *STAGES):
        case = f"`--with {stage}`" if stage else "No stage"
        yield inputs.on_books(case, CLI, _by_command(books, stage), books)
        yield inputs.on_books(case, PYTHON, _by_call(books, stage), books)
    with new_server(workspace) as server:
        cost = total([server.post("/api/tag", text=book.text) for book in books])
    yield inputs.on_books("All stages", HTTP, cost, books)


def short(inputs: Inputs) -> Iterator[Figure]:
    texts, folder, workspace = inputs.short_texts, inputs.short_documents(), inputs.new_path("kg")

    def figure(case: str, way: str, cost: Cost, count: int = len(texts)) -> Figure:
        spacy = inputs.on_books(case, way, cost, inputs.books).spacy
        return Figure(case, way, cost, count, "documents", spacy * count / len(texts))

    sample = texts[::_SHORT_SAMPLED_EVERY]
    case = f"Tag documents of {1e6 * megabytes(texts) / len(texts):.0f} bytes"
    yield figure(case, CLI, measure("tag", "--format", "jsonl", folder))
    yield figure(case, PYTHON, in_new_process(_tagging_all, texts))
    lines = inputs.file("short.jsonl", "\n".join(json.dumps({"text": text}) for text in sample))
    with new_server(inputs.empty_workspace()) as server:
        yield figure(case, HTTP, server.upload(lines), len(sample))
    cost = total(in_new_process(analysing, sample))
    yield figure("Tag them with a call each", PYTHON, cost, len(sample))
    yield figure("Build", CLI, measure("build", folder, "-w", workspace))
    yield Figure("Build again, nothing changed", CLI, measure("build", folder, "-w", workspace))
    min(folder.iterdir()).write_text(SENTENCE, "utf-8")
    yield Figure("Build again, one file changed", CLI, measure("build", folder, "-w", workspace))


def link(inputs: Inputs) -> Iterator[Figure]:
    chance, few = random.Random(2), inputs.scaled(_FEW_NAMES)
    others = chance.sample(sorted(set(inputs.binomials) - set(inputs.names)), 2 * few)
    vernacular = sorted({name for language in LANGUAGES for name in listed_names(language)})
    lists = {
        "Exact names": inputs.names,
        "Names with authors": [f"{name} (L.) Pers." for name in others[:few]],
        "Misspelt names": [misread(name, chance) for name in others[few:]],
        "Vernacular names": chance.sample(vernacular, few),
    }
    unasked = sorted(set(vernacular) - set(lists["Vernacular names"]))
    lists["Vernacular names in capitals"] = [name.upper() for name in chance.sample(unasked, few)]
    with new_server(inputs.empty_workspace()) as server:
        served = {case: _linking_by_request(server, names) for case, names in lists.items()}
    for case, names in lists.items():
        file = inputs.new_path("names.csv")
        with file.open("w", encoding="utf-8", newline="") as stream:
            write_csv(([name] for name in ("name", *names)), stream)
        yield Figure(case, CLI, measure("link", "--file", file), len(names), "names")
        yield Figure(case, PYTHON, in_new_process(linking, names), len(names), "names")
        yield Figure(case, HTTP, served[case], len(names), "names")


def _linking_by_request(server: Client, names: Sequence[str]) -> Cost:
    starts = range(0, len(names), _NAMES_A_REQUEST)
    return total([server.post("/api/link", names=names[at:][:_NAMES_A_REQUEST]) for at in starts])


def linking(names: Sequence[str], workspace: Path | None = None) -> Cost:
    kgbot.link("Bellis perennis", workspace=workspace)
    return calling(lambda: kgbot.link_all(names, workspace=workspace))


def _by_command(books: Sequence[Book], stage: str = "") -> Cost:
    paths = [book.path for book in books]
    return measure("tag", "--format", "jsonl", "--jobs", 1, "--with", stage, *paths)


def _by_call(books: Sequence[Book], stage: str = "") -> Cost:
    return total(in_new_process(analysing, [book.text for book in books], stage))


def _tagging_all(texts: Sequence[str]) -> Cost:
    kgbot.tag_all(SENTENCES.values())
    return calling(kgbot.tag_all, texts)


def _thesis_tagging(passages: Sequence[str]) -> Cost:
    from benchmarks.speed import thesis

    return thesis.tagging(passages)
