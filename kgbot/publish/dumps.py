"""Write a workspace's graph, or a part of it, to a file."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from kgbot.errors import UsageError
from kgbot.graph.vocabulary import PREFIXES
from kgbot.output.columns import write_csv
from kgbot.publish.files import STDOUT, check_output, format_suffix, whole_file, whole_text
from kgbot.publish.profiles import OA, View
from kgbot.publish.spreadsheets import TABLES
from kgbot.publish.stored_triples import stored_triples

RDF_FORMATS = {
    "ttl": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "rdf": RdfFormat.RDF_XML,
    "xml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
    "json": RdfFormat.JSON_LD,
}
_DELIMITERS = {"csv": ",", "tsv": "\t"}


def export(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    form: str | None = None,
    profiles: Sequence[str] = (),
    taxa: Sequence[str] = (),
    documents: Sequence[str] = (),
    table: str | None = None,
    graph: str | None = None,
) -> None:
    """Write `out` whole or not at all. `form` is an extension, by default that of `out`."""
    path = Path(out)
    form = (
        (form or "").lower().removeprefix(".")
        or format_suffix(path)
        or ("ttl" if path == STDOUT else "")
    )
    _check_choices(path, form, profiles, table, graph)
    check_output(path, folder)
    name = graph_name(graph) if graph else None
    view = View(folder, profiles, taxa, documents)
    if form in _DELIMITERS:
        table = table or _table_named_in(path.name.lower())
        with whole_text(path) as text:
            write_csv(TABLES[table](view), text, _DELIMITERS[form])
    else:
        with whole_file(path) as file:
            write_rdf(view, file, RDF_FORMATS[form], name)


def _table_named_in(name: str) -> str:
    if "taxa" in name:
        return "taxa"
    return next((word for word in re.findall("[a-z]+", name) if word in TABLES), "mentions")


def graph_name(address: str) -> NamedNode:
    try:
        return NamedNode(address.strip().removeprefix("<").removesuffix(">"))
    except ValueError as error:
        raise UsageError(
            f"The graph name {address!r} is no IRI; give one such as https://example.org/flora."
        ) from error


def write_rdf(view: View, file: IO[bytes], form: RdfFormat, graph: NamedNode | None = None) -> None:
    prefixes = PREFIXES | ({"oa": OA} if "annotations" in view.profiles else {})
    output: Any = _XmlOutput(file) if form == RdfFormat.RDF_XML else file
    quads: Iterable[Quad]
    if not view.is_whole or graph:
        quads = (quad for resource in view.resources() for quad in resource.quads(graph))
    elif form in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
        file.writelines(stored_triples(view.graph))
        return
    else:
        chunks = stored_triples(view.graph)
        quads = chain.from_iterable(parse(c, RdfFormat.N_TRIPLES, lenient=True) for c in chunks)
    serialize(quads, output, form, prefixes=prefixes)


class _XmlOutput:
    """Oxigraph writes a carriage return as it is, and XML parsers would read a line feed."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.flush = file.flush

    def write(self, data: bytes) -> int:
        self._file.write(data.replace(b"\r", b"&#13;"))
        return len(data)


def _check_choices(
    path: Path, form: str, profiles: Sequence[str], table: str | None, graph: str | None
) -> None:
    if form not in RDF_FORMATS | _DELIMITERS:
        raise UsageError(
            f"Cannot tell which format to give {path}; use one of ttl, nt, nq, rdf, jsonld, csv "
            "and tsv as its extension (.gz, .bz2 or .xz may follow), or with --format."
        )
    if table is not None and (form not in _DELIMITERS or table not in TABLES):
        raise UsageError(f"A table is one of {', '.join(TABLES)}, in a .csv or .tsv file.")
    if form in _DELIMITERS and set(profiles) - {"full", "no-text"}:
        raise UsageError("Of the profiles, a table takes only no-text; choose it with --table.")
    if graph and form != "nq":
        raise UsageError("Only N-Quads (.nq) can name a graph.")
