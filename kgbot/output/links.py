"""Linked names, written in the format that `kgbot link` was asked for."""

from collections.abc import Sequence
from itertools import chain
from typing import TextIO

from kgbot.output.columns import one_line, write_columns, write_csv
from kgbot.output.mentions import meaning, write_json_lines
from kgbot.output.rows import LINK_COLUMNS, flatten, link_row
from kgbot.read.species_list import SpeciesList
from kgbot.records import Link

_TABLE_COLUMNS = ("text", "accepted_name", "rank", "match", "score")


def write_links(
    names: SpeciesList, links: Sequence[Link], form: str, explain: bool, stream: TextIO
) -> None:
    rows = (link_row(name, link, explain) for name, link in zip(names.names, links, strict=True))
    if form == "jsonl":
        write_json_lines(rows, stream)
    elif form == "csv":
        added = (*LINK_COLUMNS, "reasons") if explain else LINK_COLUMNS
        header = [*names.header, *(_unused(column, names.header) for column in added)]
        cells = ([*own, *flatten(row, added)] for own, row in zip(names.rows, rows, strict=True))
        write_csv(chain([header], cells), stream)
    elif explain:
        for row in rows:
            how = f" ({row['rank']}; {row['match']}, {row['score']})" if row["rank"] else ""
            stream.write(f"{one_line(row['text'])}: {meaning(row)}{how}\n")
            stream.writelines(f"  - {one_line(reason)}\n" for reason in row["reasons"])
    else:
        shown = ({**row, "accepted_name": meaning(row)} for row in rows)
        write_columns(_TABLE_COLUMNS, (flatten(row, _TABLE_COLUMNS) for row in shown), stream)


def _unused(column: str, header: Sequence[str]) -> str:
    """The user's own "rank" column keeps its name; ours becomes "kgbot_rank"."""
    taken = {heading.casefold() for heading in header}
    while column in taken:
        column = f"kgbot_{column}"
    return column
