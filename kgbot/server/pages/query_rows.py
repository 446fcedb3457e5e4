"""The rows of a query's result as they are shown, each with a link to its evidence."""

from dataclasses import replace
from typing import NamedTuple

from kgbot.graph.saved import SavedQuery
from kgbot.passages.quoting import quotation
from kgbot.server.addresses import passage_page, passages_page
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.sparql.evaluation import Cell, Preview

# The columns in which saved queries quote a passage.
_QUOTING = ("sentence", "quotation", "text")


class Row(NamedTuple):
    """`cells` are by column. `evidence` is the page of a passage, or if `is_list` of a list.

    `links` has a page for each text that is the name of a taxon, document or place of the row.
    `quoted` is a saved query's quotation, which stands below the cells.
    """

    cells: dict[str, Cell]
    evidence: str | None
    is_list: bool
    links: dict[str, str | None]
    quoted: str = ""


def shown_rows(
    corpus: Corpus, preview: Preview, saved: SavedQuery | None, values: dict[str, str]
) -> list[Row]:
    """In a saved query, the names are links, and the columns of IRIs and empty ones go."""
    rows = [dict(zip(preview.columns, cells, strict=True)) for cells in preview.rows]
    if not saved:
        return [Row(row, _passage(corpus, row), False, {}) for row in rows]
    given = {f"${name}": Cell(value) for name, value in values.items()}
    filled = {name for row in rows for name, cell in row.items() if cell.text}
    shown = filled - {name for row in rows for name, cell in row.items() if cell.iri} - {*_QUOTING}

    def evidence(row: dict[str, Cell]) -> str | None:
        known = given | {f"?{name}": cell for name, cell in row.items()}
        fields = dict(_field(corpus, name, known.get(it, Cell(it))) for name, it in saved.evidence)
        return passages_page(**fields) if fields else _passage(corpus, row)

    return [
        Row(
            {name: _clean(name, cell) for name, cell in row.items() if name in shown},
            evidence(row),
            bool(saved.evidence),
            {_name(corpus, cell.text): corpus.page(cell.text) for cell in row.values() if cell.iri},
            " ".join(quotation(row[name].text) for name in _QUOTING if name in row),
        )
        for row in rows
    ]


def _clean(column: str, cell: Cell) -> Cell:
    return replace(cell, text=quotation(cell.text)) if column == "heading" else cell


def _name(corpus: Corpus, iri: str) -> str:
    labels = (
        corpus.graph.value(iri, it) for it in ("skos:prefLabel", "dcterms:title", "rdfs:label")
    )
    return next(filter(None, labels), iri)


def _passage(corpus: Corpus, row: dict[str, Cell]) -> str | None:
    """The first of a row's IRIs that stands for a stretch of a text."""
    own = (cell.text for cell in row.values() if cell.iri and corpus.page(cell.text))
    found = next(filter(None, map(corpus.iris.passage, own)), None)
    return passage_page(found[0], found[1].start) if found else None


def _field(corpus: Corpus, name: str, cell: Cell) -> tuple[str, str]:
    """A value as the field of a `Selection` has it."""
    if name in ("place", "person"):
        return name, cell.text.removeprefix(corpus.iris.base)
    if name == "purpose":
        # It may be typed in any language, and may be a whole category.
        for iri in sorted(corpus.graph.named("kg:lookupTerm", cell.text)):
            kind = iri.removeprefix(corpus.iris.base).partition("/")[0]
            if kind in ("category", "purpose"):
                return kind, corpus.graph.value(iri, "rdfs:label")
    return name, corpus.iris.key(cell.text) if cell.iri else cell.text
