"""The whole graph as the workspace recorded it, which is much faster to read than the store.

The store must look up the text of every term; the record already is N-Triples.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from pyoxigraph import RdfFormat, serialize

from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.publish.resources import iri
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.stored import pack, unpack, unpack_lines

_LINES_A_CHUNK, _LINES_A_RUN = 20_000, 300_000


def stored_triples(graph: KnowledgeGraph) -> Iterator[bytes]:
    """Chunks of whole lines. Each triple comes once, in one chunk with all of its subject's."""
    database, ledger = graph.workspace.database, Ledger(graph.workspace)
    with database.reading():
        versions = [row[0] for row in database.all("SELECT id FROM documents WHERE published")]
        yield from by_subject(_in_order(_shared_triples(graph, ledger, versions)))
        for version in versions:
            yield from ledger.own_triples(version)


def _in_order(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The lines sorted, each once. To spare memory, they wait packed, in sorted runs."""
    runs, lines = [], set[bytes]()
    for chunk in chunks:
        lines.update(chunk.splitlines(keepends=True))
        if len(lines) >= _LINES_A_RUN:
            pieces = unpack_lines(pack(b"".join(sorted(lines))))
            runs.append(line for piece in pieces for line in piece.splitlines(keepends=True))
            lines.clear()
    return map(itemgetter(0), groupby(heapq.merge(*runs, sorted(lines))))


def by_subject(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Lines that are in the order of their subjects, in chunks that end where a subject does."""
    chunk: list[bytes] = []
    for line in lines:
        if len(chunk) >= _LINES_A_CHUNK and not line.startswith(_subject(chunk[-1])):
            yield b"".join(chunk)
            chunk.clear()
        chunk.append(line)
    yield b"".join(chunk)


def _subject(line: bytes) -> bytes:
    return line[: line.index(b" ") + 1]


def _shared_triples(graph: KnowledgeGraph, ledger: Ledger, versions: list[int]) -> Iterator[bytes]:
    if info := graph.workspace.snapshot_info:
        yield info.description
    yield from (unpack(row[0]) for row in graph.workspace.database.rows("SELECT triples FROM taxa"))
    for version in versions:
        yield from ledger.shared_triples(version)
    snapshot = graph.hold()
    for name in ("kg:mentionCount", "kg:documentCount"):
        totals = snapshot.store.quads_for_pattern(None, iri(name), None)
        yield serialize(totals, format=RdfFormat.N_TRIPLES) or b""
