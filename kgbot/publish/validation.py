"""Check a graph against the SHACL shapes and SKOS's integrity conditions."""

import lzma
import os
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from pathlib import Path

from pyoxigraph import Quad, Store, parse

from kgbot.building import open_graph
from kgbot.errors import InputError, UsageError
from kgbot.publish.dumps import RDF_FORMATS
from kgbot.publish.files import format_suffix, open_plain
from kgbot.publish.resources import Resource, Term, all_resources, iri
from kgbot.publish.shapes import Shapes, Violation
from kgbot.shipped import shipped

_EXAMPLES = 3
_LABELS = ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel")
_CLASSES = ("skos:Concept", "skos:ConceptScheme", "skos:Collection")
_UPWARD = ("skos:broader", "skos:broaderTransitive", "skos:broadMatch")
_DOWNWARD = ("skos:narrower", "skos:narrowerTransitive", "skos:narrowMatch")
_INEXACT = ("skos:broadMatch", "skos:narrowMatch", "skos:relatedMatch")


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
                self.examples[rule].append(str(node))


def validate_workspace(folder: str | os.PathLike[str]) -> Report:
    snapshot = open_graph(folder).hold()
    return _validate(snapshot.store)


def validate_dump(path: Path) -> Report:
    """The dump goes into a temporary store on disk, with its named graphs merged."""
    if not (form := RDF_FORMATS.get(format_suffix(path))):
        raise UsageError(
            f"{path} is no .ttl, .nt, .nq, .rdf or .jsonld file; -w names a workspace."
        )
    with open_plain(path) as file, tempfile.TemporaryDirectory(prefix="kgbot-") as folder:
        store = Store(folder)
        try:
            quads = parse(file, form, base_iri=path.resolve().as_uri())
            triples = (Quad(q.subject, q.predicate, q.object) for q in quads)
            store.bulk_extend(triples if form.supports_datasets else quads)
            report = _validate(store)
        except (SyntaxError, EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            cause = str(getattr(error, "msg", error)).rstrip(".")
            raise InputError(f"Cannot read {path} as {form.name}: {cause}.") from error
        finally:
            del store
    if not report.triples:
        raise InputError(f"{path} holds no triples.")
    return report


def _validate(store: Store) -> Report:
    report, shapes = Report(), Shapes(shipped("ontology") / "shapes.ttl", store)
    in_skos = {iri(name) for name in (*_LABELS, "skos:exactMatch")}
    for resource in all_resources(store):
        report.triples += sum(map(len, resource.values.values()))
        report.note(shapes.check(resource))
        if len(resource.all("a")) > 1 or not in_skos.isdisjoint(resource.values):
            report.note(Violation(resource.node, rule) for rule in _broken_conditions(resource))
    report.note(shapes.check_objects())
    report.note(_hierarchy_violations(store))
    return report


def _broken_conditions(resource: Resource) -> Iterator[str]:
    """The numbers are those of the SKOS Reference."""
    if sum(map(resource.is_a, _CLASSES)) > 1:
        yield "SKOS S9, S37: concepts, schemes and collections are disjoint"
    if any(set(resource.all(a)) & set(resource.all(b)) for a, b in combinations(_LABELS, 2)):
        yield "SKOS S13: preferred, alternative and hidden labels are disjoint"
    languages = [getattr(label, "language", None) for label in resource.all("skos:prefLabel")]
    if len(set(languages)) < len(languages):
        yield "SKOS S14: one preferred label a language"
    if any(set(resource.all("skos:exactMatch")) & set(resource.all(name)) for name in _INEXACT):
        yield "SKOS S46: an exact match is no broad or related match"


def _hierarchy_violations(store: Store) -> Iterator[Violation]:
    above: defaultdict[Term, set[Term]] = defaultdict(set)
    for lower, upper in _pairs(store, _UPWARD):
        above[lower].add(upper)
    for upper, lower in _pairs(store, _DOWNWARD):
        above[lower].add(upper)
    for one, other in _pairs(store, ("skos:related", "skos:relatedMatch")):
        if other in _ancestors(above, one) or one in _ancestors(above, other):
            yield Violation(one, "SKOS S27: related concepts are not above one another")
    try:
        TopologicalSorter(above).prepare()
    except CycleError as cycle:
        for node in cycle.args[1][1:]:
            yield Violation(node, "No concept is broader than itself")


def _pairs(store: Store, names: Iterable[str]) -> Iterator[tuple[Term, Term]]:
    quads = (quad for name in names for quad in store.quads_for_pattern(None, iri(name), None))
    return ((quad.subject, quad.object) for quad in quads)


def _ancestors(above: dict[Term, set[Term]], node: Term) -> set[Term]:
    found: set[Term] = set()
    level = {node}
    while level := {upper for lower in level for upper in above.get(lower, ())} - found:
        found |= level
    return found
