"""Lines of N-Triples as one column a property, which is several times as fast as by resource.

A term stays the bytes that its line has.
"""

import json
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from operator import itemgetter
from typing import Any

from kgbot.graph.ntriples import term
from kgbot.graph.result import typed_value

Pair = tuple[bytes, bytes]


class Column:
    """The subjects and objects of one property."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.pairs = pairs

    @cached_property
    def one(self) -> dict[bytes, bytes]:
        """Each subject with one of its objects."""
        return dict(self.pairs)

    @cached_property
    def all(self) -> dict[bytes, list[bytes]]:
        """Each subject with all its objects."""
        return _grouped(self.pairs)

    @cached_property
    def objects(self) -> set[bytes]:
        return set(map(itemgetter(1), self.pairs))


class Columns(dict[bytes, Column]):
    """By property. One that the lines lack has an empty column."""

    def __init__(self, lines: bytes) -> None:
        pairs: defaultdict[bytes, list[Pair]] = defaultdict(list)
        for line in lines.split(b"\n")[:-1]:
            subject, name, rest = line.split(b" ", 2)
            pairs[name].append((subject, rest[:-2]))
        super().__init__({name: Column(own) for name, own in pairs.items()})
        self.size = sum(map(len, pairs.values()))

    def __missing__(self, name: bytes) -> Column:
        return Column([])

    def named(self, name: str) -> Column:
        """The column of a prefixed name, such as "kg:start"."""
        return self[encoded_term(name)]

    @cached_property
    def members(self) -> dict[bytes, set[bytes]]:
        """The resources of each class."""
        inverse = _grouped([(kind, node) for node, kind in self.named("a").pairs])
        return {kind: set(nodes) for kind, nodes in inverse.items()}

    def of_class(self, name: str) -> set[bytes]:
        return self.members.get(encoded_term(name), set())


@cache
def encoded_term(name: str) -> bytes:
    return term(name).encode()


def text_of(term: bytes) -> str:
    """The text of a literal, or an IRI without its brackets."""
    if not term.startswith(b'"'):
        return term.decode().strip("<>")
    quoted = term[: term.rindex(b'"') + 1].decode()
    return json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1]


def datatype_of(literal: bytes) -> bytes:
    ending = literal[literal.rindex(b'"') + 1 :]
    if ending.startswith(b"^^"):
        return ending[2:]
    return encoded_term("rdf:langString" if ending else "xsd:string")


@lru_cache(maxsize=1 << 15)
def value_of(term: bytes) -> Any:
    """A number or a truth value where the term is a well-formed one, and else its text."""
    text, typed, datatype = term.rpartition(b'"^^<')
    if not typed or not term.endswith(b">"):
        return text_of(term)
    return typed_value(text_of(text + b'"'), datatype[:-1].decode())


def _grouped(pairs: list[Pair]) -> dict[bytes, list[bytes]]:
    groups: dict[bytes, list[bytes]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
