"""People, places and ranges: their scores, their time, and samples for a reader to judge.

    python -m benchmarks places books [LABELS]                   labels/last-test, or these passages
    python -m benchmarks places scores [--spacy GERMAN ENGLISH]  the corpora's test splits
    python -m benchmarks places scores --dev                     what no network learns from
    python -m benchmarks places time      [FILE...]              what each stage adds to tagging
    python -m benchmarks places commonest [FILE...]              are these people and places?
    python -m benchmarks places people   [--seed 2] [FILE...]    is each really a person?
    python -m benchmarks places grounded [--seed 2] [FILE...]    is each the place that is meant?
    python -m benchmarks places reports  [--seed 2] [FILE...]    is the plant there, and so?
    python -m benchmarks places entries  [--seed 2] [FILE...]    is an entry's range found?
    python -m benchmarks places cited    [--seed 2] [FILE...]    does the name stand on their word?

GERMAN and ENGLISH are the folders of de_core_news_md and en_core_web_md. Without files, the books
are the scored ones in KGBOT_DATA, which nothing is trained on. The samples have CH.zip added.
"""

import multiprocessing
import re
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.data import data_folder
from kgbot.extract.places.dumps import add_dump
from kgbot.output.columns import one_line
from kgbot.pipeline import Pipeline, Settings, load_pipeline
from kgbot.records import Analysis, Document, Place, PlaceMention, Span
from kgbot.training.corpora.documents import SCORED_BOOKS
from kgbot.training.entities.gold import LABELS, LANGUAGES, read_split, training_parts
from kgbot.training.entities.scores import EntityScores
from kgbot.training.evaluation import Score
from kgbot.training.labelled import read_standoff
from kgbot.training.passages import read_passages
from kgbot.training.sentences import Mark, MarkedText
from kgbot.training.spacing import marked_text
from kgbot.training.texts import read_documents

_STAGES = ("people", "places")
_SPACY_LABELS = {"LOC": "place", "GPE": "place", "PER": "person", "PERSON": "person"}
_ARTICLE = re.compile(r"(?:[Tt]he\s+)?\s*")
_WARM_UP = "Herr Huber fand Bellis perennis bei Bern.\n\nMr. Smith found the daisy near York."
_CONTEXT = 160
_LAST_TEST = Path(__file__).parents[2] / "labels" / "last-test"

Finder = Callable[[Sequence[MarkedText]], list[list[Mark]]]


class Result(NamedTuple):
    places: Score
    people: Score
    seconds: float


def labelled_texts(data: Path, corpus: str, dev: bool) -> list[MarkedText]:
    """COPIOUS's pages as they are; the German sentences with their spacing restored."""
    if corpus != "copious":
        sentences = training_parts(data, corpus)[1] if dev else read_split(data, corpus, "test")
        return list(map(marked_text, sentences))
    pages = sorted((data / "labelled" / corpus / ("dev" if dev else "test")).glob("*.ann"))
    return [
        MarkedText(
            text,
            [Mark(a.fragments[0][0], a.fragments[-1][1], LABELS.get(a.label)) for a in annotations],
        )
        for text, annotations in map(read_standoff, pages)
    ]


class Clock:
    """Adds up the CPU time of the functions that it wraps."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began = time.process_time()
            result = function(*arguments)
            self.seconds += time.process_time() - began
            return result

        return call


def kgbot_finder(as_one: bool, plants: Clock) -> Finder:
    """The whole pipeline; `plants` times its work on plant names. Sentences go in as one file."""
    pipeline = Pipeline(Settings(stages=_STAGES))
    pipeline.analyse(Document("", _WARM_UP))
    pipeline.recognizer.propose = plants.timed(pipeline.recognizer.propose)
    pipeline.recognizer.settle_all = plants.timed(pipeline.recognizer.settle_all)
    pipeline.linker.link_texts = plants.timed(pipeline.linker.link_texts)

    def marks(text: str) -> list[Mark]:
        analysis = pipeline.analyse(Document("", text))
        found = [Mark(each.start, each.end, "person") for each in analysis.people]
        return sorted(found + [Mark(each.start, each.end, "place") for each in analysis.places])

    def find(texts: Sequence[MarkedText]) -> list[list[Mark]]:
        if not as_one:
            return [marks(each.text) for each in texts]
        waiting, found, offset = marks("\n\n".join(each.text for each in texts))[::-1], [], 0
        for text, _ in texts:
            found.append([])
            while waiting and waiting[-1].start < offset + len(text):
                start, end, label = waiting.pop()
                found[-1].append(Mark(start - offset, end - offset, label))
            offset += len(text) + 2
        return found

    return find


def spacy_finder(folder: Path) -> Finder:
    """Only the entity recognizer runs. The corpora leave out a leading "the"; it is forgiven."""
    import spacy

    nlp = spacy.load(next(folder.rglob("config.cfg")).parent, enable=["ner"])
    nlp(_WARM_UP)

    def find(texts: Sequence[MarkedText]) -> list[list[Mark]]:
        return [
            [
                Mark(
                    e.start_char + _ARTICLE.match(e.text).end(), e.end_char, _SPACY_LABELS[e.label_]
                )
                for e in document.ents
                if e.label_ in _SPACY_LABELS
            ]
            for document in nlp.pipe(each.text for each in texts)
        ]

    return find


def measure(find: Finder, texts: Sequence[MarkedText]) -> Result:
    began = time.process_time()
    marks = find(texts)
    seconds = time.process_time() - began

    def score(label: str) -> Score:
        wanted = {(n, m) for n, text in enumerate(texts) for m in text.marks if m.label == label}
        found = {(n, m) for n, own in enumerate(marks) for m in own if m.label == label}
        return Score(len(wanted & found), len(found), len(wanted))

    return Result(score("place"), score("person"), seconds)


def scores(data: Path, arguments: Namespace) -> None:
    """Each corpus gets a new process, so that none profits from the words cached for another."""
    print(
        f"{'corpus':9} {'system':6}  places P/R/F1    people P/R/F1    kB a CPU second", flush=True
    )
    for corpus in LANGUAGES:
        process = multiprocessing.Process(target=_score_corpus, args=(data, corpus, arguments))
        process.start()
        process.join()


def _score_corpus(data: Path, corpus: str, arguments: Namespace) -> None:
    texts, plants = labelled_texts(data, corpus, arguments.dev), Clock()
    size = sum(len(each.text) for each in texts) / 1000
    ours = measure(kgbot_finder(corpus != "copious", plants), texts)
    own = ours.seconds - plants.seconds
    speed = f"{size / own:.0f}; {size / ours.seconds:.0f} with plant names and their links"
    _print_row(corpus, "kgbot", ours, speed)
    if arguments.spacy:
        theirs = measure(spacy_finder(arguments.spacy[LANGUAGES[corpus] == "en"]), texts)
        ratios = f"{theirs.seconds / own:.1f} and {theirs.seconds / ours.seconds:.1f}"
        _print_row(
            corpus, "spaCy", theirs, f"{size / theirs.seconds:.0f}; kgbot is {ratios} times that"
        )


def _print_row(corpus: str, system: str, result: Result, speed: str) -> None:
    figures = (f"{s.precision:4.1f} {s.recall:4.1f} {s.f1:4.1f}" for s in result[:2])
    print(f"{corpus:9} {system:6}  {'   '.join(figures)}   {speed}", flush=True)


def books(data: Path, arguments: Namespace) -> None:
    """Each book is analysed whole. The stages keep only what is in a book's body."""
    labelled, scored = defaultdict(list), EntityScores()
    for path in arguments.files or [_LAST_TEST]:
        for passage in sorted(read_passages(path), key=lambda passage: passage.start):
            if passage.section == "body":
                labelled[passage.book].append(passage)
    pipeline = Pipeline(Settings(stages=_STAGES))
    for book, passages in labelled.items():
        (document,) = read_documents([data / book])
        analysis = pipeline.analyse(document)
        reports = [each for each in analysis.relations if each.kind == "reported_from"]
        scored.add_names(passages, analysis.people, analysis.places)
        scored.add_ranges(document.text, passages, analysis.mentions, reports)
    print(scored)


def _documents(data: Path, arguments: Namespace) -> list[Document]:
    return list(read_documents(arguments.files or [data / book for book in SCORED_BOOKS]))


def stage_times(data: Path, arguments: Namespace) -> None:
    """Each gets a new process with its models loaded, and no word of the books cached."""
    documents = _documents(data, arguments)
    for stages in ((), ("people",), ("places",), _STAGES):
        process = multiprocessing.Process(target=_time_stages, args=(documents, stages))
        process.start()
        process.join()


def _time_stages(documents: list[Document], stages: tuple[str, ...]) -> None:
    pipeline, whole, own = Pipeline(Settings(stages=stages)), Clock(), Clock()
    pipeline.analyse(Document("", _WARM_UP))
    for stage in pipeline.stages:
        stage.run = own.timed(stage.run)
    for document in documents:
        whole.timed(pipeline.analyse)(document)
    added = own.seconds / (whole.seconds - own.seconds)
    print(
        f"{','.join(stages) or 'no stage':14} {whole.seconds:5.2f} CPU seconds, {added:.0%} added"
    )


def commonest(data: Path, arguments: Namespace) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    pipeline = Pipeline(Settings(stages=_STAGES))
    for analysis in map(pipeline.analyse, _documents(data, arguments)):
        named = [("People", each.name, each.text) for each in analysis.people]
        named += [("Places", _described(each.place), each.text) for each in analysis.places]
        for kind, name, text in named:
            counts[kind][name] += 1
            forms[name][one_line(text)] += 1
    for kind, own in counts.items():
        print(f"# {kind}: {own.total()} mentions")
        for number, (name, count) in enumerate(own.most_common(arguments.count), 1):
            print(f"{number}. {name}, {count}: {'; '.join(dict(forms[name].most_common(3)))}")


def _context(text: str, *spans: Span) -> str:
    ordered = sorted(spans, key=lambda span: span.start)
    pieces, done = [], max(ordered[0].start - _CONTEXT, 0)
    for span in ordered:
        gap = text[done : span.start]
        gap = f"{gap[:_CONTEXT]} […] {gap[-_CONTEXT:]}" if len(gap) > 3 * _CONTEXT else gap
        pieces += [gap, f"⟦{text[span.start : span.end]}⟧"]
        done = span.end
    return "\n    " + one_line("".join(pieces) + text[done : done + _CONTEXT])


def _described(place: Place) -> str:
    position = f", {place.latitude:.3f} {place.longitude:.3f}" if place.latitude else ""
    height = f", {place.elevation:.0f} m" if place.elevation else ""
    return f"{place.name} ({place.kind}, {place.country}{position}{height}; {place.geonames_id})"


def people(text: str, analysis: Analysis, draw: Random) -> Iterator[str]:
    for person in analysis.people:
        yield f"{one_line(person.text)} = {person.name}{_context(text, person)}"


def grounded(text: str, analysis: Analysis, draw: Random) -> Iterator[str]:
    """One mention of each distinct place, so that the Matterhorn does not fill the sample."""
    mentions: dict[Place, list[PlaceMention]] = defaultdict(list)
    for mention in analysis.places:
        if mention.place.geonames_id:
            mentions[mention.place].append(mention)
    for mention in map(draw.choice, mentions.values()):
        yield f"{one_line(mention.text)} = {_described(mention.place)}{_context(text, mention)}"


def reports(text: str, analysis: Analysis, draw: Random) -> Iterator[str]:
    for relation in analysis.relations:
        if relation.kind == "reported_from":
            yield relation.status + _context(text, relation.subject, *relation.places)


def entries(text: str, analysis: Analysis, draw: Random) -> Iterator[str]:
    """The innermost entries that name places, with how many of those are in a report."""
    parents = {entry.parent.start for entry in analysis.entries if entry.parent}
    reported = {p.start for each in analysis.relations if each.status for p in each.places}
    for entry in analysis.entries:
        places = [each for each in analysis.places if entry.start <= each.start < entry.end]
        if places and entry.start not in parents:
            given = sum(place.start in reported for place in places)
            yield f"{given} of {len(places)} reported{_context(text, entry.name, *places)}"


def cited(text: str, analysis: Analysis, draw: Random) -> Iterator[str]:
    for name in analysis.folk_names:
        if name.authority:
            yield _context(text, name.subject, name.authority).strip()


_SAMPLES = {each.__name__: each for each in (people, grounded, reports, entries, cited)}


def sample(data: Path, arguments: Namespace) -> None:
    draw, lines = Random(arguments.seed), []
    with tempfile.TemporaryDirectory() as folder:
        add_dump(data / "geonames-ch" / "CH.zip", Path(folder))
        pipeline = load_pipeline(Settings(workspace=Path(folder), stages=_STAGES))
        for document in _documents(data, arguments):
            own = list(_SAMPLES[arguments.task](document.text, pipeline.analyse(document), draw))
            print(f"# {document.key}: {len(own)}")
            lines += own
    print(f"# {len(lines)} to draw from, seed {arguments.seed}\n")
    for number, line in enumerate(draw.sample(lines, min(arguments.count, len(lines))), 1):
        print(f"{number}. {line}")


def main() -> None:
    tasks = {"books": books, "scores": scores, "time": stage_times, "commonest": commonest}
    tasks |= dict.fromkeys(_SAMPLES, sample)
    parser = ArgumentParser(description="Score people and places, or print a sample to judge.")
    parser.add_argument("task", choices=tasks)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--spacy", nargs=2, type=Path, metavar=("GERMAN", "ENGLISH"))
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    tasks[arguments.task](data_folder(), arguments)
