"""Finds the scientific and the vernacular columns of a user's table, and their language."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from kgbot.backbone.checklist_entry import UNDETERMINED
from kgbot.backbone.importing.listing import language_tag
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.roles import Role
from kgbot.errors import InputError
from kgbot.read.species_list import NameParts, name_headings
from kgbot.read.spreadsheets import Row, Table, heading_key
from kgbot.text.wordlists import data_table

_SAMPLE = 500
_LANGUAGE_HEADING = re.compile(
    r"(?:(?:vernacular|common)?[ _-]*names?[ _(-]+)?(\w+)\)?(?:[ _-]+names?)?", re.IGNORECASE
)


class Columns(NamedTuple):
    """`vernacular` gives each column's language, for rows that do not state their own."""

    scientific: int
    vernacular: dict[int, str]
    parts: NameParts
    language: int | None


@cache
def _headings() -> dict[str, list[str]]:
    headings = name_headings()
    own = data_table("kgbot.backbone", "importing")["headings"]
    named = [heading for group in own["named"].values() for heading in group]
    vernacular = [*headings["vernacular"], *own["vernacular"], *named]
    return headings | {"vernacular": vernacular, "language": own["language"]}


def known_headings() -> list[str]:
    return [heading for group in _headings().values() for heading in group]


def find_columns(table: Table, backbone: Backbone, language: str | None) -> Columns:
    if not table.rows:
        raise InputError("it has headings, but no rows.")
    headings, sample = _headings(), table.rows[:: len(table.rows) // _SAMPLE + 1]
    parts, stated = NameParts(table), table.column(*headings["language"])
    genus, author = parts.genus, parts.author
    scientific = table.column(*headings["scientific"])
    if scientific is None and genus is not None:
        scientific = table.column(*headings["species"], *headings["genus"])
    if scientific is None:
        scientific = _latin_column(sample, backbone)
    others = [p for p in range(len(sample[0])) if p not in (scientific, genus, author, stated)]
    if stated is None and not table.header:
        stated = next((p for p in others if all(_language(row[p]) for row in sample)), None)
        others = [place for place in others if place != stated]
    vernacular = {
        place: _heading_language(table.header[place] if table.header else "")
        or language
        or _likely_language([row[place] for row in sample], backbone)
        for place in _vernacular_columns(table, others)
    }
    return Columns(scientific, vernacular, parts, stated)


def _latin_column(sample: Sequence[Row], backbone: Backbone) -> int:
    def latinity(place: int) -> int:
        cells = [row[place].split() for row in sample if row[place]]
        genera = sum(backbone.word_roles(words[0], "la") & Role.GENUS for words in cells)
        return genera + sum(backbone.is_scientific(" ".join(words[:2])) for words in cells)

    place = max(range(len(sample[0])), key=latinity)
    if latinity(place) < len(sample) / 4:
        raise InputError(
            "it is no checklist that kgbot knows, and no column of it holds scientific names of "
            "plants; head that column 'scientific name'."
        )
    return place


def _vernacular_columns(table: Table, others: list[int]) -> list[int]:
    filled = [place for place in others if any(_has_words(row[place]) for row in table.rows)]
    if not table.header:
        if len(filled) > 1:
            raise InputError(
                "it has no headings that tell which columns hold vernacular names; "
                "head them 'vernacular name', or by language, as 'de' or 'en'."
            )
        return filled
    for kind in ("vernacular", "name"):
        wanted = set(map(heading_key, _headings()[kind]))
        headed = [
            place
            for place in filled
            if heading_key(table.header[place]) in wanted or _heading_language(table.header[place])
        ]
        if headed:
            return headed
    return []


def _has_words(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", cell))


def _language(text: str) -> str | None:
    """Only a language that is known by name or code: "ID" and "no" head other columns."""
    code = language_tag(text) if text.replace("-", "").isalpha() else None
    return code if code in ("de", "en", "fr", "it", "es", "pt", "nl", "rm", "gsw") else None


def _heading_language(heading: str) -> str | None:
    for language, headings in data_table("kgbot.backbone", "importing")["headings"][
        "named"
    ].items():
        if heading_key(heading) in map(heading_key, headings):
            return str(language)
    match = _LANGUAGE_HEADING.fullmatch(heading)
    return _language(match[1]) if match else None


def _likely_language(names: list[str], backbone: Backbone) -> str:
    """The language that clearly knows most of the names' last words, if there is one."""
    words = [name.split()[-1] for name in names if name]
    ending = Role.VERNACULAR | Role.LAST_WORD | Role.COMPOUND
    known = sorted(
        (sum(bool(roles & ending) for roles in backbone.words_roles(words, language)), language)
        for language in backbone.languages
    )
    (second, _), (first, language) = known[-2:]
    return language if first >= max(3, len(words) / 2, 2 * second) else UNDETERMINED
