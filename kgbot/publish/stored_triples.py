"""The whole graph as the workspace recorded it, which is much faster to read than the store.

The store must look up the text of every term; the record already is N-Triples.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from pyoxigraph import RdfFormat, serialize

from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.publish.resources import iri
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.stored import unpack

_LINES_A_CHUNK = 10_000


def stored_triples(graph: KnowledgeGraph) -> Iterator[bytes]:
    """Chunks of whole lines. Each triple comes once, and mostly beside others of its subject."""
    database, ledger = graph.workspace.database, Ledger(graph.workspace)
    # Several documents state the shared triples; a temporary table on disk drops the repeats.
    with database.reading(), closing(sqlite3.connect("")) as shared:
        shared.execute("CREATE TABLE lines (line BLOB PRIMARY KEY) WITHOUT ROWID")
        versions = [row[0] for row in database.all("SELECT id FROM documents WHERE published")]
        for triples in _shared_triples(graph, ledger, versions):
            shared.executemany("INSERT OR IGNORE INTO lines VALUES (?)", zip(triples.splitlines()))
        rows = shared.execute("SELECT line FROM lines ORDER BY line")
        while chunk := rows.fetchmany(_LINES_A_CHUNK):
            yield b"\n".join([*(line for (line,) in chunk), b""])
        for version in versions:
            yield from ledger.own_triples(version)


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
