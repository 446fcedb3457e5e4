"""The part of SHACL Core that ontology/shapes.ttl uses, checked one resource at a time.

pySHACL needs the whole graph in memory and is too slow for a shelf of books. The tests hold this
checker to its verdicts, and a shape with any other constraint is refused rather than passed over.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Store

from kgbot.errors import KgbotError
from kgbot.graph.result import python_value
from kgbot.graph.vocabulary import PREFIXES
from kgbot.publish.resources import Resource, Term, describe, iri

SH = "http://www.w3.org/ns/shacl#"

# A constraint holds or not for the values that a resource has on a path.
Test = Callable[[list[Term], Resource], bool]

_NODE_KINDS = {"IRI": NamedNode, "Literal": Literal, "BlankNode": BlankNode}
_BOUNDS = {"minInclusive": operator.ge, "maxInclusive": operator.le}
_ORDERS = {"lessThan": operator.lt, "lessThanOrEquals": operator.le}
_TARGETS = ("targetClass", "targetSubjectsOf", "targetObjectsOf")
_NO_CONSTRAINT = {*_TARGETS, "path", "name", "description", "message"}
_TEXT_TYPES = (iri("xsd:string"), iri("rdf:langString"))
_CONVERTED = {iri(f"xsd:{name}") for name in ("integer", "decimal", "double", "boolean")}


class Violation(NamedTuple):
    node: Term
    rule: str


class _Property(NamedTuple):
    """The constraints on one path; on the empty path, on the node itself.

    `required` are the rules that a node without any value breaks.
    """

    path: tuple[NamedNode, ...]
    tests: list[tuple[str, Test]]
    required: list[tuple[str, Test]]


def short(term: Term) -> str:
    """A term as Turtle with the graph's prefixes would write it."""
    if isinstance(term, Literal):
        return str(term) if term.datatype in _TEXT_TYPES else term.value
    for prefix, namespace in (PREFIXES | {"sh": SH}).items():
        if term.value.startswith(namespace):
            return f"{prefix}:{term.value.removeprefix(namespace)}"
    return str(term)


class Shapes:
    def __init__(self, path: Path, data: Store) -> None:
        self._data, self._shapes = data, Store()
        self._shapes.load(path=path, format=RdfFormat.TURTLE)
        self._is_a = lru_cache(1 << 16)(lambda node, kind: Quad(node, iri("a"), kind) in data)
        self._targets: dict[str, defaultdict[Term, list[Term]]] = {}
        self._properties: dict[Term, list[_Property]] = {}
        for kind in _TARGETS:
            self._targets[kind] = defaultdict(list)
            for quad in self._shapes.quads_for_pattern(None, NamedNode(SH + kind), None):
                self._targets[kind][quad.object].append(quad.subject)
                self._properties[quad.subject] = self._compile(quad.subject)

    def check(self, resource: Resource) -> Iterator[Violation]:
        by_class, by_property = self._targets["targetClass"], self._targets["targetSubjectsOf"]
        shapes = {shape for kind in resource.all("a") for shape in by_class.get(kind, ())}
        shapes.update(
            s for name in by_property if name in resource.values for s in by_property[name]
        )
        for shape in shapes:
            for rule in self._broken(self._properties[shape], resource):
                yield Violation(resource.node, rule)

    def check_objects(self) -> Iterator[Violation]:
        """Shapes on the objects of a property, which need not be the subject of anything."""
        for name, shapes in self._targets["targetObjectsOf"].items():
            for node in {quad.object for quad in self._data.quads_for_pattern(None, name, None)}:
                for shape in shapes:
                    for rule in self._broken(self._properties[shape], self._describe(node)):
                        yield Violation(node, f"as the object of {short(name)}: {rule}")

    def _broken(self, properties: list[_Property], resource: Resource) -> list[str]:
        broken = []
        for path, tests, required in properties:
            values = resource.values.get(path[0], []) if path else [resource.node]
            for step in path[1:]:
                values = [v for node in values for v in self._describe(node).values.get(step, ())]
            for rule, holds in tests if values else required:
                if not holds(values, resource):
                    broken.append(rule)
        return broken

    def _describe(self, node: Term) -> Resource:
        return Resource(node, {}) if isinstance(node, Literal) else describe(self._data, node)

    def _compile(self, node: Term) -> list[_Property]:
        shape = describe(self._shapes, node)
        [path] = shape.values.get(NamedNode(SH + "path"), [None])
        steps = tuple(self._members(path) if isinstance(path, BlankNode) else filter(None, [path]))
        own, nested = _Property(steps, [], []), []
        for predicate, parameters in shape.values.items():
            name = predicate.value.removeprefix(SH)
            if name == "property" and not steps:
                nested += [each for other in parameters for each in self._compile(other)]
            elif name != predicate.value and name not in _NO_CONSTRAINT:
                for parameter in parameters:
                    test = self._rule(steps, name, parameter), self._test(name, parameter)
                    own.tests.append(test)
                    own.required.extend([test] * (name in ("minCount", "equals")))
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
        if name in ("minCount", "maxCount"):
            compare, count = (
                operator.ge if name == "minCount" else operator.le,
                int(parameter.value),
            )
            return lambda values, _: compare(len(values), count)
        if name == "equals":
            return lambda values, node: set(values) == set(node.values.get(parameter, ()))
        if name == "disjoint":
            return lambda values, node: set(values).isdisjoint(node.values.get(parameter, ()))
        if name in _ORDERS:
            return lambda values, node: all(
                _in_order(_ORDERS[name], value, other)
                for value in values
                for other in node.values.get(parameter, ())
            )
        if name == "xone":
            options = [self._compile(member) for member in self._members(parameter)]
            return lambda values, node: all(
                sum(not self._broken(option, resource) for option in options) == 1
                for resource in (node if v is node.node else self._describe(v) for v in values)
            )
        fits = self._value_test(name, parameter)
        return lambda values, _: all(map(fits, values))

    def _value_test(self, name: str, parameter: Term) -> Callable[[Term], bool]:
        if name == "datatype":
            return lambda value: _has_datatype(value, parameter)
        if name == "class":
            return lambda value: not isinstance(value, Literal) and self._is_a(value, parameter)
        if name == "nodeKind":
            kinds = tuple(_NODE_KINDS[kind] for kind in parameter.value[len(SH) :].split("Or"))
            return lambda value: isinstance(value, kinds)
        if name in _BOUNDS:
            return lambda value: _in_order(_BOUNDS[name], value, parameter)
        if name == "in":
            return frozenset(self._members(parameter)).__contains__
        if name == "pattern":
            search = re.compile(parameter.value).search
            return lambda value: not isinstance(value, BlankNode) and bool(search(value.value))
        raise KgbotError(f"The shapes use sh:{name}, which `kgbot validate` cannot check.")

    def _members(self, head: Term) -> Iterator[Term]:
        while head != iri("rdf:nil"):
            cell = describe(self._shapes, head)
            if not cell.all("rdf:first"):
                raise KgbotError("The shapes use a path that `kgbot validate` cannot follow.")
            yield cell.first("rdf:first")
            head = cell.first("rdf:rest")


def _has_datatype(value: Term, datatype: NamedNode) -> bool:
    if not isinstance(value, Literal) or value.datatype != datatype:
        return False
    return datatype not in _CONVERTED or not isinstance(python_value(value), str)


def _in_order(compare: Callable[[Term, Term], object], first: Term, second: Term) -> bool:
    try:
        return bool(compare(python_value(first), python_value(second)))
    except TypeError:
        return False
