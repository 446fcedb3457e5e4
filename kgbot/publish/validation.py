"""Check a graph against the SHACL shapes and SKOS's integrity conditions."""

import lzma
import os
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TypeVar

from pyoxigraph import Quad, RdfFormat, Store, parse, serialize

from kgbot.building import open_graph
from kgbot.errors import InputError, UsageError
from kgbot.memory import collector_paused
from kgbot.publish.columns import Columns, Pair
from kgbot.publish.dumps import RDF_FORMATS
from kgbot.publish.files import format_suffix, open_plain
from kgbot.publish.shapes import Shapes, Violation
from kgbot.publish.stored_triples import by_subject, stored_triples
from kgbot.shipped import shipped

_EXAMPLES = 3
_CHUNK_BYTES = 1_000_000
_LABELS = ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel")
_CLASSES = ("skos:Concept", "skos:ConceptScheme", "skos:Collection")
_UPWARD = ("skos:broader", "skos:broaderTransitive", "skos:broadMatch")
_DOWNWARD = ("skos:narrower", "skos:narrowerTransitive", "skos:narrowMatch")
_RELATED = ("skos:related", "skos:relatedMatch")
_INEXACT = ("skos:broadMatch", "skos:narrowMatch", "skos:relatedMatch")

T = TypeVar("T")


@dataclass
class Report:
    """How many resources break each rule, and the first few that do."""

    triples: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, violations: Iterable[Violation]) -> None:
        for node, rule in violations:
            self.counts[rule] += 1
            if self.counts[rule] <= _EXAMPLES:
                self.examples[rule].append(node.decode())


def validate_workspace(folder: str | os.PathLike[str]) -> Report:
    graph = open_graph(folder)
    snapshot = graph.hold()
    return _validate(snapshot.store, _joined(stored_triples(graph)))


def validate_dump(path: Path) -> Report:
    """The dump goes into a temporary store on disk, with its named graphs merged."""
    if not (form := RDF_FORMATS.get(format_suffix(path))):
        raise UsageError(
            f"{path} is no .ttl, .nt, .nq, .rdf or .jsonld file; -w names a workspace."
        )
    with open_plain(path) as file, tempfile.TemporaryDirectory(prefix="kgbot-") as folder:
        store, lines = Store(Path(folder, "store")), Path(folder, "lines.nt")
        try:
            quads = parse(file, form, base_iri=path.resolve().as_uri())
            triples = (Quad(q.subject, q.predicate, q.object) for q in quads)
            store.bulk_extend(triples if form.supports_datasets else quads)
            # A store on disk gives each subject's triples one after another.
            serialize(store, lines, RdfFormat.N_TRIPLES)
            with lines.open("rb") as in_order:
                report = _validate(store, by_subject(in_order))
        except (SyntaxError, EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            cause = str(getattr(error, "msg", error)).rstrip(".")
            raise InputError(f"Cannot read {path} as {form.name}: {cause}.") from error
        finally:
            del store
    if not report.triples:
        raise InputError(f"{path} holds no triples.")
    return report


def _validate(store: Store, chunks: Iterable[bytes]) -> Report:
    """Each chunk of N-Triples has all that the store says of its subjects."""
    report, shapes = Report(), Shapes(shipped("ontology") / "shapes.ttl", store)
    above: defaultdict[bytes, set[bytes]] = defaultdict(set)
    related: list[Pair] = []
    with collector_paused():
        for chunk in map(Columns, chunks):
            report.triples += chunk.size
            report.note(shapes.check(chunk))
            for rule, nodes in _broken_conditions(chunk).items():
                report.note(Violation(node, rule) for node in sorted(set(nodes)))
            related += _pairs(chunk, _RELATED)
            upward = [*_pairs(chunk, _UPWARD), *((b, a) for a, b in _pairs(chunk, _DOWNWARD))]
            for lower, upper in upward:
                above[lower].add(upper)
    report.note(shapes.check_objects())
    report.note(_hierarchy_violations(above, related))
    return report


def _joined(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each shape costs some time a chunk, so those of short documents go together."""
    gathered = bytearray()
    for chunk in chunks:
        gathered += chunk
        if len(gathered) >= _CHUNK_BYTES:
            yield bytes(gathered)
            gathered.clear()
    yield bytes(gathered)


def _broken_conditions(chunk: Columns) -> dict[str, list[bytes]]:
    """The nodes that break each condition. The numbers are those of the SKOS Reference."""
    classes = Counter(node for kind in _CLASSES for node in chunk.of_class(kind))
    labels = Counter(_pairs(chunk, _LABELS))
    preferred = _pairs(chunk, ["skos:prefLabel"])
    languages = Counter((node, label.rpartition(b'"')[2]) for node, label in preferred)
    matches = {*_pairs(chunk, ["skos:exactMatch"])}.intersection(_pairs(chunk, _INEXACT))
    return {
        "SKOS S9, S37: concepts, schemes and collections are disjoint": _repeated(classes),
        "SKOS S13: preferred, alternative and hidden labels are disjoint": [
            node for node, _ in _repeated(labels)
        ],
        "SKOS S14: one preferred label a language": [node for node, _ in _repeated(languages)],
        "SKOS S46: an exact match is no broad or related match": [node for node, _ in matches],
    }


def _repeated(counts: Counter[T]) -> list[T]:
    return [each for each, count in counts.items() if count > 1]


def _hierarchy_violations(
    above: dict[bytes, set[bytes]], related: Iterable[Pair]
) -> Iterator[Violation]:
    for one, other in related:
        if other in _ancestors(above, one) or one in _ancestors(above, other):
            yield Violation(one, "SKOS S27: related concepts are not above one another")
    try:
        TopologicalSorter(above).prepare()
    except CycleError as cycle:
        for node in cycle.args[1][1:]:
            yield Violation(node, "No concept is broader than itself")


def _pairs(chunk: Columns, names: Iterable[str]) -> list[Pair]:
    return [pair for name in names for pair in chunk.named(name).pairs]


def _ancestors(above: dict[bytes, set[bytes]], node: bytes) -> set[bytes]:
    found: set[bytes] = set()
    level = {node}
    while level := {upper for lower in level for upper in above.get(lower, ())} - found:
        found |= level
    return found
