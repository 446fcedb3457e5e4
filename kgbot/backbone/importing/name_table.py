"""A user's own table of vernacular and scientific names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from kgbot.backbone.checklist_entry import UNDETERMINED, Entry
from kgbot.backbone.importing.listing import bare_name, language_tag
from kgbot.backbone.importing.name_columns import Columns, find_columns
from kgbot.backbone.importing.report import MALFORMED, Report
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.roles import Role
from kgbot.errors import InputError
from kgbot.names.authors import same_author
from kgbot.names.scientific import epithet_stem, parent_name, rank_by_form, scientific_key
from kgbot.read.spreadsheets import Row, Table, each_sheet
from kgbot.text.folding import clean, name_words

_BETWEEN_NAMES = re.compile(r"[;,|\n]|\s/\s")
_REMARK = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_LONGEST_NAME = 100


class _Target(NamedTuple):
    """A row's scientific name, the taxon that it adds, or why the row cannot be used."""

    name: str
    authorship: str | None = None
    new: Entry | None = None
    problem: str | None = None


def read_name_table(
    tables: Sequence[Table], backbone: Backbone, language: str | None
) -> tuple[list[Entry], Report]:
    sheets, left_out = each_sheet(tables, lambda t: (t, find_columns(t, backbone, language)))
    report = Report()
    resolve = cache(lambda cell: _resolve(cell, backbone))
    entries: dict[Entry, None] = {}
    for table, columns in sheets:
        for row, line in zip(table.rows, table.lines, strict=True):
            target = resolve(_scientific_cell(row, columns))
            own = [*filter(None, [target.new]), *_vernaculars(row, columns, target, backbone)]
            if target.problem or not own:
                reason = target.problem or "without a vernacular name"
                report.skip(reason, f"{table.where(line)}: {target.name}".removesuffix(": "))
            else:
                report.taken["rows with names"] += 1
                entries |= dict.fromkeys(own)
    if not entries:
        raise InputError(f"none of its rows can be used: {'; '.join(report.reasons())}.")
    report.refuse_if_mostly(MALFORMED)
    report.notes = [*left_out, *_notes(list(entries))]
    return list(entries), report


def _notes(entries: list[Entry]) -> Iterator[str]:
    if new := [entry.name for entry in entries if entry.status == "accepted"]:
        yield f"New taxa, which no checklist here has: {len(new):,} ({'; '.join(new[:3])})."
    if any(entry.language == UNDETERMINED for entry in entries):
        yield "Names of no stated language are found in German and English; --lang states it."


def _scientific_cell(row: Row, columns: Columns) -> str:
    name, genus = row[columns.scientific], columns.parts.genus
    if genus is not None and genus != columns.scientific and not name[:1].isupper():
        name = f"{row[genus]} {name}".strip()
    return name and columns.parts.completed(name, row)


def _resolve(cell: str, backbone: Backbone) -> _Target:
    if not cell:
        return _Target("", problem="without a scientific name")
    bare = (cell, "") if backbone.is_scientific(cell) else bare_name(cell, "", "", cultivars=True)
    if not bare:
        return _Target(cell, problem=MALFORMED)
    name, authorship = bare
    usages = [usage for usage in backbone.scientific(name) if usage.status != "misapplied"]
    if not usages:
        return _new_taxon(name, authorship or None, backbone)
    accepted = [usage for usage in usages if usage.status == "accepted"]
    cited = [u for u in usages if u.authorship and same_author(u.authorship, authorship)]
    taxa = {usage.taxon for usage in cited or accepted or usages}
    if len(taxa) > 1:
        return _Target(cell, problem="with a scientific name that stands for several taxa")
    taxon = taxa.pop()
    # The user's own name is kept where it is safe, so that a later checklist can move it.
    if len({usage.taxon for usage in usages}) == 1:
        return _Target(usages[0].name, authorship or None)
    return _Target(taxon.name, taxon.authorship)


def _new_taxon(name: str, authorship: str | None, backbone: Backbone) -> _Target:
    """A species of a known genus is taken at the user's word, unless it looks like a slip."""
    genus, *epithets = scientific_key(name).split()
    parent = parent_name(name) or ""
    above = backbone.scientific(parent) or backbone.scientific(genus)
    if not above or not epithets:
        return _Target(name, problem="not of a known genus of plants")
    if len(epithets) == 1 and (meant := _misspelling(name, genus, epithets[0], backbone)):
        return meant
    if backbone.foreign(genus) and not (epithets[1:] and backbone.is_scientific(parent)):
        return _Target(name, problem="with an unknown species of a genus that animals have too")
    taxon = above[0].taxon
    new = Entry(
        name, "accepted", rank_by_form(name), taxon.kingdom, authorship, target=above[0].name
    )
    return _Target(name, new=new)


def _misspelling(name: str, genus: str, epithet: str, backbone: Backbone) -> _Target | None:
    known = backbone.epithets(genus)
    close = extract(epithet, known, scorer=OSA.distance, score_cutoff=3)
    variants = [other for other, _, _ in close if _spelling(other) == _spelling(epithet)]
    if variants:
        return _Target(f"{genus.capitalize()} {variants[0]}")
    if close and close[0][1] <= (1 if len(epithet) < 8 else 2):
        meant = f"{name} for {genus.capitalize()} {close[0][0]}?"
        return _Target(meant, problem="with a scientific name that seems misspelt")
    return None


def _spelling(epithet: str) -> str:
    """The same for the variants that the botanical code counts as one name."""
    return re.sub(r"(.)\1", r"\1", epithet_stem(epithet))


def _vernaculars(
    row: Row, columns: Columns, target: _Target, backbone: Backbone
) -> Iterator[Entry]:
    stated = None if columns.language is None else language_tag(row[columns.language])
    for place, language in columns.vernacular.items():
        for name in _names(row[place], backbone):
            yield Entry(
                name,
                "vernacular",
                language=stated or language,
                target=target.name,
                target_authorship=target.authorship,
            )


def _names(cell: str, backbone: Backbone) -> list[str]:
    """A cell may list several names, or invert one: "Eiche, Stiel-", "Enzian, Gelber"."""
    parts = [part for part in map(clean, _BETWEEN_NAMES.split(_REMARK.sub("", cell))) if part]
    if len(parts) == 2 and "," in cell and _is_modifier(parts[1], backbone):
        parts = [parts[1] + " " * (not parts[1].endswith("-")) + parts[0]]
    return [
        part
        for part in parts
        if len(part) <= _LONGEST_NAME and any(map(str.isalpha, "".join(name_words(part))))
    ]


def _is_modifier(word: str, backbone: Backbone) -> bool:
    if word.endswith("-"):
        return True
    roles = backbone.word_roles(word, "de") | backbone.word_roles(word, "en")
    return bool(roles & Role.FIRST_WORD) and not roles & (Role.VERNACULAR | Role.COMPOUND)
