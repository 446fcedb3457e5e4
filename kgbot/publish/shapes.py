"""The part of SHACL Core that ontology/shapes.ttl uses, checked on many resources at a time.

pySHACL needs the whole graph in memory and is too slow for a shelf of books. The tests hold this
checker to its verdicts, and a shape with any other constraint is refused rather than passed over.
"""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Store, serialize

from kgbot.errors import KgbotError
from kgbot.graph.vocabulary import PREFIXES
from kgbot.publish.columns import Column, Columns, datatype_of, encoded_term, text_of, value_of
from kgbot.publish.resources import Term, describe, iri

SH = "http://www.w3.org/ns/shacl#"

# Given some nodes, their path's column and all columns, a test names those that fail it. It may
# name others besides.
Test = Callable[[set[bytes], Column, Columns], Iterable[bytes]]

_Comparison = Callable[[Any, Any], object]

_NODE_KINDS = {"IRI": b"<", "Literal": b'"', "BlankNode": b"_"}
_BOUNDS = {"minInclusive": operator.ge, "maxInclusive": operator.le}
_ORDERS = {"lessThan": operator.lt, "lessThanOrEquals": operator.le}
_TARGETS = ("targetClass", "targetSubjectsOf", "targetObjectsOf")
_NO_CONSTRAINT = {*_TARGETS, "path", "name", "description", "message"}
_TEXT_TYPES = (iri("xsd:string"), iri("rdf:langString"))
_CONVERTED = {encoded_term(f"xsd:{name}") for name in ("integer", "decimal", "double", "boolean")}


class Violation(NamedTuple):
    node: bytes
    rule: str


class _Property(NamedTuple):
    """The constraints on one path; on the empty path, on the node itself."""

    path: tuple[NamedNode, ...]
    tests: list[tuple[str, Test]]


class _Shape(NamedTuple):
    """`targets` has the classes or properties of each of `_TARGETS`."""

    targets: dict[str, list[bytes]]
    properties: list[_Property]


def short(term: Term) -> str:
    """A term as Turtle with the graph's prefixes would write it."""
    if isinstance(term, Literal):
        return str(term) if term.datatype in _TEXT_TYPES else term.value
    for prefix, namespace in (PREFIXES | {"sh": SH}).items():
        if term.value.startswith(namespace):
            return f"{prefix}:{term.value.removeprefix(namespace)}"
    return str(term)


class Shapes:
    """`data` is the whole graph, which answers for the nodes that lie outside a chunk."""

    def __init__(self, path: Path, data: Store) -> None:
        self._data, self._shapes = data, Store()
        self._shapes.load(path=path, format=RdfFormat.TURTLE)
        self._is_a = lru_cache(1 << 16)(self._has_class)
        targets: dict[Term, defaultdict[str, list[bytes]]] = defaultdict(lambda: defaultdict(list))
        for kind in _TARGETS:
            for quad in self._shapes.quads_for_pattern(None, NamedNode(SH + kind), None):
                targets[quad.subject][kind].append(_encoded(quad.object))
        self._all = [_Shape(own, self._compile(node)) for node, own in targets.items()]
        names = (name for shape in self._all for name in shape.targets["targetObjectsOf"])
        self._objects: dict[bytes, set[bytes]] = {name: set() for name in names}

    def check(self, chunk: Columns) -> Iterator[Violation]:
        """The chunk must have all triples of its subjects."""
        for name, objects in self._objects.items():
            objects |= chunk[name].objects
        for targets, properties in self._all:
            nodes = set[bytes]().union(
                *(chunk.members.get(kind, ()) for kind in targets["targetClass"]),
                *(chunk[name].one for name in targets["targetSubjectsOf"]),
            )
            if nodes:
                yield from self._broken(properties, nodes, chunk)

    def check_objects(self) -> Iterator[Violation]:
        """After the last chunk, the shapes on the objects of a property."""
        for targets, properties in self._all:
            for name in targets["targetObjectsOf"]:
                nodes = self._objects[name]
                for node, rule in self._broken(properties, nodes, self._described(nodes)):
                    yield Violation(node, f"as the object of {short(_decoded(name))}: {rule}")

    def _broken(
        self, properties: list[_Property], nodes: set[bytes], chunk: Columns
    ) -> Iterator[Violation]:
        for path, tests in properties:
            column = (
                chunk[_encoded(path[0])] if path else Column(list(zip(nodes, nodes, strict=True)))
            )
            for step in map(_encoded, path[1:]):
                outside = self._described(column.objects - chunk.named("a").one.keys())
                further = chunk[step].all | outside[step].all
                column = Column([(s, v) for s, node in column.pairs for v in further.get(node, ())])
            for rule, test in tests:
                for node in sorted(nodes.intersection(test(nodes, column, chunk))):
                    yield Violation(node, rule)

    def _described(self, nodes: Iterable[bytes]) -> Columns:
        subjects = filter(None, map(_decoded, nodes))
        quads = (q for node in subjects for q in self._data.quads_for_pattern(node, None, None))
        return Columns(serialize(quads, format=RdfFormat.N_TRIPLES) or b"")

    def _has_class(self, node: bytes, kind: NamedNode) -> bool:
        subject = _decoded(node)
        return subject is not None and Quad(subject, iri("a"), kind) in self._data

    def _compile(self, node: Term) -> list[_Property]:
        shape = describe(self._shapes, node)
        [path] = shape.values.get(NamedNode(SH + "path"), [None])
        steps = tuple(self._members(path) if isinstance(path, BlankNode) else filter(None, [path]))
        own, nested = _Property(steps, []), []
        for predicate, parameters in shape.values.items():
            name = predicate.value.removeprefix(SH)
            if name == "xone" and steps:
                raise KgbotError(
                    "The shapes use sh:xone on a path; `kgbot validate` cannot check it."
                )
            if name == "property" and not steps:
                nested += [each for other in parameters for each in self._compile(other)]
            elif name != predicate.value and name not in _NO_CONSTRAINT:
                for parameter in parameters:
                    test = self._test(name, parameter)
                    own.tests.append((self._rule(steps, name, parameter), test))
        return [each for each in (own, *nested) if each.tests]

    def _rule(self, path: tuple[NamedNode, ...], name: str, parameter: Term) -> str:
        if not isinstance(parameter, BlankNode):
            shown = short(parameter)
        elif name == "in":
            shown = f"({' '.join(map(short, self._members(parameter)))})"
        else:
            parts = (p for member in self._members(parameter) for p in self._compile(member))
            shown = f"({'; '.join(rule for part in parts for rule, _ in part.tests)})"
        return f"{'/'.join(map(short, path))} sh:{name} {shown}".strip()

    def _test(self, name: str, parameter: Term) -> Test:
        other = _encoded(parameter)
        if name == "minCount":
            return lambda nodes, column, _: nodes - _with_at_least(int(parameter.value), column)
        if name == "maxCount":
            return lambda _, column, __: _with_at_least(int(parameter.value) + 1, column)
        if name in ("equals", "disjoint"):
            clash = operator.xor if name == "equals" else operator.and_
            return lambda _, column, chunk: dict(clash({*column.pairs}, {*chunk[other].pairs}))
        if name in _ORDERS:
            return lambda _, column, chunk: _out_of_order(_ORDERS[name], column, chunk[other])
        wrong = self._wrong_values(name, parameter)
        return lambda _, column, chunk: _holding(wrong(column.objects, chunk), column)

    def _wrong_values(
        self, name: str, parameter: Term
    ) -> Callable[[set[bytes], Columns], set[bytes]]:
        if name == "class":
            return lambda values, chunk: {
                value
                for value in values.difference(chunk.members.get(_encoded(parameter), ()))
                if not self._is_a(value, parameter)
            }
        if name == "xone":
            options = [self._compile(member) for member in self._members(parameter)]
            return lambda values, chunk: self._fitting_not_one(options, values, chunk)
        fits = self._value_test(name, parameter)
        return lambda values, _: set(filterfalse(fits, values))

    def _fitting_not_one(
        self, options: list[list[_Property]], nodes: set[bytes], chunk: Columns
    ) -> set[bytes]:
        fitting: Counter[bytes] = Counter()
        for option in options:
            fitting.update(
                nodes.difference(each.node for each in self._broken(option, nodes, chunk))
            )
        return {node for node in nodes if fitting[node] != 1}

    def _value_test(self, name: str, parameter: Term) -> Callable[[bytes], bool]:
        given = _encoded(parameter)
        if name == "datatype":
            return lambda value: _has_datatype(value, given)
        if name == "nodeKind":
            marks = tuple(_NODE_KINDS[kind] for kind in parameter.value[len(SH) :].split("Or"))
            return operator.methodcaller("startswith", marks)
        if name in _BOUNDS:
            return lambda value: _in_order(_BOUNDS[name], value, given)
        if name == "in":
            return frozenset(map(_encoded, self._members(parameter))).__contains__
        if name == "pattern":
            search = re.compile(parameter.value).search
            return lambda value: not value.startswith(b"_") and bool(search(text_of(value)))
        raise KgbotError(f"The shapes use sh:{name}, which `kgbot validate` cannot check.")

    def _members(self, head: Term) -> Iterator[Term]:
        while head != iri("rdf:nil"):
            cell = describe(self._shapes, head)
            if not cell.all("rdf:first"):
                raise KgbotError("The shapes use a path that `kgbot validate` cannot follow.")
            yield cell.first("rdf:first")
            head = cell.first("rdf:rest")


def _encoded(term: Term) -> bytes:
    return str(term).encode()


def _decoded(node: bytes) -> NamedNode | BlankNode | None:
    """None for what can be the subject of nothing."""
    if node.startswith(b"_:"):
        return BlankNode(node[2:].decode())
    return NamedNode(text_of(node)) if node.startswith(b"<") and node[1:2] != b"<" else None


def _with_at_least(count: int, column: Column) -> Set[bytes]:
    if count == 1 or len(column.one) == len(column.pairs):
        return column.one.keys() if count == 1 else set()
    return {subject for subject, values in column.all.items() if len(values) >= count}


def _holding(values: set[bytes], column: Column) -> list[bytes]:
    return [subject for subject, value in column.pairs if value in values] if values else []


def _out_of_order(compare: _Comparison, column: Column, other: Column) -> Iterator[bytes]:
    values = other.all
    for subject, value in column.pairs:
        for bound in values.get(subject, ()):
            if not _in_order(compare, value, bound):
                yield subject


def _has_datatype(value: bytes, datatype: bytes) -> bool:
    if not value.startswith(b'"') or datatype_of(value) != datatype:
        return False
    return datatype not in _CONVERTED or not isinstance(value_of(value), str)


def _in_order(compare: _Comparison, first: bytes, second: bytes) -> bool:
    try:
        return bool(compare(value_of(first), value_of(second)))
    except TypeError:
        return False
