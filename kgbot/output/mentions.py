"""A stream of analysed documents, written in the format that `kgbot tag` was asked for."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TextIO

from msgspec import json

from kgbot.errors import UsageError
from kgbot.output.columns import write_columns, write_csv
from kgbot.output.rows import MENTION_COLUMNS, STAGE_COLUMNS, Row, flatten, mention_rows
from kgbot.records import Analysis, Document

_TABLE_COLUMNS = ("document", "start", "end", "text", "label", "confidence", "meaning")
_ROWS_A_WRITE = 1000


def write_mentions(
    results: Iterable[tuple[Document, Analysis]],
    form: str,
    stages: Sequence[str],
    stream: TextIO,
    explain: bool = False,
) -> None:
    rows = chain.from_iterable(mention_rows(*result, explain) for result in results)
    if form == "jsonl":
        write_json_lines(rows, stream)
    elif form == "csv":
        columns = tuple(
            dict.fromkeys(chain(MENTION_COLUMNS, *map(STAGE_COLUMNS.__getitem__, stages)))
        )
        columns += ("reasons",) if explain else ()
        write_csv(chain([columns], (flatten(row, columns) for row in rows)), stream)
    elif form == "iob":
        from kgbot.output.annotations import iob_lines  # `kgbot link` does without its imports.

        for document, analysis in results:
            stream.writelines(iob_lines(document, mention_rows(document, analysis)))
    elif form == "brat":
        from kgbot.output.annotations import brat_lines

        only = list(islice(results, 2))
        if len(only) > 1:
            raise UsageError("A brat file annotates one document; tag them one at a time.")
        for result in only:
            stream.writelines(brat_lines(mention_rows(*result)))
    else:
        cells = ([*map(row.get, _TABLE_COLUMNS[:-1]), meaning(row)] for row in rows)
        write_columns(_TABLE_COLUMNS, cells, stream)


def write_json_lines(rows: Iterable[Row], stream: TextIO) -> None:
    encoder, remaining = json.Encoder(), iter(rows)
    while batch := list(islice(remaining, _ROWS_A_WRITE)):
        stream.write(encoder.encode_lines(batch).decode())


def meaning(row: Row) -> str:
    """What a row was taken to be, in a few words."""
    if row.get("label") == "trait":
        value = " ".join(filter(None, [row["negated"] and "not", row["modifier"], row["value"]]))
        return f"{row['structure']} {row['character']}: {value}"
    if row.get("label") == "use":
        purpose = row["purpose_term"] or row["purpose"] or row["category"]
        return f"{row['accepted_name'] or row['plant']}: {'not ' * row['denied']}{purpose}"
    if name := row["accepted_name"] or row.get("name"):
        return f"{name} ({row['kind']})" if row.get("kind") else str(name)
    shown, more = row["candidates"][:3], len(row["candidates"]) > 3
    return f"? {' | '.join(shown)}{' | …' if more else ''}" if shown else "?"
