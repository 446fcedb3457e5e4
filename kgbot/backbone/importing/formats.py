"""Tells a checklist's format from what is in it, and reads it."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from kgbot.backbone.importing import coldp, darwin_core, wcvp, wfo
from kgbot.backbone.importing.files import SMALL_TABLE_BYTES, Bundle, Sheet, headed
from kgbot.backbone.importing.listing import Listing
from kgbot.backbone.importing.name_columns import known_headings
from kgbot.backbone.importing.name_table import read_name_table
from kgbot.backbone.importing.report import Imported, Report
from kgbot.backbone.importing.taxonomy import Progress, checklist_entries
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.errors import InputError
from kgbot.read.spreadsheets import Table, each_sheet, parse_tables
from kgbot.records import Source

_TABLE_FORMATS: tuple[tuple[Callable[[Sheet], bool], Callable[[Sheet], Listing]], ...] = (
    (wcvp.is_names_table, wcvp.read_names_table),
    (wfo.is_classification, wfo.read_classification),
    (darwin_core.is_taxon_table, darwin_core.read_taxon_table),
    (coldp.is_name_usage, coldp.read_name_usage),
)
_CHECKLIST_HEADINGS = ("plant_name_id", "col:ID", "dwc:taxonID", "taxonID")


def read_checklist(
    path: Path,
    backbone: Backbone,
    language: str | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> Imported:
    """Read a folder, zip or single file. Its source has a key only if it is a well-known one.

    A table of names is checked against `backbone`, and `language` is that of its names.
    """
    bundle = Bundle(path)
    found = _packaged(bundle) or _lone_table(bundle)
    if isinstance(found, list):
        names, report = read_name_table(found, backbone, language)
        return Imported(Source("", path.name, "not stated"), names, False, report)
    report = Report(notes=list(found.notes))
    entries = checklist_entries(found, open_backbone(), report, progress)
    source = replace(found.source, title=found.source.title or path.name)
    # Taking the first entry reads the rows, so a file without plants is refused at once.
    return Imported(source, chain([next(entries)], entries), True, report)


def _packaged(bundle: Bundle) -> Listing | None:
    if bundle.single and bundle.size(bundle.path.name) <= SMALL_TABLE_BYTES:
        return None
    if coldp.is_package(bundle):
        return coldp.read_package(bundle)
    if meta := bundle.find("meta", ".xml"):
        # World Flora Online's archive has a meta.xml, but names no kingdom.
        table = bundle.find("classification")
        if table and wfo.is_classification(sheet := bundle.sheet(table)):
            return wfo.read_classification(sheet)
        return darwin_core.read_archive(bundle, meta)
    return next(filter(None, (_listing(bundle.sheet(name)) for name in bundle.tables())), None)


def _listing(sheet: Sheet) -> Listing | None:
    return next((read(sheet) for fits, read in _TABLE_FORMATS if fits(sheet)), None)


def _lone_table(bundle: Bundle) -> Listing | list[Table]:
    """One table, as people save them: with title rows, semicolons, or as a workbook."""
    if bundle.single:
        name = bundle.path.name
    elif (
        len(archives := [n for n in bundle.names if n.endswith(".zip")]) == 1
        and bundle.path.is_dir()
    ):
        inner = Bundle(bundle.path / archives[0])
        return _packaged(inner) or _lone_table(inner)
    elif len(bundle.tables()) == 1:
        name = bundle.tables()[0]
    else:
        raise InputError("it holds no ColDP, Darwin Core archive, or table of WCVP or WFO.")
    tables = parse_tables(bundle.read(name), [*_CHECKLIST_HEADINGS, *known_headings()])
    if not any(_listing(headed(table.header, ())) for table in tables):
        return tables
    # A checklist's rows refer to each other, so its sheets are read as one table.
    listings, left_out = each_sheet(tables, _sheet_listing)
    names = chain.from_iterable(listing.names for listing in listings)
    return listings[0]._replace(names=names, notes=tuple(left_out))


def _sheet_listing(table: Table) -> Listing:
    if listing := _listing(headed(table.header, table.rows)):
        return listing
    raise InputError("it lacks the headings of a checklist.")
